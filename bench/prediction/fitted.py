"""A saved model's fitted objects, and what is asked of them in the process that holds them."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from bench import catalog
from bench.contracts import Diverged
from bench.features import Features
from bench.featurizing import featurize_here
from bench.prediction import estimators

Configs = dict[str, catalog.Config | None]


@dataclass
class Fitted:
    estimator: Any
    # A user's own, which no config in a file may name.
    featurizers: dict[str, Any] = field(default_factory=dict)
    # Values from the environment, with the `${...}` that a file holds in their place.
    secrets: dict[str, str] = field(default_factory=dict)
    _built: dict[str, Any] = field(default_factory=dict)

    def featurizers_of(self, configs: Configs) -> dict[str, Any]:
        for name, config in configs.items():
            if config is not None and name not in self._built:
                catalog.check_installed(name, config)
                built = catalog.build(config)
                if hasattr(built, "prepare"):
                    built.prepare()
                self._built[name] = built
        return {name: (self._built | self.featurizers)[name] for name in configs}

    def featurize(self, configs: Configs, rows: pd.DataFrame) -> tuple[Features, dict[str, str]]:
        return featurize_here(self.featurizers_of(configs), rows)

    def predict(self, X: Features, with_std: bool = True) -> pd.DataFrame:
        """`prediction`, any `std` and any columns of the model's own, or else a `reason`.

        A batch that fails is halved, until the molecules at fault stand alone.
        """
        try:
            answers = estimators.predict(self.estimator, X, with_std=with_std)
            if hasattr(self.estimator, "extra_columns"):
                extra = self.estimator.extra_columns(X, answers["prediction"].to_numpy())
                return answers.join(extra.set_axis(answers.index))
            return answers
        except Exception as error:  # a user's model may raise anything
            if getattr(self.estimator, "needs_trust", False) and not isinstance(error, Diverged):
                raise  # an outside program is too slow to start again for each molecule
            if len(X) <= 1:
                return pd.DataFrame({"reason": f"the model failed: {error}"}, X.rows.index)
        half = len(X) // 2
        return pd.concat([self.predict(part, with_std) for part in (X[:half], X[half:])])


def loaded(_: Fitted) -> None:
    """Ask a model this to have it load its fitted objects, or say why it cannot."""


_last: dict[str, Fitted] = {}  # in a worker, so that a stream of batches loads a model once


class Lazy:
    """Loads the fitted objects where they are first needed. A pickle holds only the way to."""

    def __init__(self, load: Callable[[], Fitted]) -> None:
        self._load, self._key = load, uuid.uuid4().hex
        self._value: Fitted | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_value": None}

    def __call__(self) -> Fitted:
        if self._value is None:
            if self._key not in _last:
                _last.clear()
                _last[self._key] = self._load()
            self._value = _last[self._key]
        return self._value
