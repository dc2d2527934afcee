"""Making, fitting and asking an estimator."""

import random
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
import pandas as pd

from bench import catalog
from bench.contracts import Diverged
from bench.errors import BenchError, InputError
from bench.features import Array, Features
from bench.runtime import workers

if TYPE_CHECKING:
    from bench.contracts import Model


class Plan(Protocol):
    """What decides an unfitted model."""

    @property
    def model(self) -> catalog.Config: ...

    @property
    def transformers(self) -> catalog.Config: ...

    @property
    def seed(self) -> int: ...


def _harness_parameters(estimator: Any, plan: Plan) -> dict[str, int]:
    """The seed and thread count, at any depth, wherever the YAML leaves them open."""
    given = {"random_state": plan.seed, "n_jobs": workers.thread_count()}
    parameters = estimator.get_params()
    top = {name: given[name] for name in given if name in parameters and name not in plan.model}
    nested = {
        name: plan.seed
        for name, value in parameters.items()
        if name.endswith("__random_state") and value is None
    }
    return top | nested


def new_model(plan: Plan, tuned: dict[str, Any] | None = None) -> "Model":
    # These bring scikit-learn, which predicting with a saved model may not need.
    from bench.contracts import Model
    from bench.prediction.adapters import Tabular, Transforming

    tuned = tuned or {}
    own = {name: value for name, value in tuned.items() if "__" not in name}
    estimator = catalog.build(plan.model | own)
    if not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
        raise InputError(f"{plan.model['_target_']} is no estimator: it needs `fit` and `predict`")
    if hasattr(estimator, "get_params"):
        estimator.set_params(**_harness_parameters(estimator, plan) | tuned)
    model: Model = estimator if isinstance(estimator, Model) else Tabular(estimator)
    if plan.transformers:
        built = {name: catalog.build(config) for name, config in plan.transformers.items()}
        return Transforming(model, built)
    return model


def fit(model: "Model", X: Features, y: Array, seed: int) -> "Model":
    # For estimators that take no `random_state` and draw from the global generators.
    random.seed(seed)
    np.random.seed(seed)
    model.fit(X, y.copy())
    return model


def finite(values: Any, X: Features) -> Array:
    numbers = np.asarray(values, dtype=float).ravel()
    if len(numbers) != len(X):
        raise BenchError(f"The model gave {len(numbers)} values for {len(X)} molecules")
    if (bad := ~np.isfinite(numbers)).any():
        raise Diverged(
            f"The model gave no finite value for {bad.sum()} of {len(X)} molecules, "
            f"such as {X.rows.index[bad][0]}"
        )
    return numbers


def rounded(values: Iterable[float]) -> list[float]:
    """As a record stores them."""
    return [float(f"{value:.9g}") for value in values]


def predict(model: Any, X: Features, *, with_std: bool = True) -> pd.DataFrame:
    """`prediction` and any `std`, by id."""
    X = X.without_labels()
    both = with_std and model.gives_std
    columns = model.predict(X, return_std=True) if both else [model.predict(X)]
    values = (rounded(finite(column, X)) for column in columns)
    return pd.DataFrame(dict(zip(("prediction", "std"), values, strict=False)), X.rows.index)
