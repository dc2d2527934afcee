"""Records to pages. Every address is relative, so the site works from a file and under any path."""

import json
import logging
import math
import re
from collections import Counter
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd
from tqdm import tqdm

from bench.data.writing import csv_text
from bench.errors import BenchError
from bench.records import read_predictions
from bench.reports.drawing import Drawing
from bench.runtime.cache import digest

from .. import tables, wording
from ..entries import (
    DEFAULT_RESULTS,
    REFERENCE,
    Board,
    Entry,
    boards_of,
    grouped,
    load_entries,
)
from ..evidence import Evidence, NoEvidence, errors_of
from ..papers import published
from ..ranking.stored import Stored
from . import axes, breakdown, charts
from .attachments import data_card, reports_in
from .folder import refuse_foreign, write_site
from .standings import Standings, is_clean

log = logging.getLogger(__name__)
DEFAULT_OUT = Path("site")
_FRONT = "index.html"


def slug(text: str) -> str:
    """A file name. Text that is not one already gets a hash, so that two names stay two."""
    plain = re.sub(r"[^a-z0-9_.-]+", "-", text.lower())[:80].strip("-.")
    return plain if plain == text else f"{plain or 'x'}-{digest(text)[:6]}"


def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "say": wording,
        "tables": tables,
        "is_clean": is_clean,
        "slug": slug,
        "citations": published.CITATIONS,
        "chart_width": axes.WIDTH,
        "version": version("qspr-bench"),
    }
    return environment


