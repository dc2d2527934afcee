"""A user's file of predictions, matched to the molecules of a test set."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from bench.chem.identity import same_compounds, strict_key
from bench.chem.parse import parse_fault, parse_smiles
from bench.data.reading import ReadOptions, read_table
from bench.data.reading.table import Table
from bench.dataset import Dataset
from bench.errors import InputError

from ..entries import grouped

_SHOWN = 100  # of each kind of fault
_LARGEST = 1e30  # squares of larger numbers would overflow the scorer's sums
Finder = Callable[[str], list[str]]  # the test ids that a cell could mean


def _by_id(test: Dataset) -> Finder:
    known = set(test.rows.index)
    return lambda text: [text] if text in known else []


def _by_name(test: Dataset) -> Finder:
    def plain(name: str) -> str:
        return "".join(filter(str.isalnum, name.casefold()))

    names = test.rows["name"].dropna().to_dict()
    ids = grouped(names, lambda test_id: plain(names[test_id]))
    return lambda text: ids.get(plain(text), [])


def _by_structure(test: Dataset) -> Finder:
    smiles = test.rows["smiles"].to_dict()
    as_written = grouped(smiles, smiles.__getitem__)
    by_key: dict[str, list[str]] = {}

    def find(text: str) -> list[str]:
        if text in as_written:
            return as_written[text]
        if not by_key:
            by_key.update(grouped(smiles, lambda at: strict_key(parse_smiles(smiles[at]))))
        try:
            return by_key.get(strict_key(parse_smiles(text)), [])
        except ValueError:
            return []

    return find


def _keys(table: Table, test: Dataset) -> tuple[str, "pd.Series[str]", Finder]:
    if table.id_column:
        return "id", table.ids(), _by_id(test)
    if table.has_structures:
        return "structure", table.molecules()["smiles"], _by_structure(test)
    if "name" in test.rows and (column := table.find("name", "compound")):
        return "name", table.cells[column], _by_name(test)
    choices = "id, smiles or name" if "name" in test.rows else "id or smiles"
    raise InputError(f"{table.path} needs a column {choices}, to say which molecule a row is.")


def _differ(first: str, second: str) -> bool:
    # The id is the key, so a structure that cannot be read contradicts nothing.
    return not (first == second or parse_fault(first) or same_compounds([first], [second]))


def read_submitted(
    source: Path | pd.DataFrame, test: Dataset, options: ReadOptions | None = None
) -> pd.DataFrame:
    """`prediction` and any `std`, by test id. One InputError lists every fault of the file."""
    table = read_table(source, options or ReadOptions(), expect=["prediction", "name"])
    columns = {"prediction": table.column("prediction")}
    if std := table.find("std"):
        columns["std"] = std
    numbers = pd.DataFrame({name: table.numbers(label) for name, label in columns.items()})
    keyed_by, keys, find = _keys(table, test)
    drawn = table.molecules()["smiles"] if keyed_by == "id" and table.has_structures else None

    faults: dict[str, list[str]] = defaultdict(list)
    rows_of: dict[str, list[int]] = defaultdict(list)
    for row, key in keys.items():
        found = find(key)
        if len(found) == 1:
            rows_of[found[0]].append(row)
            if drawn is not None and _differ(drawn[row], test.rows.at[found[0], "smiles"]):
                faults["with another molecule's structure"].append(f"row {row} ({key!r})")
        else:
            fault = "ambiguous without an id column" if found else f"unknown by {keyed_by}"
            faults[fault].append(f"row {row} ({key[:80]!r})")
    faults["duplicate"] = [
        f"{test_id} (rows {', '.join(map(str, rows))})"
        for test_id, rows in rows_of.items()
        if len(rows) > 1
    ]
    faults["missing"] = [test_id for test_id in test.rows.index if test_id not in rows_of]
    for name, label in columns.items():
        usable = numbers[name].between(0 if name == "std" else -_LARGEST, _LARGEST)
        fault = "non-numeric" if name == "prediction" else "with a non-numeric or negative std"
        cells = table.cells.loc[~usable, label]
        faults[fault] = [f"row {row} ({text[:40]!r})" for row, text in cells.items()]

    if lines := [_listing(fault, found) for fault, found in faults.items() if found]:
        raise InputError(
            f"{table.path} cannot be ranked. {test.label} has {len(test.rows):,} molecules, "
            f"and it has {len(keys):,} rows.\n" + "\n".join(lines)
        )
    ids = sorted(rows_of)
    return numbers.loc[[rows_of[test_id][0] for test_id in ids]].set_axis(pd.Index(ids, name="id"))


def _listing(fault: str, found: list[str]) -> str:
    rest = f", and {len(found) - _SHOWN:,} more" if len(found) > _SHOWN else ""
    return f"  {len(found):,} {fault}: {', '.join(found[:_SHOWN])}{rest}"
