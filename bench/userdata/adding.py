"""`bench data add`: a user's file becomes a task, or a new version of one."""

import dataclasses
import hashlib
import logging
from pathlib import Path

import pandas as pd

from bench.data.reading import ReadOptions, Table, read_table
from bench.dataset import ALSO, RELATION
from bench.errors import DataUnavailable, InputError
from bench.runtime import cache
from bench.userdata import inheriting, store, versions
from bench.userdata.checking import Checked, check_rows
from bench.userdata.columns import Columns
from bench.userdata.dividing import Division
from bench.userdata.ledger import SKIPPED, TEST, TRAIN, Ledger
from bench.userdata.merging import merge_replicates
from bench.userdata.properties import knowledge
from bench.userdata.registry import check_name
from bench.userdata.settings import TEST_FRACTION, Settings
from bench.userdata.store import Manifest
from bench.userdata.structures import molecule_keys

log = logging.getLogger(__name__)
_ROW_COLUMNS = ["id", "smiles", "row", "file", "written", "value", RELATION, "outcome", "molecule"]


def _history(name: str, replace: bool = True) -> list[Manifest]:
    try:
        return store.read_history(name) if name in store.stored_names() else []
    except DataUnavailable as fault:
        if replace and isinstance(fault, store.Damaged):
            return []
        raise InputError(str(fault)) from None


def _check_request(name: str, replace: bool, append: bool) -> None:
    check_name(name)
    store.require_own_folder(name)
    if twins := [n for n in store.stored_names() if n != name and n.lower() == name.lower()]:
        raise InputError(f"{name!r} differs from the registered {twins[0]!r} in letter case only.")
    if replace and append:
        raise InputError("Give --append for new rows, or --replace for a corrected file: not both.")
    if append and name not in store.stored_names():
        raise InputError(f"There is no set {name!r} to append to. Leave out --append to start one.")


def _read(
    source: Path | str | pd.DataFrame, asked: Settings, options: ReadOptions, last: Manifest | None
) -> Table:
    named = last.columns if last else {}
    expected = (
        asked.target or (last.quantity if last else None),
        asked.split_column,
        asked.date_column,
    )
    table = read_table(source, options, [*filter(None, expected), *named.values()])
    if table.cells.empty:
        raise InputError(f"There are no values in {table.path}.")
    kept = {role: c for role, c in named.items() if not getattr(options, role) and table.find(c)}
    table.options = dataclasses.replace(options, **kept)
    return table


def _skip_repeats(ledger: Ledger, has_ids: bool) -> None:
    """Appending a file twice, or an export that has grown, must not double a measurement."""
    rows = store.rounded(ledger.rows[ledger.rows["value"].notna() & ledger.rows["key"].notna()])
    facts = ["key", "value", RELATION, *["id"] * has_ids]
    rows = rows.assign(turn=rows.groupby([rows.index < 0, *facts]).cumcount())
    repeats = rows.index[rows.duplicated([*facts, "turn"])].intersection(ledger.undecided.index)
    ledger.note(
        SKIPPED, "in the set already", dict.fromkeys(repeats, "an earlier file has this row")
    )


def _identify(ledger: Ledger, known: pd.DataFrame) -> pd.DataFrame:
    """Give each row with a value its molecule's `key` and `drawing`. Returns `known` with keys.

    The drawing is the SMILES that the molecule had, or else its least, in any order of the rows.
    """
    smiles = ledger.rows.loc[ledger.rows["value"].notna(), "smiles"]
    keys = molecule_keys(pd.concat([smiles, known["smiles"]], ignore_index=True))
    ledger.rows["key"] = keys[: len(smiles)].set_axis(smiles.index)
    known = known.assign(key=keys[len(smiles) :].array).drop_duplicates("key", ignore_index=True)
    texts = pd.concat(
        [known, ledger.rows.loc[smiles.index, ["key", "smiles"]].sort_values("smiles")]
    )
    drawings = texts.drop_duplicates("key").set_index("key")["smiles"]
    ledger.rows["drawing"] = ledger.rows["key"].map(drawings)
    return known


def _require_both_sides(ledger: Ledger, split: str) -> None:
    for side in (TRAIN, TEST):
        if not (ledger.rows["outcome"] == side).any():
            raise InputError(
                f"No molecule is left for the {side} side ({split}), of {len(ledger.open)} usable "
                f"rows. Add rows, or choose another --split.\n{ledger.first_faults()}".strip()
            )


def _default_tolerance(checked: Checked, last: Manifest | None) -> float:
    if last and last.unit == checked.unit:
        return last.tolerance
    if known := knowledge().by_unit(checked.unit)[1]:
        return known.tolerance
    rows = checked.ledger.rows
    values = rows.loc[rows["outcome"] == TRAIN, "value"]
    return float(f"{(values.std(ddof=0) or values.abs().max()) / 4:.1g}") or 1.0


def _property(name: str, checked: Checked, last: Manifest | None, append: bool) -> str:
    found = checked.property or store.own_property(name)
    if last and append and (checked.unit, found) != (last.unit, last.property):
        raise InputError(
            f"{name} holds {last.quantity!r} ({last.property}) in {last.unit}, and the new rows "
            f"would hold {checked.target!r} ({found}) in {checked.unit}. "
            "Give the file's --unit, and any --property."
        )
    return found


