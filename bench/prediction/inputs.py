"""A user's molecules as featurizers expect them: under unique ids, with what the task supplies."""

import logging
from collections.abc import Iterable
from typing import Any, TypeAlias

import pandas as pd

from bench.data.reading import Table, read_table
from bench.data.units import Temperature, find_unit
from bench.prediction.domain import Domain, structure_hash

log = logging.getLogger(__name__)
Smiles: TypeAlias = str | Iterable[Any] | pd.Series | pd.DataFrame


def table_of(smiles: Smiles) -> tuple[Table, pd.Index]:
    """One SMILES, several, or a DataFrame with a column of them; and the index of the answer."""
    if isinstance(smiles, pd.Series):
        smiles = smiles.to_frame("smiles")
    elif isinstance(smiles, dict):
        smiles = pd.Series(smiles, dtype=object).to_frame("smiles")
    elif not isinstance(smiles, pd.DataFrame):
        several = isinstance(smiles, Iterable) and not isinstance(smiles, str | bytes)
        smiles = pd.DataFrame({"smiles": list(smiles) if several else [smiles]}, dtype=object)
    return read_table(smiles), smiles.index


def _supplied(table: Table, name: str, stored: str) -> "pd.Series[float] | None":
    """The column NAME_UNIT, in the stored unit. A temperature may be in any of its units."""
    if column := table.find(f"{name}_{stored}" if stored else name):
        return table.numbers(column)
    for symbol in "KCF":
        unit = find_unit(symbol)
        assert isinstance(unit, Temperature)
        if unit.stored == stored and (column := table.find(f"{name}_{symbol}")):
            return table.numbers(column) * unit.scale + unit.offset
    if table.find(name):
        log.warning("The column %s is used only with its unit: name it %s_%s.", name, name, stored)
    return None


def inputs_of(table: Table, supplies: dict[str, str], domain: Domain) -> pd.DataFrame:
    """The table's rows in the form of `Dataset.inputs`, in the same order.

    A molecule that the task knows gets the inputs that it had in the run. Features can be looked
    up by id, so an id is passed on only if it cannot stand for another molecule.
    """
    molecules = table.molecules()
    inputs, ids = molecules[["smiles"]], molecules["id"]
    unsafe = (ids == "") | ids.duplicated() | (not table.has_ids)
    if domain.structures or domain.supplied:
        hashes, known_as = inputs["smiles"].map(structure_hash), ids.map(domain.structures)
        unsafe |= known_as.notna() & (known_as != hashes)
    for name, unit in supplies.items():
        known = hashes.map(domain.supplied[name]) if name in domain.supplied else float("nan")
        given = _supplied(table, name, unit)
        inputs[name] = known if given is None else given.fillna(known)
    # No id of a user's starts with a space.
    stand_ins = [f" row {row}" for row in molecules.index]
    return inputs.set_axis(pd.Index(ids.mask(unsafe, stand_ins), name="id"))
