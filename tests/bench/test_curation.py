import pandas as pd
import pytest

from bench.curation import Curation


def curation(*rows):
    table = pd.DataFrame(rows, columns=["id", "smiles", "value", "source"])
    return Curation(table.set_index("id"))


@pytest.mark.parametrize(
    ("smiles", "reason"),
    [
        ("c1ccccc", "not valid"),
        ("CCCC O", "space"),
        ("CCO", "fewer than 4 heavy atoms"),
        ("IC(I)(I)C(I)(I)C(I)(I)C(I)(I)C(I)(I)I", "molecular weight over 1400"),
        ("C" * 24, "more than 20 rotatable bonds"),
        ("OC(=O)c1ccccc1.O", "solvate"),
        ("c1ccc2ccccc2c1.Clc1ccccc1", "several components"),
        ("OS(O)(=O)=O", "inorganic"),
        ("CC[Sn](CC)(CC)CC", "organometallic"),
        ("CCCC[n+]1ccccc1.[Br-]", "no neutral form"),
        ("[C]c1ccccc1", "radical"),
    ],
)
def test_a_dropped_row_is_logged_with_its_reason(smiles, reason):
    result = curation(("bad", smiles, 0, "a"), ("good", "CCCCO", 0, "a")).standardise()
    assert list(result.rows.index) == ["good"]
    (entry,) = result.log.itertuples()
    assert (entry.id, entry.smiles, entry.action) == ("bad", smiles, "dropped")
    assert reason in entry.reason


@pytest.mark.parametrize(
    ("smiles", "neutral"),
    [
        ("[Na+].[O-]C(=O)c1ccccc1", "O=C(O)c1ccccc1"),
        ("Cl.NCc1ccccc1", "NCc1ccccc1"),
        ("[NH3+]CCO.Cc1ccc(cc1)S([O-])(=O)=O", "NCCO"),
        ("[NH3+]CC([O-])=O", "NCC(=O)O"),
    ],
)
def test_a_salt_or_ion_becomes_its_neutral_parent(smiles, neutral):
    result = curation(("row", smiles, 0, "a")).standardise()
    assert result.rows.loc["row", "smiles"] == neutral
    (entry,) = result.log.itertuples()
    assert (entry.smiles, entry.action) == (smiles, "changed")
    assert neutral in entry.reason


@pytest.mark.parametrize("smiles", ["OC1=NC=CC=C1", "c1ccccc1[N+]([O-])=O", "C" * 23, "CCCC"])
def test_other_rows_stay_as_they_were_drawn(smiles):
    result = curation(("row", smiles, 0, "a")).standardise()
    assert result.rows.loc["row", "smiles"] == smiles
    assert result.log.empty


def test_merging_takes_the_median_of_the_most_trusted_source_and_accounts_for_every_row():
    start = curation(
        ("a1", "CCCCO", -1.0, "a"),
        ("a2", "OCCCC", -2.0, "a"),
        ("a3", "C[C@H](O)CC", 0.3, "a"),
        ("b1", "C(O)CCC", 9.0, "b"),
        ("b2", "CC(O)CC", 0.9, "b"),
        ("b3", "CCCCN", 1.0, "b"),
    )
    merged, replicates = start.standardise().merge()
    assert merged.rows["value"].to_dict() == {"a1": -1.5, "a3": 0.3, "b3": 1.0}
    assert dict(zip(merged.log["id"], merged.log["action"], strict=True)) == {
        "a1": "changed",
        "a2": "merged",
        "b1": "merged",
        "b2": "dropped",
    }
    assert replicates.groupby("id")["value"].agg(list).to_dict() == {
        "a1": [-1.0, -2.0, 9.0],
        "a3": [0.3],
        "b3": [1.0],
    }
    assert len(start.rows) == 6


def test_nothing_left_is_no_error():
    merged, replicates = curation(("row", "C", 0.0, "a")).standardise().merge()
    assert (len(merged.rows), len(replicates), len(merged.log)) == (0, 0, 1)
