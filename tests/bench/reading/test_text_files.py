"""CSV as people save it gives what the clean file gives, or a message that names the cause."""

import bz2
import csv
import gzip
import io
import lzma
import math
import unicodedata

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.data.reading import ReadOptions, read_table
from bench.data.reading.dates import parse_dates
from bench.data.writing import csv_text, write_csv
from bench.errors import InputError

CLEAN = "id,smiles,value\n007,CCO,-1.25\nNA,CCC,1234.5\n1E5,CCN,3\nµ-é,CCF,0.125\n"
EXPECTED = [("007", "CCO", -1.25), ("NA", "CCC", 1234.5), ("1E5", "CCN", 3), ("µ-é", "CCF", 0.125)]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED_AS = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "UTF-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-16, big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "decimal commas": EUROPEAN,
    "grouped digits": EUROPEAN.replace("1234", "1.234"),
    "no-break spaces": EUROPEAN.replace("1234", "1\u00a0234"),
    "typographic minus": CLEAN.replace("-1", "−1"),
    "a line for Excel": "sep=;\n" + EUROPEAN,
    "title and details": 'Results, "final", 2024, v2\nID,77\n\n' + CLEAN,
    "padded names": CLEAN.replace("id,smiles,value", " ID ,Canonical_SMILES,  Value"),
    "blank rows": CLEAN.replace("\nNA", "\n\n , ,\nNA") + ",,\n",
    "separator after each row": CLEAN.replace("\n", ",\n").replace("value,", "value"),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "zstd": pa.compress(CLEAN.encode(), "zstd", asbytes=True),
    "spaces": CLEAN.replace(",", "  "),
    "code fence": f"```csv\n{CLEAN}```\n",
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("reading") / "mp (1).csv"

    def read_content(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, ReadOptions(**options), expect=["value"])

    return read_content


def content_of(table):
    molecules, values = table.molecules(), table.numbers(table.column("value"))
    return list(zip(molecules["id"], molecules["smiles"], values, strict=True))


@pytest.mark.parametrize("how", SAVED_AS)
def test_a_file_as_people_save_it_reads_as_the_clean_one(read, how):
    assert content_of(read(SAVED_AS[how])) == EXPECTED


def test_another_code_page_can_be_named(read):
    table = read("id,smiles\nЩи,CCO\n".encode("cp1251"), encoding="cp1251")
    assert list(table.ids()) == ["Щи"]


def test_rows_are_numbered_as_in_a_spreadsheet_and_ids_as_they_come(read):
    table = read('Title\n\nsmiles,note\nCCO,"two\nlines"\n\nCCC,\n')
    assert table.ids().to_dict() == {4: "1", 6: "2"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no table"),
        ("id,smiles,value\n", "no rows"),
        ("smiles,value\nCCO,1\nCCC,1,5\n", "row 3 has more cells"),
        ("smiles,value,note\nCCO,1,5,\nCCC,2,\n", "row 2 has more cells"),
        ('smiles,value\nCCO,"1\nCCC,2\n', "row 2 has a stray quotation mark"),
        ("compound,value\nCCO,1\n", "'compound', 'value'.*--smiles"),
        ("smiles,value,value\nCCO,1,2\n", "'value #2', 'value #3'"),
        ("smi,structure,value\nCCO,CC,1\n", "'smi', 'structure'"),
        ('smiles,value\nCCO,5\nCCC,"1,234"\n', "row 3: 1,234 could mean 1234 or 1.234.*--decimal"),
        ("smiles;value\nCCO;1.234\nCCC;7\n", "1.234 could mean"),
        ("smiles;value\nCCO;1.234\nCCC;7,5\n", "1.234 could mean"),
        ('smiles,value\nCCO,1.5\nCCC,"121,123"\n', "121,123 could mean"),
        (gzip.compress(CLEAN.encode())[:-9], "cut short"),
        (CLEAN.replace("µ-é", "a").encode("utf-16-le"), "--encoding"),
    ],
    ids=range(14),
)
def test_a_doubt_is_named_and_not_guessed(read, content, message):
    with pytest.raises(InputError, match=message):
        content_of(read(content))


