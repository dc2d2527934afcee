"""Registered sets as Hydra's options: a task and a training set, both under the set's name."""

import logging
import re
from functools import cache
from importlib import resources
from typing import Any

from hydra.core.config_store import ConfigStore

from bench.data.units import KELVIN, LOG_MOLAR
from bench.errors import DataUnavailable, InputError
from bench.userdata import store

log = logging.getLogger(__name__)
_PROVIDER = "bench data add"
_GROUPS = ("task", "train")
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,39}")
PROPERTIES = {LOG_MOLAR: "solubility", KELVIN: "melting_point"}  # unless the user names another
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


def _configs(name: str, manifest: store.Manifest) -> dict[str, dict[str, Any]]:
    def loader(function: str, **arguments: str) -> dict[str, str]:
        return {"_target_": f"{store.__name__}.{function}", "name": name, **arguments}

    lost = manifest.test_rows_lost
    shortfall = f" (without {lost} of the file's test rows)" if lost else ""
    task = {
        "defaults": [{"override /train@_global_.train": name}],
        "name": name,
        "title": name,
        "property": manifest.property or PROPERTIES.get(manifest.unit, f"own_{name}"),
        "given_unit": manifest.given_unit,
        "quantity": _inert(manifest.quantity),
        "unit": _inert(manifest.unit),
        "metric": "mae" if manifest.unit == KELVIN else "rmse",
        "tolerance": manifest.tolerance,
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
    return {"task": task, "train": train}


@cache
def _warn_once(message: str) -> None:
    log.warning("Passing over a registered set. %s", message)


def register() -> None:
    """Make Hydra's store show the sets that are on disk now, and no others."""
    configs = ConfigStore.instance()
    for group in _GROUPS:
        entries = configs.repo.get(group, {}).items()
        configs.repo[group] = {key: node for key, node in entries if node.provider != _PROVIDER}
    for name in store.stored_names():
        try:
            check_name(name)
            manifest = store.read_manifest(name)
        except (InputError, DataUnavailable) as fault:
            _warn_once(str(fault))
            continue
        for group, node in _configs(name, manifest).items():
            configs.store(name, node, group, provider=_PROVIDER)
