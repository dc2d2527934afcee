"""Rows that are kept and deserve a look: radicals, implausible values, and one value repeated."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
from rdkit.Chem import rdqueries

from bench.chem.parse import try_parse
from bench.data.reading.numbers import to_floats
from bench.dataset import RELATION, TaskInfo
from bench.userdata.ledger import FLAGGED, LOG_COLUMNS
from bench.userdata.properties import knowledge

# A radical is written in brackets, or after a CXSMILES's ^. These common brackets hold none.
_SOUND = re.compile(r"\[(?:C@@?H?|nH|O-|Cl-|Br-|Na\+)\]|\[N\+\]\((?:=O\)\[O-\]|\[O-\]\)=O)")
_UNPAIRED = rdqueries.NumRadicalElectronsGreaterQueryAtom(0)
_NON_METALS = {1, 5, 6, 7, 8, 9, 14, 15, 16, 17, 34, 35, 53}
_FEWEST_REPEATS, _EXCESS = 5, 4
# Near a value, on each side: so many others, or all within this share of the rows and of an SD.
_FEWEST_NEIGHBOURS, _NEAR_SHARE, _NEAR_SDS = 10, 0.01, 0.1


def _is_radical(smiles: str) -> bool:
    if not ("^" in smiles or ("[" in smiles and "[" in _SOUND.sub("", smiles))):
        return False
    mol, _ = try_parse(smiles)
    atoms = mol.GetAtomsMatchingQuery(_UNPAIRED) if mol else ()
    return any(atom.GetAtomicNum() in _NON_METALS for atom in atoms)


def spikes(values: "pd.Series[float]") -> "pd.Series[int]":
    """The count of each value that is several times as common as any value near it.

    People round, so the comparison is with the commonest neighbour, and not with the average.
    """
    table = values.value_counts().sort_index()
    counts, ranks = table.to_numpy(), table.cumsum().to_numpy()
    rows, distance = _NEAR_SHARE * len(values), _NEAR_SDS * values.std()
    lows = np.maximum(
        ranks.searchsorted(ranks - counts - rows), table.index.searchsorted(table.index - distance)
    )
    highs = np.minimum(
        ranks.searchsorted(ranks + rows), table.index.searchsorted(table.index + distance)
    )
    found = []
    for at in np.flatnonzero(counts >= _FEWEST_REPEATS):
        low, high = lows[at], highs[at]
        start, stop = max(min(low, at - _FEWEST_NEIGHBOURS), 0), max(high, at + _FEWEST_NEIGHBOURS)
        if counts[at] >= _EXCESS * np.r_[1, counts[start:at], counts[at + 1 : stop + 1]].max():
            found.append(at)
    return table.iloc[found]


def _flagged(rows: pd.DataFrame, task: TaskInfo) -> Iterator[pd.DataFrame]:
    is_radical = np.fromiter(map(_is_radical, rows["smiles"].tolist()), bool)
    reason = "the structure has an unpaired electron: is a hydrogen or a charge missing?"
    yield rows[is_radical].assign(cause="radical", reason=reason)

    known = knowledge().properties.get(task.property)
    if known and known.unit == task.unit:
        odd = rows[~rows["value"].between(*known.usual)]
        usual = f"{task.unit} lies outside the usual {known.usual[0]:g} to {known.usual[1]:g}"
        yield odd.assign(cause="implausible", reason=[f"{v:.6g} {usual}" for v in odd["value"]])

    # One source's placeholder can hide among the others' true values.
    for _, part in rows.groupby("source", dropna=False) if "source" in rows else [(None, rows)]:
        yield from _repeated(part, task)


def _repeated(rows: pd.DataFrame, task: TaskInfo) -> Iterator[pd.DataFrame]:
    exact = rows[rows[RELATION] == "="] if RELATION in rows else rows
    # As written, since a unit of mass gives each molecule another stored value.
    numbers = (
        to_floats(exact["written"].str.replace(",", ".")) if "written" in rows else exact["value"]
    )
    unit = "" if "written" in rows else f" {task.unit}"
    for number, count in spikes(numbers.dropna()).items():
        reason = (
            f"{count} rows of {len(rows)} hold the value {number:.10g}{unit}, far more than any "
            "value near it: is it a placeholder, or the limit of an assay?"
        )
        yield exact[numbers == number].assign(cause="repeated value", reason=reason)


def flags(rows: pd.DataFrame, task: TaskInfo) -> pd.DataFrame:
    """As a log. `rows` have `id`, `smiles` and `value`, and may have `written` and `relation`."""
    found = pd.concat(_flagged(rows, task), ignore_index=True)
    return found.assign(action=FLAGGED).reindex(columns=LOG_COLUMNS)
