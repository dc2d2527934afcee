"""Descriptors that were computed elsewhere, joined to the rows by id."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from bench.chem.identity import loose_keys
from bench.contracts import Lookup
from bench.data.reading import ReadOptions, Table, read_table
from bench.data.reading.header import name_key
from bench.errors import InputError

# A file that began as an export, or as a paper's table, still holds what is to be predicted.
_LABEL_NAMES = ("value", "sd", "prediction", "target", "label", "solubility", "logS", "log S")


class DescriptorFile(Lookup):
    """Every numeric column but the labels and those in `ignore`. `reading` sets `ReadOptions`."""

    def __init__(self, path: str | None, ignore: Sequence[str] = (), **reading: Any) -> None:
        if not path:
            raise InputError("Name the file of descriptors: featurizer.file.path=FILE")
        self.path = Path(str(path)).expanduser()
        self.ignore = [ignore] if isinstance(ignore, str) else ignore
        self.options = ReadOptions(**{k: str(v) for k, v in reading.items() if v is not None})

    @property
    def absent(self) -> str:
        return f"{self.path.name} has no descriptors for this id, or has another structure under it"

    def _descriptors(self, table: Table) -> pd.DataFrame:
        ignored = {table.column(str(name)) for name in self.ignore}
        numeric = [column for column in table.numeric_columns() if column not in ignored]
        labels = set(map(name_key, _LABEL_NAMES))
        found = {c: table.numbers(c) for c in numeric if name_key(c) not in labels}
        if not found:
            raise InputError(f"{self.path} has no numeric column of descriptors.")
        return pd.DataFrame(found).dropna(how="all")

    def lookup(self, rows: pd.DataFrame) -> pd.DataFrame:
        table = read_table(self.path, self.options, expect=["id"])
        if not table.has_ids:
            raise InputError(
                f"{self.path} has no column of ids. Name it: featurizer.file.id=COLUMN"
            )
        descriptors = self._descriptors(table)
        ids = table.ids()[descriptors.index]
        ids = ids[ids.isin(rows.index)]
        if table.has_structures:
            # Ids such as 1, 2, 3 recur from file to file, and then name other molecules.
            drawn = table.molecules()["smiles"][ids.index]
            same = loose_keys(drawn).to_numpy() == loose_keys(rows["smiles"][ids]).to_numpy()
            ids = ids[same | (drawn == "")]
        ids = ids[~pd.concat([ids, descriptors.loc[ids.index]], axis=1).duplicated()]
        if not ids.is_unique:
            row, id_ = next(ids[ids.duplicated()].items())
            raise InputError(f"{self.path}, row {row}: the id {id_!r} recurs with other values.")
        return descriptors.loc[ids.index].set_index(ids)