def _require_consent(name: str, last: Manifest, new: Manifest, molecules: pd.DataFrame) -> None:
    try:
        differences = versions.changes(store.read_part(name, "molecules"), molecules)
    except DataUnavailable as fault:
        raise InputError(str(fault)) from None
    facts = ("unit", "tolerance", "property")
    if len(differences) or any(getattr(last, fact) != getattr(new, fact) for fact in facts):
        raise InputError(
            f"{name} is registered already, with other data. For a corrected file, add --replace "
            f"({versions.summary(differences)}). For new rows, add --append. Or use another name."
        )


def _with_last(name: str, asked: Settings, last: Manifest, table: Table, append: bool) -> Settings:
    settings = inheriting.inherit(asked, last, table, append)
    if settings.test_fraction is None and len(known := versions.molecules_up_to(name, 1)):
        return dataclasses.replace(settings, test_fraction=float((known["side"] == TEST).mean()))
    return settings


def add_data(
    source: Path | str | pd.DataFrame,
    name: str,
    settings: Settings | None = None,
    options: ReadOptions | None = None,
    *,
    replace: bool = False,
    append: bool = False,
) -> Manifest:
    """Register the rows as the task and the training set `name`, or as a new version of them.

    Returns the newest version, which is the one from before if the rows bring nothing new.
    """
    settings = asked = settings or Settings()
    _check_request(name, replace, append)
    history = _history(name, replace)
    last = history[-1] if history else None
    table = _read(source, asked, options or ReadOptions(), last)
    if last:
        settings = _with_last(name, asked, last, table, append)
        _check_new_split(name, asked, last, replace or append)
    file = table.path.name.encode(errors="replace").decode()
    columns = Columns(table)
    division = Division.of(columns, settings)
    division.warn_of_unused(asked)
    checked = check_rows(columns, settings, f"{file} (version {len(history) + 1})" * append)
    ledger, property_ = checked.ledger, _property(name, checked, last, append)

    earlier = last if append else None
    conditions = checked.conditions.single(
        ledger.undecided.index, earlier.conditions if earlier else {}
    )
    if append:
        ledger.carry(store.read_part(name, "rows"), store.load_log(name))
    known = _identify(ledger, versions.molecules_up_to(name, len(history)))
    checked.conditions.require_true_replicates(ledger.undecided)
    if last and append:
        _skip_repeats(ledger, table.has_ids)
        if ledger.undecided.empty:
            log.warning("%s holds every usable row already.\n%s", name, ledger.first_faults())
            return last
    split = division.apply(ledger, known, table.has_ids, last.split if last and len(known) else "")
    _require_both_sides(ledger, split)
    tolerance = asked.tolerance or _default_tolerance(checked, last)
    molecules = merge_replicates(ledger, known, table.has_ids, tolerance, checked.unit)

    rows = ledger.rows[[*_ROW_COLUMNS, *(c for c in ledger.rows if c.startswith(ALSO))]]
    parts = store.encode({"molecules": molecules, "rows": rows, "log": ledger.log()})
    is_exact = molecules.loc[molecules["side"] == TEST, RELATION] == "="
    used = rows.index[rows["outcome"].isin([TRAIN, TEST, SKIPPED])]
    if settings.test_fraction is None and division.kind != "file":
        settings = dataclasses.replace(settings, test_fraction=TEST_FRACTION)
    new = Manifest(
        version=len(history) + 1,
        source=earlier.source if earlier else file,
        appended=earlier.appended + 1 if earlier else 0,
        quantity=earlier.quantity if earlier else checked.target,
        unit=checked.unit,
        property=property_,
        given_unit=(earlier and earlier.given_unit) or checked.given_unit,
        tolerance=tolerance,
        split=split,
        test_rows_lost=len(division.test_rows_in_file.difference(used))
        + (earlier.test_rows_lost if earlier else 0),
        has_exact_subset=is_exact.nunique() > 1,
        settings=dataclasses.replace(settings, target=checked.target),
        columns={role: c for role in ("smiles", "id") if (c := getattr(table.options, role))},
        conditions=conditions,
        checksums={part: hashlib.sha256(data).hexdigest() for part, data in parts.items()},
    )
    if last and not (replace or append):
        _require_consent(name, last, new, store.decode("molecules", parts["molecules"]))
    return _write(name, history, new, parts)


def _check_new_split(name: str, asked: Settings, last: Manifest, is_new_version: bool) -> None:
    if inheriting.split_differs(asked, last):
        message = (
            f"{name} is registered already, with another split ({last.split}), and its compounds "
            "keep their sides: --split, --seed and --test-fraction can place only new ones. "
            "To split all anew, choose another name."
        )
        if not is_new_version:
            raise InputError(message)
        log.warning("%s", message)


def _write(
    name: str, history: list[Manifest], new: Manifest, parts: dict[store.Part, bytes]
) -> Manifest:
    facts = ("checksums", "unit", "tolerance", "property", "quantity")
    is_same = bool(history) and all(getattr(history[-1], f) == getattr(new, f) for f in facts)
    with cache.lock(store.data_dir() / f".{name}"):
        if _history(name) != history:
            raise InputError(f"Another command has just changed {name}. Repeat this one.")
        # The same files are written again, which mends any that were damaged.
        store.write_set(name, history if is_same else [*history, new], parts)
    if is_same:
        log.info("%s was registered already, with the same data.", name)
    return history[-1] if is_same else new
