"""Scikit-learn's own estimators and transformers, made to meet the contracts."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import clone

from bench.contracts import Model
from bench.features import Array, Block, Features


class Imputer:
    """Fills gaps with the training median, and drops columns that were constant in training.

    SimpleImputer with VarianceThreshold does the same, several times slower on wide tables.
    """

    def __init__(self, table: Array) -> None:
        low, high = np.fmin.reduce(table, axis=0), np.fmax.reduce(table, axis=0)
        self.kept = np.flatnonzero(high > low)
        if not len(self.kept):
            self.kept = np.arange(table.shape[1])
        table = table[:, self.kept]
        self.medians = np.nan_to_num(np.median(table, axis=0))
        gaps = np.isnan(table)
        partial = gaps.any(axis=0) & ~gaps.all(axis=0)
        self.medians[partial] = np.nanmedian(table[:, partial], axis=0)

    def __call__(self, table: Array) -> Array:
        table = table[:, self.kept]
        return np.where(np.isnan(table), self.medians, table)


class Tabular(Model):
    """Gives a plain estimator one matrix without gaps, with every column in its place."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(self, X: Features, y: Array) -> Self:
        from sklearn.impute import SimpleImputer

        self.imputer_ = SimpleImputer(strategy="median", keep_empty_features=True, copy=False)
        self.estimator.fit(self.imputer_.fit_transform(X.matrix().astype(float)), y)
        return self

    def predict(self, X: Features) -> Array:
        return np.ravel(self.estimator.predict(self.imputer_.transform(X.matrix().astype(float))))


class Transforming(Model):
    """Fits transformers on the training SMILES, and hands their output on to a model."""

    def __init__(self, model: Model, transformers: dict[str, Any]) -> None:
        self.model = model
        self.transformers = transformers

    @property
    def gives_std(self) -> bool:  # type: ignore[override]
        return self.model.gives_std

    def fit(self, X: Features, y: Array) -> Self:
        self.fitted_ = {name: clone(each, safe=False) for name, each in self.transformers.items()}
        for transformer in self.fitted_.values():
            if hasattr(transformer, "fit"):
                transformer.fit(X.rows["smiles"].tolist(), y)
        self.model.on_epoch = self.on_epoch
        self.model.fit(self._extended(X), y)
        self.model.on_epoch = None
        self.notes_ = getattr(self.model, "notes_", {})
        return self

    def predict(self, X: Features, **options: Any) -> Any:
        return self.model.predict(self._extended(X), **options)

    def _extended(self, X: Features) -> Features:
        blocks = list(X.blocks)
        for name, transformer in self.fitted_.items():
            output = transformer.transform(X.rows["smiles"].tolist())
            table = np.asarray(output.toarray() if sparse.issparse(output) else output, np.float32)
            blocks.append(Block(name, "table", tuple(map(str, range(table.shape[1]))), table))
        return Features(X.rows, tuple(blocks))
