"""The docs page that sets our reference runs beside the papers' figures."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from .. import wording
from ..entries import Entry, boards_of, grouped
from ..evidence import Evidence
from ..formats import markdown_table
from .claims import CLAIMS, Claim
from .conclusions import findings, overall, verdict
from .published import Figure, figures


def _interval(figure: Figure, ours: Entry) -> tuple[float, float] | None:
    return figure.scores_of(ours)[0].intervals.get(figure.metric)


def _figure_row(figure: Figure, entries: Sequence[Entry]) -> list[str]:
    printed = [figure.method, figure.train_label, f"{figure.error:.2f}"]
    ours = figure.reproduction(entries)
    if ours is None or (error := figure.score_of(ours)) is None:
        absent = wording.ABSENT
        return [*printed, *[absent] * 4, f"{figure.r2:.2f}", absent, figure.why_absent]
    task, bounds = ours.record.task, _interval(figure, ours)
    return [
        *(*printed, f"{error:.2f}", f"{error - figure.error:+z.2f}"),
        f"{bounds[0]:.2f} to {bounds[1]:.2f}" if bounds else wording.ABSENT,
        ", ".join(f"{each:.2f}" for each in figure.other_seeds(ours, entries)) or wording.ABSENT,
        *(f"{figure.r2:.2f}", wording.number(figure.score_of(ours, "r2"), task, "r2")),
        f"{wording.short_name(ours.record)}; {wording.run_details(ours.record)}",
    ]


def _figure_tables(entries: Sequence[Entry]) -> Iterator[str]:
    for title, group in grouped(figures(), lambda figure: figure.title).items():
        headers = [
            *("Method", "Training set", f"Paper's {group[0].metric.upper()}", "Ours", "Difference"),
            *("Our 95% interval", "Other seeds", "Paper's R²", "Our R²", "Our run"),
        ]
        table = markdown_table(headers, (_figure_row(figure, entries) for figure in group))
        yield f"### {title}\n\n{table}"


def _agreement(entries: Sequence[Entry]) -> str:
    """How many test figures are within our interval or above it, and a table of the others."""
    compared = [
        (figure, ours, bounds)
        for figure in figures()
        if (ours := figure.reproduction(entries)) and (bounds := _interval(figure, ours))
    ]
    worse = [
        [
            *(figure.title, figure.method, figure.train_label, f"{figure.error:.2f}"),
            *(f"{figure.score_of(ours):.2f}", f"{low:.2f} to {high:.2f}"),
        ]
        for figure, ours, (low, high) in compared
        if figure.error < low
    ]
    count = (
        f"Of the {len(compared)} test figures that we have run, {len(compared) - len(worse)} lie "
        "within our 95% interval or above it, where our error is the lower."
    )
    headers = ["Table", "Method", "Training set", "Paper's error", "Ours", "Our 95% interval"]
    return f"{count} These do not:\n\n{markdown_table(headers, worse)}" if worse else count


def _featurizers_on_bradberg(entries: Sequence[Entry]) -> str:
    compared = [
        entry
        for entry in entries
        if (record := entry.record).train
        and record.train.name == "bradberg"
        and record.model in ("rf", "gpr")
        and not entry.run.settings
    ]
    rows = [
        [
            *(record.model, record.featurizer, wording.number(record.scores.mae, record.task)),
            wording.interval(record.scores.intervals["mae"], record.task),
        ]
        for record in sorted((e.record for e in compared), key=lambda r: (r.model, r.scores.mae))
    ]
    return markdown_table(["Model", "Featurizer", "Our MAE", "Our 95% interval"], rows)


def _claim_rows(claim: Claim, entries: Sequence[Entry], evidence: Evidence) -> Iterator[list[str]]:
    found = list(findings(claim, entries, evidence))
    for each in found:
        record, gap = each.first[0].record, each.difference
        metric = wording.metric_name(record.task.metric, record.task)
        yield [
            *(record.test.label, f"{len(each.first)} against {len(each.second)}"),
            f"{wording.number(gap.value, record.task, signed=True)} ({metric})",
            wording.interval(gap.interval, record.task),
            *(wording.p_value(gap.p_value), verdict(claim, gap)),
        ]
    if claim.overall and (ratio := overall(claim, found, evidence)):
        value, low, high = (f"{math.expm1(log):+z.1%}" for log in (ratio.value, *ratio.interval))
        yield [
            *("All together", f"{len(found[0].first)} against {len(found[0].second)}"),
            *(value, f"{low} to {high}", wording.p_value(ratio.p_value), verdict(claim, ratio)),
        ]


def _conclusions(entries: Sequence[Entry], evidence: Evidence) -> Iterator[str]:
    headers = ["Test set", "Runs", "Difference", "95% interval", "Test", "Verdict"]
    for claim in CLAIMS:
        rows = list(_claim_rows(claim, entries, evidence))
        table = markdown_table(headers, rows) if rows else "Not yet run."
        yield f"### {claim.statement}\n\n{claim.contrast}.\n\n{table}"


def reproduction_page(entries: Sequence[Entry], evidence: Evidence) -> str:
    boards = boards_of(entries)
    listed = [entry for board in boards for entry in board.listed]
    current = [entry for board in boards for entry in board.current]
    return (
        Path(__file__)
        .with_name("reproduction.md")
        .read_text(encoding="utf-8")
        .format(
            agreement=_agreement(current),
            conclusions="\n\n".join(_conclusions(current, evidence)),
            figures="\n\n".join(_figure_tables(current)),
            featurizers=_featurizers_on_bradberg(listed),
        )
    )
