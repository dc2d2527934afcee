"""The inner search: Optuna over cross-validated RMSE on training rows.

The study lives in memory, and each finished evaluation is a file. To resume, the seeded study is
played again from those files, so it ends exactly as an unbroken one would.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import optuna

from bench.contracts import Diverged
from bench.data.folds import folds, honest_splits
from bench.dataset import RELATION
from bench.features import Array, Features
from bench.prediction import estimators
from bench.records.schema import Trial
from bench.runs.plan import Plan
from bench.runs.space import choices, grid_size
from bench.runtime import cache
from bench.runtime.meter import Cost, measured, total
from bench.scoring import signed_errors


@dataclass
class Evaluation:
    state: Literal["complete", "pruned", "failed"] = "complete"
    rmse: list[float] = field(default_factory=list)  # one for each stage
    curve: list[tuple[int, float]] = field(default_factory=list)  # the first fold's, by epoch
    cost: Cost = field(default_factory=Cost)


@dataclass(frozen=True)
class Tuning:
    best: dict[str, Any]
    trials: list[Trial]
    cost: Cost


def _encoded(options: Any) -> list[str]:
    # Optuna's choices must be scalars, and a list of layer widths is not.
    return [json.dumps(value) for value in choices(options)]


class _Search:
    def __init__(self, plan: Plan, X: Features, y: Array, groups: Array, resample: int | None):
        self.plan, self.X, self.y, self.resample = plan, X, y, resample
        self.folds = honest_splits(
            X.rows, groups, lambda own: folds(groups[own], plan.search["folds"], plan.seed)
        )
        staged = estimators.new_model(plan).staged_parameter
        self.staged = staged if staged and isinstance(plan.space.get(staged), list) else None
        self.stages = sorted(plan.space[self.staged]) if self.staged else []
        self.evaluations: dict[str, Evaluation] = {}

    def run(self) -> Tuning:
        study, count = self._study()
        trials = [self._trial(study, number) for number in range(count)]
        finished = [trial for trial in trials if trial.rmse is not None]
        if not finished:
            raise Diverged(f"All {count} trials of the search diverged")
        best = min(finished, key=lambda trial: trial.rmse or 0.0)
        return Tuning(best.params, trials, total(each.cost for each in self.evaluations.values()))

    def _study(self) -> tuple[optuna.Study, int]:
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        search, space = self.plan.search, self.plan.space
        sampler: optuna.samplers.BaseSampler
        if search["name"] == "grid":
            grid = {name: _encoded(options) for name, options in space.items()}
            sampler, count = optuna.samplers.GridSampler(grid, self.plan.seed), grid_size(space)
        else:
            sampler, count = optuna.samplers.TPESampler(seed=self.plan.seed), search["trials"]
        pruner = optuna.pruners.MedianPruner(**search["pruning"]) if search["pruning"] else None
        study = optuna.create_study(sampler=sampler, pruner=pruner or optuna.pruners.NopPruner())
        return study, count

    def _suggest(self, trial: optuna.Trial, name: str, options: Any) -> Any:
        if isinstance(options, list) or self.plan.search["name"] == "grid":
            return json.loads(str(trial.suggest_categorical(name, _encoded(options))))
        whole = all(isinstance(options.get(end, 1), int) for end in ("low", "high", "step"))
        return (trial.suggest_int if whole else trial.suggest_float)(name, **options)

    def _trial(self, study: optuna.Study, number: int) -> Trial:
        done: list[Trial] = []

        def objective(trial: optuna.Trial) -> float:
            params = {name: self._suggest(trial, name, o) for name, o in self.plan.space.items()}
            largest = params | {self.staged: self.stages[-1]} if self.staged else params
            result = self._evaluation(largest, trial)
            stage = self.stages.index(params[self.staged]) if self.staged else 0
            rmse = result.rmse[stage] if result.state == "complete" else None
            done.append(
                Trial(
                    resample=self.resample,
                    number=number,
                    params=params,
                    state=result.state,
                    rmse=rmse,
                )
            )
            if rmse is None:
                raise optuna.TrialPruned if result.state == "pruned" else Diverged
            return rmse

        study.optimize(objective, n_trials=1, catch=Diverged)
        return done[0]

    def _evaluation(self, params: dict[str, Any], trial: optuna.Trial) -> Evaluation:
        key = cache.digest(self.resample, params)[:24]
        path = self.plan.folder / "trials" / f"{key}.zip"
        with suppress(KeyError):
            self.evaluations[key] = self.evaluations.get(key) or cache.load(path)
        if key in self.evaluations:
            for epoch, rmse in self.evaluations[key].curve:
                trial.report(rmse, epoch)
        else:
            self.evaluations[key] = self._cross_validate(params, trial)
            cache.store(path, value=self.evaluations[key])
        return self.evaluations[key]

    def _cross_validate(self, params: dict[str, Any], trial: optuna.Trial) -> Evaluation:
        result = Evaluation()

        def report(epoch: int, rmse: float) -> None:
            result.curve.append((epoch, float(rmse)))
            trial.report(rmse, epoch)
            if trial.should_prune():
                raise optuna.TrialPruned

        errors = []
        with measured() as result.cost:
            try:
                for fold, (kept, held) in enumerate(self.folds):
                    model = estimators.new_model(self.plan, params)
                    model.on_epoch = None if fold else report
                    estimators.fit(model, self.X[kept], self.y[kept], self.plan.seed)
                    errors.append(self._errors(model, self.X[held], self.y[held]))
                result.rmse = np.mean(errors, axis=0).tolist()
            except optuna.TrialPruned:
                result.state = "pruned"
            except Diverged:
                result.state = "failed"
        return result

    def _errors(self, model: Any, X: Features, y: Array) -> Sequence[float]:
        relation, X = X.rows.get(RELATION), X.without_labels()
        stages = model.predict_stages(X, self.stages) if self.staged else [model.predict(X)]
        errors = (signed_errors(y, estimators.finite(stage, X), relation) for stage in stages)
        return [np.sqrt(np.mean(each**2)) for each in errors]


def tune(plan: Plan, X: Features, y: Array, groups: Array, resample: int | None) -> Tuning:
    if not plan.space:
        return Tuning({}, [], Cost())
    return _Search(plan, X, y, groups, resample).run()
