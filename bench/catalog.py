"""The named tasks, training sets, featurizers and models, and the data that a name stands for."""

import importlib.util
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import hydra
import pandas as pd
from hydra.core.global_hydra import GlobalHydra
from hydra.errors import HydraException, InstantiationException, MissingConfigException
from omegaconf import DictConfig, OmegaConf

from bench.dataset import Benchmark, Dataset, TaskInfo
from bench.errors import InputError, MissingExtra, Unsuitable, unknown_name

CONFIG_MODULE = "bench.conf"
Config = dict[str, Any]
_EXTRA_MODULES = {"deep": ("tensorflow", "deepchem", "gpflow"), "xtb": ("tblite",)}


def register_user_tasks() -> None:
    """Make the data sets of `bench data add` known to Hydra."""
    from bench.userdata.registry import register

    register()


def build(config: Config, **arguments: Any) -> Any:
    """Call a config's `_target_`. Its errors come out as they are, not wrapped in Hydra's."""
    call = {key: value for key, value in config.items() if key not in ("requires", "only_for")}
    try:
        return hydra.utils.instantiate(call, _convert_="all", **arguments)
    except InstantiationException as error:
        cause = error.__cause__ or error
    raise cause


def check_installed(name: str, config: Config) -> None:
    """Name the install command if a config `requires` an extra that is absent."""
    extra = config.get("requires", "")
    if not all(importlib.util.find_spec(module) for module in _EXTRA_MODULES.get(extra, ())):
        raise MissingExtra(name, extra)


def config_error(error: Exception) -> InputError:
    if isinstance(error, MissingConfigException) and error.options and error.missing_cfg_file:
        group, _, name = error.missing_cfg_file.rpartition("/")
        return unknown_name(group, name, error.options)
    return InputError(str(error))


@contextmanager
def _hydra() -> Iterator[None]:
    register_user_tasks()
    if GlobalHydra.instance().is_initialized():
        yield
    else:
        with hydra.initialize_config_module(CONFIG_MODULE, version_base="1.3"):
            yield


def names(group: str) -> list[str]:
    with _hydra():
        return sorted(GlobalHydra.instance().config_loader().get_group_options(group))


def compose(overrides: Sequence[str], config_dir: Path | None = None) -> DictConfig:
    """The config that `bench run` would compose, with its `hydra` node."""
    search_path = [f"hydra.searchpath=['file://{config_dir.absolute()}']"] if config_dir else []
    with _hydra():
        try:
            return hydra.compose("config", [*overrides, *search_path], return_hydra_config=True)
        except HydraException as error:
            raise config_error(error) from error


def plain(node: DictConfig) -> Config:
    config: Any = OmegaConf.to_container(node, resolve=True, throw_on_missing=True)
    return dict(config)


def featurizer_configs(featurizers: Sequence[str]) -> Config:
    """The config of each block that these featurizers make, by the block's name."""
    return plain(compose([f"featurizer=[{','.join(featurizers)}]"]).featurizer)


def data_config(task: str | None, train: str | None = None) -> tuple[Config, Config]:
    """The configs of a task and a training set. Either one has a default for the other."""
    chosen = {group: name for group, name in (("task", task), ("train", train)) if name}
    for group, name in chosen.items():
        if name not in (known := names(group)):
            raise unknown_name("task" if group == "task" else "training set", name, known)
    config = compose([f"{group}='{name}'" for group, name in chosen.items()])
    if not task and config.task.name not in config.train.tasks:
        return data_config(config.train.tasks[0], train)
    return plain(config.task), plain(config.train)


def check_pairing(task: Config, train: Config) -> None:
    if task["name"] not in train["tasks"]:
        raise Unsuitable(
            f"{train['name']} is a training set for {' and '.join(train['tasks'])}, "
            f"not for {task['name']}"
        )


def check_scope(name: str, model: Config, task: Config) -> None:
    """A recipe that learns from other data may have seen another task's test labels."""
    if task["name"] not in model.get("only_for", [task["name"]]):
        raise Unsuitable(f"{name} is only for {' and '.join(model['only_for'])}")


def _dataset(config: Config, task: Config) -> Dataset:
    rows: pd.DataFrame = build(config["rows"])
    return Dataset(config["name"], config["label"], rows, tuple(task.get("supplies", ())))


def benchmark_of(task: Config, train: Config) -> Benchmark:
    check_pairing(task, train)
    return Benchmark(
        TaskInfo.model_validate(task),
        _dataset(train, task),
        _dataset(task.get("test") or train["test"], task),
        train.get("overlap_allowed", False),
    )


def load_benchmark(task: str | None, train: str | None = None) -> Benchmark:
    """A task with a training set (by default its own) and the test set that goes with them."""
    return benchmark_of(*data_config(task, train))


def load_test(task: str, train: str | None = None) -> tuple[TaskInfo, Dataset]:
    """A test set alone. Where each training set brings its own, `train` must say which."""
    task_config, train_config = data_config(task, train)
    check_pairing(task_config, train_config)
    if not task_config.get("test") and train is None:
        choices = [name for name in names("train") if task in data_config(task, name)[1]["tasks"]]
        if len(choices) > 1:
            raise InputError(f"{task} has several test sets. Give --train: {', '.join(choices)}")
    test = _dataset(task_config.get("test") or train_config["test"], task_config)
    return TaskInfo.model_validate(task_config), test
