"""Records to pages."""

import gc
import logging
import math
from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from tqdm import tqdm

from bench import catalog
from bench.data.writing import csv_text
from bench.errors import unknown_name
from bench.runtime.cache import digest

from .. import wording
from ..entries import DEFAULT_RESULTS, REFERENCE, Entry, boards_of, grouped, load_entries
from ..papers import published
from ..ranking import methods
from ..ranking.stored import Stored
from ..rescoring import with_new_subsets
from . import downloads
from .attachments import Report, data_card, reports_in
from .entry_pages import EntryPages
from .folder import FRONT, SiteFolder
from .molecules import Molecules
from .overview import Overview
from .pages import Pages, script, slug
from .pairs import add_pairs
from .privacy import Privacy, sets_of
from .remembered import RememberedEvidence, code_stamp
from .standings import Standings, standings_of
from .studies import Studies, beside

log = logging.getLogger(__name__)
DEFAULT_OUT = Path("site")
_SHIPPED = "shipped_"  # before a property, it names the model that comes with the package


def _static_files() -> dict[str, str | bytes]:
    from bench.reports.drawing import ELEMENT_COLOURS

    # Downloaded PDFs embed the font of the figures that Python draws.
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    fonts = Path(matplotlib.origin).with_name("mpl-data") / "fonts" / "ttf"
    return {
        **{
            f"static/{f.name}": f.read_bytes() for f in Path(__file__).with_name("static").iterdir()
        },
        "static/elements.js": script(ELEMENT_COLOURS),
        "static/font.js": script(b64encode((fonts / "DejaVuSans.ttf").read_bytes()).decode()),
        "static/font.LICENSE.txt": (fonts / "LICENSE_DEJAVU").read_bytes(),
    }


def _open_reports(found: list[Report], entries: list[Entry], privacy: Privacy) -> list[Report]:
    records, reports = {entry.id: entry.record for entry in entries}, []
    for report in found:
        if privacy.opens_report(report.folder.name, report.manifest, records):
            reports.append(report)
        else:
            log.info("Leaving out the report %s, which shows your own data.", report.folder.name)
    return reports


def _check_names(privacy: Privacy, entries: list[Entry], reports: list[Report]) -> None:
    sets = {pair for entry in entries for pair in sets_of(entry.record)}
    if private := sorted({name for group, name in sets if not privacy.opens(name, group)}):
        log.info("Scores only for %s. --publish NAME shows a set's molecules.", ", ".join(private))
    known = {name for _, name in sets}
    for report in reports:
        known |= {report.folder.name, report.manifest.task, *report.manifest.trains}
    for name in sorted(privacy.published - known):
        raise unknown_name("set or report", name, known)


