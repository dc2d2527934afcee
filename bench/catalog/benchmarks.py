"""A task with its training rows: its own, another task's of the same property, or a pool."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from bench.catalog.building import Config, build, make_importable
from bench.catalog.composing import composed, names, quoted
from bench.dataset import BORROWED, RELATION, Benchmark, Dataset, TaskInfo
from bench.errors import InputError, Unsuitable, unknown_name


def _configs(config_dir: Path | None, *overrides: str, **chosen: str) -> Config:
    words = [f"{group}={quoted(name)}" for group, name in chosen.items()]
    make_importable(config_dir)
    return composed([*words, *overrides], config_dir).resolved(allow_missing=True)


def paired(
    task: Config, trains: Sequence[Config | str], config_dir: Path | None = None
) -> tuple[Config, Config]:
    """The configs of a task and of its training rows, with all that `benchmark_of` needs."""
    parts = [_configs(config_dir, train=t)["train"] if isinstance(t, str) else t for t in trains]
    for position, part in enumerate(parts):
        if task["name"] not in part["tasks"]:
            home = _configs(config_dir, task=part["tasks"][0])["task"]
            parts[position] = {"property": home.get("property"), "unit": home["unit"]} | part
    parts.sort(key=lambda part: task["name"] not in part["tasks"])
    if not task.get("test") and task["name"] not in parts[0]["tasks"]:
        task = task | {"test": _configs(config_dir, task=task["name"])["train"]["test"]}
    if len(parts) == 1:
        return task, parts[0]
    return task, {
        "name": "+".join(part["name"] for part in parts),
        "label": " + ".join(part["label"] for part in parts),
        "tasks": parts[0]["tasks"],
        "parts": parts,
    }


def data_config(
    task: str | None,
    train: str | None = None,
    config_dir: Path | None = None,
    overrides: Sequence[str] = (),
) -> tuple[Config, Config]:
    """The configs of a task and a training set. Either one has a default for the other.

    `train` may name a pool, as a record does: `mine+d5697`.
    """
    trains = train.split("+") if train else []
    if config_dir is None:
        for kind, group, given in (("task", "task", [task]), ("training set", "train", trains)):
            for name in given:
                if name and name not in (known := names(group)):
                    raise unknown_name(kind, name, known)
    if not task and trains:
        task = _configs(config_dir, train=trains[0])["train"]["tasks"][0]
    chosen = {"task": task} if task else {}
    if len(trains) == 1:
        chosen["train"], trains = trains[0], []
    config = _configs(config_dir, *overrides, **chosen)
    return paired(config["task"], trains or [config["train"]], config_dir)


def check_pairing(task: Config, train: Config) -> None:
    for part in train.get("parts", [train]):
        alike = all(task.get(key) and task[key] == part.get(key) for key in ("property", "unit"))
        if not alike and task["name"] not in part["tasks"]:
            raise Unsuitable(
                f"{part['name']} is a training set for {' and '.join(part['tasks'])}, "
                f"not for {task['name']}: they do not declare one property in one unit"
            )


def _dataset(config: Config, task: Config) -> Dataset:
    rows: pd.DataFrame = build(config["rows"])
    return Dataset(config["name"], config["label"], rows, tuple(task.get("supplies", ())))


def _test_set(task: Config, train: Config) -> Dataset:
    return _dataset(task.get("test") or train.get("parts", [train])[0]["test"], task)


def _pooled(parts: list[Dataset]) -> pd.DataFrame:
    """The first set is the one to predict like: only its rows are trusted, and held out."""
    frames = []
    for position, part in enumerate(parts):
        rows = part.rows.assign(source=part.rows.get("source", part.name))
        if position:
            rows = rows.assign(trusted=False).set_axis(f"{part.name}:" + rows.index)
        frames.append(rows.assign(trusted=rows.get("trusted", True), **{BORROWED: position > 0}))
    rows = pd.concat(frames).rename_axis("id")
    return rows.fillna({RELATION: "="})


def benchmark_of(task: Config, train: Config) -> Benchmark:
    """Rows that were compiled for another task lose this task's test compounds."""
    check_pairing(task, train)
    test = _test_set(task, train)
    configs = train.get("parts", [train])
    parts, removed = [], {}
    for config in configs:
        part = _dataset(config, task)
        split_apart = config.get("test", {}).get("name", test.name) == test.name
        if not (task["name"] in config["tasks"] and split_apart):
            from bench.data.exclusion import without_test_compounds

            lookalikes = build(task["lookalikes"]) if "lookalikes" in task else {}
            kept = without_test_compounds(part, test, lookalikes)
            removed[part.label], part = len(part.rows) - len(kept.rows), kept
        parts.append(part)
    rows = _pooled(parts) if len(parts) > 1 else parts[0].rows
    if rows.empty:
        raise Unsuitable(f"Every molecule of {train['label']} is in {test.label}")
    return Benchmark(
        TaskInfo.model_validate(task),
        Dataset(train["name"], train["label"], rows, test.supplied),
        test,
        configs[0].get("overlap_allowed", False),
        removed,
    )


def load_benchmark(
    task: str | None,
    train: str | None = None,
    config_dir: Path | None = None,
    overrides: Sequence[str] = (),
) -> Benchmark:
    """A task with a training set (by default its own) and the test set that goes with them."""
    return benchmark_of(*data_config(task, train, config_dir, overrides))


def load_test(
    task: str,
    train: str | None = None,
    config_dir: Path | None = None,
    overrides: Sequence[str] = (),
) -> tuple[TaskInfo, Dataset]:
    """A test set alone. Where each training set brings its own, `train` must say which."""
    task_config, train_config = data_config(task, train, config_dir, overrides)
    check_pairing(task_config, train_config)
    if not task_config.get("test") and train is None:
        choices = [n for n in names("train") if task in _configs(None, train=n)["train"]["tasks"]]
        if len(choices) > 1:
            raise InputError(f"{task} has several test sets. Give --train: {', '.join(choices)}")
    return TaskInfo.model_validate(task_config), _test_set(task_config, train_config)
