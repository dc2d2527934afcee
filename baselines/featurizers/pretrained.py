"""The shipped network's predicted properties and embedding."""

from collections.abc import Sequence
from functools import reduce

from rdkit import Chem, rdBase

from bench.contracts import Featurizer, Pretrained, Pretraining
from bench.errors import InputError
from bench.features import Array

from ..pretrained.graphs import graph
from ..pretrained.inference import shipped_weights

NAME = "Public solubility, logP, logD, pKa and melting points"
# A charge that is not a nitro group's or an N-oxide's, or a salt's metal drawn with a bond.
_ION = Chem.MolFromSmarts("[!+0&!$([+]~[-])&!$([-]~[+]),Li,Na,K,Mg,Ca,Ba,Zn,Al,Ag]")


def _neutral_parent(mol: Chem.Mol) -> Chem.Mol:
    if len(Chem.GetMolFrags(mol)) == 1 and not mol.HasSubstructMatch(_ION):
        return mol
    from rdkit.Chem.MolStandardize import rdMolStandardize

    from bench.chem.components import parents

    with rdBase.BlockLogs():
        whole = reduce(Chem.CombineMols, parents(mol).values())
        Chem.SanitizeMol(whole, catchErrors=True)
        neutral = rdMolStandardize.Uncharger().uncharge(whole)
        Chem.SanitizeMol(neutral, catchErrors=True)
    return neutral


class PretrainedFeatures(Featurizer, Pretrained):
    """The mean of several networks. Fewer `networks` than all are faster, and less accurate.

    With `neutral_parent`, a salt, a solvate or an ion is read as the compound's neutral form.
    """

    def __init__(self, networks: int | None = None, neutral_parent: bool = False) -> None:
        most = len(shipped_weights().manifest["networks"])
        if networks is not None and networks not in range(1, most + 1):
            raise InputError(f"`networks` is a number from 1 to {most}, or null for all")
        self.networks, self.neutral_parent = networks, neutral_parent

    @property
    def columns(self) -> list[str]:
        return shipped_weights().columns

    def pretraining(self, property: str) -> Pretraining:
        return Pretraining(NAME, shipped_weights().keys(property))

    def featurize(self, mol: Chem.Mol) -> Array:
        return self.featurize_many([mol]).ravel()

    def featurize_many(self, mols: Sequence[Chem.Mol]) -> Array:
        read = map(_neutral_parent, mols) if self.neutral_parent else mols
        return shipped_weights().run([graph(mol) for mol in read], self.networks)
