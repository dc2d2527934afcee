"""The docs page that sets our reference runs beside the papers' figures."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from .. import wording
from ..entries import Entry, boards_of, grouped
from ..evidence import Evidence
from ..formats import markdown_table
from .conclusions import CLAIMS, findings
from .published import Figure, figures


def _figure_row(figure: Figure, entries: Sequence[Entry]) -> list[str]:
    printed = [figure.method, figure.train_label, f"{figure.error:.2f}"]
    ours = figure.reproduction(entries)
    if ours is None or (error := figure.score_of(ours)) is None:
        return [
            *printed,
            *[wording.ABSENT] * 3,
            f"{figure.r2:.2f}",
            wording.ABSENT,
            figure.why_absent,
        ]
    task, scores = ours.record.task, figure.scores_of(ours)
    bounds = scores[0].intervals.get(figure.metric)
    return [
        *(*printed, f"{error:.2f}", f"{error - figure.error:+z.2f}"),
        f"{bounds[0]:.2f} to {bounds[1]:.2f}" if bounds else wording.ABSENT,
        *(f"{figure.r2:.2f}", wording.number(figure.score_of(ours, "r2"), task, "r2")),
        f"{wording.short_name(ours.record)}; {wording.run_details(ours.record)}",
    ]


def _figure_tables(entries: Sequence[Entry]) -> Iterator[str]:
    for title, group in grouped(figures(), lambda figure: figure.title).items():
        headers = [
            *("Method", "Training set", f"Paper's {group[0].metric.upper()}", "Ours", "Difference"),
            *("Our 95% interval", "Paper's R²", "Our R²", "Our run"),
        ]
        table = markdown_table(headers, (_figure_row(figure, entries) for figure in group))
        yield f"### {title}\n\n{table}"


def _featurizers_on_bradberg(entries: Sequence[Entry]) -> str:
    compared = [
        entry
        for entry in entries
        if (record := entry.record).train
        and record.train.name == "bradberg"
        and record.model in ("rf", "gpr")
        and not entry.run.config.get("train_range")
    ]
    rows = [
        [
            *(record.model, record.featurizer, wording.number(record.scores.mae, record.task)),
            wording.interval(record.scores.intervals["mae"], record.task),
        ]
        for record in sorted((e.record for e in compared), key=lambda r: (r.model, r.scores.mae))
    ]
    return markdown_table(["Model", "Featurizer", "Our MAE", "Our 95% interval"], rows)


def _conclusions(entries: Sequence[Entry], evidence: Evidence) -> Iterator[str]:
    headers = ["Test set", "Runs", "Difference", "95% interval", "p", "Verdict"]
    for claim in CLAIMS:
        rows = []
        for found in findings(claim, entries, evidence):
            record, gap = found.first[0].record, found.difference
            metric = wording.metric_name(record.task.metric, record.task)
            rows.append(
                [
                    *(record.test.label, f"{len(found.first)} against {len(found.second)}"),
                    f"{wording.number(gap.value, record.task, signed=True)} ({metric})",
                    wording.interval(gap.interval, record.task),
                    *(f"{gap.p_value:.3f}", found.verdict(claim)),
                ]
            )
        table = markdown_table(headers, rows) if rows else "Not yet run."
        yield f"### {claim.statement}\n\n{claim.contrast}.\n\n{table}"


def reproduction_page(entries: Sequence[Entry], evidence: Evidence) -> str:
    listed = [entry for board in boards_of(entries) for entry in board.listed]
    return (
        Path(__file__)
        .with_name("reproduction.md")
        .read_text(encoding="utf-8")
        .format(
            conclusions="\n\n".join(_conclusions(listed, evidence)),
            figures="\n\n".join(_figure_tables(listed)),
            featurizers=_featurizers_on_bradberg(listed),
        )
    )
