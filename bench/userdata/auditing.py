"""`bench data audit`: what became of a set's rows, and whether its test compounds leak."""

from dataclasses import dataclass

import pandas as pd

from bench import catalog
from bench.chem.audit import Audit, audit
from bench.dataset import Benchmark
from bench.userdata import store
from bench.userdata.ledger import CHANGED, CONFLICT, MERGED, REJECTED, WITHHELD
from bench.userdata.sets import configs_of

_COLUMNS = ["id", "smiles", "row", "action", "reason"]


@dataclass(frozen=True)
class Report:
    benchmark: Benchmark
    leaks: Audit
    findings: pd.DataFrame  # id, smiles, row (of a user's file), action, reason
    summary: str

    @property
    def passed(self) -> bool:
        return not self.leaks.overlap or self.benchmark.overlap_allowed


def account(name: str) -> str:
    """What became of the rows of a registered set's file. The first five counts add up to them."""
    manifest, log = store.read_manifest(name), store.load_log(name)
    sides = store.read_part(name, "molecules")["side"].value_counts()
    lines = [
        f"{name}: {len(store.read_part(name, 'rows'))} rows of {manifest.source}, "
        f"{manifest.quantity!r} stored in {manifest.unit}, {manifest.split}",
        f"{sides['train']:>8} training molecules",
        f"{sides['test']:>8} test molecules",
    ]
    for action in (MERGED, REJECTED, WITHHELD, CHANGED, CONFLICT):
        causes = log.loc[log["action"] == action, "cause"].value_counts().sort_index()
        if len(causes):
            details = ", ".join(f"{count} {cause}" for cause, count in causes.items())
            lines.append(f"{causes.sum():>8} {action}: {details}")
    if manifest.test_rows_lost:
        lines.append(f"The test set lacks {manifest.test_rows_lost} of the file's own test rows.")
    return "\n".join(lines)


def _counts(benchmark: Benchmark, log: pd.DataFrame) -> str:
    train, test = benchmark.train, benchmark.test
    lines = [
        f"{benchmark.task.name}: {train.label} against {test.label}",
        f"{len(train.rows):>8} training molecules",
        f"{len(test.rows):>8} test molecules",
    ]
    counts = log["action"].value_counts()
    return "\n".join(lines + [f"{count:>8} {action}" for action, count in counts.items()])


def _pairs(
    benchmark: Benchmark, pairs: list[tuple[str, str]], action: str, is_: str
) -> pd.DataFrame:
    train, test = benchmark.train.rows["smiles"], benchmark.test.rows["smiles"]
    rows = [
        (id_, test[id_], None, action, f"{is_} training molecule {other} ({train[other]})")
        for id_, other in pairs
    ]
    return pd.DataFrame(rows, columns=_COLUMNS)


def audit_data(name: str, train: str | None = None) -> Report:
    task_config, train_config = configs_of(name, train)
    benchmark = catalog.benchmark_of(task_config, train_config)
    log = catalog.build(train_config["log"]) if "log" in train_config else pd.DataFrame()
    log = log.reindex(columns=_COLUMNS)
    leaks = audit(benchmark.train.rows["smiles"], benchmark.test.rows["smiles"])
    findings = [
        log,
        _pairs(benchmark, leaks.overlap, "leak", "the same compound as"),
        _pairs(benchmark, leaks.near_neighbours, "neighbour", "a close isomer of"),
    ]
    registered = train_config["rows"]["_target_"].startswith(store.__name__)
    kept = " (a published split, kept as it is)" if benchmark.overlap_allowed else ""
    summary = [
        account(benchmark.train.name) if registered else _counts(benchmark, log),
        f"Leaks: {leaks.n_overlap} test molecules are also in the training set{kept}.",
        f"Near neighbours: {len(dict(leaks.near_neighbours))} have a close isomer there.",
    ]
    table = pd.concat(findings, ignore_index=True).astype({"row": "Int64"})
    return Report(benchmark, leaks, table, "\n".join(summary))


def explain(findings: pd.DataFrame) -> list[str]:
    """One line for each finding. A user's text cannot break the line or steer the terminal."""
    lines = []
    for id_, smiles, row, action, reason in findings[_COLUMNS].itertuples(index=False):
        place = f"id {id_}" if pd.isna(row) else f"row {row}, id {id_}"
        line = f"{place}: {action}: {reason} [{str(smiles)[:80]}]"
        lines.append("".join(c if c.isprintable() else repr(c)[1:-1] for c in line))
    return lines
