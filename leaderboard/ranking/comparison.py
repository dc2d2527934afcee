"""Two entries on the same molecules: the gap, where each wins, and where they differ most."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from bench.dataset import RELATION
from bench.features import Array
from bench.scoring.overall import Overall
from bench.scoring.statistics import Difference, error_of, paired_difference

from .. import wording
from ..entries import Entry
from ..evidence import Evidence, NoEvidence
from .methods import set_errors
from .stored import Stored

_SIMILARITY_BANDS = {"under 0.3": 0.3, "0.3 to 0.5": 0.5, "0.5 to 0.7": 0.7, "0.7 or more": np.inf}
_CLASSES = ["neutral", "acid", "base", "zwitterion"]
_MOLECULES_SHOWN = 10


@dataclass(frozen=True)
class Slice:
    by: str
    label: str
    n: int
    first: float
    second: float
    difference: Difference  # its p-value is corrected for the number of slices


@dataclass(frozen=True)
class Comparison:
    """On one test set. Differences are the first less the second: below zero, the first wins."""

    first: Entry
    second: Entry
    whole: Slice
    slices: list[Slice]
    molecules: pd.DataFrame  # by id: smiles, measured, first, second, and any name and relation
    n_seen: int  # test molecules that are left out, since either side's weights saw them

    @property
    def difference(self) -> Difference:
        return self.whole.difference


def _classes(smiles: pd.Series) -> pd.Categorical:
    from bench.baselines.featurizers.acid_base import AcidBase
    from bench.chem.parse import parse_smiles

    counter = AcidBase()
    counts = pd.DataFrame(
        [counter.featurize(parse_smiles(s)) for s in smiles], None, counter.columns
    )
    codes = counts["anions"].gt(0) + 2 * counts["cations"].gt(0)
    return pd.Categorical.from_codes(codes, pd.Index(_CLASSES))


def groups(entry: Entry, evidence: Evidence, stored: Stored) -> pd.DataFrame:
    """Each test molecule's group by value, by similarity to the training set, and by class."""
    rows, task = evidence.test(entry).rows, entry.record.task
    thirds = {
        f"{wording.number(own.min(), task)} to {wording.number(own.max(), task)}": own.max()
        for _, own in rows["value"].groupby(rows["value"].rank(method="min") * 3 // (len(rows) + 1))
    }
    found = {
        "measured value": pd.cut(rows["value"], [-np.inf, *thirds.values()], labels=list(thirds))
    }
    if (similarity := stored.similarity_of(entry, evidence)) is not None:
        edges, labels = [0, *_SIMILARITY_BANDS.values()], list(_SIMILARITY_BANDS)
        found["similarity to training set"] = pd.cut(similarity, edges, right=False, labels=labels)
    return pd.DataFrame(found | {"class at pH 7": _classes(rows["smiles"])}, rows.index)


def _unseen(first: Entry, second: Entry, evidence: Evidence) -> Array:
    if first.record.test.hash != second.record.test.hash:
        raise NoEvidence(
            f"{first.id} is on {first.record.test.label} and {second.id} on "
            f"{second.record.test.label}, whose molecules or values differ. Runs are compared on "
            "one test set."
        )
    seen = evidence.test(first).rows.index.isin(first.seen_by_weights | second.seen_by_weights)
    if seen.all():
        raise NoEvidence(f"The weights saw every molecule of {first.record.test.label}.")
    return np.asarray(~seen)


def compare_entries(first: Entry, second: Entry, evidence: Evidence, stored: Stored) -> Comparison:
    kept, metric = _unseen(first, second, evidence), first.record.task.metric
    errors = evidence.errors([first, second])

    def part(by: str, label: str, inside: Array, tests: int = 1) -> Slice:
        own = errors[:, inside]
        gap = paired_difference(own[0], own[1], metric)
        corrected = gap.model_copy(update={"p_value": min(1, tests * gap.p_value)})
        ours, theirs = error_of(own, metric).tolist()
        return Slice(by, label, own.shape[1], ours, theirs, corrected)

    divided = groups(first if first.record.train else second, evidence, stored)
    parts = [
        (str(by), label, inside)
        for by, column in divided.items()
        for label in column.cat.categories
        if (inside := kept & column.eq(label).to_numpy()).any()
    ]
    rows = evidence.test(first).rows.filter(["name", "smiles", RELATION, "value"])
    rows = rows.rename(columns={"value": "measured"}).assign(
        first=evidence.paired(first)["prediction"], second=evidence.paired(second)["prediction"]
    )[kept]
    furthest = np.argsort(-(rows["first"] - rows["second"]).abs().to_numpy(), kind="stable")
    return Comparison(
        first,
        second,
        part("all", first.record.test.label, kept),
        [part(*each, len(parts)) for each in parts],
        rows.iloc[furthest[:_MOLECULES_SHOWN]],
        int((~kept).sum()),
    )


@dataclass(frozen=True)
class Verdict:
    """Of two methods or runs, on every set that they share."""

    names: tuple[str, str]
    sets: list[Comparison]
    difference: Difference  # on one set, in its unit; on several, the ratio of the errors less 1
    needed: int | None  # test molecules in all that would settle a tie


def compare_pairs(
    names: tuple[str, str], pairs: Sequence[tuple[Entry, Entry]], evidence: Evidence, stored: Stored
) -> Verdict:
    sets = [compare_entries(*pair, evidence, stored) for pair in pairs]
    n, gap = sum(each.whole.n for each in sets), sets[0].difference
    if len(sets) == 1:
        return Verdict(names, sets, gap, gap.needed(n) if gap.tied else None)
    errors = []
    for pair in pairs:
        own, kept = set_errors(list(pair), evidence), _unseen(*pair, evidence)
        ids = np.array(own.molecules)[kept].tolist()
        errors.append(replace(own, errors=own.errors[:, kept], molecules=ids))
    gap = Overall(errors).log_ratio()
    value, low, high = map(math.expm1, (gap.value, *gap.interval))
    relative = Difference.of(value, low, high, gap.p_value)
    return Verdict(names, sets, relative, gap.needed(n) if gap.tied else None)
