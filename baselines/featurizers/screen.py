"""Rules out most of a list of SMARTS patterns at once, so that RDKit searches for only a few.

A pattern can match only if each of its atoms, and each of its bonds together with the atoms at
its ends, matches somewhere. Every such need is one bit of a large integer. RDKit is asked once
which needs a kind of atom or bond meets.
"""

import re
from collections.abc import Hashable, Sequence
from itertools import accumulate

from rdkit import Chem

from .skeleton import Skeleton

# What an atom's kind decides. A query that asks anything else is taken to match every atom.
_DECIDED = re.compile(
    r"Atom(And|Or|Null|Type|AtomicNum|IsAromatic|IsAliphatic|HCount|FormalCharge|ExplicitDegree"
    r"|TotalDegree|TotalValence|InNRings|Isotope)"
)


def _alternatives(atom: str) -> list[str]:
    """Patterns of which one must match: `A` and `B` for the atom `[$(A),$(B);...]`, else none."""
    depths = accumulate((letter == "(") - (letter == ")") for letter in atom)
    outline = "".join("_" if depth else each for each, depth in zip(atom, depths, strict=True))
    first = re.match(r"\[(\$_+\),)*\$_+\)(?=[;\]]|&[^,]*$)", outline)
    parts = re.finditer(r"\$_(_+)\)", first[0] if first else "")
    return [atom[part.start(1) : part.end(1)] for part in parts]


def _is_decided(query: Chem.Atom) -> bool:
    return all(_DECIDED.fullmatch(line.split()[0]) for line in query.DescribeQuery().splitlines())


class Screen:
    def __init__(self, patterns: Sequence[str]) -> None:
        self._bits: dict[tuple[str, ...], int] = {}
        self._queries: list[Chem.Mol] = []  # they own the atoms and bonds below
        # By SMARTS: a query, and the needs in which it stands alone, first and second.
        self._atoms: dict[str, tuple[Chem.Atom | None, list[int]]] = {}
        self._bonds: dict[str, tuple[Chem.Bond, list[int]]] = {}
        self._needs = [
            (at, needs) for at, each in enumerate(patterns) for needs in self._ways(each)
        ]
        self._met_by_atom: dict[Hashable, tuple[int, int, int]] = {}
        self._met_by_bond: dict[Hashable, int] = {}

    def _bit(self, *need: str) -> int:
        return self._bits.setdefault(need, 1 << len(self._bits))

    def _ways(self, smarts: str) -> set[int]:
        """The needs of each way in which the pattern can match."""
        ways = {self._register(query := Chem.MolFromSmarts(smarts))}
        for atom in query.GetAtoms():
            inner = {way for each in _alternatives(atom.GetSmarts()) for way in self._ways(each)}
            ways = {own | other for own in ways for other in inner or [0]}
        return ways

    def _register(self, query: Chem.Mol) -> int:
        self._queries.append(query)
        needs, names = 0, []
        for atom in map(query.GetAtomWithIdx, range(query.GetNumAtoms())):
            names.append(name := atom.GetSmarts())
            if name not in self._atoms:
                self._atoms[name] = (atom if _is_decided(atom) else None, [self._bit(name), 0, 0])
            needs |= self._bit(name)
        for bond in map(query.GetBondWithIdx, range(query.GetNumBonds())):
            first, second = names[bond.GetBeginAtomIdx()], names[bond.GetEndAtomIdx()]
            bit = self._bit(first, bond.GetSmarts(), second)
            self._atoms[first][1][1] |= bit
            self._atoms[second][1][2] |= bit
            self._bonds.setdefault(bond.GetSmarts(), (bond, [0]))[1][0] |= bit
            needs |= bit
        return needs

    def _learn_atom(self, kind: Hashable, atom: Chem.Atom) -> tuple[int, int, int]:
        met = [bits for query, bits in self._atoms.values() if query is None or query.Match(atom)]
        alone, first, second = map(sum, zip([0, 0, 0], *met, strict=True))
        self._met_by_atom[kind] = alone, first, second
        return alone, first, second

    def _learn_bond(self, kind: Hashable, bond: Chem.Bond) -> int:
        met = sum(bits for query, (bits,) in self._bonds.values() if query.Match(bond))
        self._met_by_bond[kind] = met
        return met

    def candidates(self, skeleton: Skeleton) -> set[int]:
        """The positions of the patterns that may match. No other does."""
        kinds = zip(
            skeleton.elements.tolist(),
            skeleton.masses,
            skeleton.aromatic,
            skeleton.hydrogens,
            skeleton.formal_charges,
            skeleton.degrees.tolist(),
            map(Chem.Atom.GetTotalValence, skeleton.atoms),
            map(skeleton.mol.GetRingInfo().NumAtomRings, range(skeleton.size)),
            strict=True,
        )
        atoms = [
            self._met_by_atom.get(kind) or self._learn_atom(kind, atom)
            for kind, atom in zip(kinds, skeleton.atoms, strict=True)
        ]
        met = 0
        for (a, b), type_, bond in zip(
            skeleton.pairs, skeleton.bond_types, skeleton.bonds, strict=True
        ):
            bond_kind = type_, bond.IsInRing()
            by_bond = self._met_by_bond.get(bond_kind) or self._learn_bond(bond_kind, bond)
            met |= by_bond & (atoms[a][1] & atoms[b][2] | atoms[b][1] & atoms[a][2])
        for alone, _, _ in atoms:
            met |= alone
        return {index for index, needs in self._needs if needs & met == needs}
