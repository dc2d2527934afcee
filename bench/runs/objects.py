"""An estimator object, as `bench.run(model=...)` takes it, in the place of a model's YAML."""

import hashlib
import inspect
import io
import pickle
import re
from typing import Any

import cloudpickle

from bench.catalog import Config
from bench.errors import InputError
from bench.runtime import cache

TARGET = f"{__name__}.load"


class _Pickler(cloudpickle.Pickler):
    """Notes the classes and functions that it meets, since their code is part of the recipe."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.code: set[str] = set()

    def reducer_override(self, obj: Any) -> Any:
        if inspect.ismodule(obj):
            self.code.add(f"{obj.__name__}.*")
        elif (inspect.isclass(obj) or inspect.isfunction(obj)) and obj.__module__ != "__main__":
            self.code.add(f"{obj.__module__}.*")
        return super().reducer_override(obj)


def _settings(estimator: Any) -> Config:
    """The parameters that are not at their defaults, for the run's name."""
    defaults = inspect.signature(type(estimator)).parameters
    given = estimator.get_params(deep=False) if hasattr(estimator, "get_params") else {}
    return {
        f"model.{name}": value
        if isinstance(value, bool | int | float | str | None)
        else re.sub(r" at 0x\w+|\s+(?=\s)", "", repr(value))
        for name, value in given.items()
        if name not in defaults or repr(value) != repr(defaults[name].default)
    }


def as_model(estimator: Any) -> tuple[str, Config, Config]:
    """The model's name, its config and its settings. An unfitted copy is kept in the cache."""
    from sklearn.base import clone

    if inspect.isclass(estimator) or not all(hasattr(estimator, m) for m in ("fit", "predict")):
        raise InputError(f"model must be a name, or an object with fit and predict: {estimator!r}")
    pickler = _Pickler(file := io.BytesIO())
    try:
        pickler.dump(clone(estimator, safe=False))
    except (pickle.PicklingError, TypeError, RuntimeError) as error:
        raise InputError(f"The estimator cannot be sent to a worker process: {error}") from error
    key = hashlib.sha256(file.getvalue()).hexdigest()[:32]
    cache.remember(f"objects/{key}", file.getvalue)
    settings = _settings(estimator)
    # The harness sets these two only where the config leaves them open.
    fixed = {
        n: settings[k]
        for n in ("random_state", "n_jobs")
        if type(settings.get(k := f"model.{n}")) is int
    }
    config = {"_target_": TARGET, "key": key, "code": sorted(pickler.code), **fixed}
    return type(estimator).__name__, config, settings


def load(key: str, code: list[str], **fixed: int) -> Any:
    """`code` and `fixed` are in the config for the harness: the object has them already."""
    try:
        if not key.isalnum():
            raise KeyError(key)
        return pickle.loads(cache.load(cache.cache_dir() / "objects" / f"{key}.zip"))
    except KeyError:
        raise InputError(
            "This run's model was a Python object, and the cache no longer has it. Run it again."
        ) from None
