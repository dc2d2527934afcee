import numpy as np
import pandas as pd
import pytest

from bench.baselines.featurizers.descriptor_file import DescriptorFile
from bench.errors import InputError

ROWS = pd.DataFrame({"smiles": ["CCO", "CCN", "CCC"]}, ["007", "7", "NA"])


@pytest.fixture
def look_up(tmp_path):
    def run(text, **settings):
        (path := tmp_path / "moe.csv").write_text(text, "utf-8")
        return DescriptorFile(str(path), **settings).lookup(ROWS)

    return run


def test_rows_are_joined_by_their_ids_as_text(look_up):
    found = look_up("ID;name;vsa;apol\nNA;x;3,5;\nother;y;9;9\n007;z;1,5;2\n")
    expected = pd.DataFrame({"vsa": [3.5, 1.5], "apol": [np.nan, 2]}, ["NA", "007"])
    pd.testing.assert_frame_equal(found, expected, check_names=False)


def test_labels_are_no_descriptors(look_up):
    found = look_up("id,Value,logS,Solubility,pIC50,vsa\n7,1,2,3,4,5\n", ignore=["pic50"])
    assert list(found) == ["vsa"]


def test_an_id_that_names_another_structure_is_not_joined(look_up):
    found = look_up("id,smiles,vsa\n007,OCC,1\n7,c1ccccc1,2\nNA,,3\n")
    assert list(found.index) == ["007", "NA"]


def test_a_row_without_values_is_absent_and_an_exact_copy_is_harmless(look_up):
    assert look_up("id,vsa\n007,\n7,2\n7,2\n")["vsa"].to_dict() == {"7": 2}


def test_a_file_for_other_molecules_gives_no_rows(look_up):
    assert look_up("id,smiles,vsa\nx,C,1\n").shape == (0, 1)


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        ("id,vsa\n7,1\n7,2\n", {}, "row 3: the id '7' recurs"),
        ("code,vsa\n7,1\n", {}, "featurizer.file.id=COLUMN"),
        ("id,name,value\n7,x,1\n", {}, "no numeric column"),
        ("id,vsa\n7,1\n", {"ignore": ["mp"]}, "no column 'mp'"),
    ],
)
def test_a_doubtful_file_is_refused(look_up, text, settings, message):
    with pytest.raises(InputError, match=message):
        look_up(text, **settings)


def test_the_path_must_be_given():
    with pytest.raises(InputError, match=r"featurizer\.file\.path"):
        DescriptorFile(None)
