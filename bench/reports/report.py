"""A page that is built up in reading order, and then written."""

import io
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import jinja2
import matplotlib.style
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from bench.data.writing import csv_text
from bench.reports.drawing import Drawing
from bench.reports.folder import PAGE, Manifest, replaceable_files, write_folder

log = logging.getLogger(__name__)

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#f0e442"]
GREY = "#a0a0a0"
_STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "figure.constrained_layout.use": True,
    "legend.fontsize": 9,
    "legend.frameon": False,
    "savefig.dpi": 170,
    "text.parse_math": False,  # a user's unit may hold dollar signs
}
_FIGURE_WIDTH = 4.8  # inches: one panel, whose text can be read at the width of a phone


class Report:
    """Refuses at once, before any work is spent, a folder that holds something else.

    All text is plain text. A `name` names the files: `name.png` and `name.csv`. `trains` names
    the training sets behind the page, and `own_molecules` says that it shows some of the user's.
    """

    def __init__(
        self,
        folder: Path,
        *,
        kind: str,
        title: str,
        task: str,
        run_id: str | None = None,
        trains: Iterable[str] = (),
        own_molecules: bool = False,
    ) -> None:
        replaceable_files(folder, kind)
        self.folder = folder
        self.manifest = Manifest(
            kind=kind,
            title=title,
            task=task,
            run_id=run_id,
            trains=tuple(trains),
            own_molecules=own_molecules,
        )
        self._blocks: list[dict[str, Any]] = []
        self._files: dict[str, bytes] = {}

    def section(self, heading: str) -> None:
        log.info("%s", heading)
        self._blocks.append({"kind": "section", "text": heading})

    def text(self, text: str) -> None:
        self._blocks.append({"kind": "text", "text": text})

    def not_applicable(self, reason: str) -> None:
        self.text(f"Does not apply: {reason}.")

    @contextmanager
    def figure(
        self, name: str, caption: str, data: pd.DataFrame | str, height: float = 3.8
    ) -> Iterator[Axes]:
        """Yield one panel to draw on. `data` is the table behind it, or an earlier one's name."""
        with matplotlib.style.context(["default", _STYLE]):
            figure = Figure(figsize=(_FIGURE_WIDTH, height))
            yield figure.add_subplot()
            image = io.BytesIO()
            # The layout makes room for a label's height, but not for its length.
            figure.savefig(image, format="png", bbox_inches="tight", pad_inches=0.05)
        self._files[f"{name}.png"] = image.getvalue()
        csv = f"{data}.csv" if isinstance(data, str) else self._csv(name, data)
        if not self._blocks or self._blocks[-1]["kind"] != "figures":  # neighbours share a row
            self._blocks.append({"kind": "figures", "panels": []})
        self._blocks[-1]["panels"].append({"image": f"{name}.png", "caption": caption, "csv": csv})

    def table(self, name: str, caption: str, data: pd.DataFrame, shown: int = 20) -> None:
        """The first `shown` rows on the page, and all in the CSV. The index is left out."""
        self._blocks.append(
            {
                "kind": "table",
                "caption": caption,
                "csv": self._csv(name, data),
                "columns": list(data.columns),
                "numeric": [pd.api.types.is_numeric_dtype(dtype) for dtype in data.dtypes],
                "rows": list(data.head(shown).itertuples(index=False)),
                "total": len(data),
            }
        )

    def molecules(
        self,
        caption: str,
        drawings: Iterable[Drawing],
        data: tuple[str, pd.DataFrame] | None = None,
    ) -> None:
        """A grid of structures. `data` is the name and content of a table to go with them."""
        csv = self._csv(*data) if data else None
        self._blocks.append(
            {"kind": "molecules", "caption": caption, "drawings": list(drawings), "csv": csv}
        )

    def write(self) -> Path:
        """Write the folder, and return the path of its page."""
        templates = jinja2.Environment(
            loader=jinja2.PackageLoader("bench.reports", "."),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
        )
        templates.filters["cell"] = _cell
        page = templates.get_template("page.html.j2").render(
            title=self.manifest.title, blocks=self._blocks
        )
        write_folder(self.folder, self.manifest, {**self._files, PAGE: page.encode()})
        return self.folder / PAGE

    def _csv(self, name: str, data: pd.DataFrame) -> str:
        self._files[f"{name}.csv"] = csv_text(data).encode()
        return f"{name}.csv"


def _cell(value: Any) -> str:
    if pd.isna(value):
        return "–"
    if pd.api.types.is_float(value):
        return f"{value:.2f}" if abs(value) >= 1 else f"{value:.3g}"
    return f"{value:,}" if pd.api.types.is_integer(value) else str(value)


def legend_above(axes: Axes, title: str | None = None) -> None:
    """A legend that hides no data, in as many columns as its labels leave room for."""
    longest = max(map(len, axes.get_legend_handles_labels()[1]))
    axes.figure.legend(loc="outside upper center", ncols=max(1, 66 // (longest + 8)), title=title)


def draw_bars(axes: Axes, labels: Iterable[str], lengths: pd.Series, **style: Any) -> None:
    """Horizontal bars from the top down, at heights 0, 1, 2 and so on."""
    places = range(len(lengths))
    axes.barh(places, lengths, **style)
    short = [label if len(label) <= 38 else f"{label[:37]}…" for label in labels]
    axes.set_yticks(places, short, fontsize=9)
    axes.set_ylim(len(lengths) - 0.4, -0.6)
