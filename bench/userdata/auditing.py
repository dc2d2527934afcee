"""`bench data audit`: what became of a set's rows, and whether its test compounds leak."""

from contextlib import suppress
from functools import cached_property

import pandas as pd

from bench import catalog
from bench.chem.audit import Audit, audit
from bench.dataset import RELATION, Benchmark, TaskInfo
from bench.userdata import store, versions
from bench.userdata.flags import flags
from bench.userdata.ledger import (
    CHANGED,
    CONFLICT,
    FLAGGED,
    MERGED,
    REJECTED,
    SKIPPED,
    TEST,
    TRAIN,
    WITHHELD,
    place,
)
from bench.userdata.sets import configs_of

_COLUMNS = ["id", "smiles", "row", "action", "reason"]


class Report:
    """The audit of a task with a training set. Each part is worked out when it is first used.

    `print(report)` shows `summary`. `findings` explains each row, and `changes` lists the
    molecules that differ from the set's version before.
    """

    def __init__(self, task: catalog.Config, train: catalog.Config) -> None:
        self._task, self._train = task, train
        rows = train.get("rows", {})
        is_own = train["name"] == task["name"] and rows.get("_target_", "").startswith(
            store.__name__
        )
        self.name: str = task["name"]
        self.version: int | None = rows["version"] if is_own else None  # of a registered set

    def __repr__(self) -> str:
        return self.summary

    @cached_property
    def benchmark(self) -> Benchmark:
        return catalog.benchmark_of(self._task, self._train)

    @cached_property
    def leaks(self) -> Audit:
        return audit(self.benchmark.train.rows["smiles"], self.benchmark.test.rows["smiles"])

    @property
    def passed(self) -> bool:
        return not self.leaks.overlap or self.benchmark.overlap_allowed

    @cached_property
    def _rows(self) -> pd.DataFrame:
        return store.read_part(self.name, "rows", self.version)

    @cached_property
    def log(self) -> pd.DataFrame:
        """What was done to the rows, and what is flagged among those that were kept."""
        if self.version:
            kept = self._rows[self._rows["outcome"].isin([TRAIN, TEST])]
            logs = [store.load_log(self.name, self.version)]
        else:
            sides = (self.benchmark.train.rows, self.benchmark.test.rows)
            kept = pd.concat(sides).reset_index(names="id")
            kept[RELATION] = kept.reindex(columns=[RELATION])[RELATION].astype("str").fillna("=")
            logs = [
                catalog.build(p["log"])
                for p in self._train.get("parts", [self._train])
                if "log" in p
            ]
        return pd.concat(
            [*logs, flags(kept, TaskInfo.model_validate(self._task))], ignore_index=True
        )

    @cached_property
    def findings(self) -> pd.DataFrame:
        """`id`, `smiles`, `row`, `action` and `reason`; and `file`, where files were appended."""
        parts = [
            self.log,
            self._pairs(self.leaks.overlap, "leak", "the same compound as"),
            self._pairs(self.leaks.near_neighbours, "neighbour", "a close isomer of"),
        ]
        table = pd.concat(parts, ignore_index=True).astype({"row": "Int64"})
        return table[_COLUMNS + ["file"] * bool(table["file"].fillna("").any())]

    def _pairs(self, pairs: list[tuple[str, str]], action: str, is_: str) -> pd.DataFrame:
        train, test = self.benchmark.train.rows["smiles"], self.benchmark.test.rows["smiles"]
        rows = [
            (id_, test[id_], None, action, f"{is_} training molecule {other} ({train[other]})")
            for id_, other in pairs
        ]
        return pd.DataFrame(rows, columns=_COLUMNS)

    @cached_property
    def changes(self) -> pd.DataFrame:
        """`id`, `smiles`, `side`, `change` (added, changed or removed) and `detail`."""
        if self.version and self.version > 1:
            with suppress(store.Damaged):
                numbers = (self.version - 1, self.version)
                return versions.changes(
                    *(store.read_part(self.name, "molecules", n) for n in numbers)
                )
        return pd.DataFrame(columns=["id", "smiles", "side", "change", "detail"])

    @property
    def account(self) -> str:
        """Counts of molecules, and of merged, rejected, withheld and skipped rows, which add up."""
        lines = self._own_heading(self.version) if self.version else self._heading()
        order = [MERGED, REJECTED, WITHHELD, SKIPPED, CHANGED, CONFLICT, FLAGGED]
        for action in dict.fromkeys([*order, *self.log["action"].unique()]):
            if len(notes := self.log[self.log["action"] == action]):
                causes = notes["cause"].value_counts().sort_index()
                details = ", ".join(f"{count} {cause}" for cause, count in causes.items())
                lines.append(f"{len(notes):>8} {action}: {details}".removesuffix(": "))
        if self.version and (lost := store.read_manifest(self.name, self.version).test_rows_lost):
            lines.append(f"The test set lacks {lost} of the file's own test rows.")
        if self.version and self.version > 1:
            lines.append(f"Version {self.version}: {versions.summary(self.changes)}.")
        return "\n".join(lines)

    def _heading(self) -> list[str]:
        train, test = self.benchmark.train, self.benchmark.test
        removed = self.benchmark.removed.items()
        return [
            f"{self.name}: {train.label} against {test.label}",
            *_sizes(train.rows, test.rows),
            *(f"{count:>8} test compounds removed from {label}" for label, count in removed),
        ]

    def _own_heading(self, version: int) -> list[str]:
        manifest = store.read_manifest(self.name, version)
        molecules = store.read_part(self.name, "molecules", version)
        later = f" and {manifest.appended} appended" * bool(manifest.appended)
        return [
            f"{self.name}: {len(self._rows)} rows of {manifest.source}{later}, "
            f"{manifest.quantity!r} stored in {manifest.unit} (property {manifest.property}), "
            f"{manifest.split}",
            *_sizes(*(molecules[molecules["side"] == side] for side in (TRAIN, TEST))),
        ]

    @property
    def summary(self) -> str:
        kept = " (a published split, kept as it is)" if self.benchmark.overlap_allowed else ""
        return (
            f"{self.account}\n"
            f"Leaks: {self.leaks.n_overlap} test molecules are also in the training set{kept}.\n"
            f"Near neighbours: {len(dict(self.leaks.near_neighbours))} have a close isomer there."
        )


def _sizes(train: pd.DataFrame, test: pd.DataFrame) -> list[str]:
    lines = []
    for side, rows in (("training", train), ("test", test)):
        bounds = int(rows[RELATION].ne("=").sum()) if RELATION in rows else 0
        lines.append(
            f"{len(rows):>8} {side} molecules" + f", {bounds} of them bounds" * bool(bounds)
        )
    return lines


def audit_data(name: str, train: str | None = None, version: int | None = None) -> Report:
    return Report(*configs_of(name, train, version))


def _printable(line: str) -> str:
    """A user's text cannot break the line or steer the terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in line)


def explain(findings: pd.DataFrame) -> list[str]:
    """One line for each finding."""
    lines = []
    table = findings.reindex(columns=[*_COLUMNS, "file"])
    for id_, smiles, row, action, reason, file in table.itertuples(index=False):
        where = "" if pd.isna(row) else place(int(row), "" if pd.isna(file) else file) + ", "
        lines.append(_printable(f"{where}id {id_}: {action}: {reason} [{str(smiles)[:80]}]"))
    return lines


def explain_changes(changes: pd.DataFrame) -> list[str]:
    return [
        _printable(f"id {id_}: {change} ({side}): {detail} [{smiles[:80]}]")
        for id_, smiles, side, change, detail in changes.itertuples(index=False)
    ]
