"""An entry's page and files. Its rank is filled in by the browser, so a newcomer changes none."""

import math
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from bench.data.writing import csv_text
from bench.errors import BenchError
from bench.features import Array
from bench.records import read_predictions
from bench.runtime.cache import digest

from .. import wording
from ..entries import Entry
from ..evidence import NoEvidence
from ..ranking.stored import Stored
from . import breakdown, charts, plots
from .attachments import Report
from .folder import SiteFolder
from .molecules import Molecules
from .pages import Pages, script
from .pairs import unseen_by_weights
from .remembered import RememberedEvidence
from .standings import Standings

_MOST_REPEATS = 50


@cache
def _drawing(smiles: str) -> tuple[str, str]:
    from bench.reports.drawing import Drawing  # slow to import, and a rebuild may draw nothing

    return f"molecules/{digest(smiles)[:16]}.svg", Drawing(smiles, "").svg()


def _require_stored_score(entry: Entry, errors: Array) -> None:
    found = breakdown.overall_error(errors, entry.record.task.metric)
    if not math.isclose(found, entry.error, rel_tol=1e-6, abs_tol=1e-12):
        raise BenchError(
            f"{entry.folder} stores a score of {entry.error:.6g}, and its predictions give "
            f"{found:.6g}. Nothing was built. `bench verify` lists all such records."
        )


def _predictions_csv(paired: pd.DataFrame, molecules: Molecules) -> str:
    names = [name for name in ("prediction", "std") if name in paired]
    columns = ([name, *map(repr, paired[name].tolist())] for name in names)
    return "".join(
        f"{','.join(cells)}\n" for cells in zip(molecules.csv_lines, *columns, strict=True)
    )


@dataclass(frozen=True)
class EntryPages:
    folder: SiteFolder
    pages: Pages
    evidence: RememberedEvidence
    stored: Stored
    open: set[Entry]  # those whose molecules may be shown
    reports: list[Report]

    def add(self, entry: Entry, standings: Standings, molecules: Molecules | None) -> None:
        errors = None
        with suppress(NoEvidence):
            errors = self.evidence.errors_of(entry)
        repeats = standings.board.recipes.get(entry.recipe, [])
        around: dict[str, Any] = {
            "board_slug": standings.slug,
            "board_title": standings.title,
            "is_listed": entry.id in standings.place_of,
            "is_open": entry in self.open,
            "can_compare": errors is not None,
        }
        values: dict[str, Any] = {
            **around,
            "repeats": [
                (other, other.id in standings.place_of) for other in repeats[:_MOST_REPEATS]
            ],
            "reports": [report for report in self.reports if report.manifest.run_id == entry.id],
        }
        shown = molecules if around["is_open"] and errors is not None else None
        similarity = self.stored.similarity_of(entry, self.evidence) if shown else None
        stamp = digest(
            *(self.evidence.stamp(entry), around, self.pages.shared, self.evidence.scores_only),
            *(shown and shown.stamp, similarity is None),
            [(self.evidence.stamp(other), listed) for other, listed in values["repeats"]],
            [(report.address, report.manifest.title) for report in values["reports"]],
        )
        make = partial(self._files, entry, values, errors, shown, similarity)
        self.folder.add_part(stamp[:24], make)

    def _files(
        self,
        entry: Entry,
        values: dict[str, Any],
        errors: Array | None,
        molecules: Molecules | None,
        similarity: Array | None,
    ) -> dict[str, str]:
        stem, files, seen = f"entries/{entry.id}", {}, None
        if errors is not None:
            _require_stored_score(entry, errors)
        if molecules and errors is not None:
            paired = self.evidence.paired(entry)
            predicted = molecules.placed(paired["prediction"].to_numpy())
            x, y = plots.parity_axes(molecules, predicted)
            worst = breakdown.worst(errors, predicted, molecules)
            seen = {
                "unit": molecules.unit,
                "parity": charts.parity(x, y, molecules.measured, predicted, molecules.relations),
                "by_value": breakdown.by_value(errors, molecules),
                "by_similarity": similarity is not None
                and breakdown.by_similarity(errors, similarity, entry.record.task.metric),
                "worst": [(miss, _drawing(miss.smiles)[0]) for miss in worst],
            }
            data = {
                "predicted": molecules.rounded(predicted),
                "errors": molecules.rounded(errors),
                "stored": molecules.unit != entry.record.task.unit
                and molecules.rounded(paired["prediction"].to_numpy()),
                "parity": plots.parity(entry, molecules, x, y),
                "side": plots.side(entry, errors),
                "seen": np.flatnonzero(~unseen_by_weights(entry, self.evidence)).tolist(),
                "label": wording.label(entry),
            }
            files = dict(_drawing(miss.smiles) for miss in worst)
            files |= {
                f"{stem}.js": script(data),
                f"{stem}.csv": _predictions_csv(paired, molecules),
            }
        elif values["is_open"] and not self.evidence.scores_only:
            predictions = read_predictions(entry.folder)
            if predictions is not None:
                files = {f"{stem}.csv": csv_text(predictions.reset_index(names="id"))}
        return files | self.pages.render(
            f"{stem}.html",
            "entry.html",
            entry=entry,
            seen=seen,
            has_predictions=bool(files),
            search=entry.record.run and charts.search_history(entry),
            **values,
        )
