"""The blind entries to the second Solubility Challenge, as records that hold scores only."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from bench import catalog, records
from bench.records.schema import Declaration, Record
from bench.runtime.storage import whole_file
from bench.scoring import score
from bench.tasks.solubility import challenge as workbook

_TASKS = ("solubility_tight", "solubility_loose")
_SOURCE = "Llinas, Oprisiu and Avdeef 2020, J. Chem. Inf. Model. 60:4791"


def predictions_by_code() -> dict[str, pd.DataFrame]:
    """Each entry's predictions for both test sets. They are not ours to commit."""
    return {entry.code: entry.predictions for entry in workbook.load_entries()}


def _declared(entry: workbook.Entry) -> tuple[str, str | None]:
    """What the entry's form says of its training data, and the caveat that goes with it."""
    if entry.declared_overlap:
        count = f"{entry.declared_overlap} molecules of the two test sets"
        return f"It used {count}.", f"declared using {count}"
    if entry.declares_no_overlap and entry.commercial:
        both = "both 'no test molecule in training' and 'commercial software, not retrained'"
        return f"It ticked {both}.", "training overlap unclear"
    if entry.declares_no_overlap:
        return "No test molecule was in its training set.", None
    if entry.commercial:
        return (
            "Commercial software, whose training set could not be changed.",
            "training overlap unknown",
        )
    return (
        "It did not rule out test molecules in its training set.",
        "training overlap not ruled out",
    )


def challenge_records() -> Iterator[Record]:
    for task_name in _TASKS:
        task, test = catalog.load_test(task_name)
        for entry in workbook.load_entries():
            scores, subsets = score(entry.predictions.loc[test.rows.index], test, task)
            training_data, caveat = _declared(entry)
            yield Record(
                run_id=f"challenge-{test.name}-{entry.code}",
                name=entry.code,
                kind="challenge",
                created=records.now(),
                task=task,
                test=test.ref,
                caveats=[caveat] if caveat else [],
                scores=scores,
                subsets=subsets,
                declaration=Declaration(
                    training_data=training_data, source=_SOURCE, overlap_ruled_out=not caveat
                ),
            )


def write_challenge_records(results: Path) -> None:
    """A record that is already there keeps its date, so that an unchanged one makes no diff."""
    for record in challenge_records():
        folder = results / record.run_id
        if folder.exists():
            record = record.model_copy(update={"created": records.read_record(folder).created})
        with whole_file(folder / records.RECORD) as draft:
            draft.write_text(record.model_dump_json(indent=1) + "\n", encoding="utf-8")
