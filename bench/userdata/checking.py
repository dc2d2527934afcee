"""Each row of a user's table by itself: is there a structure, and a value?"""

import logging
import re
from collections import defaultdict
from dataclasses import dataclass

import pandas as pd

from bench.data.reading import Table
from bench.data.reading.numbers import to_floats
from bench.data.units import Unconverted, Unit, find_unit, require_unit
from bench.dataset import ALSO, RELATION
from bench.errors import InputError
from bench.userdata import plausibility
from bench.userdata.columns import Columns, is_named_for_relations
from bench.userdata.conditions import Conditions
from bench.userdata.ledger import CHANGED, REJECTED, Ledger
from bench.userdata.measurements import (
    BOUND,
    DECOMPOSITION,
    EXACT,
    read_measurement,
    relation_of,
)
from bench.userdata.properties import knowledge
from bench.userdata.settings import Settings
from bench.userdata.structures import examine

log = logging.getLogger(__name__)
NO_UNIT = "original units"
_NO_RELATION = re.compile(
    r"|-|0|false|no?|none|n/?a|nan|null|ok|measured|observed|(un|not )censored|(with)?in range",
    re.I,
)


@dataclass(frozen=True)
class Checked:
    """A ledger whose open rows have a `value` and a `relation`, and what the values are."""

    ledger: Ledger
    conditions: Conditions
    target: str
    unit: str
    given_unit: str | None
    property: str  # empty for one of the set's own


def _unit_names(
    columns: Columns, target: str, rows: pd.Index, given: str | None
) -> "pd.Series[str]":
    cells = columns.table.cells.loc[rows]
    if (
        given
        and not find_unit(given)
        and (column := columns.table.find(given)) not in (None, target)
    ):
        return cells[column]
    column = columns.unit(target)
    named = {find_unit(name) or name for name in set(cells.get(column, ())) - {"", "None"}}
    if not given and named and columns.is_standardised:
        return cells[column]
    if len(named) > 1:
        raise InputError(
            f"The column {column!r} holds several units. Give --unit {column!r} to convert each "
            "row by its own, or rename the column if it is about something else."
        )
    in_header = re.search(r"[(\[](.*)[)\]]$", target)
    stated = {find_unit(in_header[1])} if in_header and "log" not in target.lower() else named
    if given and find_unit(given) and stated - {None, find_unit(given)}:
        log.warning("The file names another unit for %r. Going by --unit %s.", target, given)
    return pd.Series(given or NO_UNIT, rows)


def _units(names: "pd.Series[str]", settings: Settings) -> tuple[str, pd.Series]:
    """The unit to store, and each row's own: missing where it has none that is known."""
    distinct = sorted(set(names) - {"", "None"})
    units: dict[str, Unit | None] = {name: find_unit(name) for name in distinct}
    if settings.keep_unit or not (settings.unit or any(units.values())):
        units = {name: Unconverted(name) for name in distinct}
    stored = {unit.stored for unit in units.values() if unit}
    if len(stored) > 1:
        raise InputError(f"The units cannot be brought to one: {', '.join(distinct)}.")
    return stored.pop() if stored else require_unit(", ".join(distinct)).stored, names.map(units)


def _with_signs(texts: "pd.Series[str]", table: Table, column: str | None) -> "pd.Series[str]":
    """Databases keep the > of >300 in a column of its own.

    Other text in a column that is named for this may mark a bound too, so it spoils the value.
    """
    if column is None:
        return texts

    def prefix(text: str) -> str:
        if sign := relation_of(text):
            return sign.replace(EXACT, "")
        is_doubtful = is_named_for_relations(column) and not _NO_RELATION.fullmatch(text)
        return f"({column}: {text}) " * is_doubtful

    signs = table.cells[column].map({text: prefix(text) for text in table.cells[column].unique()})
    is_said = pd.Series(map(str.startswith, texts, signs), texts.index)
    return texts.mask((texts != "") & ~is_said, signs + texts)


def _check_structures(ledger: Ledger) -> None:
    rows = ledger.undecided
    found = examine(rows["smiles"])
    ledger.rows["mass"] = found["mass"]
    faults = rows["problem"].where(rows["problem"] != "", found["fault"])
    ledger.note(REJECTED, "bad structure", faults[faults != ""])


