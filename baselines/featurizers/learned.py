"""Melting point and solvation energy, predicted by models trained on other molecules."""

import zlib
from functools import cached_property

import lightgbm
import numpy as np
from rdkit import Chem

from bench import catalog
from bench.chem.identity import loose_key, loose_keys
from bench.chem.parse import parse_smiles
from bench.contracts import Featurizer
from bench.featurizing import featurize
from bench.featurizing.computing import as_table
from bench.runtime import cache, provenance

from .rdkit_descriptors import RDKitDescriptors

_FOLDS = 3
_BOOSTING = {
    "learning_rate": 0.08,
    "num_leaves": 63,
    "colsample_bytree": 0.3,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}


def _fold(key: str) -> int:
    return zlib.crc32(key.encode()) % _FOLDS


class LearnedProperties(Featurizer):
    """Each compound is predicted by models that never saw it, so known and new ones fare alike.

    `molecules` is the config of rows whose `value` is a melting point, and `quantum` that of an
    object with their `properties` by canonical SMILES. Give both with `_recursive_: false`.
    The caller must leave every test compound out of `molecules`.
    """

    def __init__(
        self, molecules: catalog.Config, quantum: catalog.Config, trees: int = 400
    ) -> None:
        self.molecules = molecules
        self.quantum = quantum
        self.trees = trees

    @property
    def columns(self) -> list[str]:
        return ["melting_point", "cosmo_polarized_energy"]

    def _train(self) -> list[list[lightgbm.Booster]]:
        rows = catalog.build(self.molecules)
        X, _ = featurize(catalog.featurizer_configs(["rdkit"]), rows[["smiles"]])
        smiles, table = X.rows["smiles"], X.matrix()
        canonical = [Chem.MolToSmiles(parse_smiles(text)) for text in smiles]
        targets = catalog.build(self.quantum).properties.reindex(canonical)
        targets["melting_point"] = rows.loc[smiles.index, "value"].to_numpy()
        folds = loose_keys(smiles).map(_fold).to_numpy()

        def fitted(fold: int, column: str) -> lightgbm.Booster:
            values = targets[column].to_numpy()
            kept = (folds != fold) & np.isfinite(values)
            data = lightgbm.Dataset(table[kept], values[kept])
            return lightgbm.train(_BOOSTING, data, self.trees)

        return [[fitted(fold, column) for column in self.columns] for fold in range(_FOLDS)]

    @cached_property
    def _models(self) -> list[list[lightgbm.Booster]]:
        configs = [self.molecules, self.quantum]
        code = provenance.fingerprint(__name__, *provenance.modules_in(configs))
        return cache.remember(f"learned/{cache.digest(configs, self.trees, code.key)}", self._train)

    def prepare(self) -> None:
        _ = self._models

    def featurize(self, mol: Chem.Mol) -> list[float]:
        descriptors = as_table([RDKitDescriptors().featurize(mol)])
        models = self._models[_fold(loose_key(mol))]
        return [float(np.asarray(model.predict(descriptors))[0]) for model in models]