class _Site:
    def __init__(
        self,
        folder: SiteFolder,
        entries: list[Entry],
        evidence: RememberedEvidence,
        privacy: Privacy,
        reports: list[Report],
    ) -> None:
        self.folder, self.evidence, self.privacy, self.reports = folder, evidence, privacy, reports
        stored = Stored.read(REFERENCE)
        self.boards = standings_of(boards_of(entries), evidence, stored)
        properties = dict.fromkeys(
            methods.property_of(s.board.latest, evidence) for s in self.boards
        )
        known = methods.properties(entries, evidence)
        rankings = (methods.rank(entries, p, evidence, stored) for p in properties if p in known)
        self.overviews = [Overview(r) for r in rankings if r.ranked and len(r.sets) > 1]
        self.open = {entry for entry in entries if privacy.opens_record(entry.record)}
        self.molecules = {standings: self._molecules(standings) for standings in self.boards}
        self.pages = Pages(
            has_papers=any(standings.published for standings in self.boards),
            shipped={
                name.removeprefix(_SHIPPED): name
                for name in catalog.names("model")
                if name.startswith(_SHIPPED)
            },
            has_docs=(folder.path / "docs" / FRONT).exists(),
        )
        self.entry_pages = EntryPages(folder, self.pages, evidence, stored, self.open, reports)

    def _molecules(self, standings: Standings) -> Molecules | None:
        board = standings.board
        if standings.no_data or self.open.isdisjoint(board.entries):
            return None
        return Molecules(self.evidence.test(board.latest), board.task)

    def _page(self, name: str, template: str, /, **values: Any) -> None:
        self.folder.add(self.pages.render(name, template, **values))

    def add(self) -> None:
        self._add_overview()
        self._add_methods()
        total = sum(len(standings.board.entries) for standings in self.boards)
        with tqdm(desc="pages", total=total, leave=False, disable=None) as progress:
            for standings, molecules in self.molecules.items():
                self._add_board(standings, molecules)
                for entry in standings.board.entries:
                    self.entry_pages.add(entry, standings, molecules)
                    progress.update()
        for task, boards in grouped(self.boards, lambda s: s.board.task.name).items():
            card = boards[0].config[0].get("card")
            self._page(
                f"data/{slug(task)}.html",
                "data.html",
                boards=boards,
                card=card and data_card(card),
                shown=any(self.molecules[standings] for standings in boards),
                predicted=self.privacy.opens(task) and not self.evidence.scores_only,
                reports=[report for report in self.reports if report.manifest.task == task],
            )
        for report in self.reports:
            self.folder.add(report.files())
        self.folder.add_part(code_stamp()[:24], _static_files)

    def _add_overview(self) -> None:
        slugs = {standings.board.key: standings.slug for standings in self.boards}
        shared = {"boards": self.boards, "overviews": self.overviews, "slugs": slugs}
        self._page(FRONT, "front.html", reports=self.reports, **shared)
        self._page("method.html", "guide.html")
        self._page("submit.html", "submit.html", boards=self.boards, molecules=self.molecules)
        if self.pages.shared["has_papers"]:
            current = [entry for standings in self.boards for entry in standings.board.current]
            self._page("papers.html", "papers.html", rows=beside(published.figures(), current))
        for overview in self.overviews:
            stem = f"rankings/{slug(overview.ranking.property)}"
            self.folder.add(downloads.of_overview(stem, overview))
        ranks = {
            place.entry.id: [place.rank or wording.ABSENT, len(standings.ranked), place.verdict]
            for standings in self.boards
            for place in standings.places
        }
        self.folder.add({"ranks.js": script(ranks)})

    def _add_methods(self) -> None:
        listed = [(s, entry) for s in self.boards for entry in s.board.listed]
        by_method = grouped(listed, lambda pair: pair[1].method)
        overall = grouped(
            ((o, method) for o in self.overviews for method in (*o.ranked, *o.unranked)),
            lambda pair: pair[1].standing.name,
        )

        def prominence(name: str) -> tuple[float, int]:
            ranks = [method.rank for _, method in overall.get(name, []) if method.rank]
            return min(ranks, default=math.inf), -len(by_method[name])

        in_order = [(name, by_method[name]) for name in sorted(by_method, key=prominence)]
        self._page("methods.html", "methods.html", methods=in_order, overall=overall)
        for name, rows in by_method.items():
            standing = [
                (o.title, m.rank, len(o.ranked), m.verdict, m.standing.score, m.standing.notes)
                for o, m in overall.get(name, [])
            ]
            inputs = [(s.slug, s.title, self.evidence.stamp(entry)) for s, entry in rows]
            stamp = digest(name, standing, inputs, self.pages.shared)[:24]
            page = f"methods/{slug(name)}.html"
            values = {"name": name, "rows": rows, "overall": standing}
            self.folder.add_part(stamp, partial(self.pages.render, page, "method.html", **values))

    def _add_board(self, standings: Standings, molecules: Molecules | None) -> None:
        name, board = standings.slug, standings.board
        order = add_pairs(self.folder, board, self.evidence)
        shown = {entry.id for entry in board.listed if molecules and entry in self.open}
        values = {"standings": standings, "molecules": molecules, "order": order}
        self._page(f"boards/{name}.html", "board.html", studies=Studies(standings), **values)
        self._page(f"compare/{name}.html", "compare.html", shown=shown, **values)
        self.folder.add(downloads.of_board(standings))
        if molecules:
            self.folder.add(
                {
                    f"molecules/{name}.js": script(molecules.described),
                    f"molecules/{name}.csv": csv_text(molecules.structures),
                    f"molecules/{name}.csv.js": script(molecules.csv_lines),
                }
            )


@contextmanager
def _without_collection() -> Iterator[None]:
    """The records are a million objects that all stay in use, and would be searched in vain."""
    thresholds = gc.get_threshold()
    gc.set_threshold(0)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def build_site(
    results: Path | None = None,
    out: Path = DEFAULT_OUT,
    *,
    reference: bool = True,
    scores_only: bool = False,
    publish: Iterable[str] = (),
) -> Path:
    """Build the site from the user's records and the reference ones. Returns its front page."""
    with _without_collection():
        folder, privacy = SiteFolder(out), Privacy(publish)
        evidence = RememberedEvidence(scores_only=scores_only)
        entries = with_new_subsets(load_entries(results, reference=reference), evidence)
        reports = reports_in(results or DEFAULT_RESULTS)
        _check_names(privacy, entries, reports)
        shown = [] if scores_only else _open_reports(reports, entries, privacy)
        _Site(folder, entries, evidence, privacy, shown).add()
        evidence.save()
        return folder.write()
