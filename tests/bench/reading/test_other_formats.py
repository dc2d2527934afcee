"""Workbooks, SD files and Parquet, and the limits on every format."""

import gzip
import io

import openpyxl
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook
from rdkit import Chem

from bench.data.reading import ReadOptions, read_table
from bench.data.reading.stray_cells import compacted
from bench.errors import InputError
from bench.runtime import limits

FRAME = pd.DataFrame(
    {
        "id": ["007", "NA", "1E5"],
        "smiles": ["CCO", "C[C@H](N)O", "C/C=C/C"],
        "value": [1.234, -2, 5],
    }
)
FORMATS = ["csv", "xlsx", "sdf", "parquet"]


def record(smiles, title="", **fields):
    mol = Chem.MolFromSmiles(smiles)
    mol.SetProp("_Name", title)
    data = "".join(f">  <{name}>  (1) \n{value}\n\n" for name, value in fields.items())
    return f"{Chem.MolToMolBlock(mol)}{data}$$$$\n"


def save(frame, path):
    if path.suffix == ".sdf":
        path.write_text("".join(record(r.smiles, r.id, value=r.value) for r in frame.itertuples()))
    else:
        writers = {".csv": frame.to_csv, ".xlsx": frame.to_excel, ".parquet": frame.to_parquet}
        writers[path.suffix](path, index=False)
    return path


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_format_gives_the_same_rows(tmp_path, suffix):
    table = read_table(save(FRAME, tmp_path / f"a.{suffix}"))
    found = table.molecules()[["id", "smiles"]].assign(value=table.numbers("value"))
    assert found.to_dict("list") == FRAME.to_dict("list")


@pytest.mark.parametrize("suffix", FORMATS[1:])
def test_a_cut_file_gives_a_message(tmp_path, suffix):
    path = save(FRAME, tmp_path / f"a.{suffix}")
    path.write_bytes(path.read_bytes()[:60])
    with pytest.raises(InputError, match="Cannot read"):
        read_table(path)


def test_a_sheet_keeps_its_row_numbers_and_its_stored_numbers(tmp_path):
    rows = [[], [None, "Title"], [None, "ID", "SMILES", "mp"], [None, 7, "C", 1.234], []]
    path = workbook(tmp_path / "a.xls", Notes=[["Read me"]], Data=[*rows, [None, 8, "N", "1.234"]])
    table = read_table(path, ReadOptions(decimal=","))
    assert table.ids().to_dict() == {4: "7", 6: "8"}
    assert list(table.numbers("mp")) == [1.234, 1234]


def test_two_sheets_with_data_are_a_choice(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Old=[["smiles"], ["C"]], New=[["smiles"], ["N"]])
    with pytest.raises(InputError, match="--sheet: 'Old', 'New'"):
        read_table(path)
    assert list(read_table(path, ReadOptions(sheet="new")).cells["smiles"]) == ["N"]


def test_parquet_columns_that_are_no_cells_are_passed_over(tmp_path):
    frame = FRAME.assign(bits=[[1], [2], [3]], mol=b"\xff", value=[1.5, None, 2])
    table = read_table(save(frame, tmp_path / "a.parquet"))
    assert list(table.cells) == ["id", "smiles", "value"]
    assert list(table.cells["value"]) == ["1.5", "", "2"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_bad_record_keeps_its_place_and_its_fields(tmp_path, line_end):
    polymer = "M  STY  1   1 SRU\nM  SAL   1  1   2\nM  END"
    damage = {
        "not valid": ("  3  2  0", "  9  2  0"),
        "valence": ("  2  3  1", "  2  3  3"),
        "text label": ("M  END", "A    1\nOMe\nM  END"),
        "query": ("  1  2  1", "  1  2  8"),
        "polymer": ("M  END", polymer),
        "two structures": ("$$$$\n", record("N")),
    }
    records = [record("CCO", id=name).replace(*change) for name, change in damage.items()]
    text = "".join([*records, "\n\n", record("CCN", id="last").removesuffix("$$$$\n")])
    (tmp_path / "a.SDF").write_text(text, newline=line_end)
    *bad, good = read_table(tmp_path / "a.SDF").molecules().itertuples()
    assert [(row.id, row.smiles) for row in bad] == [(name, "") for name in damage]
    assert all(row.id in row.problem for row in bad)
    assert tuple(good) == (7, "last", "CCN", "")


@pytest.mark.parametrize("suffix", FORMATS)
def test_the_limit_on_rows_is_exact(tmp_path, monkeypatch, suffix):
    path = save(FRAME, tmp_path / f"a.{suffix}")
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    assert len(read_table(path).cells) == 3
    monkeypatch.setattr(limits, "MAX_ROWS", 2)
    with pytest.raises(InputError, match="more than 2 rows"):
        read_table(path)


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
@pytest.mark.parametrize("distinct", [True, False])
def test_a_packed_file_is_measured_unpacked(tmp_path, monkeypatch, suffix, distinct):
    frame = pd.DataFrame({"smiles": ["C" * (1000 + row * distinct) for row in range(200)]})
    path = save(frame, tmp_path / f"a.{suffix}")
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100_000)
    assert path.stat().st_size < 100_000
    with pytest.raises(InputError, match="unpacked"):
        read_table(path)


def test_a_file_over_a_gigabyte_is_refused_unread(tmp_path):
    with (tmp_path / "a.csv").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="1 GB"):
        read_table(tmp_path / "a.csv")


def test_a_stray_cell_in_the_last_column_does_not_widen_the_sheet(tmp_path):
    book = openpyxl.Workbook()
    for row in [("smiles", "mp"), *[("CCO", 1.5)] * 200]:
        book.active.append(row)
    book.active["XFD1"] = "note"
    book.save(path := tmp_path / "a.xlsx")
    loaded = CalamineWorkbook.from_filelike(io.BytesIO(compacted(path.read_bytes())))
    assert loaded.get_sheet_by_index(0, load_merged_cells=False).width == 3
    assert read_table(path).cells.loc[201].to_dict() == {"smiles": "CCO", "mp": "1.5", "note": ""}

    for column in range(1, 30):
        book.active.cell(1_048_576, column, "x")
    book.save(path)
    with pytest.raises(InputError, match="row 1048576 and column XFD"):
        read_table(path)


def test_a_compressed_file_is_measured_unpacked(tmp_path, monkeypatch):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"C\n" * 60_000))
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100_000)
    with pytest.raises(InputError, match="unpacked"):
        read_table(tmp_path / "a.gz")
