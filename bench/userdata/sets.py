"""Fetching and exporting any named set, built in or registered."""

from typing import Literal

import pandas as pd

from bench import catalog
from bench.catalog import Config
from bench.data.units import from_stored, reverses, shown_unit
from bench.dataset import RELATION, TaskInfo, side_label_columns
from bench.errors import InputError, unknown_name
from bench.userdata import store, versions


def is_task(name: str) -> bool:
    """False for the name of a training set, and an error for any other."""
    tasks, trains = catalog.names("task"), catalog.names("train")
    if name not in tasks + trains:
        raise unknown_name("task or training set", name, {*tasks, *trains})
    return name in tasks


def configs_of(
    name: str, train: str | None = None, version: int | None = None
) -> tuple[Config, Config]:
    """The task and the training set that a name of either kind stands for."""
    if version is not None:
        if name not in store.stored_names() or train not in (None, name):
            raise InputError("--version is for a set of your own, with its own training set.")
        return versions.configs_at(name, version)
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
    name: str,
    train: str | None = None,
    part: Literal["train", "test"] | None = None,
    version: int | None = None,
    unit: str | None = None,
) -> pd.DataFrame:
    """The rows of a task's test set, or of a training set, unless `part` says."""
    if part not in (None, "train", "test"):
        raise unknown_name("part", str(part), ("train", "test"))
    task_config, train_config = configs_of(name, train, version)
    task = TaskInfo.model_validate(task_config)
    shown = shown_unit(task.unit, task.given_unit if unit == "given" else unit)
    if part == "train" or not (part or is_task(name)):
        is_borrowed = "parts" in train_config or task.name not in train_config["tasks"]
        rows = (
            catalog.benchmark_of(task_config, train_config).train.rows
            if is_borrowed
            else catalog.build(train_config["rows"])
        )
    elif version is not None:
        rows = catalog.build(task_config["test"]["rows"])
    else:
        rows = catalog.load_test(task.name, train if is_task(name) else name)[1].rows
    supplied = {
        column: f"{column}_{its}" for column, its in task.supplies.items() if column in rows
    }
    rows = rows[["smiles", "value", *side_label_columns(rows), *supplied]].rename(columns=supplied)
    rows["value"] = from_stored(rows["value"], shown, rows["smiles"])
    if unit is not None:
        rows = store.rounded(rows)
    if RELATION in rows and reverses(shown):
        rows[RELATION] = rows[RELATION].replace({"<": ">", ">": "<"})
    return rows.rename_axis("id").reset_index()