@pytest.mark.parametrize(
    ("cells", "decimal", "expected"),
    [
        (["1,234"], ",", [1.234]),
        (["1,234"], ".", [1234]),
        (["1.234"], ",", [1234]),
        (["1,234", "0,500"], None, [1.234, 0.5]),
        (["1,234", "2,345.5"], None, [1234, 2345.5]),
        (["1,234E-03"], None, [0.001234]),
    ],
)
def test_the_column_or_the_user_settles_the_decimal_mark(read, cells, decimal, expected):
    table = read("smiles;value\n" + "\n".join(f"C;{cell}" for cell in cells), decimal=decimal)
    assert list(table.numbers("value")) == expected


def test_what_is_not_one_finite_number_is_missing(read):
    cells = ["", "NaN", "inf", "1e999", "#N/A", "1_000", "10²", "12 345", "1.2.3", "(5)", "0x10"]
    table = read("smiles;value\n" + "\n".join(f"C;{cell}" for cell in cells))
    assert table.numbers("value").isna().sum() == len(cells)


ids = st.text("aZé°µ0179E.,;\t\"'|=-+@\n ", min_size=1, max_size=8).filter(lambda s: s == s.strip())


@given(
    rows=st.lists(st.tuples(ids, st.integers(-(10**8), 10**8)), min_size=1, max_size=6),
    separator=st.sampled_from(",;\t|"),
    mark=st.sampled_from(".,"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    titles=st.integers(0, 3),
    order=st.permutations(range(3)),
)
def test_any_dialect_gives_the_same_table(
    read, rows, separator, mark, encoding, line_end, titles, order
):
    expected = [(f"x{id_}", "CC(=O)[O-]", hundredths / 100) for id_, hundredths in rows]
    lines = [(id_, smiles, f"{value:.2f}".replace(".", mark)) for id_, smiles, value in expected]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=line_end)
    writer.writerows([["Export, März"]] * titles)
    writer.writerows([line[at] for at in order] for line in [("Id", "SMILES ", "value"), *lines])
    assert content_of(read(text.getvalue().encode(encoding))) == expected


@given(st.binary(max_size=60) | st.text(max_size=60).map(lambda text: f"smiles,value\n{text}"))
def test_any_content_gives_a_table_or_a_message(read, content):
    try:
        rows = content_of(read(content))
    except InputError as error:
        assert "mp (1).csv" in str(error)
    else:
        assert rows and not any(math.isinf(value) for _, _, value in rows)


@given(st.lists(st.tuples(ids, st.floats(-1e12, 1e12)), min_size=1, max_size=6))
def test_what_we_write_is_no_formula_and_reads_back_unchanged(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    expected = [(id_, "C", value) for id_, value in [*rows, ("=1+1", 0), ("'=1", 0)]]
    write_csv(pd.DataFrame(expected, columns=["id", "smiles", "value"]), path)
    assert content_of(read_table(path)) == expected
    with path.open(newline="", encoding="utf-8") as file:
        starts_a_formula = [row[0] for row in csv.reader(file) if row[0][0] in "=+-@"]
    starts_a_formula = [text for text in starts_a_formula if text != "="]
    assert pd.to_numeric(pd.Series(starts_a_formula), errors="coerce").notna().all()


def test_a_carriage_return_in_a_cell_ends_no_row(read):
    text = csv_text(pd.DataFrame({"id": ["a\rb"], "smiles": "C", "value": 1}))
    assert content_of(read(text)) == [("a\nb", "C", 1)]


@pytest.mark.parametrize(
    "texts",
    [
        ["2024-02-01 13:05:00", "2024-01-31T00:00:00Z"],
        ["01/02/2024", "31/01/2024"],
        ["2/1/24 1:05 PM", "1/31/24"],
        ["1 Feb 2024", "January 31, 2024"],
    ],
)
def test_dates_are_read_by_the_whole_column(texts):
    assert list(parse_dates(pd.Series(texts)).astype(str)) == ["2024-02-01", "2024-01-31"]


@pytest.mark.parametrize("texts", [["01/02/2024"], ["31/01/2024", "01/31/2024"], ["24-01-13"]])
def test_a_date_in_doubt_is_not_guessed(texts):
    with pytest.raises(InputError, match="--date-order"):
        parse_dates(pd.Series(texts))


def test_the_user_settles_the_order_of_a_date():
    assert parse_dates(pd.Series(["01/02/2024"]), "mdy")[0] == pd.Timestamp("2024-01-02")
