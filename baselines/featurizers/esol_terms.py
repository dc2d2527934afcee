"""The four terms of Delaney's ESOL equation (2004)."""

from rdkit import Chem
from rdkit.Chem import Crippen, Descriptors, rdMolDescriptors

from bench.contracts import Featurizer


class EsolTerms(Featurizer):
    columns = ("logp", "weight", "rotatable_bonds", "aromatic_proportion")

    def featurize(self, mol: Chem.Mol) -> list[float]:
        aromatic = sum(atom.GetIsAromatic() for atom in mol.GetAtoms())
        return [
            Crippen.MolLogP(mol),
            Descriptors.MolWt(mol),
            rdMolDescriptors.CalcNumRotatableBonds(mol),
            aromatic / max(mol.GetNumHeavyAtoms(), 1),
        ]
