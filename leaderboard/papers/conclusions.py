"""The papers' conclusions as paired tests between our runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bench.scoring.statistics import Difference, paired_difference

from ..entries import Entry, grouped
from ..evidence import Evidence
from .published import COMBOS, closest_to_paper, runs_of

_CHALLENGE = ("solubility_tight", "solubility_loose")
_MELTING = ("melting_point",)
_LARGER_SETS = ("d2999", "d5697")
_DESCRIPTOR_MODELS = [(f, model) for model in ("rf", "nn") for f in ("rdkit", "mordred")]
_GRAPH_MODELS = [("graph", model) for model in ("graphconv", "weave", "dag")]


class Cell(NamedTuple):
    train: str
    featurizer: str
    model: str


Match = tuple[Sequence[Cell], Sequence[Cell]]  # the mean of the first less the mean of the second


@dataclass(frozen=True)
class Claim:
    statement: str
    contrast: str  # what is subtracted from what
    expects_gain: bool  # the first side is better; if not, the claim is that it is no better
    tasks: Sequence[str]
    matches: Sequence[Match]


def _one_to_one(*pairs: tuple[tuple[str, str, str], tuple[str, str, str]]) -> list[Match]:
    return [([Cell(*first)], [Cell(*second)]) for first, second in pairs]


def _on_bradberg(model: str, *pairs: tuple[str, str]) -> list[Match]:
    return _one_to_one(*((("bradberg", a, model), ("bradberg", b, model)) for a, b in pairs))


CLAIMS = [
    Claim(
        "Mordred beats RDKit (Conn)",
        "Mordred less RDKit, with the same model and training set",
        True,
        _CHALLENGE,
        _one_to_one(
            *(
                ((train, "mordred", model), (train, "rdkit", model))
                for train, model in [("d300", "rf")]
                + [(train, model) for train in _LARGER_SETS for model in ("rf", "nn")]
            )
        ),
    ),
    Claim(
        "D5697 adds nothing to D2999 (Conn)",
        "D5697 rebuilt less D2999 rebuilt, with the same features and model",
        False,
        _CHALLENGE,
        _one_to_one(*((("d5697", *m), ("d2999", *m)) for m in _DESCRIPTOR_MODELS + _GRAPH_MODELS)),
    ),
    Claim(
        "Graph models are no better than descriptor models (Conn)",
        "The mean of the graph models less that of the descriptor models, on one training set",
        False,
        _CHALLENGE,
        [
            (
                [Cell(train, *m) for m in _GRAPH_MODELS],
                [Cell(train, *m) for m in _DESCRIPTOR_MODELS],
            )
            for train in _LARGER_SETS
        ],
    ),
    Claim(
        "Butina sampling helps (Sivaraman)",
        "A Butina sample less a random training set of equal size, on one common holdout",
        True,
        _MELTING,
        _one_to_one(
            *(
                (("sampled_butina", *method), ("sampled_random", *method))
                for method in (("ecfp+solv", "rf"), ("rdkit", "lightgbm"))
            )
        ),
    ),
    Claim(
        "The solvation energy improves a forest, by 2 to 4 K (Sivaraman)",
        "With it less without it, on BradBerg",
        True,
        _MELTING,
        _on_bradberg("rf", *((f"{f}+solv", f) for f in ("ecfp", "coulomb", "coulomb_dft"))),
    ),
    Claim(
        "3D and quantum features add 1 to 2 K (Sivaraman)",
        "The Gaussian process with them less the same with its 2D features alone, on BradBerg",
        True,
        _MELTING,
        _on_bradberg("gpr", *zip(COMBOS, ("molan+ecfp_counts", "molan", "molan"), strict=True)),
    ),
    Claim(
        "With those features, the Gaussian process beats the graph network by 1 to 2 K (Sivaraman)",
        "The Gaussian process less the GCN, on one training set",
        True,
        _MELTING,
        [
            ([Cell(train, combo, "gpr") for combo in COMBOS], [Cell(train, "graph", "gcn")])
            for train in ("butina_0.6", "all", "ochem", "enamine", "bradberg")
        ],
    ),
]


@dataclass(frozen=True)
class Finding:
    """A claim on one test set."""

    first: list[Entry]
    second: list[Entry]
    difference: Difference

    def verdict(self, claim: Claim) -> str:
        gain = self.difference.value < 0
        if self.difference.tied:
            return "not shown" if claim.expects_gain else "holds: no gain is seen"
        if claim.expects_gain:
            return "holds" if gain else "does not hold: the reverse is seen"
        return "does not hold: there is a gain" if gain else "holds: there is a loss"


def _runs(entries: Sequence[Entry], task: str, cells: Sequence[Cell]) -> list[Entry]:
    whole = [e for e in entries if e.record.run and not e.run.config.get("train_range")]
    return [run for cell in cells if (run := closest_to_paper(runs_of(whole, task, *cell)))]


def findings(claim: Claim, entries: Sequence[Entry], evidence: Evidence) -> Iterator[Finding]:
    """One test for each test set, over all of the claim's matches that have been run."""
    for task in claim.tasks:
        found = [tuple(_runs(entries, task, side) for side in match) for match in claim.matches]
        usable = [
            (first, second)
            for first, second in found
            if first and second and len({entry.record.test.hash for entry in first + second}) == 1
        ]
        for matches in grouped(usable, lambda match: match[0][0].record.test.hash).values():
            first, second = ([run for match in matches for run in match[side]] for side in (0, 1))
            errors = evidence.errors(first), evidence.errors(second)
            yield Finding(first, second, paired_difference(*errors, first[0].record.task.metric))
