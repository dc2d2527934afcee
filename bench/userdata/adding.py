"""`bench data add`: a user's file becomes a task."""

import hashlib
import logging
from pathlib import Path

from bench.data.reading import ReadOptions, read_table
from bench.data.units import KELVIN, LOG_MOLAR
from bench.errors import DataUnavailable, InputError
from bench.runtime import cache
from bench.userdata import store
from bench.userdata.checking import check_rows, target_column
from bench.userdata.dividing import Division
from bench.userdata.ledger import TEST, TRAIN, Ledger
from bench.userdata.merging import merge_replicates
from bench.userdata.registry import check_name
from bench.userdata.settings import Settings

log = logging.getLogger(__name__)
_TOLERANCES = {KELVIN: 30.0, LOG_MOLAR: 0.5}
_ROW_COLUMNS = ["id", "smiles", "row", "written", "value", "outcome", "molecule"]


def _default_tolerance(ledger: Ledger, unit: str) -> float:
    spread = ledger.rows.loc[ledger.rows["outcome"] == TRAIN, "value"].std(ddof=0)
    return _TOLERANCES.get(unit) or float(f"{spread / 4:.1g}") or 1.0


def _require_both_sides(ledger: Ledger, split: str) -> None:
    for side in (TRAIN, TEST):
        if side not in set(ledger.rows["outcome"]):
            raise InputError(
                f"No molecule is left for the {side} side ({split}), of {len(ledger.open)} usable "
                f"rows. Add rows, or choose another --split.\n{ledger.first_faults()}".strip()
            )


def _content(manifest: store.Manifest) -> tuple[object, ...]:
    return manifest.checksums["molecules"], manifest.unit, manifest.tolerance


def _require_same_content(name: str, manifest: store.Manifest) -> None:
    try:
        same = _content(store.read_manifest(name)) == _content(manifest)
    except DataUnavailable as fault:
        raise InputError(str(fault)) from None
    if not same:
        raise InputError(
            f"{name} is registered already, with other data or another split. "
            "Choose another name, or add --replace."
        )
    log.info("%s was registered already, with the same data.", name)


def add_data(
    path: Path | str,
    name: str,
    settings: Settings | None = None,
    options: ReadOptions | None = None,
    *,
    replace: bool = False,
) -> store.Manifest:
    """Register the file as the task and the training set `name`."""
    settings = settings or Settings()
    check_name(name)
    store.require_own_folder(name)
    if twins := [n for n in store.stored_names() if n != name and n.lower() == name.lower()]:
        raise InputError(f"{name!r} differs from the registered {twins[0]!r} in letter case only.")
    named = (settings.target, settings.split_column, settings.date_column)
    table = read_table(path, options, expect=list(filter(None, named)))
    target = target_column(table, settings.target)
    division = Division.of(table, settings)
    ledger, unit = check_rows(table, target, settings)
    ledger.require_open()
    split = division.apply(ledger)
    _require_both_sides(ledger, split)
    tolerance = settings.tolerance or _default_tolerance(ledger, unit)
    molecules = merge_replicates(ledger, tolerance, unit)
    rows = ledger.rows.reset_index()[_ROW_COLUMNS]
    parts = store.encode({"molecules": molecules, "rows": rows, "log": ledger.log()})
    given = ledger.open["unit"].unique()
    manifest = store.Manifest(
        source=table.path.name.encode(errors="replace").decode(),
        quantity=target,
        unit=unit,
        property=settings.property_name or (f"own_{name}" if settings.keep_unit else ""),
        given_unit=given[0].name if len(given) == 1 and given[0].name != unit else None,
        tolerance=tolerance,
        split=split,
        test_rows_lost=len(division.test_rows_in_file.difference(ledger.open.index)),
        checksums={part: hashlib.sha256(data).hexdigest() for part, data in parts.items()},
    )
    with cache.lock(store.data_dir() / f".{name}"):
        if not replace and name in store.stored_names():
            _require_same_content(name, manifest)
        store.write_set(name, manifest, parts)
    return manifest
