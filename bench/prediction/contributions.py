"""What each prediction owes to each feature, or to each fragment of the structure."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from rdkit import Chem
from rdkit.Chem import BRICS

from bench.chem.parse import parse_fault, parse_smiles
from bench.data.reading import Table
from bench.errors import InputError
from bench.features import Array, Features
from bench.prediction import estimators
from bench.prediction.fitted import Fitted
from bench.prediction.model import SavedModel

COLUMNS = ["id", "smiles", "prediction", "feature", "value", "contribution", "reason"]
BASELINE, OTHER = "baseline", "other"
_ORDERS = 8  # each is walked both ways
_CELLS_IN_CALL = 10_000_000
_MOLECULES_IN_CALL = 100
# A bond to a ring, or to an end atom other than carbon, parts pieces that a chemist would name.
_CUTS = [Chem.MolFromSmarts(text) for text in ("[R]-&!@*", "[!#6&D1]-[CX4,a]")]
# For each molecule: `value` and `contribution`, by feature.
Terms = Iterator[tuple[str, pd.DataFrame]]


def _mixtures(estimator: Any, one: Features, table: Array) -> Array:
    """The predictions for one molecule with each row of `table` as its features."""
    ends = np.cumsum([len(block.columns) for block in one.blocks])[:-1]
    blocks = tuple(
        replace(block, values=values.astype(block.values.dtype))
        for block, values in zip(one.blocks, np.split(table, ends, axis=1), strict=True)
    )
    rows = one.rows.iloc[[0] * len(table)].reset_index(drop=True).rename(index=str)
    X = Features(rows, blocks)
    return estimators.finite(estimator.predict(X), X)


def _shapley(estimator: Any, one: Features, reference: Array) -> Array:
    """Shapley values against one reference row, from seeded orders of the columns; then the
    reference's prediction. They add up exactly, and are exact for a sum of pairwise terms."""
    [own] = one.matrix()
    differing = np.flatnonzero((own != reference) & ~(np.isnan(own) & np.isnan(reference)))
    rng, size = np.random.default_rng(0), len(differing)
    forward = [rng.permutation(size) for _ in range(_ORDERS)]
    ranks = np.array([*forward, *(size - 1 - each for each in forward)])
    # Step s of an order has the molecule's own values in the columns of rank below s.
    orders, steps = np.divmod(np.arange(len(ranks) * (size + 1)), size + 1)
    parts = []
    for rows in np.array_split(np.arange(len(steps)), len(steps) * len(own) // _CELLS_IN_CALL + 1):
        table = np.tile(reference, (len(rows), 1))
        switched = ranks[orders[rows]] < steps[rows, None]
        table[:, differing] = np.where(switched, own[differing], reference[differing])
        parts.append(_mixtures(estimator, one, table))
    paths = np.concatenate(parts).reshape(len(ranks), size + 1)
    values = np.zeros(len(own))
    values[differing] = np.take_along_axis(np.diff(paths), ranks, axis=1).mean(axis=0)
    return np.append(values, paths[0, 0])


def _has_own_method(fitted: Fitted) -> bool:
    return hasattr(fitted.estimator, "contributions")


def _reads_structures(fitted: Fitted) -> bool:
    return hasattr(fitted.estimator, "transformers")


def _feature_table(fitted: Fitted, X: Features, medians: dict[str, Array]) -> pd.DataFrame:
    if _has_own_method(fitted):
        return fitted.estimator.contributions(X).set_axis(X.rows.index)
    parts = [np.empty(0), *(medians[block.name] for block in X.blocks)]
    reference = np.concatenate(parts, dtype=np.float32)
    if not X.blocks:
        return estimators.predict(fitted.estimator, X, with_std=False).set_axis([BASELINE], axis=1)
    values = [_shapley(fitted.estimator, X[[row]], reference) for row in range(len(X))]
    return pd.DataFrame(values, X.rows.index, [*X.columns, BASELINE])


def _by_features(model: SavedModel, inputs: pd.DataFrame, predictions: pd.Series) -> Terms:
    X, _ = model.featurize(inputs)
    values = pd.DataFrame(X.matrix(), X.rows.index, X.columns, dtype=float)
    for id_, row in model.ask(_feature_table, X, model.domain.medians).iterrows():
        yield id_, pd.DataFrame({"value": values.loc[id_].reindex(row.index), "contribution": row})


def _fragments(smiles: str) -> Iterator[tuple[str, str]]:
    """Each piece's name, and the SMILES of the molecule without it, capped with hydrogen."""
    mol = parse_smiles(smiles)
    pairs = [pair for pair, _ in BRICS.FindBRICSBonds(mol)]
    pairs += [pair for cut in _CUTS for pair in mol.GetSubstructMatches(cut)]
    bonds = {mol.GetBondBetweenAtoms(*pair).GetIdx() for pair in pairs}
    single = [b for b in bonds if mol.GetBondWithIdx(b).GetBondType() == Chem.BondType.SINGLE]
    cut = Chem.FragmentOnBonds(mol, single, dummyLabels=[(0, 0)] * len(single)) if single else mol
    for piece in Chem.GetMolFrags(cut):
        atoms = [atom for atom in piece if atom < mol.GetNumAtoms()]
        rest = Chem.RWMol(mol)
        rest.BeginBatchEdit()
        for atom in map(rest.GetAtomWithIdx, atoms):
            for neighbour in atom.GetNeighbors():
                neighbour.SetNumExplicitHs(neighbour.GetNumExplicitHs() + 1)
                neighbour.SetChiralTag(Chem.ChiralType.CHI_UNSPECIFIED)
            rest.RemoveAtom(atom.GetIdx())
        rest.CommitBatchEdit()
        rest.UpdatePropertyCache(strict=False)
        name = f"{Chem.MolFragmentToSmiles(cut, piece)} (atoms {' '.join(map(str, atoms))})"
        if not parse_fault(without := Chem.MolToSmiles(rest)):
            yield name, Chem.CanonSmiles(without)


def _by_fragments(model: SavedModel, inputs: pd.DataFrame, predictions: pd.Series) -> Terms:
    """What the prediction loses with each piece (Polishchuk et al. 2013)."""
    listed = [(id_, *piece) for id_, text in inputs["smiles"].items() for piece in _fragments(text)]
    pieces = pd.DataFrame(listed, columns=["id", "feature", "smiles"], dtype="str")
    rows = inputs.loc[pieces["id"]].assign(smiles=pieces["smiles"].to_numpy())
    without = model.values(rows.set_axis([f" piece {n}" for n in pieces.index]))["prediction"]
    pieces["contribution"] = predictions[pieces["id"]].to_numpy() - without.to_numpy()
    for id_, prediction in predictions.items():
        own = pieces[pieces["id"] == id_].set_index("feature")["contribution"].dropna()
        own[BASELINE] = prediction - own.sum()
        yield id_, pd.DataFrame({"value": np.nan, "contribution": own})


def _method(model: SavedModel, by: str | None) -> Any:
    if by not in (None, "features", "fragments"):
        raise InputError(f"`by` is features or fragments, not {by!r}.")
    tabular = set(model.about.featurizers) <= set(model.domain.medians)
    possible = model.ask(_has_own_method) or (tabular and not model.ask(_reads_structures))
    if by == "features" and not possible:
        raise InputError("This model reads the structure itself: explain it by fragments.")
    return _by_features if possible and by != "fragments" else _by_fragments


def _main_terms(terms: pd.DataFrame, top: int) -> pd.DataFrame:
    sizes = terms["contribution"].drop(BASELINE).abs()
    main = list(sizes[sizes > 0].nlargest(top).index)
    terms.loc[OTHER] = np.nan, terms["contribution"].drop([*main, BASELINE]).sum()
    return terms.loc[[*main, OTHER, BASELINE]].rename_axis("feature").reset_index()


def explain(model: SavedModel, table: Table, top: int, by: str | None) -> pd.DataFrame:
    """`SavedModel.explain`'s rows, under the position of their molecule in the table."""
    if top < 1:
        raise InputError(f"`top` must be 1 or more, and is {top}.")
    method, inputs = _method(model, by), model.inputs(table)
    molecules = table.molecules().reset_index(drop=True)
    answers, parts = [], [pd.DataFrame(columns=COLUMNS[3:6]).astype({"feature": "str"})]
    for start in range(0, len(inputs) or 1, _MOLECULES_IN_CALL):
        rows = inputs.iloc[start : start + _MOLECULES_IN_CALL]
        answers.append(model.values(rows)[["prediction", "reason"]])
        if len(predictions := answers[-1]["prediction"].dropna()):
            for id_, terms in method(model, rows.loc[predictions.index], predictions):
                main = _main_terms(terms, top)
                parts.append(main.set_axis([inputs.index.get_loc(id_)] * len(main)))
    terms = pd.concat(parts).astype({"value": float, "contribution": float})
    rows = molecules.join(pd.concat(answers).set_axis(molecules.index))
    return rows.join(terms)[COLUMNS]
