"""The figures printed in the two papers, and the run of ours that stands beside each."""

import csv
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

from pydantic import BaseModel

from bench.scoring import Scores

from ..entries import Entry

CITATIONS = {
    "Conn 2023": "Conn et al. 2023, J. Chem. Inf. Model. 63:1099",
    "Sivaraman 2020": "Sivaraman et al. 2020, Mach. Learn.: Sci. Technol. 1:025015",
}
# MOLAN's best features, closest first: as in its section 3.5; the same less the 3D fingerprint,
# which needs a conformer of each molecule; as in its appendix, with no fingerprint.
COMBOS_WITH_FINGERPRINT = ("combo", "molan+ecfp_counts+dft")
COMBOS = (*COMBOS_WITH_FINGERPRINT, "molan+dft", "molan+props")
# MOLAN's GPR† row is trained, as well as tested, on this subset alone.
_TRAINED_ON_SUBSET = "drug_like"
_PARTS = {
    "validation": "validation",
    "reduced": "reduced loose set",
    "drug_like": "drug-like range",
    "solubility_tight": "tight set",
    "solubility_loose": "loose set",
    "melting_point": "test set",
}
_TRAIN_LABELS = {
    "enamine": "Enamine",
    "bradberg": "BradBerg",
    "all": "All",
    "butina_0.6": "Butina 0.6",
}


class Figure(BaseModel, frozen=True):
    """One row of a paper's table, with our names for its task, data, features and model."""

    paper: str
    table: int
    method: str
    task: str
    train: str
    featurizer: str
    model: str
    part: str  # `test`, `validation`, or one of the task's subsets
    rmse: float | None = None
    mae: float | None = None
    spread: float | None = None  # the standard deviation printed beside the error
    r2: float | None = None
    sdep: float | None = None
    bias: float | None = None
    within: float | None = None

    @property
    def source(self) -> str:
        return f"{self.paper}, Table {self.table}"

    @property
    def metric(self) -> str:
        return "mae" if self.rmse is None else "rmse"

    @property
    def error(self) -> float:
        return float(getattr(self, self.metric))

    @property
    def same_test(self) -> bool:
        """The splits behind MOLAN's Table 1 were not published, so ours hold other molecules."""
        return (self.paper, self.table) != ("Sivaraman 2020", 1)

    @property
    def title(self) -> str:
        """Of the table that the figure belongs in."""
        part = _PARTS.get(self.part) or _PARTS[self.task]
        return f"{self.source}: {part}"

    @property
    def train_label(self) -> str:
        """As the paper writes it."""
        return _TRAIN_LABELS.get(self.train, self.train.upper())

    @property
    def why_absent(self) -> str:
        return "needs a MOE licence" if self.featurizer == "moe" else "not yet run"

    def scores_of(self, entry: Entry) -> list[Scores]:
        """A run's scores on the part of the data that this figure is about."""
        record, validation = entry.record, entry.run.validation
        if self.part == "validation":
            # Whole clusters held out are another question than the paper's random resamples.
            at_random = validation and entry.run.protocol != "cluster_out"
            return (
                [each.scores for each in validation.resamples] if validation and at_random else []
            )
        scores = record.scores if self.part == "test" else record.subsets.get(self.part)
        return [scores] if scores else []

    def score_of(self, entry: Entry, metric: str | None = None) -> float | None:
        values = [getattr(scores, metric or self.metric) for scores in self.scores_of(entry)]
        return fmean(values) if values and None not in values else None

    def reproduction(self, entries: Sequence[Entry]) -> Entry | None:
        for featurizer in COMBOS if self.featurizer in COMBOS else [self.featurizer]:
            runs = runs_of(entries, self.task, self.train, featurizer, self.model)
            if alike := [run for run in runs if self._trained_alike(run) and self.scores_of(run)]:
                return closest_to_paper(alike)
        return None

    def other_seeds(self, ours: Entry, entries: Sequence[Entry]) -> list[float]:
        """By seed: the errors of the same recipe, or else of refits with what its search chose."""
        others = [
            entry
            for entry in entries
            if (entry.record.test, entry.record.train) == (ours.record.test, ours.record.train)
            and entry.run.seed != ours.run.seed
        ]
        repeats = [e for e in others if (e.recipe, e.made_from) == (ours.recipe, ours.made_from)]
        refits = [e for e in others if not e.run.trials and _fitted_with(e) == _fitted_with(ours)]
        errors = {
            entry.run.seed: error
            for entry in repeats or refits
            if (error := self.score_of(entry)) is not None
        }
        return [errors[seed] for seed in sorted(errors)]

    def _trained_alike(self, entry: Entry) -> bool:
        bounds: Any = entry.run.config.get("train_range")
        if self.part != _TRAINED_ON_SUBSET:
            return not bounds
        subset = entry.record.task.subsets.get(self.part)
        return subset is not None and bounds == [subset.low, subset.high]


def _fitted_with(entry: Entry) -> tuple[Any, ...]:
    config = entry.run.config
    return config["model"] | entry.run.tuned, config["featurizer"], config["train_range"]


def runs_of(
    entries: Iterable[Entry], task: str, train: str, featurizer: str, model: str
) -> list[Entry]:
    """The runs of one cell that learned from its training set alone.

    Joined featurizers match in any order.
    """
    return [
        entry
        for entry in entries
        if (record := entry.record).run
        and record.train
        and not entry.uses_outside_data
        and (record.task.name, record.train.name, record.model) == (task, train, model)
        and set((record.featurizer or "").split("+")) == set(featurizer.split("+"))
    ]


def closest_to_paper(runs: Iterable[Entry]) -> Entry | None:
    """The run with the fullest search and protocol, then the plainest. No score has a say."""

    def effort(entry: Entry) -> tuple[Any, ...]:
        run = entry.run
        return (
            entry.is_reference,
            bool(run.trials),
            run.protocol == "nested",
            len(entry.validation_errors),
            -run.seed,
            -len(run.command),
            entry.record.created,
        )

    return max(runs, key=effort, default=None)


@cache
def figures() -> list[Figure]:
    with Path(__file__).with_name("published.csv").open(encoding="utf-8") as file:
        rows = csv.DictReader(line for line in file if not line.startswith("#"))
        return [Figure.model_validate({k: v for k, v in row.items() if v}) for row in rows]
