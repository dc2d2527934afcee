"""`bench.add_data` and `bench.load_data`."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

import pandas as pd

from bench.data.reading import ReadOptions
from bench.userdata import adding, auditing, sets, versions
from bench.userdata.ledger import FLAGGED, REJECTED
from bench.userdata.settings import Settings

log = logging.getLogger(__name__)
_WARNINGS_SHOWN = 10


def _several(names: str | Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def add_data(
    source: pd.DataFrame | Path | str,
    name: str,
    *,
    target: str | None = None,
    unit: str | None = None,
    append: bool = False,
    replace: bool = False,
    property: str | None = None,
    relation: str | None = None,
    also: str | Sequence[str] = (),
    where: Mapping[str, object] | str | Sequence[str] = (),
    pool: str | Sequence[str] = (),
    keep_unit: bool = False,
    keep_qualified: bool = False,
    keep_implausible: bool = False,
    tolerance: float | None = None,
    split: str | None = None,
    split_column: str | None = None,
    date_column: str | None = None,
    date_order: str | None = None,
    test_fraction: float | None = None,
    seed: int | None = None,
    smiles: str | None = None,
    id: str | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> auditing.Report:
    """Register a DataFrame or a file as the task, and the training set, called `name`.

    Each argument is the flag of that name of `bench data add`.

    Args:
        target: The column of measured values. Not needed if only one column holds numbers.
        unit: Of those values, such as "°C", "µM" or "log10"; or a column of units.
        append: Add the rows to a registered set, as a new version.
        replace: Make the rows the new version of a registered set. Old versions stay.
        also: Other measured columns, for models that learn several targets.
        where: Use only some rows, as in `{"Solvent": "water"}`. A value may be a list.
        split: "random", "scaffold", "butina", "date" or "file".

    Returns:
        The audit. Print it for the counts. Its `findings` explain each row, and its `changes`
        list what differs from the version before.

    Raises:
        bench.errors.InputError: If the rows leave a doubt. Nothing is stored then.
    """
    if isinstance(where, Mapping):
        choices = {c: v if isinstance(v, list | tuple | set) else [v] for c, v in where.items()}
        where = [f"{column}={value}" for column, values in choices.items() for value in values]
    settings = Settings(
        target=target,
        unit=unit,
        property_name=property,
        relation=relation,
        also=_several(also),
        where=_several(where),
        pool=_several(pool),
        keep_unit=keep_unit,
        keep_qualified=keep_qualified,
        keep_implausible=keep_implausible,
        tolerance=tolerance,
        split=split,
        split_column=split_column,
        date_column=date_column,
        date_order=date_order,
        test_fraction=test_fraction,
        seed=seed,
    )
    options = ReadOptions(smiles, id, sheet, decimal, encoding)
    manifest = adding.add_data(source, name, settings, options, replace=replace, append=append)
    report = auditing.Report(*versions.configs_at(name, manifest.version))
    notes = report.log
    if append:  # the earlier files have had their warnings
        notes = notes[notes["file"].str.endswith(f"(version {manifest.version})")]
    flagged = notes[notes["action"] == FLAGGED].drop_duplicates("reason")
    for shown in (
        notes[notes["action"] == REJECTED],
        flagged.sort_values("cause", ascending=False),
    ):
        for line in auditing.explain(shown[:_WARNINGS_SHOWN]):
            log.warning("%s", line)
    return report


def load_data(
    name: str,
    part: Literal["train", "test"] | None = None,
    *,
    train: str | None = None,
    version: int | None = None,
    unit: str | None = None,
) -> pd.DataFrame:
    """The molecules of a built-in or registered set.

    Args:
        name: A task, for its test set; or a training set.
        part: "train" or "test", for the other side of the split.
        train: The task's training set, where it has several.
        version: Of a registered set. By default the newest.
        unit: Any that `add_data` reads, or "given" for the one that the set's file had.

    Returns:
        `id`, `smiles` and `value`, with `relation` (=, < or >) where the set holds bounds,
        `also:NAME` for a training set's other measurements, and any input that the task supplies.
    """
    return sets.export(name, train, part, version, unit)
