"""Rankings and comparisons as rows of values, and as text."""

import json
import re
from typing import Any

from bench.scoring.statistics import Difference

from .. import wording
from ..formats import markdown_text, verbatim_table
from ..tables import Row, rows_text, tables_text
from ..wording import ABSENT
from .comparison import Comparison, Slice, Verdict
from .methods import Ranking, Standing

_MOLECULES_PRINTED = 5


def ranking_rows(ranking: Ranking) -> list[Row]:
    return [
        {
            "name": method.name,
            "model": method.model,
            "featurizer": method.featurizer,
            "score": method.score,
            **dict(zip(("low", "high"), method.interval or (None, None), strict=True)),
            "tied": method.tied,
            "tasks": {key: entry.error for key, entry in method.entries.items()},
            "outside_data": method.uses_outside_data,
            "caveats": method.notes,
        }
        for method in ranking.methods
    ]


def _ranking_line(ranking: Ranking, place: int, method: Standing) -> list[str]:
    standing = ["", method.name, ABSENT, ABSENT, "not ranked"]
    if method.score is not None:
        interval = " to ".join(f"{end:.3f}" for end in method.interval or ()) or ABSENT
        verdict = (
            "best" if place == 1 else {True: "tied", False: "worse", None: ABSENT}[method.tied]
        )
        standing = [str(place), method.name, f"{method.score:.3f}", interval, verdict]
    errors = [
        wording.number(run.error if (run := each.runs.get(method.name)) else None, each.board.task)
        for each in ranking.sets
    ]
    notes = [note for note in method.notes if not note.startswith("not run")]
    return [*standing, *errors, "; ".join(["outside data"] * method.uses_outside_data + notes)]


def format_ranking(ranking: Ranking, table_format: str = "github") -> str:
    if table_format in ("json", "csv"):
        return rows_text(ranking_rows(ranking), table_format)
    shared = re.compile(f"^{re.escape(ranking.property)}[_/]")
    columns = [
        f"{shared.sub('', each.key)} {each.board.task.metric.upper()}" for each in ranking.sets
    ]
    headers = ["#", "Method", "Score", "95% interval", "To best", *columns, "Notes"]
    rows = [_ranking_line(ranking, *each) for each in enumerate(ranking.methods, 1)]
    title = (
        f"{ranking.property}: {wording.count(len(ranking.ranked), 'method')} ranked on "
        f"{wording.count(len(ranking.sets), 'test set')}. The score is the geometric mean of the "
        "error over that of predicting the training mean. A method needs every set for a rank."
    )
    if any(method.tied is None for method in ranking.ranked):
        title += " Intervals and ties need the data, which is not at hand."
    return tables_text([(title, headers, rows)], table_format)


def _gap_row(gap: Difference) -> Row:
    low, high = gap.interval
    return {
        "difference": gap.value,
        "low": low,
        "high": high,
        "p_value": gap.p_value,
        "tied": gap.tied,
    }


def _slice_row(part: Slice) -> Row:
    return {"n": part.n, "first": part.first, "second": part.second, **_gap_row(part.difference)}


def _set_row(found: Comparison) -> Row:
    record, gap = found.first.record, found.difference
    molecules = found.molecules.astype(object).where(found.molecules.notna(), None)
    return {
        "task": record.task.name,
        "test": record.test.name,
        "metric": record.task.metric,
        "unit": record.task.unit,
        "runs": [found.first.id, found.second.id],
        **_slice_row(found.whole),
        "molecules_needed": gap.needed(found.whole.n) if gap.tied else None,
        "n_seen": found.n_seen,
        "slices": [{"by": s.by, "group": s.label, **_slice_row(s)} for s in found.slices],
        "molecules": molecules.reset_index(names="id").to_dict("records"),
    }