class _Site:
    def __init__(self, results: Path, evidence: Evidence) -> None:
        self.evidence, self.stored = evidence, Stored.read(REFERENCE)
        self.reports = [] if evidence.scores_only else reports_in(results)
        self.files: dict[str, str | bytes] = {}
        self._templates = _templates()

    def _page(self, name: str, template: str, **values: Any) -> None:
        root = "../" * name.count("/")
        self.files[name] = self._templates.get_template(template).render(root=root, **values)

    def _standings(self, boards: list[Board]) -> list[Standings]:
        def name(board: Board) -> str:
            return slug(f"{board.task.name}-{board.test.name}")

        versions, found = Counter(map(name, boards)), []
        for board in boards:
            try:
                self.evidence.test(board.latest)
                no_data = None
            except NoEvidence as reason:
                no_data = str(reason)
                log.info("%s: stored scores only, as %s", wording.board_title(board), reason)
            address, title = name(board), wording.board_title(board)
            if versions[address] > 1:  # the data changed between two runs
                address, title = f"{address}-{board.key}", f"{title} (data {board.test.hash[:8]})"
            ties = self.stored.ties_of(board, self.evidence)
            found.append(Standings(board, address, title, ties, no_data))
        return sorted(found, key=_prominence)

    def add(self, entries: list[Entry]) -> None:
        everything = self._standings(boards_of(entries))
        listed = [entry for standings in everything for entry in standings.board.listed]
        papers = any(standings.published for standings in everything)
        self._templates.globals |= {"has_papers": papers}
        self._page(_FRONT, "front.html", boards=everything, reports=self.reports)
        self._page("method.html", "method.html")
        if papers:
            self._page("papers.html", "papers.html", figures=published.figures(), entries=listed)
        for task, boards in grouped(everything, lambda s: s.board.task.name).items():
            reports = [report for report in self.reports if report.manifest.task == task]
            card = data_card(task)
            self._page(
                f"data/{slug(task)}.html", "data.html", boards=boards, card=card, reports=reports
            )
        with tqdm(desc="pages", total=len(entries), leave=False, disable=None) as progress:
            for standings in everything:
                self._add_board(standings)
                molecules = self._add_molecules(standings)
                for entry in standings.board.entries:
                    self._add_entry(entry, standings, molecules)
                    progress.update()
        for report in self.reports:
            self.files |= report.files()
        for path in Path(__file__).with_name("static").iterdir():
            self.files[f"static/{path.name}"] = path.read_bytes()

    def _add_board(self, standings: Standings) -> None:
        stem = f"boards/{standings.slug}"
        self._page(f"{stem}.html", "board.html", standings=standings)
        rows = [
            {"rank": place.rank}
            | tables.record_row(place.entry.record)
            | {"tied_with_best": place.tied, "p_value": place.gap and place.gap.p_value}
            for place in standings.places
        ]
        for table_format in ("csv", "json"):
            self.files[f"{stem}.{table_format}"] = tables.rows_text(rows, table_format)
        for table_format, suffix in (("github", "md"), ("latex", "tex")):
            self.files[f"{stem}.{suffix}"] = tables.board_text(standings.board, table_format)

    def _add_molecules(self, standings: Standings) -> breakdown.Molecules | None:
        if standings.no_data:
            return None
        molecules = breakdown.Molecules(self.evidence.test(standings.board.latest))
        # A script, since a page that is opened from a file may not fetch anything.
        script = f"window.MOLECULES = {json.dumps(vars(molecules), separators=(',', ':'))};\n"
        self.files[f"molecules/{standings.slug}.js"] = script
        return molecules

    def _drawing(self, smiles: str) -> str:
        name = f"molecules/{digest(smiles)[:16]}.svg"
        if name not in self.files:
            self.files[name] = Drawing(smiles, "").svg()
        return name

    def _add_entry(
        self, entry: Entry, standings: Standings, molecules: breakdown.Molecules | None
    ) -> None:
        task, plots, paired = entry.record.task, None, None
        try:
            if molecules:
                paired = self.evidence.paired(entry)
                _require_stored_score(entry, paired)
                similarity = self.stored.similarity_of(entry, self.evidence)
                plots = {
                    "parity": charts.parity(paired, task),
                    "predicted": paired["prediction"].round(wording.decimals(task)).tolist(),
                    "by_value": breakdown.by_value(paired, task),
                    "by_similarity": similarity is not None
                    and breakdown.by_similarity(paired, similarity, task),
                    "worst": [
                        (miss, self._drawing(miss.smiles)) for miss in molecules.worst(paired)
                    ],
                }
        except NoEvidence as reason:  # the challenge's workbook, which is a file of its own
            log.debug("%s: %s", entry.id, reason)
        predictions = (
            read_predictions(entry.folder) if paired is None else paired.drop(columns="value")
        )
        if self.evidence.scores_only:
            predictions = None
        if predictions is not None:
            self.files[f"entries/{entry.id}.csv"] = csv_text(predictions.reset_index(names="id"))
        self._page(
            f"entries/{entry.id}.html",
            "entry.html",
            entry=entry,
            standings=standings,
            plots=plots,
            has_predictions=predictions is not None,
            search=entry.record.run and charts.search_history(entry),
            reports=[report for report in self.reports if report.manifest.run_id == entry.id],
        )


def _prominence(standings: Standings) -> tuple[Any, ...]:
    """The user's own tasks first, then the sets with a published figure to beat."""
    board = standings.board
    return board.has_reference, not standings.best_published, not board.task.post_hoc, -board.test.n


def _require_stored_score(entry: Entry, paired: pd.DataFrame) -> None:
    errors = abs(errors_of(paired))
    found = errors.mean() if entry.record.task.metric == "mae" else np.sqrt((errors**2).mean())
    if not math.isclose(found, entry.error, rel_tol=1e-6, abs_tol=1e-9):
        raise BenchError(
            f"{entry.folder} stores a score of {entry.error:.6g}, and its predictions give "
            f"{found:.6g}. Nothing was built. `bench verify` lists all such records."
        )


def build_site(
    results: Path | None = None,
    out: Path = DEFAULT_OUT,
    *,
    reference: bool = True,
    scores_only: bool = False,
) -> Path:
    """Build the site from the user's records and the reference ones. Returns its front page."""
    refuse_foreign(out, {_FRONT})  # now, not after the work
    entries = load_entries(results, reference=reference)
    site = _Site(results or DEFAULT_RESULTS, Evidence(scores_only=scores_only))
    site.add(entries)
    write_site(out, site.files)
    return out / _FRONT
