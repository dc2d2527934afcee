"""SD files. Records are cut apart here, as RDKit's suppliers lose the fields of a bad record."""

import re
from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from bench.chem.parse import smiles_of, try_parse
from bench.data.reading.grid import Grid, batches, check_rows, clean
from bench.data.reading.molfiles import (
    COUNTS_LINE,
    racemate,
    read_molfile,
    with_three_header_lines,
)
from bench.errors import InputError

_RECORD_END = re.compile(r"^\$\$\$\$[ \t]*(?:\n|\Z)", re.MULTILINE)
_FIELD = re.compile(r"^>[^<\n]*<(.*)>[^>\n]*\n((?:(?!>.*<.*>).*\S.*\n?)*)", re.MULTILINE)
_CHIRAL_FLAG = "_MolFileChiralFlag"


def is_sdf(text: str) -> bool:
    """A molfile in a cell of a table stands inside quotation marks."""
    top = text[:2000].replace("\r", "\n")
    counts = COUNTS_LINE.search(top)
    return counts is not None and top.count('"', 0, counts.end()) % 2 == 0 and "M  END" in text


def _records(text: str) -> Iterator[str]:
    start = 0
    for end in _RECORD_END.finditer(text):
        yield text[start : end.start()]
        start = end.end()
    if text[start:].strip():
        yield text[start:]


def _fields(record: str) -> dict[str, str]:
    """A tag with two values gives a cell that shows both, and so is read as neither."""
    values: dict[str, list[str]] = defaultdict(list)
    for name, text in _FIELD.findall(record):
        if text.strip() not in (given := values[name]) and text.strip():
            given.append(text.strip())
    return {
        name: " and ".join(given) + " (the tag is repeated)" * (len(given) > 1)
        for name, given in values.items()
    }


def _drawn(record: str) -> tuple[str, str, str, bool]:
    block = with_three_header_lines(record)
    title = block.partition("\n")[0]
    try:
        mol = read_molfile(block)
    except ValueError as problem:
        return "", str(problem), title, False
    return (
        smiles_of(mol),
        "",
        title,
        bool(mol.HasProp(_CHIRAL_FLAG) and mol.GetIntProp(_CHIRAL_FLAG)),
    )


def _with_racemates(smiles: "pd.Series[str]", absolute: "pd.Series[bool]") -> "pd.Series[str]":
    """A drawing without the chiral flag is a racemate, but many programs never set the flag.

    So it counts only where the file holds the same drawing with the flag too.
    """
    racemic = ~absolute & smiles.isin(smiles[absolute]) & smiles.str.fullmatch(r"\S*@[@H\]]\S*")
    mols = {text: try_parse(text)[0] for text in smiles[racemic]}
    mixtures = {text: smiles_of(racemate(mol)) for text, mol in mols.items() if mol}
    return smiles.mask(racemic & smiles.isin(mixtures), smiles.map(mixtures))


def read_sdf(text: str) -> Grid:
    check_rows(text.count("$$$$\n") + text.count("$$$$\r"))
    text = re.sub(r"\r?\r?\n|\r", "\n", text)
    if "M  END" not in text:
        raise InputError("it holds no structure block.")
    fields: list[pd.DataFrame] = []
    drawn: list[tuple[str, str, str, bool]] = []
    for batch in batches(filter(str.strip, _records(text)), width=100):
        fields.append(pd.DataFrame(list(map(_fields, batch)), dtype="str"))
        drawn += map(_drawn, batch)
    cells = pd.concat(fields).fillna("").set_axis(range(1, len(drawn) + 1)).apply(clean)
    structures = pd.DataFrame(drawn, cells.index, ["smiles", "problem", "title", "absolute"])
    structures["smiles"] = _with_racemates(structures["smiles"], structures.pop("absolute"))
    structures["title"] = clean(structures["title"])
    names = list(cells.columns)
    return Grid(names, cells.set_axis(range(len(names)), axis=1), drawn=structures)
