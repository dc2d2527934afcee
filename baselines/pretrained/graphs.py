"""Molecules as the network reads them. Stereochemistry and isotopes play no part."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem, rdBase

_PERIOD_ENDS = np.array([0, 2, 10, 18, 36, 54, 86, 118])
_COMMON_ELEMENTS = [6, 7, 8, 9, 14, 15, 16, 17, 35, 53]
_RING_SIZES = 8  # 3 to 9, and larger
# Twice the bond order. A dative bond has an order in one direction only, and counts as single.
_BOND_ORDERS = (2, 3, 4, 6)


class Graph(NamedTuple):
    # Bytes, since they pass between processes many times faster than small arrays.
    atoms: bytes  # for each: element, hydrogens, charge + 2, hybridisation, equals, rings, sizes
    bonds: bytes  # int16 triples, for each direction in order of atom: atom, neighbour, order

    @property
    def size(self) -> int:
        return len(self.atoms) // 7


class Batch(NamedTuple):
    """In the tables of positions, the number of atoms stands for none."""

    atoms: NDArray[np.float32]
    neighbours: NDArray[np.int64]  # of each atom
    members: NDArray[np.int64]  # of each molecule
    owners: NDArray[np.int64]  # the molecule of each atom


def graph(mol: Chem.Mol) -> Graph:
    if mol.GetNumAtoms() > mol.GetNumHeavyAtoms() > 0:
        with rdBase.BlockLogs():
            mol = Chem.RemoveAllHs(mol, sanitize=False)
        Chem.SanitizeMol(mol, catchErrors=True)
    count = mol.GetNumAtoms()
    rings, sizes = [0] * count, [0] * count
    for ring in mol.GetRingInfo().AtomRings():
        flag = 1 << min(len(ring) - 3, _RING_SIZES - 1)
        for index in ring:
            rings[index] += 1
            sizes[index] |= flag
    # Symmetric molecules pack well, and so melt high.
    ranks = list(
        Chem.CanonicalRankAtoms(mol, breakTies=False, includeChirality=False, includeIsotopes=False)
    )
    equals = [0] * count
    for rank in ranks:
        equals[rank] += 1
    # In this order, sums round alike however the molecule was drawn.
    order = sorted(range(count), key=ranks.__getitem__)
    atoms: list[int] = []
    for index in order:
        atom = mol.GetAtomWithIdx(index)
        atoms += (
            atom.GetAtomicNum(),
            atom.GetTotalNumHs(),
            max(atom.GetFormalCharge() + 2, 0),
            atom.GetHybridization(),
            min(equals[ranks[index]], 4),
            min(rings[index], 3),
            sizes[index],
        )
    orders = Chem.GetAdjacencyMatrix(mol, useBO=True, force=True)
    orders = np.maximum(orders, orders.T).take(order, 0).take(order, 1)
    start, end = orders.nonzero()
    bonds = np.array([start, end, 2 * orders[start, end]], np.int16)
    return Graph(bytes(atoms), bonds.T.tobytes())


def _one_hot(values: NDArray[Any], size: int) -> NDArray[np.bool_]:
    return np.eye(size, dtype=bool).take(values, axis=0, mode="clip")


def _element_table() -> NDArray[np.bool_]:
    """Period and group as well, so that a rare element is read as one like it."""
    number = np.arange(119)
    period = np.searchsorted(_PERIOD_ENDS, number)
    from_left, from_right = number - _PERIOD_ENDS[period - 1], _PERIOD_ENDS[period] - number
    group = np.where((from_left <= 2) & (number != 2), from_left, np.maximum(18 - from_right, 3))
    common = number[:, None] == _COMMON_ELEMENTS
    return np.hstack([common, _one_hot(period - 1, 6), _one_hot(group - 1, 18)])


_ELEMENTS = _element_table()


def _padded(groups: NDArray[Any], values: NDArray[Any], count: int, none: int) -> NDArray[np.int64]:
    """A row of `values` for each of `count` groups. `groups` is sorted."""
    lengths = np.bincount(groups, minlength=count)
    # ONNX Runtime adds in fours, so at any other width a sum's rounding depends on the batch.
    table = np.full((count, 4 * max(-(-lengths.max() // 4), 1)), none, np.int64)
    table[groups, np.arange(len(groups)) - (np.cumsum(lengths) - lengths)[groups]] = values
    return table


def batch(graphs: Sequence[Graph]) -> Batch:
    sizes = np.array([each.size for each in graphs])
    codes = np.frombuffer(b"".join(each.atoms for each in graphs), np.uint8).reshape(-1, 7)
    bonds = np.frombuffer(b"".join(each.bonds for each in graphs), np.int16).reshape(-1, 3)
    shift = np.repeat(np.cumsum(sizes) - sizes, [len(each.bonds) // 6 for each in graphs])
    start, end, count = bonds[:, 0] + shift, bonds[:, 1] + shift, len(codes)
    element, hydrogens, charge, hybridisation, equals, rings, ring_sizes = codes.T
    columns = [
        _ELEMENTS[element],
        _one_hot(hydrogens, 5),
        _one_hot(charge, 6),
        _one_hot(hybridisation, 6),
        _one_hot(equals - 1, 4),
        _one_hot(rings, 4),
        np.unpackbits(ring_sizes[:, None], axis=1),
        *(
            _one_hot(np.bincount(start[bonds[:, 2] == order], minlength=count), most + 1)
            for order, most in zip(_BOND_ORDERS, (4, 3, 2, 1), strict=True)
        ),
    ]
    owners = np.repeat(np.arange(len(graphs)), sizes)
    return Batch(
        np.concatenate(columns, axis=1, dtype=np.float32),
        _padded(start, end, count, count),
        _padded(owners, np.arange(count), len(graphs), count),
        owners,
    )


METHANE = graph(Chem.MolFromSmiles("C"))
ATOM_FEATURES = batch([METHANE]).atoms.shape[1]
