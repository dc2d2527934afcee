"""The data sets that one analysis compares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import pandas as pd

from bench import catalog
from bench.dataset import Dataset, TaskInfo, frame_hash
from bench.reports.report import COLOURS, GREY
from bench.runtime import cache, provenance

T = TypeVar("T")
_TRAIN_COLOURS = [GREY, *COLOURS[4:6], COLOURS[7], "#8c6d31", "#5e4fa2"]
_TEST_COLOURS = [*COLOURS[:4], COLOURS[6], "#800000"]
_TEST_MARKERS = "^sDvPX"


@dataclass(frozen=True)
class Study:
    task: TaskInfo
    trains: list[Dataset]  # the first is the one that is clustered
    tests: list[Dataset]
    task_config: catalog.Config
    train_configs: list[catalog.Config]
    seed: int

    @classmethod
    def load(cls, task: str, trains: Sequence[str], seed: int) -> Self:
        """These training sets (by default the task's own), and every test set that they serve."""
        chosen: list[str | None] = [*dict.fromkeys(trains)] or [None]
        configs = [catalog.data_config(task, train) for train in chosen]
        benchmarks = [catalog.benchmark_of(*pair) for pair in configs]
        train_configs = [train for _, train in configs]
        siblings = [
            catalog.load_test(other, train["name"])[1]
            for train in train_configs
            for other in train["tasks"]
        ]
        tests = {test.name: test for test in [*(each.test for each in benchmarks), *siblings]}
        training = [each.train for each in benchmarks]
        return cls(
            benchmarks[0].task, training, [*tests.values()], configs[0][0], train_configs, seed
        )

    @property
    def sets(self) -> list[Dataset]:
        return [*self.trains, *self.tests]

    def look(self, label: str) -> dict[str, Any]:
        """The colour and marker that a set has in every figure."""
        place = [data.label for data in self.sets].index(label) - len(self.trains)
        if place < 0:
            return {"color": _TRAIN_COLOURS[(place + len(self.trains)) % 6], "marker": "o"}
        return {"color": _TEST_COLOURS[place % 6], "marker": _TEST_MARKERS[place % 6]}

    def sampled(self, train_limit: int, test_limit: int) -> tuple[pd.DataFrame, str]:
        """`id`, `smiles` and `set` of a sample of each set, and a sentence on what is left out."""
        limits = [train_limit] * len(self.trains) + [test_limit] * len(self.tests)
        parts, cuts = [], []
        for data, limit in zip(self.sets, limits, strict=True):
            parts.append(sample(data.rows, limit, self.seed)[["smiles"]].assign(set=data.label))
            if len(data.rows) > limit:
                cuts.append(f"{limit:,} of the {len(data.rows):,} molecules of {data.label}")
        note = f"Seeded samples are used: {'; '.join(cuts)}." if cuts else "Every molecule is used."
        return pd.concat(parts).reset_index(names="id"), note


def sample(rows: pd.DataFrame, limit: int, seed: int) -> pd.DataFrame:
    return rows.sample(limit, random_state=seed) if len(rows) > limit else rows


def remembered(function: Callable[..., T], rows: pd.DataFrame, *settings: Any) -> T:
    """`function(rows, *settings)`, from the cache while the rows and the code stay the same."""
    code = provenance.fingerprint(function.__module__).key
    key = cache.digest(code, frame_hash(rows), settings)[:24]
    return cache.remember(f"analysis/{function.__name__}-{key}", lambda: function(rows, *settings))


def with_unit(text: str, task: TaskInfo) -> str:
    return f"{text} ({task.unit})" if task.unit else text


def axis_label(task: TaskInfo) -> str:
    return with_unit(f"Measured {task.quantity}", task)
