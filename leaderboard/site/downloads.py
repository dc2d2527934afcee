"""A ranking as CSV, JSON, Markdown and LaTeX: whole, and in pieces for the page's filter."""

from .. import latex, tables, wording
from ..ranking.reports import ranking_rows
from ..sheets import csv_sheet, json_sheet, markdown_sheet
from . import plots
from .overview import Overview
from .pages import script
from .standings import Standings


def _files(
    stem: str, rows: list[tables.Row], table: tables.Table, figure: plots.Plot
) -> dict[str, str]:
    sheets = {
        "csv": csv_sheet(tables.rows_text(rows, "csv")),
        "json": json_sheet(rows),
        "md": markdown_sheet(*table),
        "tex": latex.sheet(*table),
    }
    pieces = {suffix: vars(sheet) for suffix, sheet in sheets.items()}
    whole = {f"{stem}.{suffix}": sheet.text() for suffix, sheet in sheets.items()}
    return whole | {f"{stem}.js": script(pieces | {"figure": figure})}


def of_board(standings: Standings) -> dict[str, str]:
    rows = [
        {"rank": place.rank, "title": wording.title(place.entry)}
        | tables.record_row(place.entry.record)
        | {"tied_with_best": place.tied, "p_value": place.gap and place.gap.p_value}
        for place in standings.places
    ]
    return _files(
        f"boards/{standings.slug}",
        rows,
        wording.board_table(standings.board, standings.ties),
        plots.board_ranking(standings),
    )


def of_overview(stem: str, overview: Overview) -> dict[str, str]:
    rows = [
        {"rank": method.rank, "title": wording.title(method.entry)}
        | row
        | {"cpu_seconds": method.cpu_seconds}
        for method, row in zip(overview.ranked, ranking_rows(overview.ranking), strict=False)
    ]
    return _files(stem, rows, overview.table(), plots.overall_ranking(overview))
