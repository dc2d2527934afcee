"""By how much a result may be worse than its reference."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, stdev

import numpy as np
import pandas as pd

from bench.dataset import RELATION
from bench.features import Array
from bench.scoring import signed_errors
from bench.scoring.statistics import Difference, critical_t, error_of, paired_difference

from ..entries import Entry
from ..evidence import Evidence, NoEvidence

# Shares of the reference's score.
ROUNDING = 0.001
RESHUFFLED = 0.01  # for shared seeds whose predictions moved no more than another seed moves them
ANY_SHARED_SEED = 0.015
UNMEASURED = 0.05  # for another seed, where one reference seed gives no spread
LARGEST = 0.1  # where a test has too little to go on, it must not excuse everything
FALSE_ALARMS = 0.005  # of whole checks, from new seeds alone
_LEAST_STANDARD_ERRORS = 5
_ENOUGH_SEEDS = 5
_AS_FAR_AS_A_SEED = 1.5


@dataclass(frozen=True)
class Limit:
    before: float
    after: float
    allowed: float
    note: str = ""

    @property
    def excess(self) -> float:
        return self.after - self.before - self.allowed


def on_new_seeds(reference: Sequence[float], results: Sequence[float], cells: int) -> Limit:
    """A one-sided t test on the reference's spread. A check's `cells` share its false alarms."""
    before, after = fmean(reference), fmean(results)
    if len(reference) < 2:
        note = f"one reference seed: the spread is unmeasured, and {UNMEASURED:.0%} is assumed"
        return Limit(before, after, UNMEASURED * before, note)
    error = stdev(reference) * math.sqrt(1 / len(reference) + 1 / len(results))
    by_test = critical_t(len(reference), 2 * FALSE_ALARMS / cells) * error
    if len(reference) < _ENOUGH_SEEDS:
        by_test = min(by_test, LARGEST * before)
    return Limit(before, after, max(by_test, _LEAST_STANDARD_ERRORS * error, ROUNDING * before))


class SharedMolecules:
    """Reference and results on the test molecules that all of them have, and that none has seen."""

    def __init__(self, reference: list[Entry], results: list[Entry], evidence: Evidence) -> None:
        self.reference, self.results, self.evidence = reference, results, evidence
        self.metric = results[0].record.task.metric
        old, new = reference[0].record, results[0].record
        self.same_training = len({train.hash for train in (old.train, new.train) if train}) == 1
        self.whole = old.test.hash == new.test.hash and not any(
            entry.record.seen_ids for entry in reference + results
        )

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The results' test rows, whose labels count, with each one's id in the reference."""
        old, new = (
            self.evidence.test(side[0]).rows.drop(
                sorted({test_id for entry in side for test_id in entry.record.seen_ids})
            )
            for side in (self.reference, self.results)
        )
        if self.reference[0].record.test.hash == self.results[0].record.test.hash:
            was = old.index.to_series()
        else:  # a corrected file may rename a molecule
            ids = old["smiles"].drop_duplicates(keep=False)
            was = new["smiles"].map(pd.Series(ids.index, ids))
        rows = new.assign(was=was).dropna(subset="was")
        if rows.empty:
            raise NoEvidence("no test molecule is in both, and unseen by both")
        return rows

    def predictions(self, entry: Entry) -> Array:
        stored = self.evidence.predictions(entry)["prediction"]
        if self.whole:
            return np.asarray(stored.sort_index())
        ids = self.rows["was"] if entry in self.reference else self.rows.index
        return np.asarray(stored.loc[ids])

    def errors(self, entries: Sequence[Entry]) -> Array:
        predicted = np.array([self.predictions(entry) for entry in entries])
        return signed_errors(self.rows["value"], predicted, self.rows.get(RELATION))

    def scores(self, entries: Sequence[Entry]) -> list[float]:
        if self.whole:
            return [entry.error for entry in entries]
        return list(error_of(self.errors(entries), self.metric))

    def distance(self, ones: Sequence[Entry], others: Sequence[Entry]) -> float:
        """How far predictions lie from their partners', molecule by molecule."""
        gaps = [
            self.predictions(a) - self.predictions(b) for a, b in zip(ones, others, strict=True)
        ]
        return float(np.sqrt(np.mean(np.square(gaps))))

    def worsening(self, old: Sequence[Entry], new: Sequence[Entry]) -> Difference:
        return paired_difference(self.errors(new), self.errors(old), self.metric)


def _margin(gap: Difference) -> float:
    return gap.interval[1] - gap.value


def _on_shared_seeds(old: list[Entry], new: list[Entry], shared: SharedMolecules) -> list[Limit]:
    """A seed that is run again must repeat its predictions, or not be the worse for it."""
    befores, afters = shared.scores(old), shared.scores(new)
    before, after = fmean(befores), fmean(afters)
    allowed, note, seeds = ROUNDING * before, "", shared.reference
    if (moved := shared.distance(old, new)) > 1e-6 * before:
        note = f"the same seed's predictions moved by {moved:.3g}"
        margin = math.inf
        with suppress(NoEvidence):
            gap = shared.worsening(old, new)
            margin = _margin(gap)
            note += ", and the change's 95% interval is {:+.3g} to {:+.3g}".format(*gap.interval)
        if seeds[1:] and moved <= _AS_FAR_AS_A_SEED * shared.distance(seeds[1:], seeds[:-1]):
            allowed = max(allowed, min(margin, RESHUFFLED * before))
    singly = (
        Limit(was, now, ANY_SHARED_SEED * was, f"seed {entry.run.seed} alone")
        for entry, was, now in zip(new, befores, afters, strict=True)
    )
    return [Limit(before, after, allowed, note), *(each for each in singly if each.excess > 0)]


def limits(shared: SharedMolecules, cells: int) -> list[Limit]:
    """Every limit that the results must keep."""
    reference, results = shared.reference, shared.results
    if not shared.same_training:
        shared.evidence.train(reference[0])  # it must be an earlier version, not other data
        before, after = fmean(shared.scores(reference)), fmean(shared.scores(results))
        allowed = min(_margin(shared.worsening(reference, results)), LARGEST * before)
        note = "the training set is of another version, so the test is paired by molecule"
        return [Limit(before, after, max(allowed, ROUNDING * before), note)]
    by_seed = {entry.run.seed: entry for entry in reference}
    found = []
    if again := [entry for entry in results if entry.run.seed in by_seed]:
        found += _on_shared_seeds([by_seed[entry.run.seed] for entry in again], again, shared)
    if others := [entry for entry in results if entry not in again]:
        found.append(on_new_seeds(shared.scores(reference), shared.scores(others), cells))
    return found
