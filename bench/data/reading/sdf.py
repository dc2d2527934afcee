"""SD files. Records are cut apart here, as RDKit's suppliers lose the fields of a bad record."""

import re
from collections.abc import Iterator

import pandas as pd
from rdkit import Chem, rdBase

from bench.data.reading.grid import Grid, batches, check_rows, clean
from bench.errors import InputError
from bench.runtime import limits

_RECORD_END = re.compile(r"^\$\$\$\$[ \t]*(?:\n|\Z)", re.MULTILINE)
_FIELD = re.compile(r"^>[^<\n]*<(.*)>[^>\n]*\n((?:(?!>.*<.*>).*\S.*\n?)*)", re.MULTILINE)
_COUNTS_LINE = re.compile(r"^.*V[23]000[ \t]*$", re.MULTILINE)
_POLYMER_GROUPS = {"SRU", "COP", "MON", "MER", "CRO", "GRA", "MOD", "ANY"}


def _records(text: str) -> Iterator[str]:
    start = 0
    for end in _RECORD_END.finditer(text):
        yield text[start : end.start()]
        start = end.end()
    if text[start:].strip():
        yield text[start:]


def _with_three_header_lines(record: str) -> str:
    """Editors add or drop blank lines before a record, and the format counts its lines."""
    if not (counts := _COUNTS_LINE.search(record)):
        return record
    header = ["", "", "", *record[: counts.start()].split("\n")[:-1]]
    return "\n".join([*header[-3:], record[counts.start() :]])


def _smiles(record: str) -> str:
    if record.count("\nM  END") > 1:
        raise ValueError("the record holds two structures: a line with $$$$ is missing")
    draft = Chem.MolFromMolBlock(record, sanitize=False)
    if draft is None:
        raise ValueError("the structure block is not valid")
    if not draft.GetNumAtoms():
        raise ValueError("the structure block has no atoms")
    if (size := draft.GetNumHeavyAtoms()) > limits.MAX_HEAVY_ATOMS:
        raise ValueError(f"{size} heavy atoms are over the limit of {limits.MAX_HEAVY_ATOMS}")
    # SMILES would show each of these as some plain molecule that was not meant.
    if any(atom.HasProp("molFileAlias") for atom in draft.GetAtoms()):
        raise ValueError("the structure has a text label in place of atoms")
    if any(part.HasQuery() for part in (*draft.GetAtoms(), *draft.GetBonds())):
        raise ValueError("the structure has a query atom or bond, so it is no one compound")
    if any(g.GetProp("TYPE") in _POLYMER_GROUPS for g in Chem.GetMolSubstanceGroups(draft)):
        raise ValueError("the structure is a polymer")
    if (mol := Chem.MolFromMolBlock(record)) is None:
        raise ValueError("the structure has an impossible valence or aromatic ring")
    return str(Chem.MolToSmiles(mol))


def _drawn(record: str) -> tuple[str, str, str]:
    block = _with_three_header_lines(record)
    title = block.partition("\n")[0]
    try:
        return _smiles(block), "", title
    except ValueError as problem:
        return "", str(problem), title


def read_sdf(text: str) -> Grid:
    check_rows(text.count("$$$$\n") + text.count("$$$$\r"))
    text = re.sub(r"\r?\r?\n|\r", "\n", text)
    if "M  END" not in text:
        raise InputError("it holds no structure block.")
    fields: list[pd.DataFrame] = []
    drawn: list[tuple[str, str, str]] = []
    with rdBase.BlockLogs():
        for batch in batches(filter(str.strip, _records(text)), width=100):
            fields.append(pd.DataFrame([dict(_FIELD.findall(r)) for r in batch], dtype="str"))
            drawn += map(_drawn, batch)
    cells = pd.concat(fields).fillna("").set_axis(range(1, len(drawn) + 1)).apply(clean)
    structures = pd.DataFrame(drawn, cells.index, ["smiles", "problem", "title"], dtype="str")
    structures["title"] = clean(structures["title"])
    names = list(cells.columns)
    return Grid(names, cells.set_axis(range(len(names)), axis=1), drawn=structures)
