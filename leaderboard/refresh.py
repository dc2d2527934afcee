"""Renew all that is derived from the reference records: `python -m bench.leaderboard.refresh`."""

import logging
import math
import sys
from pathlib import Path

from bench.errors import BenchError
from bench.records import RECORD
from bench.runtime.logs import log_to_stderr
from bench.runtime.storage import whole_file
from bench.scoring import score_unseen

from .entries import REFERENCE, boards_of, load_entries
from .evidence import Evidence
from .papers.challenge import write_challenge_records
from .papers.reproduction import reproduction_page
from .ranking.methods import by_score_alone, compute_certainties, properties
from .ranking.stored import Stored, compute_ties, field_key, pair_key
from .rescoring import rescored

log = logging.getLogger("bench.leaderboard")
PAGE = Path(__file__).parents[1] / "docs" / "reproduction.md"


def renew_scores(reference: Path, evidence: Evidence) -> None:
    """Score each record's predictions by its task as it is now. Its errors must not move."""
    for entry in load_entries(reference):
        record, task = entry.record, evidence.task(entry)
        is_current = record.task == task and record.scores.interval_method == "studentized"
        if record.kind == "challenge" or (is_current and (record.unseen or not record.seen_ids)):
            continue
        renewed = rescored(entry, evidence, task)
        if renewed.run and not renewed.unseen:  # format 1 had no such score
            predictions, test = evidence.predictions(entry), evidence.test(entry)
            renewed.run.unseen = score_unseen(predictions, test, task, record.seen_ids)
        if not math.isclose(renewed.scores.rmse, record.scores.rmse, rel_tol=1e-7):
            raise BenchError(f"The score of {entry.id} is not what its predictions give.")
        with whole_file(entry.folder / RECORD) as draft:
            draft.write_text(renewed.model_dump_json(indent=1) + "\n", encoding="utf-8")


def store_comparisons(reference: Path, evidence: Evidence) -> None:
    earlier, stored = Stored.read(reference), Stored()
    entries = load_entries(reference)
    for name in properties(entries, evidence):
        ranking = by_score_alone(entries, name, evidence)
        stored.rankings[ranking.key] = compute_certainties(ranking, evidence)
    for board in boards_of(entries):
        stored.ties[field_key(board)] = compute_ties(board, evidence)
        for entry in board.entries:
            if earlier.similarity_of(entry, evidence) is not None:
                stored.similarity[pair_key(entry)] = earlier.similarity[pair_key(entry)]
    stored.write(reference)


def refresh() -> None:
    """The records' scores, the stored comparisons, and the reproduction page."""
    evidence = Evidence()
    write_challenge_records(REFERENCE)
    renew_scores(REFERENCE, evidence)
    store_comparisons(REFERENCE, evidence)
    page = reproduction_page(load_entries(REFERENCE), evidence)
    with whole_file(PAGE) as draft:
        draft.write_text(page, encoding="utf-8")
    log.info("Renewed %s and %s", REFERENCE, PAGE)


if __name__ == "__main__":
    log_to_stderr()
    try:
        if not PAGE.parent.with_name("pyproject.toml").exists():
            raise BenchError("This renews files of the qspr-bench checkout. Run it from one.")
        refresh()
    except BenchError as error:
        sys.exit(f"error: {error}")
