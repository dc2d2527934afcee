"""Registered sets as Hydra's options: a task and a training set, both under the set's name."""

import logging
import re
from collections.abc import Iterator
from functools import cache
from importlib import resources
from typing import Any

from hydra.core.config_store import ConfigStore

from bench.errors import DataUnavailable, InputError
from bench.userdata import store
from bench.userdata.properties import knowledge

log = logging.getLogger(__name__)
_PROVIDER = "bench data add"
_GROUPS = ("task", "train")
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,39}")
_HYDRA_VALUES = {"true", "false", "null", "nan", "inf"}


@cache
def _built_in() -> set[str]:
    files = (
        file for group in _GROUPS for file in (resources.files("bench.conf") / group).iterdir()
    )
    return {file.name.removesuffix(".yaml").lower() for file in files}


def check_name(name: str) -> None:
    """Refuse a name that Hydra would read as something else, as it reads `task=007` as 7."""
    if not _NAME.fullmatch(name) or name.lower() in _HYDRA_VALUES:
        raise InputError(
            f"{name!r} cannot name a data set. Start with a letter, use up to 40 letters, digits, "
            f"_ and -, and avoid {', '.join(sorted(_HYDRA_VALUES))}. For example: set_007"
        )
    if name.lower() in _built_in():
        raise InputError(f"{name!r} is the name of a built-in set. Choose another.")


def _inert(text: str) -> str:
    """Text that OmegaConf leaves alone. An escape would be lost at the first resolution."""
    return re.sub(r"^\\*\?\?\?$", "?", text.replace("${", "$ {"))


def configs(name: str, manifest: store.Manifest) -> tuple[dict[str, Any], dict[str, Any]]:
    """Of the task and the training set. They name their version, and so go on loading it."""

    def loader(function: str, **arguments: str) -> dict[str, Any]:
        target = f"{store.__name__}.{function}"
        return {"_target_": target, "name": name, "version": manifest.version, **arguments}

    lost = manifest.test_rows_lost
    shortfall = f" (without {lost} of the file's test rows)" if lost else ""
    by_unit = knowledge().by_unit(manifest.unit)[1]
    exact = {"exact": {"label": "exact values", "exact": True}}
    task = {
        "name": name,
        "title": name,
        "property": manifest.property,
        "quantity": _inert(manifest.quantity),
        "unit": _inert(manifest.unit),
        "given_unit": manifest.given_unit,
        "metric": by_unit.metric if by_unit else "rmse",
        "tolerance": manifest.tolerance,
        "subsets": exact if manifest.has_exact_subset else {},
        "test": {
            "name": name,
            "label": f"{name} test set{shortfall}",
            "rows": loader("load_rows", side="test"),
        },
    }
    train = {
        "name": name,
        "label": name,
        "tasks": [name],
        "rows": loader("load_rows", side="train"),
        "log": loader("load_log"),
        "replicates": loader("load_replicates"),
    }
    return task, train


@cache
def _warn_once(message: str) -> None:
    log.warning("Passing over a registered set. %s", message)


def registered() -> Iterator[tuple[str, dict[str, Any], dict[str, Any]]]:
    """The name and the `configs` of each sound set that is on disk now."""
    for name in store.stored_names():
        try:
            check_name(name)
            manifest = store.read_manifest(name)
        except (InputError, DataUnavailable) as fault:
            _warn_once(str(fault))
        else:
            yield name, *configs(name, manifest)


def register() -> None:
    """Make Hydra's store show the `registered` sets, and no others."""
    options = ConfigStore.instance()
    for group in _GROUPS:
        entries = options.repo.get(group, {}).items()
        options.repo[group] = {key: node for key, node in entries if node.provider != _PROVIDER}
    for name, task, train in registered():
        task["defaults"] = [{"override /train@_global_.train": name}]
        for group, node in zip(_GROUPS, (task, train), strict=True):
            options.store(name, node, group, provider=_PROVIDER)
