"""The one model object: featurizers, fitted estimator, calibration and domain check."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

import numpy as np
import pandas as pd

from bench import featurizing
from bench.chem.parse import parse_fault
from bench.data.reading import Table
from bench.data.units import Unit, from_stored, reverses, shown_unit
from bench.dataset import TaskInfo
from bench.features import Features
from bench.prediction.about import About
from bench.prediction.calibration import calibrate
from bench.prediction.domain import Domain
from bench.prediction.estimators import rounded
from bench.prediction.fitted import Fitted, Lazy
from bench.prediction.inputs import Smiles, inputs_of, table_of
from bench.runtime import workers

T = TypeVar("T")
BATCH_ROWS = 2000
_FEW = 200  # so many molecules are done before workers could have started
COLUMNS = [
    *("id", "smiles", "prediction", "lower", "upper"),
    *("similarity", "nearest", "out_of_domain", "reason"),
]


def _asked(fitted: Lazy, function: Callable[..., T], *args: Any) -> T:
    return function(fitted(), *args)


@dataclass(frozen=True, repr=False, eq=False)
class SavedModel:
    """A fitted model that predicts new molecules. `bench.load_model` gives one.

    `about` has its task, its run, its test scores and its notes.
    """

    about: About
    fitted: Lazy
    domain: Domain = field(default_factory=Domain)

    @classmethod
    def of(
        cls,
        estimator: Any,
        *,
        name: str,
        task: TaskInfo,
        featurizers: dict[str, Any],
        training: pd.Series,
        held_out: pd.DataFrame | None = None,
        **about: Any,
    ) -> Self:
        """From an estimator that was fitted outside a run, on the SMILES `training` (by id)."""
        described = About(
            name=name,
            task=task,
            featurizers=featurizers,
            n_train=len(training),
            calibration=calibrate(held_out),
            **about,
        )
        return cls(described, Lazy(partial(Fitted, estimator)), Domain.of(training, None, None))

    def __repr__(self) -> str:
        task = self.about.task
        return f"<saved model {self.about.name}: {task.quantity} in {task.unit}>"

    def predict(self, smiles: Smiles, unit: str | None = None) -> pd.DataFrame:
        """The columns of `bench predict`, with one row for each molecule, on the input's index.

        `smiles` is one string, a list, a Series, or a DataFrame with a SMILES column. A molecule
        that cannot be predicted has a `reason`. `unit` is any unit that `bench data add` reads, or
        `given` for that of the file which the task came from.
        """
        table, index = table_of(smiles)
        return pd.concat(self.batches(table, unit)).set_axis(index)

    def explain(
        self, smiles: Smiles, top: int = 5, by: Literal["features", "fragments"] | None = None
    ) -> pd.DataFrame:
        """Each prediction's `top` contributions, largest first, in the task's unit.

        A molecule has several rows, each under its index in the input. With the rows `other` and
        `baseline`, its `contribution`s add up to its `prediction`. `by` is `features` where the
        model has only columns of them, and otherwise `fragments`: the pieces of the structure.
        """
        from bench.prediction.contributions import explain

        table, index = table_of(smiles)
        rows = explain(self, table, top, by)
        return rows.set_axis(index[rows.index])

    def save(self, path: str | os.PathLike[str], *, fingerprints: bool = True) -> Path:
        """Write one `.qspr` file, which needs no data set, record or cache.

        Without the training molecules' `fingerprints`, it cannot say which are out of domain.
        """
        from bench.prediction.archive import write

        domain = self.domain if fingerprints else replace(self.domain, ids=[], fingerprints=None)
        return write(replace(self, domain=domain), Path(path).expanduser())

    def unit(self, wanted: str | None) -> Unit:
        task = self.about.task
        return shown_unit(task.unit, task.given_unit if wanted == "given" else wanted)

    def ask(self, function: Callable[..., T], *args: Any) -> T:
        """`function(fitted objects, *args)`, in the process where this model may run."""
        if self.about.isolated:
            return workers.call(_asked, self.fitted, function, *args)
        return function(self.fitted(), *args)

    def featurize(self, rows: pd.DataFrame) -> tuple[Features, dict[str, str]]:
        """The features of the rows that have them, and by id the reason for each other row."""
        configs = self.about.featurizers
        if None in configs.values() or (len(rows) <= _FEW and not self.about.isolated):
            return self.ask(Fitted.featurize, configs, rows)
        return featurizing.featurize(configs, rows, keep=False)

    def values(self, inputs: pd.DataFrame, with_std: bool = False) -> pd.DataFrame:
        """`prediction` and `reason`, and what else the estimator gives, for rows under ids."""
        faults = inputs["smiles"].map(parse_fault).astype("str")
        X, failures = self.featurize(inputs[faults == ""])
        answers = self.ask(Fitted.predict, X, with_std) if len(X) else pd.DataFrame()
        columns = list(dict.fromkeys(["prediction", *answers, "reason"]))
        answers = answers.reindex(inputs.index, columns=columns)
        return answers.assign(
            reason=answers["reason"].astype("str").fillna(failures).fillna(faults)
        )

    def batches(self, table: Table, unit: str | None = None) -> Iterator[pd.DataFrame]:
        """The table's predictions, `BATCH_ROWS` at a time."""
        shown, molecules = self.unit(unit), table.molecules()
        inputs = self.inputs(table)
        for start in range(0, len(molecules) or 1, BATCH_ROWS):
            rows = molecules.iloc[start : start + BATCH_ROWS]
            answers = self._answers(inputs.iloc[start : start + BATCH_ROWS], shown)
            answers = answers.set_axis(rows.index).assign(id=rows["id"], smiles=rows["smiles"])
            answers["reason"] = rows["problem"].where(rows["problem"] != "", answers["reason"])
            yield answers[list(dict.fromkeys([*COLUMNS, *answers]))]

    def inputs(self, table: Table) -> pd.DataFrame:
        return inputs_of(table, self.about.task.supplies, self.domain)

    def _answers(self, inputs: pd.DataFrame, unit: Unit) -> pd.DataFrame:
        calibration = self.about.calibration
        answers = self.values(inputs, calibration.uses_std)
        smiles = inputs.loc[answers["prediction"].notna(), "smiles"]
        answers = answers.join(self.domain.neighbours(smiles, calibration.domain_limit))
        centre, reach = answers["prediction"].to_numpy(float), calibration.reach(answers)
        sides = [0, 1, -1] if reverses(unit) else [0, -1, 1]
        ends = np.column_stack([centre + side * reach if side else centre for side in sides])
        converted = from_stored(ends, unit, inputs["smiles"])
        for column, values in zip(("prediction", "lower", "upper"), converted.T, strict=True):
            answers[column] = rounded(values)
        return answers.drop(columns="std", errors="ignore")
