"""Column names, and finding the row that holds them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

SEARCHED_ROWS = 100
# For each kind of column, its plain name and then the names that stand in for it.
SMILES_NAMES = (
    "smiles",
    "canonical smiles",
    "isomeric smiles",
    "smiles string",
    "smi",
    "structure",
    "cxsmiles",
    "#smiles",
)
OTHER_NOTATIONS = ("inchi", "standard inchi", "molfile", "molblock", "mol", "ctab")
ID_NAMES = ("id", "compound id", "molecule id", "mol id", "molecule chembl id")


class Header(NamedTuple):
    """Of two candidates, the greater is the likelier."""

    known: int  # how many of the expected names it holds
    width: int
    earliness: int

    @property
    def position(self) -> int:
        return -self.earliness


def name_key(name: str) -> str:
    """The same for names that differ in letter case, spacing or underscores."""
    return re.sub(r"[\s_\u200b\ufeff]", "", unicodedata.normalize("NFKC", name).casefold())


def find_header(rows: Sequence[Sequence[str]], expected: Collection[str]) -> Header:
    """The row with most of the expected names, or else the first of the widest rows."""
    wanted = set(map(name_key, expected))
    candidates = [Header(0, 0, 0)]
    for position, row in enumerate(rows):
        keys = [key for key in map(name_key, row) if key]
        candidates.append(Header(len(wanted.intersection(keys)), len(keys), -position))
    return max(candidates)


def column_labels(names: Sequence[str]) -> list[str]:
    """The names, with the column's number where a name is missing or is used twice."""
    uses = Counter(names)
    return [
        name if name and uses[name] == 1 else f"{name} #{number}".strip()
        for number, name in enumerate(names, start=1)
    ]
