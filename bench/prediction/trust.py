"""What a `.qspr` file may name without `--trust`. It is an allow-list: all else is refused."""

import importlib
import re
from collections.abc import Iterator
from functools import cache
from importlib import resources
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from bench.errors import InputError

_OWN_MODULES = ("bench.baselines.", "bench.prediction.adapters.", "bench.features.")
# Beside those that skops trusts. It leaves the trees out since nothing checks their indices.
_LIBRARY_TYPES = (
    "collections.OrderedDict",
    "lightgbm.basic.Booster",
    "lightgbm.sklearn.LGBMRegressor",
    "numpy.dtype",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.tree._tree.Tree",
)


class NeedsTrust(InputError):
    """Loading would run code that is not this package's."""


def name_of(cls: type) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"


def own_class(name: str) -> type | None:
    """The class of this name, if a built-in model or featurizer defines it."""
    if not name.startswith(_OWN_MODULES):
        return None
    module, _, short = name.rpartition(".")
    try:
        found = getattr(importlib.import_module(module), short, None)
    except ModuleNotFoundError:
        return None
    # By its own name, so that nothing can be reached through a module's imports.
    return found if isinstance(found, type) and name_of(found) == name else None


def is_library_type(name: str) -> bool:
    return name in _LIBRARY_TYPES or bool(
        re.fullmatch(r"sklearn\.gaussian_process\.kernels\.[A-Z]\w+", name)
    )


@cache
def _installed_targets() -> frozenset[str]:
    folders = (resources.files("bench.conf") / group for group in ("featurizer", "model"))
    files = (file for folder in folders for file in folder.iterdir() if file.is_file())
    text = "\n".join(file.read_text(encoding="utf-8") for file in files)
    return frozenset(re.findall(r"_target_: (bench\.(?:baselines|tasks)\.[\w.]+)", text))


def members(root: Any) -> Iterator[Any]:
    """Every object that `root` holds, at any depth."""
    waiting, seen = [root], set()
    while waiting:
        if id(item := waiting.pop()) in seen or isinstance(item, type | ModuleType | FunctionType):
            continue
        seen.add(id(item))
        yield item
        if isinstance(item, dict):
            waiting += [*item, *item.values()]
        elif isinstance(item, list | tuple | set | frozenset):
            waiting += item
        elif isinstance(item, np.ndarray) and item.dtype == object:
            waiting += item.flat
        waiting += getattr(item, "__dict__", {}).values()


def foreign_code(root: Any) -> str | None:
    """What in a config or a fitted object could run code that is not built in."""
    for item in members(root):
        if getattr(type(item), "needs_trust", False):
            return f"the program that {type(item).__name__} runs"
        if isinstance(item, str) and "${" in item:
            return "an interpolation in a config"
        if isinstance(item, dict) and "_target_" in item:
            target = str(item["_target_"])
            installed = target in _installed_targets()
            if not installed or getattr(own_class(target), "needs_trust", False):
                return target
    return None


def check_trees(root: Any) -> None:
    """scikit-learn follows a tree's indices unchecked, so wrong ones would crash the process."""
    for item in members(root):
        held: Any = getattr(item, "__dict__", {})
        width = held.get("n_features_in_", np.inf)
        if type(tree := held.get("tree_")).__name__ == "Tree":
            left, right = tree.children_left, tree.children_right
            _check_nodes(left, right, tree.feature, left != -1, min(width, tree.n_features))
        for stage in held.get("_predictors", ()):
            for nodes in (predictor.nodes for predictor in stage):
                inner = nodes["is_leaf"] == 0
                _check_nodes(nodes["left"], nodes["right"], nodes["feature_idx"], inner, width)


def _check_nodes(left: Any, right: Any, feature: Any, inner: Any, width: float) -> None:
    children, parents = np.stack([left, right])[:, inner], np.flatnonzero(inner)
    in_order = ((parents < children) & (children < len(left))).all()
    if not (len(left) and in_order and ((feature[inner] >= 0) & (feature[inner] < width)).all()):
        raise ValueError("a tree points outside itself")
