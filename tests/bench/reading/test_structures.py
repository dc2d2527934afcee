"""Structures as chemists' programs write them: lists of SMILES, InChI, molfiles and archives."""

import gzip
import re
import zipfile

import pandas as pd
import pytest
from rdkit import Chem
from rdkit.Chem import rdDistGeom

from bench.data.reading import ReadOptions, read_table
from bench.errors import InputError

ALANINE, RACEMATE = "C[C@H](N)C(=O)O", "C[C@H](N)C(=O)O |&1:1|"
THREONINES = ["C[C@@H](O)[C@H](N)C(=O)O", "C[C@H](O)[C@H](N)C(=O)O"]


@pytest.fixture
def read(tmp_path):
    def molecules(content, name="a.txt", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name, ReadOptions(**options)).molecules()

    return molecules


def pairs(molecules):
    return list(zip(molecules["id"], molecules["smiles"], strict=True))


def canonical(smiles):
    return [Chem.MolToCXSmiles(Chem.MolFromSmiles(text)) for text in smiles]


def molfile(smiles, **options):
    return Chem.MolToMolBlock(Chem.MolFromSmiles(smiles), **options)


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("CCO\nC1COCCO1\n{}\n", ["1", "2", "3"]),
        (
            "CCO ethyl alcohol\nC1COCCO1 1,4-dioxane\n{} DL\n",
            ["ethyl alcohol", "1,4-dioxane", "DL"],
        ),
        ("# stock\n\nCCO\t702\tx\nC1COCCO1\t31275\ty\n{}\t602\tz\n", ["702", "31275", "602"]),
        ("CCO lot 1\nC1COCCO1 lot 2\n{} lot 3\n", ["lot 1", "lot 2", "lot 3"]),
        ("CCO a -114.1\nC1COCCO1 b 11.8\n{} c 295\n", ["a", "b", "c"]),
        ("a,CCO,1.5\nb,C1COCCO1,2\nc,{},3\n", ["a", "b", "c"]),
        ('SMILES ID mp\nCCO "a b" 1\nC1COCCO1 c 2\n{} d 3\n', ["a b", "c", "d"]),
        ("# smiles id\nCCO a b\nC1COCCO1 c\n{} d\n", ["a b", "c", "d"]),
    ],
)
def test_a_list_of_smiles_loses_no_row(read, text, ids):
    smiles = ["CCO", "C1COCCO1", RACEMATE]
    assert pairs(read(text.format(RACEMATE))) == list(zip(ids, smiles, strict=True))


def test_a_faulty_first_smiles_is_no_header(read):
    assert list(read("CC(=O\nCCO\nCCN\n")["smiles"]) == ["CC(=O", "CCO", "CCN"]


def test_a_space_that_would_move_the_cells_is_refused(read):
    with pytest.raises(InputError, match="row 3 has 4 cells"):
        read("smiles id mp\nCCO a 1\nCCN b > 300\n")


@pytest.mark.parametrize("header", ["", "smiles\n"])
def test_one_column_keeps_its_blank_rows(read, header):
    rows = ["CCO", "", "", "C[C@H](O)[C@H](C)N |&1:1,3|"]
    assert list(read(header + "\n".join(rows) + "\n\n")["smiles"]) == rows


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_a_missing_smiles_keeps_its_place_in_every_format(tmp_path, suffix):
    frame, path = pd.DataFrame({"smiles": [None, "C", None, "N"]}), tmp_path / f"a.{suffix}"
    getattr(frame, f"to_{suffix.replace('xlsx', 'excel')}")(path, index=False)
    for source in (path, frame):
        assert list(read_table(source).molecules()["smiles"]) == ["", "C", "", "N"]


def test_a_dataframe_gives_its_named_index_and_its_molecules():
    cells = {"mol_smiles": [Chem.MolFromSmiles(RACEMATE), "CCO"], "y": [1.234, None]}
    table = read_table(pd.DataFrame(cells, pd.Index([7.0, 8.0], name="ID")))
    assert pairs(table.molecules()) == [("7", RACEMATE), ("8", "CCO")]
    assert list(table.cells["y"]) == ["1.234", ""]


@pytest.mark.parametrize("write", [lambda s: Chem.MolToInchi(Chem.MolFromSmiles(s)), molfile])
def test_a_column_of_inchi_or_molfiles_is_known_by_its_cells(read, write):
    texts = [
        write(ALANINE),
        write("C/C=C/C"),
        write("CC").replace("C2H6", "?").replace("  2  1", ""),
    ]
    found = read(pd.DataFrame({"drawing": texts, "y": 1}).to_csv(index=False))
    assert list(found["smiles"]) == [ALANINE, "C/C=C/C", ""]
    assert "not valid" in found["problem"].iloc[2]


