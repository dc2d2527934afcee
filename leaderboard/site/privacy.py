"""Which sets the site may show molecule by molecule. Of all others it shows scores alone."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib import resources
from typing import Any

from bench.records.schema import Record
from bench.reports.folder import Manifest

_OUR_LOADERS = "bench.tasks."


@cache
def _built_in(group: str) -> set[str]:
    files = (resources.files("bench.conf") / group).iterdir()
    return {file.name.removesuffix(".yaml") for file in files}


def _loaders(config: Any) -> Iterator[str]:
    if isinstance(config, dict):
        if "class" in config:
            yield config["class"]
        config = list(config.values())
    if isinstance(config, list):
        for part in config:
            yield from _loaders(part)


def sets_of(record: Record) -> list[tuple[str, str]]:
    """The task and each training set, as its group and name."""
    trains = record.train.name.split("+") if record.train else []
    return [("task", record.task.name), *(("train", name) for name in trains)]


class Privacy:
    def __init__(self, published: Iterable[str] = ()) -> None:
        self.published = frozenset(published)  # the user's own sets and reports, by their choice

    def opens(self, name: str, group: str = "task") -> bool:
        return name in self.published or name in _built_in(group)

    def opens_record(self, record: Record) -> bool:
        """A model's predictions can give its training labels away, so those count too."""
        sets = sets_of(record)
        if not all(self.opens(name, group) for group, name in sets):
            return False
        # A user's YAML, or an override, can put other rows under a built-in name.
        chosen = {group for group, name in sets if name in self.published}
        config = record.run.config if record.run else {}
        loaders = _loaders([config.get(group) for group in {"task", "train"} - chosen])
        return all(loader.startswith(_OUR_LOADERS) for loader in loaders)

    def opens_report(self, name: str, manifest: Manifest, records: Mapping[str, Record]) -> bool:
        trains = (train for pooled in manifest.trains for train in pooled.split("+"))
        if not self.opens(manifest.task) or not all(self.opens(t, "train") for t in trains):
            return False
        if manifest.run_id and name not in self.published:
            record = records.get(manifest.run_id)
            if record is None or not self.opens_record(record):
                return False
        return not manifest.own_molecules or name in self.published
