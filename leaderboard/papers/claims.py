"""The papers' conclusions, each as the runs that stand on its two sides."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from .published import COMBOS_WITH_FINGERPRINT

# The wide suite's tasks, each with its own training set.
WIDE = {
    "solubility_tight": "d2999",
    "solubility_loose": "d2999",
    "solubility_drugs": "d2999",
    "solubility_az": "az",
    "solubility_biogen": "biogen",
    "solubility_expansion": "expansion",
    "solubility_tdc": "tdc",
}
_CHALLENGE = ("solubility_tight", "solubility_loose")
_MELTING = ("melting_point",)
_LARGER_SETS = ("d2999", "d5697")
_DESCRIPTORS = ("rdkit", "mordred")

Method = tuple[str, str]  # featurizer and model
_DESCRIPTOR_MODELS = list(product(_DESCRIPTORS, ("rf", "nn")))
_GRAPH_MODELS = [("graph", model) for model in ("graphconv", "weave", "dag")]
_WIDE_DESCRIPTOR_MODELS = [*product(_DESCRIPTORS, ("rf", "lightgbm")), ("rdkit", "nn")]


class Cell(NamedTuple):
    train: str | None  # None: the task's own in the wide suite
    featurizer: str | tuple[str, ...]  # of several, the first that has been run
    model: str


Match = tuple[Sequence[Cell], Sequence[Cell]]  # the mean of the first less the mean of the second


@dataclass(frozen=True)
class Claim:
    statement: str
    contrast: str  # what is subtracted from what
    expects_gain: bool  # the first side is better; if not, the claim is that it is no better
    tasks: Sequence[str]
    matches: Sequence[Match]
    overall: bool = False  # also tested on all of its tasks at once


def _on(train: str | None, methods: Iterable[Method]) -> list[Cell]:
    return [Cell(train, *method) for method in methods]


def _on_bradberg(model: str, *pairs: tuple[str, str]) -> list[Match]:
    return [([Cell("bradberg", a, model)], [Cell("bradberg", b, model)]) for a, b in pairs]


def _mordred_against_rdkit(settings: Iterable[tuple[str | None, str]]) -> list[Match]:
    return [([Cell(t, "mordred", model)], [Cell(t, "rdkit", model)]) for t, model in settings]


def _wide(statement: str, contrast: str, expects_gain: bool, matches: list[Match]) -> Claim:
    return Claim(statement, contrast, expects_gain, list(WIDE), matches, overall=True)


CLAIMS = [
    Claim(
        "Mordred beats RDKit (Conn)",
        "Mordred less RDKit, with the same model and training set",
        True,
        _CHALLENGE,
        _mordred_against_rdkit([("d300", "rf"), *product(_LARGER_SETS, ("rf", "nn"))]),
    ),
    _wide(
        "Mordred beats RDKit (Conn), on the wide suite",
        "Mordred less RDKit, for the random forest and LightGBM",
        True,
        _mordred_against_rdkit([(None, "rf"), (None, "lightgbm")]),
    ),
    Claim(
        "D5697 adds nothing to D2999 (Conn)",
        "D5697 rebuilt less D2999 rebuilt, with the same features and model",
        False,
        _CHALLENGE,
        [(_on("d5697", [m]), _on("d2999", [m])) for m in _DESCRIPTOR_MODELS + _GRAPH_MODELS],
    ),
    Claim(
        "Graph models are no better than descriptor models (Conn)",
        "The mean of the graph models less that of the descriptor models, on one training set",
        False,
        _CHALLENGE,
        [(_on(train, _GRAPH_MODELS), _on(train, _DESCRIPTOR_MODELS)) for train in _LARGER_SETS],
    ),
    _wide(
        "Graph models are no better than descriptor models (Conn), on the wide suite",
        "The mean of `graphconv`, `mpnn` and `chemprop` less that of the dense network on RDKit "
        "descriptors, and the forest and LightGBM on RDKit and on Mordred descriptors",
        False,
        [
            (
                _on(None, [("graph", "graphconv"), ("graph", "mpnn"), ("", "chemprop")]),
                _on(None, _WIDE_DESCRIPTOR_MODELS),
            )
        ],
    ),
    *(
        Claim(
            f"Butina sampling helps {name} (Sivaraman)",
            "A Butina sample less a random training set of equal size, on one common holdout",
            True,
            _MELTING,
            [(_on("sampled_butina", [method]), _on("sampled_random", [method]))],
        )
        for name, method in {
            "the paper's forest": ("ecfp+solv", "rf"),
            "LightGBM": ("rdkit", "lightgbm"),
        }.items()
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
        _on_bradberg("gpr", ("combo", "molan+ecfp_counts"), ("molan+dft", "molan")),
    ),
    Claim(
        "With those features, the Gaussian process beats the graph network by 1 to 2 K (Sivaraman)",
        "The Gaussian process, with a fingerprint as the paper's had, less the GCN",
        True,
        _MELTING,
        [
            ([Cell(train, COMBOS_WITH_FINGERPRINT, "gpr")], [Cell(train, "graph", "gcn")])
            for train in ("butina_0.6", "all", "ochem", "enamine", "bradberg")
        ],
    ),
]
