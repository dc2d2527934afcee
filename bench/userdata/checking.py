"""Each row of a user's table by itself: is there a structure, and a value?"""

import logging
import re
from collections import defaultdict

import pandas as pd
from rdkit.Chem import Descriptors
from tqdm import tqdm

from bench.chem.identity import strict_key
from bench.chem.parse import parse_smiles
from bench.data.reading import Table
from bench.data.units import Concentration, Unconverted, Unit, find_unit, require_unit
from bench.errors import InputError
from bench.userdata.ledger import CHANGED, REJECTED, Ledger
from bench.userdata.measurements import BOUND, DECOMPOSITION, read_measurement
from bench.userdata.settings import Settings

log = logging.getLogger(__name__)
_NO_UNIT = "original units"
_MOST_NEGATIVE = 0.25
_NO_MEASUREMENT = {
    BOUND: "is a bound, not a measurement",
    DECOMPOSITION: "marks a decomposition, not a measurement",
}


def target_column(table: Table, name: str | None) -> str:
    if name is not None:
        return table.column(name, flag="--target")
    numeric = table.numeric_columns()
    if len(numeric) != 1:
        choices = ", ".join(map(repr, numeric or table.cells.columns))
        raise InputError(f"Name the column of measured values with --target: {choices}.")
    return numeric[0]


def _unit_names(table: Table, target: str, given: str | None) -> "pd.Series[str]":
    if given and (column := table.find(given)) and column != target and not find_unit(given):
        return table.cells[column]
    column = table.find("unit", "units", "standard units")
    named = {find_unit(name) or name for name in set(table.cells.get(column, ())) - {""}}
    if len(named) > 1:
        raise InputError(
            f"The column {column!r} holds several units. Give --unit {column!r} to convert each "
            "row by its own, or rename the column if it is about something else."
        )
    in_header = re.search(r"[(\[](.*)[)\]]$", target)
    stated = {find_unit(in_header[1])} if in_header and "log" not in target.lower() else named
    if given and find_unit(given) and stated - {None, find_unit(given)}:
        log.warning("The file names another unit for %r. Going by --unit %s.", target, given)
    return pd.Series(given or _NO_UNIT, table.cells.index)


def _units(table: Table, target: str, settings: Settings) -> tuple[str, pd.Series]:
    """The unit to store, and each row's own: missing where it has none that is known."""
    names = _unit_names(table, target, settings.unit)
    distinct = sorted(set(names) - {""})
    units: dict[str, Unit | None]
    if settings.keep_unit or not settings.unit:
        units = {name: Unconverted(name) for name in distinct}
    else:
        units = {name: find_unit(name) for name in distinct}
    stored = {unit.stored for unit in units.values() if unit}
    if len(stored) > 1:
        raise InputError(f"The units cannot be brought to one: {', '.join(distinct)}.")
    return stored.pop() if stored else require_unit(", ".join(distinct)).stored, names.map(units)


def _with_relations(table: Table, texts: "pd.Series[str]") -> "pd.Series[str]":
    """Databases keep the > of >300 in a column of its own."""
    column = table.find("relation", "standard relation", "qualifier", "operator", "modifier")
    if column is None:
        return texts
    signs = table.cells[column].str.strip("'\"")
    return texts.mask(signs.str.fullmatch("[<>≤≥~]+=?") & (texts != ""), signs + texts)


def _refuse_logarithms(rows: pd.DataFrame, target: str) -> None:
    """Taken as concentrations, the few positive ones would make a data set of nonsense."""
    is_linear = rows["unit"].map(lambda unit: isinstance(unit, Concentration) and not unit.log_sign)
    if (is_linear & rows["plain"].str.match(r"-\.?\d")).mean() > _MOST_NEGATIVE:
        raise InputError(
            f"Many values of {target!r} are negative, so they are no concentrations. "
            "For logarithms, put log before the unit: --unit 'log mol/L'."
        )


def _check_structures(ledger: Ledger) -> None:
    keys, masses, faults = {}, {}, {}
    structures = ledger.rows[["smiles", "problem"]].itertuples()
    for row, smiles, problem in tqdm(
        structures, "Checking", len(ledger.rows), unit="mol", disable=None, delay=2
    ):
        try:
            mol = parse_smiles(smiles)
        except ValueError as fault:
            faults[row] = problem or str(fault)
        else:
            keys[row], masses[row] = strict_key(mol), Descriptors.MolWt(mol)
    ledger.rows["key"], ledger.rows["mass"] = pd.Series(keys), pd.Series(masses)
    ledger.note(REJECTED, "bad structure", faults)


def _check_values(ledger: Ledger, keep_qualified: bool) -> None:
    values = {}
    notes: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    cells = ledger.open[["written", "plain", "unit", "mass"]]
    for row, written, plain, unit, mass in cells.itertuples():
        try:
            if not isinstance(unit, Unit):
                raise ValueError("the row has no unit that is known")
            value, form = read_measurement(plain, unit, mass)
        except ValueError as fault:
            notes[REJECTED, "bad value"][row] = f"{fault}: {written!r}" if written else str(fault)
            continue
        if form in _NO_MEASUREMENT and not keep_qualified:
            notes[REJECTED, form][row] = f"{written!r} {_NO_MEASUREMENT[form]}"
            continue
        values[row] = value
        if form:
            notes[CHANGED, form][row] = f"{written!r} is taken as {value:.6g} {unit.stored}"
    ledger.rows["value"] = pd.Series(values, dtype=float)
    for (action, cause), reasons in notes.items():
        ledger.note(action, cause, reasons)


def check_rows(table: Table, target: str, settings: Settings) -> tuple[Ledger, str]:
    """A ledger whose open rows have a strict `key` and a `value`, and the unit of the values."""
    stored, units = _units(table, target, settings)
    ledger = Ledger(
        table.molecules().assign(
            written=_with_relations(table, table.cells[target]),
            plain=_with_relations(table, table.plain_numbers(target)),
            unit=units,
        )
    )
    _refuse_logarithms(ledger.rows, target)
    _check_structures(ledger)
    _check_values(ledger, settings.keep_qualified)
    return ledger, stored
