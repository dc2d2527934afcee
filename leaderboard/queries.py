"""What `bench table`, `rank` and `compare` ask of the records, from Python and the shell alike."""

import logging
from collections.abc import Collection
from pathlib import Path

from bench.errors import InputError, unknown_name

from .entries import REFERENCE, Entry, load_entries
from .evidence import Evidence
from .papers.published import Figure, figures
from .ranking.comparison import Verdict, compare_pairs
from .ranking.methods import Ranking, rank
from .ranking.naming import UnknownSide, pairs_of, side_named
from .ranking.stored import Stored
from .rescoring import in_unit, with_new_subsets

log = logging.getLogger(__name__)


def table_contents(
    results: Path | None,
    task: str | None,
    reference: bool,
    unit: str | None = None,
    config_dir: Path | None = None,
) -> tuple[list[Entry], list[Figure]]:
    """The entries, and the papers' figures, which are not converted and so go with no `unit`."""
    entries = load_entries(results, reference=reference)
    printed = [figure for figure in figures() if reference and figure.part == "test" and not unit]
    if task:
        entries = [entry for entry in entries if entry.record.task.name == task]
        printed = [figure for figure in printed if figure.task == task]
    if not entries and not printed:
        if task:
            from bench.catalog import names

            if task not in (known := names("task")):
                raise unknown_name("task", task, known)
        log.info("No results yet. Make one with `bench run`, or add --reference.")
    evidence = Evidence(config_dir=config_dir)
    entries = with_new_subsets(entries, evidence)
    return [in_unit(entry, evidence, unit) for entry in entries] if unit else entries, printed


def ranking_of(
    property: str,
    results: Path | None,
    reference: bool,
    tasks: Collection[str] = (),
    config_dir: Path | None = None,
) -> Ranking:
    entries = load_entries(results, reference=reference)
    found = rank(entries, property, Evidence(config_dir=config_dir), Stored.read(REFERENCE), tasks)
    if not found.sets:
        raise InputError(f"No run of {property} is on its task's default training set.")
    return found


def verdict_on(
    first: str,
    second: str,
    results: Path | None,
    reference: bool,
    tasks: Collection[str] = (),
    config_dir: Path | None = None,
) -> Verdict:
    """Names that the user's own records lack are looked for in the reference too."""
    entries, evidence = load_entries(results, reference=reference), Evidence(config_dir=config_dir)
    try:
        one, other = (side_named(name, entries) for name in (first, second))
    except UnknownSide:
        if reference:
            raise
        return verdict_on(first, second, results, True, tasks, config_dir)
    if one == other:
        raise InputError(f"Both names stand for {one.name}.")
    pairs = pairs_of((one, other), entries, evidence, tasks)
    return compare_pairs((one.name, other.name), pairs, evidence, Stored.read(REFERENCE))
