"""The one reader of users' files: CSV, TSV, spreadsheets, SDF and Parquet."""

from bench.data.reading.files import read_table
from bench.data.reading.options import ReadOptions, add_read_arguments
from bench.data.reading.table import Table

__all__ = ["ReadOptions", "Table", "add_read_arguments", "read_table"]