def verdict_row(verdict: Verdict) -> dict[str, Any]:
    return {
        "first": verdict.names[0],
        "second": verdict.names[1],
        "relative": len(verdict.sets) > 1,
        **_gap_row(verdict.difference),
        "molecules_needed": verdict.needed,
        "sets": [_set_row(found) for found in verdict.sets],
    }


_GAP_HEADERS = ["Molecules", "A", "B", "A - B", "95% interval", "Better"]


def _gap_cells(part: Slice, found: Comparison) -> list[str]:
    task, gap = found.first.record.task, part.difference
    return [
        f"{part.n:,}",
        *(wording.number(error, task) for error in (part.first, part.second)),
        wording.number(gap.value, task, signed=True),
        wording.interval(gap.interval, task) if part.n > 1 else ABSENT,
        "tied" if gap.tied else "AB"[gap.value > 0],
    ]


def _details(found: Comparison) -> str:
    task, title = found.first.record.task, _title(found)
    slices = [[part.by, part.label, *_gap_cells(part, found)] for part in found.slices]
    molecules = [
        [
            name if isinstance(name := row.get("name"), str) and name else str(test_id),
            row.get("relation", "").strip("=") + wording.number(row["measured"], task),
            *(wording.number(row[side], task) for side in ("first", "second")),
            row["smiles"],
        ]
        for test_id, row in found.molecules.head(_MOLECULES_PRINTED).iterrows()
    ]
    wins = (f"{title}: where each wins", ["By", "Group", *_GAP_HEADERS], slices)
    differing = verbatim_table(["Molecule", "Measured", "A", "B", "SMILES"], molecules)
    return f"{tables_text([wins], 'github')}\nThey differ most on:\n\n{differing}\n"


def _title(found: Comparison) -> str:
    record = found.first.record
    return f"{record.test.label}, {record.task.metric.upper()} in {record.task.unit}"


def _conclusion(verdict: Verdict) -> str:
    gap, task = verdict.difference, verdict.sets[0].first.record.task
    if len(verdict.sets) > 1:
        value, low, high = (f"{share:+.1%}" for share in (gap.value, *gap.interval))
        said = f"Over {len(verdict.sets)} test sets, A's error differs from B's by {value}"
    else:
        value, low, high = (
            wording.number(v, task, signed=True) for v in (gap.value, *gap.interval)
        )
        said = f"A's {task.metric.upper()} differs from B's by {value} {task.unit}"
    said += f" (95% interval {low} to {high}, {wording.p_value(gap.p_value)}): "
    if not gap.tied:
        return f"{said}{verdict.names[gap.value > 0]} is better."
    if verdict.needed is None:
        return f"{said}they are tied."
    needed, n = float(f"{verdict.needed:.2g}"), sum(each.whole.n for each in verdict.sets)
    return (
        f"{said}they are tied. If that gap is real, about {needed:,.0f} test molecules would "
        f"settle it, and there are {n:,}."
    )


def format_verdict(verdict: Verdict, table_format: str = "github") -> str:
    if table_format == "json":
        return json.dumps(verdict_row(verdict), indent=1) + "\n"
    rows = []
    for found in verdict.sets:
        sides = {"A": found.first, "B": found.second}
        notes = [f"{side} uses outside data" for side, e in sides.items() if e.uses_outside_data]
        notes += [f"without {found.n_seen:,} that the weights saw"] * bool(found.n_seen)
        trains = " and ".join(dict.fromkeys(filter(None, (e.train_label for e in sides.values()))))
        rows.append([_title(found), trains, *_gap_cells(found.whole, found), "; ".join(notes)])
    summary = ("On each test set", ["Test set", "Trained on", *_GAP_HEADERS, "Notes"], rows)
    parts = [
        markdown_text("A is {}, and B is {}.".format(*verdict.names)) + "\n",
        *map(_details, verdict.sets),
        tables_text([summary], table_format),
        markdown_text(_conclusion(verdict)) + "\n",
    ]
    return "\n".join(parts)