def _check_values(ledger: Ledger, keep_qualified: bool) -> None:
    values, bounds = {}, {}
    notes: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    cells = ledger.undecided[["written", "plain", "unit", "mass"]].astype(object)
    for row, written, plain, unit, mass in cells.itertuples(name=None):
        try:
            if not isinstance(unit, Unit):
                raise ValueError("the row has no unit that is known")
            value, form, relation = read_measurement(plain, unit, mass)
        except ValueError as fault:
            notes[REJECTED, "bad value"][row] = f"{fault}: {written!r}" if written else str(fault)
            continue
        if form == DECOMPOSITION and not keep_qualified:
            notes[REJECTED, form][row] = f"{written!r} marks a decomposition, not a measurement"
            continue
        values[row] = value
        if form == BOUND and not keep_qualified:
            bounds[row] = relation
        elif form:
            notes[CHANGED, form][row] = f"{written!r} is taken as {value:.6g} {unit.stored}"
    ledger.rows["value"] = pd.Series(values, dtype=float)
    ledger.rows[RELATION] = pd.Series(bounds, dtype="str").reindex(
        ledger.rows.index, fill_value=EXACT
    )
    for (action, cause), reasons in notes.items():
        ledger.note(action, cause, reasons)


def _other_measurements(columns: Columns, also: list[str]) -> "dict[str, pd.Series[float]]":
    """Their plain numbers, as written: a bound or a placeholder is left empty."""
    found = {}
    for column in also:
        relations = columns.relation(column, named_only=True)
        plain = _with_signs(columns.table.plain_numbers(column), columns.table, relations)
        found[ALSO + column] = to_floats(plain).mask(plausibility.placeholders(plain))
        if found[ALSO + column].isna().all():
            raise InputError(f"The column {column!r} of --also holds no number.")
    return found


def _property(name: str | None, found: str, unit: str, is_converted: bool) -> str:
    known = knowledge().properties.get(name or "")
    if known and not (is_converted and unit == known.unit):
        raise InputError(f"For --property {name}, give a --unit that converts to {known.unit}.")
    return name or (found if is_converted else "")


def check_rows(columns: Columns, settings: Settings, file: str = "") -> Checked:
    table = columns.table
    also = list(dict.fromkeys(table.column(name, flag="--also") for name in settings.also))
    roles = (settings.date_column, settings.split_column, *also, *settings.pool)
    target = columns.target(settings.target, taken=tuple(filter(None, roles)))
    if target in also:
        raise InputError(f"{target!r} is the target, so it cannot be given to --also.")
    relations = columns.relation(target, settings.relation)
    cells = {"written": table.cells[target], "plain": table.plain_numbers(target)}
    signed = {name: _with_signs(texts, table, relations) for name, texts in cells.items()}
    ledger = Ledger(table.molecules().assign(**signed, **_other_measurements(columns, also)), file)

    conditions = Conditions(columns, settings, [target, *also])
    conditions.select(ledger)
    chosen = ledger.undecided.index
    conditions.require_one(conditions.types, chosen)
    unit, ledger.rows["unit"] = _units(
        _unit_names(columns, target, chosen, settings.unit), settings
    )
    by_unit = knowledge().by_unit(unit)[1]
    if by_unit is None or by_unit.solvent:
        conditions.require_one(conditions.solvents, chosen)
    units: list[Unit] = list(ledger.rows["unit"].dropna().unique())
    is_converted = not isinstance(units[0], Unconverted)
    name = _property(
        settings.property_name, conditions.property_of(target, unit, chosen), unit, is_converted
    )

    if not settings.keep_implausible:
        nines = ledger.rows.loc[chosen, "written"][
            plausibility.placeholders(signed["plain"][chosen])
        ]
        ledger.note(REJECTED, "placeholder", nines.map("{!r} stands for no value".format))
        plausibility.refuse_logarithms(ledger.undecided, target)
    _check_structures(ledger)
    _check_values(ledger, settings.keep_qualified)
    if (known := knowledge().properties.get(name)) and not settings.keep_implausible:
        plausibility.require_plausible(ledger, target, name, known)
    ledger.require_undecided()
    given = units[0].name if len(units) == 1 and units[0].name != unit else None
    return Checked(ledger, conditions, target, unit, given, name)
