"""Descriptors that are computed one step for many molecules, and then the next step.

A step's code then stays in the processor's cache, which saves about a quarter of the time.
"""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, zip_longest

import numpy as np
from rdkit import Chem, rdBase

from bench.contracts import Featurizer
from bench.features import Array

from .skeleton import Values

_ATOM_PAIRS_AT_ONCE = 40_000  # a molecule's memory grows with their number


class Stepwise(Featurizer):
    @abstractmethod
    def steps(self, mol: Chem.Mol, known: Values) -> Iterator[Values]:
        """Some values at each step. `known` holds those of the steps before.

        A step that only prepares for the next gives none.
        """

    def featurize(self, mol: Chem.Mol) -> Array:
        return self._in_step([mol])[0]

    def featurize_many(self, mols: Sequence[Chem.Mol]) -> list[Array]:
        if type(self).featurize is not Stepwise.featurize:  # a subclass has its own
            return list(map(self.featurize, mols))
        pairs = accumulate(mol.GetNumAtoms() ** 2 for mol in mols)
        groups = groupby(mols, lambda _: next(pairs) // _ATOM_PAIRS_AT_ONCE)
        return [row for _, group in groups for row in self._in_step(list(group))]

    def _in_step(self, mols: list[Chem.Mol]) -> list[Array]:
        found: list[Values] = [{} for _ in mols]
        with np.errstate(all="ignore"), rdBase.BlockLogs():
            for step in zip_longest(*map(self.steps, mols, found)):
                for known, values in zip(found, step, strict=True):
                    known |= values or {}
        table = np.array([list(map(known.get, self.columns)) for known in found], float)
        return list(np.where(np.isfinite(table), table, np.nan))
