"""What a model must do. Import it from `bench.contracts`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Self

from sklearn.base import BaseEstimator, RegressorMixin

from bench.features import Array, Features, Kind


class Model(RegressorMixin, BaseEstimator, ABC):
    """A scikit-learn regressor that takes `Features`, and survives pickling.

    The harness sets the parameters `random_state` and `n_jobs`, where they exist. Anything
    learned, such as a scale or a column filter, is learned in `fit`, and so inside the fold.
    """

    accepts: ClassVar[frozenset[Kind]] = frozenset({"table", "fingerprint"})
    # If true, `predict(X, return_std=True)` gives the mean and the SD of a new measurement.
    gives_std: ClassVar[bool] = False
    # A parameter, such as the number of trees, whose smaller values `predict_stages` gives free.
    staged_parameter: ClassVar[str | None] = None
    # False for a fixed equation, which is given no training rows.
    learns: ClassVar[bool] = True
    # If true, `fit` reads `X.rows["relation"]`. Other models take a bound as an exact value.
    learns_bounds: ClassVar[bool] = False
    # Shown beside every result, as in "uses the supplied melting point".
    caveat: ClassVar[str | None] = None

    # Set by the search. Call it after each epoch with the validation RMSE; it raises to prune.
    on_epoch: Callable[[int, float], None] | None = None
    # JSON-like facts about the fit, such as the best epoch, for the record.
    notes_: dict[str, Any]

    @abstractmethod
    def fit(self, X: Features, y: Array) -> Self: ...

    @abstractmethod
    def predict(self, X: Features) -> Any:
        """One finite value for each row, whatever other rows come with it."""

    def predict_stages(self, X: Features, stages: Sequence[int]) -> list[Array]:
        """What `predict` would give had `staged_parameter` been each of `stages`."""
        raise NotImplementedError

    def estimate_memory(self, n_rows: int, n_columns: int) -> float:
        """Bytes needed to fit. A fit that cannot have them is refused before it starts."""
        return 16.0 * n_rows * n_columns
