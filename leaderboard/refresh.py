"""Renew all that is derived from the reference records: `python -m bench.leaderboard.refresh`."""

import logging
import sys
from pathlib import Path

from bench.errors import BenchError
from bench.runtime.logs import log_to_stderr
from bench.runtime.storage import whole_file

from .entries import REFERENCE, boards_of, load_entries
from .evidence import Evidence
from .papers.challenge import write_challenge_records
from .papers.reproduction import reproduction_page
from .ranking.stored import Stored, compute_ties, field_key, pair_key

log = logging.getLogger("bench.leaderboard")
PAGE = Path(__file__).parents[1] / "docs" / "reproduction.md"


def store_comparisons(reference: Path, evidence: Evidence) -> None:
    earlier, stored = Stored.read(reference), Stored()
    for board in boards_of(load_entries(reference)):
        stored.ties[field_key(board)] = compute_ties(board, evidence)
        for entry in board.entries:
            if earlier.similarity_of(entry, evidence) is not None:
                stored.similarity[pair_key(entry)] = earlier.similarity[pair_key(entry)]
    stored.write(reference)


def refresh() -> None:
    """The challenge's records, the stored ties and similarities, and the reproduction page."""
    evidence = Evidence()
    write_challenge_records(REFERENCE)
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
