"""Finding the labels among looked-up features: a table is often exported with them still in it.

A copy may be rounded or binned, in another unit, per gram where the label is per mole, or partly
different, as where replicates were merged or units are mixed.
"""

import math
import shlex
from bisect import bisect_left

import numpy as np
from scipy import stats

from bench.chem.parse import molar_mass, parse_smiles
from bench.dataset import Dataset
from bench.errors import InputError
from bench.features import Array, Features
from bench.runs.overrides import word

_MOST_ROWS = 1000
_FEWEST_ROWS = 10
_WORTH_A_LOOK = 0.2  # rank correlation
# Noise leaves about 2√n of n points on one rising curve, and a correlation of 0.98 about 5√n.
_ON_ONE_CURVE = 6.0


def _longest_rise(x: Array, y: Array) -> int:
    ends: list[float] = []
    for value in y[np.lexsort((-y, x))].tolist():
        at = bisect_left(ends, value)
        ends[at : at + 1] = [value]
    return len(ends)


def _follows(x: Array, y: Array) -> bool:
    """Whether `y` rises with `x` more closely than any descriptor could make it."""
    points = np.unique(np.column_stack([x, y]), axis=0)
    needed = max(_FEWEST_ROWS, min(0.9 * len(points), _ON_ONE_CURVE * math.sqrt(len(points))))
    if _longest_rise(*points.T) >= needed:
        return True
    # Few levels, such as classes: nearly every pair that they tell apart is in the labels' order.
    order = np.sign(x[:, None] - x) * np.sign(y[:, None] - y)
    spread_out = np.unique(x, return_counts=True)[1].max() <= 0.9 * len(x)
    return bool(
        spread_out and len(x) >= 3 * _FEWEST_ROWS and (order < 0).sum() < 0.005 * (order > 0).sum()
    )


def _is_copy(x: Array, y: Array, mass: Array) -> bool:
    if len(x) < _FEWEST_ROWS or not (np.ptp(x) and np.ptp(y)):
        return False
    ranks = stats.rankdata(y)
    for form in (x, x / mass, x - np.log10(mass), x + np.log10(mass), x - np.log(mass)):
        correlation = np.corrcoef(stats.rankdata(form), ranks)[0, 1] if np.ptp(form) else 0
        if abs(correlation) > _WORTH_A_LOOK and _follows(np.sign(correlation) * form, y):
            return True
    return False


def refuse_copies(looked_up: Features, train: Dataset, target: str) -> None:
    """`target` is the name of the column that a user's labels came from."""
    rows = train.rows.loc[looked_up.rows.index]
    labels = rows["value"].to_numpy(float)
    masses = np.array([molar_mass(parse_smiles(text)) for text in rows["smiles"]])
    copies = []
    for name, values in zip(looked_up.columns, looked_up.matrix().T.astype(float), strict=True):
        known = np.flatnonzero(np.isfinite(values))
        known = known[:: len(known) // _MOST_ROWS + 1]
        is_named = name.partition(":")[2].casefold() == target.casefold()
        if is_named or _is_copy(values[known], labels[known], masses[known]):
            copies.append(name)
    if copies:
        block, columns = copies[0].partition(":")[0], [c.partition(":")[2] for c in copies]
        raise InputError(
            f"{', '.join(copies)} is a copy of the training labels, not a feature. Take it out "
            f"of the table, or add {shlex.quote(f'featurizer.{block}.ignore={word(columns)}')}"
        )
