"""Where stored values lie on a plot in the unit that a set's owner gave."""

import numpy as np
import pandas as pd

from bench.data import units
from bench.dataset import RELATION, TaskInfo
from bench.features import Array

_SWAPPED = str.maketrans("<>", "><")


class Scale:
    """For these rows. A concentration is placed by its logarithm, and `log` is then true."""

    def __init__(self, rows: pd.DataFrame, task: TaskInfo) -> None:
        unit = units.shown_unit(task.unit, task.given_unit)
        self.unit = unit.name
        self.log = isinstance(unit, units.Concentration) and not unit.log_sign
        # Placed so, every unit is a line in the stored one, and structures are weighed just once.
        ends = units.from_stored(np.tile([0.0, 1.0], (len(rows), 1)), unit, rows["smiles"])
        self._zero, one = (np.log10(ends) if self.log else ends).T
        self._slope = one - self._zero
        self.measured = self.placed(rows["value"].to_numpy())
        relations = "".join(rows[RELATION]) if RELATION in rows else "=" * len(rows)
        self.relations = relations.translate(_SWAPPED) if units.reverses(unit) else relations

    def placed(self, stored: Array) -> Array:
        return np.asarray(self._zero + self._slope * stored)
