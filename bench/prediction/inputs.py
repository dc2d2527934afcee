"""A user's rows as featurizers expect them: under unique ids, with what the task supplies."""

import logging

import pandas as pd

from bench.data.reading import Table
from bench.data.units import ZERO_CELSIUS
from bench.dataset import Benchmark

log = logging.getLogger(__name__)
_MELTING_POINT = "melting_point"
_MELTING_POINT_COLUMNS = {"melting_point_K": 0.0, "melting_point_C": ZERO_CELSIUS}


def molecules_of(table: Table, benchmark: Benchmark) -> pd.DataFrame:
    """`Table.molecules`, with any `melting_point` (K) that the task would supply."""
    molecules = table.molecules()
    if _MELTING_POINT not in benchmark.test.inputs:
        return molecules
    for name, offset in _MELTING_POINT_COLUMNS.items():
        if column := table.find(name):
            return molecules.assign(melting_point=table.numbers(column) + offset)
    if table.find(_MELTING_POINT):
        names = " or ".join(_MELTING_POINT_COLUMNS)
        log.warning("A model can use the melting points only under the name %s.", names)
    return molecules


def as_inputs(molecules: pd.DataFrame, benchmark: Benchmark) -> pd.DataFrame:
    """The rows in the form of `Dataset.inputs`, in the same order.

    A molecule that the task knows gets the inputs that it had in the run. Features can be looked
    up by id, so an id is passed on only if it cannot stand for another molecule.
    """
    known = pd.concat([benchmark.test.inputs, benchmark.train.inputs])
    smiles, ids = molecules["smiles"], molecules["id"]
    by_smiles = known.drop_duplicates("smiles").set_index("smiles")
    inputs = by_smiles.reindex(smiles).reset_index().set_axis(molecules.index)
    if _MELTING_POINT in molecules:
        given = molecules[_MELTING_POINT]
        inputs[_MELTING_POINT] = given.fillna(inputs.get(_MELTING_POINT, given))
    if "trusted" in inputs:
        inputs["trusted"] = inputs["trusted"].eq(True)
    known_as = ids.map(known.loc[~known.index.duplicated(), "smiles"])
    unsafe = (ids == "") | ids.duplicated() | (known_as.notna() & (known_as != smiles))
    # No id of a user's starts with a space.
    stand_ins = [f" row {row}" for row in molecules.index]
    return inputs.set_axis(pd.Index(ids.mask(unsafe, stand_ins), name="id"))
