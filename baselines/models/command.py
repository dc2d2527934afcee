"""Any program that trains from one CSV file and predicts another."""

import hashlib
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from bench.contracts import Model
from bench.errors import BenchError, InputError
from bench.features import Array, Features

from .. import programs
from .settings import Positive, check_settings

Arguments = Sequence[str | int | float]
_TRAIN, _TEST, _PREDICTIONS, _MODEL = "train.csv", "test.csv", "predictions.csv", "model"


@dataclass(kw_only=True, eq=False, repr=False)
class Command(Model):
    """Each call gets a new temporary folder. What training leaves in `{model}` is kept in memory,
    so a fitted model can be cached and saved like any other.
    """

    needs_trust = True  # a saved one runs the commands that it holds

    train_command: Arguments = ()
    predict_command: Arguments = ()
    version_command: Arguments = ()
    environment: str | None = None
    packages: Sequence[str] = ()  # what `bench setup` installs
    keep: str = "**/*"
    column: str = "prediction"
    time_limit: Positive = 86_400
    random_state: int = 0
    n_jobs: int = 1

    def outside_versions(self) -> dict[str, str]:
        """What the program says of itself, and a hash of each file that its commands name."""
        self._check()
        versions: dict[str, str] = {}
        for command in filter(None, (self.train_command, self.predict_command)):
            program, *arguments = map(str, command)
            located = Path(programs.locate(program, self.environment))
            # An installed program's file holds the path of its environment, so its version counts.
            named = {program: located} if "/" in program or not self.version_command else {}
            named |= {word: Path(word.rpartition("=")[2]) for word in arguments}
            versions |= {f"file {word}": _hash(p) for word, p in named.items() if _is_file(p)}
        if self.version_command:
            said = programs.run(
                [*map(str, self.version_command)], self.environment, self.time_limit
            )
            versions["program"] = said
        return versions

    def fit(self, X: Features, y: Array) -> Self:
        self._check()
        with _workplace({}) as folder:
            _table(X).assign(value=y).to_csv(folder / _TRAIN)
            kept = [folder / _TRAIN] if "{train}" in str(self.predict_command) else []
            if self.train_command:
                said = self._run(self.train_command, folder)
                kept += [path for path in (folder / _MODEL).glob(self.keep) if path.is_file()]
                if not kept:
                    raise BenchError(
                        f"{self.train_command[0]} left no file {self.keep} in the folder "
                        f"{{model}}. {programs.last_words(said)}"
                    )
            self.files_ = {path.relative_to(folder).as_posix(): path.read_bytes() for path in kept}
        if _TRAIN in self.files_:
            self.holds_training_rows = True  # `export` then says so
        return self

    def predict(self, X: Features) -> Array:
        if not len(X):
            return np.empty(0)
        with _workplace(self.files_) as folder:
            _table(X).to_csv(folder / _TEST)
            said = self._run(self.predict_command, folder)
            try:
                return _read_predictions(folder / _PREDICTIONS, self.column, len(X))
            except (FileNotFoundError, ValueError) as error:
                cause = "it was not written" if isinstance(error, FileNotFoundError) else error
                raise BenchError(
                    f"{self.predict_command[0]} must write the columns id and {self.column} to "
                    f"{{predictions}}: {cause}. {programs.last_words(said)}"
                ) from None

    def _check(self) -> None:
        check_settings(self)
        commands = str([self.train_command, self.predict_command])
        if "{train}" not in commands or "{test}" not in str(self.predict_command):
            raise InputError(
                "model.predict_command must be a list of arguments with {test} in it, and it or "
                "model.train_command must have {train}. See docs/outside-programs.md."
            )

    def _run(self, command: Arguments, folder: Path) -> str:
        values = {
            "{train}": folder / _TRAIN,
            "{test}": folder / _TEST,
            "{predictions}": folder / _PREDICTIONS,
            "{model}": folder / _MODEL,
            "{seed}": self.random_state,
            "{threads}": self.n_jobs,
        }
        arguments = [
            re.sub(r"\{\w+\}", lambda found: str(values.get(found[0], found[0])), str(word))
            for word in command
        ]
        return programs.run(arguments, self.environment, self.time_limit)


@contextmanager
def _workplace(files: dict[str, bytes]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="bench-") as name:
        folder = Path(name).resolve()
        (folder / _MODEL).mkdir()
        for relative, content in files.items():
            if not (path := (folder / relative).resolve()).is_relative_to(folder):
                raise InputError(f"The model's file {relative} lies outside its folder")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        yield folder


def _table(X: Features) -> pd.DataFrame:
    """Rows are numbered, since a program may well turn an id such as 007 or NA into another."""
    table = pd.DataFrame(X.matrix(), columns=X.columns).rename_axis("id")
    table.insert(0, "smiles", X.rows["smiles"].to_numpy())
    return table


def _read_predictions(path: Path, column: str, count: int) -> Array:
    values = pd.read_csv(path, usecols=["id", column], index_col="id", dtype=float)[column]
    if sorted(values.index) != list(range(count)):
        raise ValueError(f"its {len(values)} rows do not hold each of the {count} ids once")
    return np.asarray(values.sort_index())


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # an argument that is too long to be a file's name
        return False


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
