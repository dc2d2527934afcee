"""Fetching and exporting any named set, built in or registered."""

from typing import Literal

import pandas as pd

from bench import catalog
from bench.catalog import Config
from bench.errors import unknown_name


def is_task(name: str) -> bool:
    """False for the name of a training set, and an error for any other."""
    tasks, trains = catalog.names("task"), catalog.names("train")
    if name not in tasks + trains:
        raise unknown_name("task or training set", name, {*tasks, *trains})
    return name in tasks


def configs_of(name: str, train: str | None = None) -> tuple[Config, Config]:
    """The task and the training set that a name of either kind stands for."""
    if is_task(name):
        configs = catalog.data_config(name, train)
    elif train in (None, name):
        configs = catalog.data_config(None, name)
    else:
        raise unknown_name("task", name, catalog.names("task"))
    catalog.check_pairing(*configs)
    return configs


def fetch(name: str, train: str | None = None) -> None:
    """Put the files that a task or a training set needs in the cache."""
    task_config, train_config = configs_of(name, train)
    if is_task(name) and "fetch" in task_config:
        catalog.build(task_config["fetch"])
    if train or not is_task(name) or "fetch" not in task_config:
        catalog.benchmark_of(task_config, train_config)


def export(
    name: str, train: str | None = None, part: Literal["train", "test"] | None = None
) -> pd.DataFrame:
    """`id`, `smiles` and `value` of a task's test set, or of a training set, unless `part` says."""
    task_config, train_config = configs_of(name, train)
    if part == "train" or not (part or is_task(name)):
        rows = catalog.build(train_config["rows"])
    else:
        rows = catalog.load_test(task_config["name"], train if is_task(name) else name)[1].rows
    return rows[["smiles", "value"]].rename_axis("id").reset_index()
