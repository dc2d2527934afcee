"""A saved model's fitted objects, and what is asked of them in the process that holds them."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from rdkit import rdBase

from bench import catalog
from bench.chem.parse import parse_smiles
from bench.features import Block, Features
from bench.featurizing.computing import as_table
from bench.prediction import estimators

Configs = dict[str, catalog.Config | None]


@dataclass
class Fitted:
    estimator: Any
    # Those that no config can make again: a user's own, and those that have learned something.
    featurizers: dict[str, Any] = field(default_factory=dict)
    _built: dict[str, Any] = field(default_factory=dict)

    def featurizer(self, name: str, config: catalog.Config | None) -> Any:
        if config is None:
            return self.featurizers[name]
        if name not in self._built:
            catalog.check_installed(name, config)
            built = catalog.build(config)
            if hasattr(built, "prepare"):
                built.prepare()
            self._built[name] = built
        return self._built[name]

    def featurize(self, configs: Configs, rows: pd.DataFrame) -> tuple[Features, dict[str, str]]:
        """As `bench.featurizing.featurize`, with no cache and no worker to wait for."""
        failures: dict[str, str] = {}
        parts = []
        for name, config in configs.items():
            featurizer = self.featurizer(name, config)
            columns, values = _values(featurizer, rows)
            parts.append((name, featurizer.kind, columns, values))
            refused = {id_: f"{name}: {why}" for id_, why in values.items() if isinstance(why, str)}
            failures = refused | failures
        rows = rows.drop(list(failures))
        blocks = []
        for name, kind, columns, values in parts:
            kept = [values[id_] for id_ in rows.index]
            if kind == "graph":
                array = np.fromiter(kept, object, len(kept))
            else:
                array = (as_table if kind == "table" else np.array)(kept)
                array = array.reshape(len(kept), len(columns))
            blocks.append(Block(name, kind, columns, array))
        return Features(rows, tuple(blocks)), failures

    def predict(self, X: Features, with_std: bool = True) -> pd.DataFrame:
        """`prediction`, any `std` and any columns of the model's own, or else a `reason`.

        A batch that fails is halved, until the molecules at fault stand alone.
        """
        try:
            answers = estimators.predict(self.estimator, X, with_std=with_std)
            if hasattr(self.estimator, "extra_columns"):
                return answers.join(self.estimator.extra_columns(X).set_axis(answers.index))
            return answers
        except Exception as error:  # a user's model may raise anything
            if len(X) <= 1:
                return pd.DataFrame({"reason": f"the model failed: {error}"}, X.rows.index)
        half = len(X) // 2
        return pd.concat([self.predict(part, with_std) for part in (X[:half], X[half:])])


def _values(featurizer: Any, rows: pd.DataFrame) -> tuple[tuple[str, ...], dict[str, Any]]:
    """The columns, and by id the values or, as text, why there are none."""
    if hasattr(featurizer, "lookup"):
        table = featurizer.lookup(rows)
        found = dict(zip(table.index, as_table(table), strict=True))
        return tuple(map(str, table.columns)), dict.fromkeys(rows.index, featurizer.absent) | found
    values = {}
    with rdBase.BlockLogs():
        for id_, smiles in rows["smiles"].items():
            try:
                values[id_] = featurizer.featurize(parse_smiles(smiles))
            except ValueError as error:
                values[id_] = str(error) or type(error).__name__
    return tuple(featurizer.columns), values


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
