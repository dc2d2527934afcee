"""A recipe: the plain values that decide a run."""

import os
import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path
from typing import Any, Self

from bench import catalog
from bench.catalog import Config
from bench.dataset import Benchmark
from bench.errors import InputError, Unsuitable
from bench.records.schema import Record
from bench.runs import objects
from bench.runs.overrides import key_of, values_of, word
from bench.runs.stored_config import hidden_values, revived, shown
from bench.runtime import cache

GROUPS = ("task", "train", "featurizer", "model", "search", "protocol")
# Keys of a model's YAML that are for the harness, not for the estimator.
_RESERVED = ("space", "features")
_LARGEST_SEED = 2**31 - 1


@dataclass(frozen=True)
class Recipe:
    config: Config  # resolved, without what changes no number (results folder, launcher)
    visible: Config  # the same without values from the environment: what may be stored
    model_name: str
    featurizer_names: tuple[str, ...]
    settings: Config  # the values that overrides changed, by dotted key
    about: dict[str, dict[str, str]]
    job: Config  # `results`, `resample`, `force` and `launcher`: where and how it is to be run
    overrides: tuple[str, ...]
    config_dirs: tuple[Path, ...]

    @classmethod
    def compose(
        cls, overrides: Sequence[str], config_dir: Path | None = None, estimator: Any = None
    ) -> Self:
        """The recipe of `bench run` with these overrides, or with an object as its model."""
        composed = catalog.composed(overrides, config_dir)
        resolved, given = composed.resolved(), values_of(overrides)
        if type(resolved["seed"]) is not int or not 0 <= resolved["seed"] <= _LARGEST_SEED:
            raise InputError(f"seed must be a whole number from 0 to {_LARGEST_SEED}")
        config, about = _decisive(resolved)
        written, _ = _decisive(composed.written)
        config["train_range"] = _range(config["train_range"])
        config["protocol"].setdefault("name", composed.choices["protocol"])
        if "_target_" not in config["model"]:
            raise InputError("A model's YAML needs a `_target_`: the estimator's dotted name")

        changed = [key for key in sorted(given) if "." in key and key.split(".")[0] in GROUPS]
        pool = list(dict.fromkeys(given["train"])) if isinstance(given.get("train"), list) else None
        if pool == [] or (pool and any(key.startswith("train.") for key in changed)):
            raise InputError("train=[A,B] takes the names of training sets, and no settings")
        trains = pool or [config["train"]]
        config["task"], config["train"] = catalog.paired(config["task"], trains, config_dir)
        if pool:
            written["train"] = {"parts": _written_parts(config["train"], config_dir)}

        model_name = str(composed.choices["model"])
        settings: Config = {}
        if estimator is not None:
            if any(key.split(".")[0] == "model" for key in given):
                raise InputError("Set an estimator object's parameters on the object itself")
            model_name, config["model"], settings = objects.as_model(estimator)
            about.pop("model", None)
        visible = shown(config, written)
        settings |= {key: _at(visible, key) for key in changed}
        if config["train_range"]:
            settings["train_range"] = config["train_range"]

        chosen = given.get("featurizer") or composed.choices.get("featurizer")
        if not chosen or "features" in config["model"]:
            chosen = list(config["featurizer"])
        job = {key: resolved[key] for key in ("results", "resample", "force")}
        job["launcher"] = composed.choices.get("hydra/launcher")
        names = (chosen,) if isinstance(chosen, str) else tuple(chosen)
        words = tuple(each for each in overrides if key_of(each) not in job)
        return cls(
            config, visible, model_name, names, settings, about, job, words, composed.config_dirs
        )

    @classmethod
    def from_record(cls, record: Record, config_dir: Path | None = None) -> Self:
        """The record gives values only: what is called comes from the installed YAML files."""
        assert record.run and record.train
        stored = record.run.config
        is_object = stored["model"].get("class") == objects.TARGET
        trains, blocks = record.train.name.split("+"), (record.featurizer or "").split("+")
        names: Config = {"task": record.task.name, "train": trains if trains[1:] else trains[0]}
        if not is_object:
            names["model"] = record.model
        if record.featurizer and "features" not in stored["model"]:
            names["featurizer"] = blocks
        names |= {"search": record.run.search, "protocol": record.run.protocol}
        overrides = [f"{group}={word(name)}" for group, name in names.items()]
        with suppress(KeyError):  # the cache, unlike a record, is trusted
            overrides, folders = cache.load(_origin_file(record.run_id))
            config_dir = config_dir or next((f for f in folders if f.exists()), None)
        try:
            installed = cls.compose(overrides, config_dir)
        except InputError as error:
            raise InputError(f"{error} For a model of your own, give --config-dir.") from error
        known = installed.config | ({"model": {"_target_": objects.TARGET}} if is_object else {})
        data = {  # a set may have grown since, and its loaders name the version
            group: {k: v for k, v in stored[group].items() if k in ("rows", "test", "parts")}
            for group in ("task", "train")
        }
        config = known | revived(stored | data, known, installed.visible)
        config |= {group: known[group] | config[group] for group in data}
        return replace(
            installed,
            config=config,
            visible=shown(config, stored),
            model_name=str(record.model),
            settings={k: v for k, v in record.run.settings.items() if k not in GROUPS},
        )

    def remember_origin(self, run_id: str) -> None:
        """So that `from_record` finds a user's own code and added keys without being told."""
        cache.store(_origin_file(run_id), value=(self.overrides, self.config_dirs))

    def check_scope(self) -> None:
        """A model or featurizer that learned from other data may have seen a task's test labels."""
        task = self.config["task"]["name"]
        catalog.check_pairing(self.config["task"], self.config["train"])
        for name, config in [(self.model_name, self.estimator), *self.config["featurizer"].items()]:
            allowed = config.get("only_for", [task]) if isinstance(config, dict) else [task]
            allowed = [allowed] if isinstance(allowed, str) else allowed
            if task not in allowed:
                raise Unsuitable(f"{name} is only for {' and '.join(allowed)}")

    def benchmark(self) -> Benchmark:
        for folder in self.config_dirs:
            catalog.make_importable(folder)
        return catalog.benchmark_of(self.config["task"], self.config["train"])

    def censored(self, message: str) -> str:
        """A message without the values that came from the environment."""
        for value, stand_in in hidden_values(self.config, self.visible):
            message = message.replace(value, stand_in) if len(value) > 3 else message
        return message

    @property
    def results(self) -> Path:
        return Path(str(self.job["results"])).expanduser().absolute()

    @property
    def estimator(self) -> Config:
        return {key: value for key, value in self.config["model"].items() if key not in _RESERVED}

    @property
    def space(self) -> Config:
        """What is searched. A parameter that an override sets stays at that value."""
        if self.config["search"]["name"] == "none":
            return {}
        paths = [key.split(".")[1:] for key in self.settings if key.startswith("model.")]
        fixed = [path for path in paths if path[0] not in _RESERVED]

        def is_fixed(name: str) -> bool:
            if "__" in name:  # of a nested estimator, as scikit-learn names it
                return any(path[1:] and path[-1] == name.split("__")[-1] for path in fixed)
            return any(path[0] == name for path in fixed)

        space = self.config["model"].get("space") or {}
        return {name: options for name, options in space.items() if not is_fixed(name)}

    @property
    def featurizer(self) -> str | None:
        return "+".join(self.featurizer_names) or None

    @property
    def name(self) -> str:
        parts = [self.model_name, self.featurizer, self.visible["train"]["label"]]
        details = [f"{key}={word(value)}" for key, value in self.departures.items()]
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
        words = [f"{'++' * ('.' in key)}{key}={word(value)}" for key, value in values.items()]
        for folder in self.config_dirs:
            words += ["--config-dir", os.path.relpath(folder)]
        from_python: bool = self.config["model"]["_target_"] == objects.TARGET
        return (
            shlex.join(["bench", "run", *words]) + "  # the model is a Python object" * from_python
        )

    @property
    def departures(self) -> Config:
        """All that is not as the YAML files have it."""
        defaults = {"search": "none", "protocol": "holdout"}
        chosen = {group: self.config[group]["name"] for group in defaults}
        changed = {group: name for group, name in chosen.items() if name != defaults[group]}
        return changed | self.settings

    def _choices(self) -> Config:
        train = self.config["train"]
        lists = {"train": [part["name"] for part in train.get("parts", [train])]}
        if "features" not in self.config["model"]:
            lists["featurizer"] = list(self.featurizer_names)
        choices = {group: names if len(names) != 1 else names[0] for group, names in lists.items()}
        return {"task": self.config["task"]["name"], **choices, "model": self.model_name}


def _origin_file(run_id: str) -> Path:
    return cache.cache_dir() / "origins" / f"{run_id}.zip"


def _decisive(composed: Config) -> tuple[Config, dict[str, dict[str, str]]]:
    """The part of a config that can move a number, and apart from it the words about the method."""
    config = {key: composed[key] for key in (*GROUPS, "seed", "train_range")}
    blocks = catalog.without_about(config["model"].get("features", config["featurizer"]))
    described = {"model": config["model"], **blocks}
    about = {n: c["about"] for n, c in described.items() if isinstance(c, dict) and "about" in c}
    config["model"] = catalog.without_about(config["model"])
    config["featurizer"] = {name: catalog.without_about(block) for name, block in blocks.items()}
    return config, about


def _written_parts(train: Config, config_dir: Path | None) -> list[Config]:
    words = [f"train={word(part['name'])}" for part in train.get("parts", [])]
    return [catalog.composed([each], config_dir).written["train"] for each in words]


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