@pytest.mark.parametrize("other", ["IsomericSMILES", "smiles_stereo", "InChI"])
def test_the_column_with_more_stereochemistry_is_used(read, other):
    fuller = [ALANINE, "C/C=C\\C", "C[C@H](F)Cl", "CCO"]
    written = (
        [Chem.MolToInchi(Chem.MolFromSmiles(s)) for s in fuller] if other == "InChI" else fuller
    )
    flat = ["CC(N)C(=O)O", "CC=CC", "CC(F)Cl.O", "OCC"]
    text = pd.DataFrame({"smiles": flat, other: written}).to_csv(index=False)
    assert list(read(text)["smiles"]) == [*fuller[:2], *flat[2:]]
    assert list(read(text, smiles="smiles")["smiles"]) == flat


def test_an_sdf_is_known_under_any_name_and_inside_an_archive(read, tmp_path):
    text = f"{molfile(ALANINE)}$$$$\n{molfile(RACEMATE, forceV3000=True)}$$$$\n"
    with zipfile.ZipFile(tmp_path / "z", "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("export/a.dat", "__MACOSX/._a.dat", "README.txt"):
            archive.writestr(name, text)
    for content in (text, gzip.compress(text.encode()), (tmp_path / "z").read_bytes()):
        assert list(read(content)["smiles"]) == [ALANINE, RACEMATE]
    with zipfile.ZipFile(tmp_path / "z", "a") as archive:
        archive.writestr("b.csv", "")
    with pytest.raises(InputError, match=r"'export/a.dat', 'b.csv'"):
        read_table(tmp_path / "z")


@pytest.mark.parametrize("with_hydrogens", [False, True])
def test_atom_parities_give_the_stereochemistry_where_nothing_else_does(read, with_hydrogens):
    records = []
    for smiles in THREONINES:
        mol = Chem.AddHs(Chem.MolFromSmiles(smiles))
        rdDistGeom.EmbedMolecule(mol, randomSeed=0)  # RDKit writes parities only for 3D
        block = Chem.MolToMolBlock(mol if with_hydrogens else Chem.RemoveHs(mol)).replace("3D", "")
        block = re.sub(r"(?m)^(?: +-?\d\.\d{4}){3}", "    0.0000" * 3, block)
        records.append(re.sub(r"(?m)^([ \d]{8}1)  [16]$", r"\1  0", block) + "$$$$\n")
    assert list(read("".join(records))["smiles"]) == canonical(THREONINES)


def test_the_chiral_flag_parts_a_racemate_from_the_same_drawing(read):
    plain = f"{molfile(ALANINE)}$$$$\n"
    flagged = plain.replace("  6  5  0  0  0", "  6  5  0  0  1")
    assert list(read(plain * 2)["smiles"]) == [ALANINE, ALANINE]
    assert list(read(flagged + plain)["smiles"]) == [ALANINE, RACEMATE]


def test_a_flat_drawing_shows_cis_and_trans_at_platinum(read):
    def drawn(*corners):
        mol, places = Chem.MolFromSmiles("[Pt](Br)(Br)(C)C"), Chem.Conformer(5)
        for atom, (x, y) in enumerate(corners, start=1):
            places.SetAtomPosition(atom, (x, y, 0))
        places.Set3D(False)
        mol.AddConformer(places)
        return f"{Chem.MolToMolBlock(mol)}$$$$\n"

    north, east, south, west = (0, 1.5), (1.5, 0), (0, -1.5), (-1.5, 0)
    text = drawn(north, east, south, west) + drawn(east, north, south, west)
    found = read(text + drawn(north, south, east, west))["smiles"]
    # With like ligands written side by side, SP1 and SP3 are both cis, and SP2 is trans.
    assert list(found) == [f"[CH3][Pt@SP{n}]([CH3])([Br])[Br]" for n in (1, 3, 2)]


def test_a_tag_with_two_values_is_read_as_neither(tmp_path):
    tags = ">  <mp>\n{}\n\n>  <mp>\n{}\n\n$$$$\n"
    (tmp_path / "a.sdf").write_text("".join(molfile("C") + tags.format(5, y) for y in (5, 6)))
    table = read_table(tmp_path / "a.sdf")
    assert list(table.cells["mp"]) == ["5", "5 and 6 (the tag is repeated)"]
