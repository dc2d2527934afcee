"""The one model object: featurizers, fitted estimator, calibration and domain check."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

import pandas as pd

from bench import featurizing
from bench.chem.parse import parse_fault, parsing_once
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
_FEW = 500  # so many molecules are done before workers could have started
_CPU_SECONDS_PER_BATCH = 600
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
        X: Features | None = None,
        held_out: pd.DataFrame | None = None,
        **about: Any,
    ) -> Self:
        """From an estimator that was fitted outside a run, on the SMILES `training` (by id).

        Their features `X` serve `explain`, and `held_out` is what `calibrate` takes.
        """
        described = About(
            name=name,
            task=task,
            featurizers=featurizers,
            n_train=len(training),
            calibration=calibrate(held_out),
            **about,
        )
        return cls(described, Lazy(partial(Fitted, estimator)), Domain.of(training, X, None))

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
            answer: T = workers.call(_asked, self.fitted, function, *args)
            return answer
        return function(self.fitted(), *args)

    def featurize(self, rows: pd.DataFrame) -> tuple[Features, dict[str, str]]:
        """The features of the rows that have them, and by id the reason for each other row."""
        configs = self.about.featurizers
        if None in configs.values() or (len(rows) <= BATCH_ROWS and not self.about.isolated):
            return self.ask(Fitted.featurize, configs, rows)
        return featurizing.featurize(configs, rows, keep=False)

    def values(self, inputs: pd.DataFrame, with_std: bool = False) -> pd.DataFrame:
        """`prediction` and `reason`, and what else the estimator gives, for rows under ids."""
        faults = inputs["smiles"].map(parse_fault)
        X, failures = self.featurize(inputs[faults == ""])
        reasons = faults[faults != ""].to_dict() | failures
        answers = self.ask(Fitted.predict, X, with_std) if len(X) else pd.DataFrame()
        columns = list(dict.fromkeys(["prediction", *answers, "reason"]))
        answers = answers.reindex(inputs.index, columns=columns)
        return answers.assign(reason=answers["reason"].astype("str").fillna(reasons).fillna(""))

    def batches(self, table: Table, unit: str | None = None) -> Iterator[pd.DataFrame]:
        """The table's predictions in order, up to `BATCH_ROWS` at a time."""
        shown, molecules, start = self.unit(unit), table.molecules(), 0
        for answers in self._answer_all(self.inputs(table), shown):
            rows = molecules.iloc[start : start + len(answers)]
            start += len(answers)
            answers = answers.set_axis(rows.index).assign(id=rows["id"], smiles=rows["smiles"])
            answers["reason"] = rows["problem"].where(rows["problem"] != "", answers["reason"])
            yield answers[list(dict.fromkeys([*COLUMNS, *answers]))]

    def inputs(self, table: Table) -> pd.DataFrame:
        return inputs_of(table, self.about.task.supplies, self.domain)

    def _answer_all(self, inputs: pd.DataFrame, unit: Unit) -> Iterator[pd.DataFrame]:
        spread = len(inputs) > _FEW and not self.about.isolated
        size = min(BATCH_ROWS, -(-len(inputs) // workers.thread_count())) if spread else BATCH_ROWS
        waiting = [inputs.iloc[at : at + size] for at in range(0, len(inputs) or 1, size)]
        if spread:
            work = partial(_in_time, partial(self._answers, unit))
            with suppress(workers.WorkerDied):
                for answers in workers.spread(work, waiting[:]):
                    del waiting[0]
                    yield answers
        # What workers left has a molecule that ends a process, which isolation can single out.
        about = self.about.model_copy(update={"isolated": self.about.isolated or spread})
        yield from map(partial(replace(self, about=about)._answers, unit), waiting)

    def _answers(self, unit: Unit, inputs: pd.DataFrame) -> pd.DataFrame:
        calibration = self.about.calibration
        with parsing_once():
            readable = inputs["smiles"][inputs["smiles"].map(parse_fault) == ""]
            neighbours = self.domain.neighbours(readable, calibration.domain_limit)
            answers = self.values(inputs, calibration.uses_std)
        answers = answers.join(neighbours[answers["prediction"][readable.index].notna()])
        centre, reach = answers["prediction"].astype(float), calibration.reach(answers)
        answers = answers.assign(lower=centre - reach, upper=centre + reach)
        own = [(name, f"{name}_lower", f"{name}_upper") for name in answers]
        for value, *ends in [("prediction", "lower", "upper"), *own]:
            if set(ends) <= set(answers):
                converted = from_stored(answers[[value, *ends]], unit, inputs["smiles"])
                names = [value, *(reversed(ends) if reverses(unit) else ends)]
                answers = answers.assign(**dict(zip(names, map(rounded, converted.T), strict=True)))
        return answers.drop(columns="std", errors="ignore")


def _in_time(function: Callable[[pd.DataFrame], T], batch: pd.DataFrame) -> T:
    signal.setitimer(signal.ITIMER_PROF, _CPU_SECONDS_PER_BATCH)  # unhandled, it ends the worker
    try:
        return function(batch)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
