"""The papers' conclusions as paired tests between our runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bench.scoring.overall import Overall
from bench.scoring.statistics import Difference, error_of, paired_difference

from ..entries import Entry, grouped
from ..evidence import Evidence
from ..ranking.methods import set_errors
from .claims import WIDE, Cell, Claim
from .published import closest_to_paper, runs_of


@dataclass(frozen=True)
class Finding:
    """A claim on one test set."""

    first: list[Entry]
    second: list[Entry]
    difference: Difference


def verdict(claim: Claim, difference: Difference) -> str:
    gain = difference.value < 0
    if difference.tied:
        return "not shown" if claim.expects_gain else "holds: no gain is seen"
    if claim.expects_gain:
        return "holds" if gain else "does not hold: the reverse is seen"
    return "does not hold: there is a gain" if gain else "holds: there is a loss"


def _run(entries: Sequence[Entry], task: str, cell: Cell) -> Entry | None:
    whole = [e for e in entries if e.record.run and not e.run.config.get("train_range")]
    choices = [cell.featurizer] if isinstance(cell.featurizer, str) else cell.featurizer
    found = (runs_of(whole, task, cell.train or WIDE[task], each, cell.model) for each in choices)
    return closest_to_paper(next(filter(None, found), []))


def findings(claim: Claim, entries: Sequence[Entry], evidence: Evidence) -> Iterator[Finding]:
    """One test for each test set, over the claim's matches whose every cell has been run."""
    for task in claim.tasks:
        usable = []
        for match in claim.matches:
            sides = [[run for cell in side if (run := _run(entries, task, cell))] for side in match]
            whole = list(map(len, sides)) == list(map(len, match))
            if whole and len({run.record.test.hash for side in sides for run in side}) == 1:
                usable.append(sides)
        for matches in grouped(usable, lambda match: match[0][0].record.test.hash).values():
            first, second = ([run for match in matches for run in match[side]] for side in (0, 1))
            errors = evidence.errors(first), evidence.errors(second)
            yield Finding(first, second, paired_difference(*errors, first[0].record.task.metric))


def overall(claim: Claim, found: Sequence[Finding], evidence: Evidence) -> Difference | None:
    """The logarithm of the first side's error over the second's, averaged over all the tasks.

    A side's error on a task pools its runs. None unless every task has the same runs.
    """
    if len(found) != len(claim.tasks) or len({len(each.first) for each in found}) != 1:
        return None
    sets = []
    for each in found:
        sides = [set_errors(side, evidence) for side in (each.first, each.second)]
        pooled = np.stack([error_of(side.errors.T, side.metric) for side in sides])
        sets.append(replace(sides[0], errors=pooled))
    return Overall(sets).log_ratio()
