"""A composed config, as the plain values that decide a run."""

import os
import re
import shlex
import sys
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any, Self

from hydra.core.override_parser.overrides_parser import OverridesParser
from omegaconf import DictConfig, OmegaConf

from bench.catalog import Config
from bench.errors import InputError
from bench.runtime import cache

_GROUPS = ("task", "train", "featurizer", "model", "search", "protocol")
# Keys of a model's YAML that are for the harness, not for the estimator.
_RESERVED = ("space", "features")
_LARGEST_SEED = 2**31 - 1


@dataclass(frozen=True)
class Recipe:
    config: Config  # resolved, without what changes no number (results folder, launcher)
    model_name: str
    featurizer_names: tuple[str, ...]
    settings: Config  # the values that overrides changed, by dotted key
    config_dirs: tuple[Path, ...] = ()

    @classmethod
    def from_hydra(cls, config: DictConfig, hydra: Any, *, allow_missing: bool = False) -> Self:
        values: Config = {
            group: OmegaConf.to_container(
                config[group], resolve=True, throw_on_missing=not allow_missing
            )
            for group in _GROUPS
        }
        values |= {"seed": config.seed, "train_range": _range(config.train_range)}
        if type(config.seed) is not int or not 0 <= config.seed <= _LARGEST_SEED:
            raise InputError(f"seed must be a whole number from 0 to {_LARGEST_SEED}")
        if "_target_" not in values["model"]:
            raise InputError("A model's YAML needs a `_target_`: the estimator's dotted name")
        overrides = OverridesParser.create().parse_overrides(list(hydra.overrides.task))
        given = {override.key_or_group: override.value() for override in overrides}
        chosen: Any = given.get("featurizer") or hydra.runtime.choices.get("featurizer")
        if "features" in values["model"]:  # such a model brings its own
            values["featurizer"], chosen = values["model"]["features"], None
        names = [chosen] if isinstance(chosen, str) else chosen or list(values["featurizer"])
        settings = {
            key: _at(values, key)
            for key in sorted(given)
            if key.partition(".")[0] in _GROUPS and "." in key
        }
        if values["train_range"]:
            settings["train_range"] = values["train_range"]
        folders = tuple(
            Path(source.path)
            for source in hydra.runtime.config_sources
            if source.schema == "file" and "command-line" in source.provider
        )
        return cls(values, hydra.runtime.choices.model, tuple(names), settings, folders)

    def make_code_importable(self) -> None:
        """A user's module may lie in a config folder, beside its YAML, or in the current folder."""
        for folder in self.config_dirs:
            for place in (folder, folder / "model", folder / "featurizer", Path.cwd()):
                if str(place) not in sys.path:
                    sys.path.append(str(place))

    @property
    def estimator(self) -> Config:
        return {key: value for key, value in self.config["model"].items() if key not in _RESERVED}

    @property
    def space(self) -> Config:
        searching = self.config["search"]["name"] != "none"
        return dict(self.config["model"].get("space") or {}) if searching else {}

    @property
    def featurizer(self) -> str | None:
        return "+".join(self.featurizer_names) or None

    @property
    def name(self) -> str:
        parts = [self.model_name, self.featurizer, self.config["train"]["label"]]
        details = [f"{key}={_word(value)}" for key, value in self.departures.items()]
        name = " / ".join(dict.fromkeys(part for part in parts if part))
        return f"{name} ({', '.join(details)})" if details else name

    @property
    def pairing_key(self) -> str:
        """Unchanged by a new seed, new code or an edited YAML: what the gate is there to judge."""
        return cache.digest(self._choices(), self.departures)[:16]

    @property
    def command(self) -> str:
        values = self._choices() | self.departures | {"seed": self.config["seed"]}
        if self.config["protocol"]["name"] != "holdout":  # a protocol may bring its own search
            values["search"] = self.config["search"]["name"]
        # `++` sets a key whether or not the YAML has it.
        words = [f"{'++' * ('.' in key)}{key}={_word(value)}" for key, value in values.items()]
        for folder in self.config_dirs:
            words += ["--config-dir", os.path.relpath(folder)]
        return shlex.join(["bench", "run", *words])

    def _choices(self) -> Config:
        names = list(self.featurizer_names)
        choices = {group: self.config[group]["name"] for group in ("task", "train")}
        if "features" not in self.config["model"]:
            choices["featurizer"] = names[0] if len(names) == 1 else names
        return choices | {"model": self.model_name}

    @property
    def departures(self) -> Config:
        defaults = {"search": "none", "protocol": "holdout"}
        chosen = {group: self.config[group]["name"] for group in defaults}
        changed = {group: name for group, name in chosen.items() if name != defaults[group]}
        return changed | self.settings


def _at(values: Config, dotted: str) -> Any:
    def step(node: Any, key: str) -> Any:
        return node[int(key)] if isinstance(node, list) else (node or {}).get(key)

    return reduce(step, dotted.split("."), values)


def _range(bounds: Any) -> list[float] | None:
    if bounds is None:
        return None
    try:
        low, high = (float(bound) for bound in bounds)
    except (TypeError, ValueError):
        raise InputError("train_range must be [low,high]") from None
    return [low, high]


def _word(value: Any) -> str:
    """A value in Hydra's override grammar."""
    if isinstance(value, list):
        return f"[{','.join(map(_word, value))}]"
    if isinstance(value, dict):
        return "{" + ",".join(f"{key}:{_word(item)}" for key, item in value.items()) + "}"
    if isinstance(value, str):
        bare = re.fullmatch(r"[A-Za-z_][\w.-]*", value, re.ASCII)
        keyword = value.lower() in ("null", "true", "false", "inf", "nan")
        return value if bare and not keyword else "'" + value.replace("'", r"\'") + "'"
    return "null" if value is None else str(value)
