"""Parquet files."""

from collections.abc import Iterator

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from bench.data.reading.grid import Grid, Part, check_rows, check_size, stack
from bench.errors import InputError

_BATCH_ROWS = 8192


def _is_plain(kind: pa.DataType) -> bool:
    """Lists and raw bytes, such as fingerprints and pickled molecules, are no cells of a table."""
    types = pa.types
    is_bytes = types.is_binary(kind) or types.is_large_binary(kind)
    return not (is_bytes or types.is_fixed_size_binary(kind) or types.is_nested(kind))


def _parts(file: pq.ParquetFile, names: list[str]) -> Iterator[Part]:
    start = 1
    for batch in file.iter_batches(_BATCH_ROWS, columns=names):
        texts = [column.cast(pa.large_string()).fill_null("") for column in batch.columns]
        yield range(start, start + len(batch)), pa.concat_arrays(texts)
        start += len(batch)


def read_parquet(data: bytes) -> Grid:
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_rows(file.metadata.num_rows)
        check_size(sum(group.total_byte_size for group in groups))
        fields = [field for field in file.schema_arrow if _is_plain(field.type)]
        names = [field.name for field in fields]
        if len(set(names)) < len(names):
            raise InputError("two of its columns have the same name.")
        cells = stack(_parts(file, names), len(names))
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"it is no valid Parquet file ({error}).") from None
    numeric = (pa.types.is_floating(f.type) or pa.types.is_decimal(f.type) for f in fields)
    return Grid(names, cells, typed=pd.DataFrame(dict(enumerate(numeric)), cells.index))
