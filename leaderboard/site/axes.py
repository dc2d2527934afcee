"""Chart frames, drawn by Matplotlib as SVG that takes its colours from the page.

A frame takes some 40 ms, so charts with the same limits share one, and add only their marks.
"""

import io
import math
import re
import warnings
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import matplotlib
import numpy as np
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator
from matplotlib.transforms import Transform

from bench.features import Array

WIDTH = 420
_LEFT, _BOTTOM, _RIGHT, _TOP = 58, 46, 16, 12
# Stand-ins, which the SVG then names by the page's own variables.
_COLOURS = {"muted": "#000001", "rule": "#000002", "faint": "#000003"}
_STYLE: Any = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 12,
    "axes.grid": True,
    "axes.labelcolor": _COLOURS["muted"],
    "axes.edgecolor": _COLOURS["rule"],
    "axes.formatter.useoffset": False,
    "grid.color": _COLOURS["rule"],
    "xtick.color": _COLOURS["muted"],
    "ytick.color": _COLOURS["muted"],
    "xtick.bottom": False,
    "ytick.left": False,
}


@dataclass(frozen=True)
class Axis:
    label: str
    ticks: tuple[float, ...]  # the first and last are its ends
    log: bool = False

    @classmethod
    def around(cls, label: str, values: Any, *, steps: int = 9, whole: bool = False) -> "Axis":
        low, high = float(np.min(values)), float(np.max(values))
        room = 0.02 * (high - low) or 0.05 * abs(high) or 1.0
        locator = MaxNLocator(steps, steps=[1, 2, 5, 10], integer=whole)
        ticks = locator.tick_values(max(0, low - room) if low >= 0 else low - room, high + room)
        return cls(label, tuple(float(f"{tick:.10g}") for tick in ticks))

    @classmethod
    def decades(cls, label: str, values: Any) -> "Axis":
        powers = range(math.floor(np.log10(min(values) / 2)), math.floor(np.log10(max(values))) + 2)
        return cls(label, tuple(10.0**power for power in powers), log=True)

    def percent(self, value: float) -> float:
        """How far along a linear axis the value lies, held to its ends."""
        low, high = self.ticks[0], self.ticks[-1]
        return round(min(100, max(0, 100 * (value - low) / (high - low))), 2)


@dataclass(frozen=True)
class Frame:
    svg: Markup
    height: int
    _transform: Transform

    def place(self, x: Any, y: Any) -> Array:
        """The SVG coordinates of these data points, one row each."""
        points = self._transform.transform(np.column_stack([x, y]))
        return np.asarray(points * [1, -1] + [0, self.height]).round(1)


@lru_cache(maxsize=256)
def frame(x: Axis, y: Axis, height: int = 320, *, diagonal: bool = False) -> Frame:
    with matplotlib.rc_context(matplotlib.rcParamsDefault | _STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser's fonts draw the text
        figure = Figure(figsize=(WIDTH / 72, height / 72), dpi=72)
        size = (1 - (_LEFT + _RIGHT) / WIDTH, 1 - (_BOTTOM + _TOP) / height)
        axes = figure.add_axes((_LEFT / WIDTH, _BOTTOM / height, *size))
        axes.set(xscale="log" if x.log else "linear", xlabel=x.label, ylabel=y.label)
        for drawn, axis in ((axes.xaxis, x), (axes.yaxis, y)):
            drawn.set_ticks(axis.ticks, [f"{t:,g}".replace("-", "−") for t in axis.ticks])
            drawn.set_minor_locator(NullLocator())
        axes.set(xlim=(x.ticks[0], x.ticks[-1]), ylim=(y.ticks[0], y.ticks[-1]))
        if diagonal:
            ends = (x.ticks[0], x.ticks[-1])
            axes.plot(ends, ends, color=_COLOURS["faint"], linestyle="--", linewidth=1)
        for artist in figure.findobj():
            artist.set_clip_on(False)
        document = io.StringIO()
        figure.savefig(document, format="svg", transparent=True)
    text = document.getvalue()
    body = text[text.index('<g id="figure_1">') : text.rindex("</svg>")]
    body = re.sub(r'(?<=<g) id="[^"]*"|font(-family|-size)?: [^;"]*;? ?', "", body)
    for name, colour in _COLOURS.items():
        body = body.replace(colour, f"var(--{name})")
    return Frame(Markup(re.sub(r"\s+", " ", body)), height, axes.transData)
