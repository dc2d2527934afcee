"""The labels that the shipped network learns from, with every test compound left out."""

import zlib
from dataclasses import dataclass

import numpy as np
import pandas as pd
from rdkit import Chem, rdBase

from bench import catalog
from bench.chem.identity import compound_groups, loose_keys
from bench.chem.parse import parse_smiles
from bench.data.exclusion import reasons_to_exclude

from ..caching import curated
from . import computed
from .measurements import load_measurements

# Each task's default test set. That of `melting_point` is Butina 0.6.
EXCLUDED_TASKS = (
    *("solubility_tight", "solubility_loose", "solubility_drugs", "solubility_az"),
    *("solubility_biogen", "solubility_expansion", "solubility_tdc"),
    *("melting_open", "melting_point"),
)
# The share of each head's compounds that no head sees, so that recipes can be chosen on them.
VALIDATION_SHARES = {
    "intrinsic": 0.5,
    "literature": 0.1,
    "aqsoldb": 0.1,
    "az": 0.2,
    "biogen": 0.2,
    "expansion": 0.12,
    "melting_point": 0.05,
}
_MOST_ATOMS = 150


@dataclass(frozen=True)
class Corpus:
    # By structure, a column for each target: the lowest and highest value that its label allows.
    low: pd.DataFrame
    high: pd.DataFrame
    measurements: pd.DataFrame  # those behind the labels
    validation: pd.DataFrame  # measurements of the compounds that were kept out
    excluded: dict[str, int]  # by task, the measurements that held one of its test compounds


@curated
def _structures() -> tuple[dict[str, str], pd.DataFrame, pd.DataFrame]:
    """Each SMILES's flat canonical form, and by that form its computed targets and pKa bounds."""
    quantum = computed.quantum()
    flat, described, calculated, bounds = {}, {}, {}, []
    with rdBase.BlockLogs():
        for smiles in load_measurements()["smiles"].unique():
            try:
                mol = parse_smiles(smiles)
            except ValueError:
                continue
            if mol.GetNumAtoms() > _MOST_ATOMS:
                continue
            flat[smiles] = structure = Chem.MolToSmiles(mol, isomericSmiles=False)
            if structure not in described:
                described[structure] = computed.described(mol)
                bounds += [(structure, *bound) for bound in computed.pka_bounds(mol)]
            if structure in quantum.index:
                calculated[structure] = structure
            elif (isomer := Chem.MolToSmiles(mol)) in quantum.index:
                calculated[structure] = isomer
    table = pd.DataFrame(described.values(), list(described))
    table = table.join(quantum.loc[list(calculated.values())].set_axis(list(calculated)))
    # A few vast molecules would otherwise set a descriptor's scale.
    table = table.clip(table.quantile(0.0005), table.quantile(0.9995), axis=1).astype(np.float32)
    return flat, table, pd.DataFrame(bounds, columns=["structure", "head", "value", "relation"])


def holds_test_compound(rows: pd.DataFrame, task: str) -> pd.Series:
    config, train = catalog.data_config(task)
    lookalikes = catalog.build(config["lookalikes"]) if "lookalikes" in config else None
    test = catalog.build((config.get("test") or train["test"])["rows"]).filter(["smiles", "name"])
    # Stricter than a run's audit: a salt goes if a test compound is its counter-ion.
    keys = set(loose_keys(test["smiles"]))
    in_part = loose_keys(rows["smiles"]).map(lambda key: not keys.isdisjoint(key.split()))
    return in_part | (reasons_to_exclude(rows, test, lookalikes) != "")


def ranges(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each label's lowest and highest value. Replicates are averaged, and overrule a bound."""
    values = rows.pivot_table("value", "structure", ["relation", "head"])
    exact = values["="]
    low, high = (exact.combine_first(values[side].where(exact.isna())) for side in "><")
    return low, high


def load_corpus() -> Corpus:
    flat, computed_targets, bounds = _structures()
    rows = load_measurements()
    rows = rows.assign(structure=rows["smiles"].map(flat)).dropna(subset="structure")
    compound = compound_groups(rows["smiles"])
    found = pd.DataFrame({task: holds_test_compound(rows, task) for task in EXCLUDED_TASKS})
    rows = rows[~found.any(axis=1).groupby(rows["structure"]).transform("any")]
    compound = compound[rows.index]
    draw = compound.map(lambda key: zlib.crc32(key.encode()) / 2**32)
    held = (draw < rows["head"].map(VALIDATION_SHARES)).groupby(compound).transform("any")
    learned = rows[~held]
    # A measured pKa shows that the list of groups has missed one.
    low, high = ranges(pd.concat([learned, bounds[bounds["structure"].isin(learned["structure"])]]))
    low, high = low.join(computed_targets), high.join(computed_targets)
    return Corpus(low, high, learned, rows[held], found.sum().to_dict())
