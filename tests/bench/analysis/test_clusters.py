import numpy as np
import pandas as pd
import pytest
from rdkit import Chem

from bench import catalog
from bench.analysis.classes import chemical_class
from bench.analysis.cluster_statistics import describe_clusters, forest_errors
from bench.analysis.clusters import published_rows

# Table 2 of Sivaraman et al. 2020.
TABLE_2 = pd.DataFrame(
    [
        (10124, 410.74, 75.01, 411.15, -0.14, 50),
        (16155, 397.91, 69.56, 394.15, 0.24, 45),
        (14634, 422.76, 71.26, 419.15, 0.29, 37),
        (1489, 397.8, 67.23, 394.15, 0.26, 60),
        (835, 412.31, 68.06, 406.15, 0.54, 61),
        (3312, 331.34, 99.46, 339.15, -0.03, 58),
        (833, 267.27, 65.04, 270.05, 0.49, 69),
    ],
    range(1, 8),
    ["size", "mean", "SD", "median", "skew", "% OCHEM"],
)


@pytest.mark.public_data
def test_the_published_clusters_give_the_papers_table():
    published = catalog.data_config("melting_point")[0]["published"]
    rows = published_rows(published)
    gap = (describe_clusters(rows) - TABLE_2).abs()
    moments = ["size", "mean", "SD", "median", "skew"]
    doubled = rows.index.duplicated()
    assert list(rows.loc[doubled, "cluster"]) == [2, 6, 6]
    assert gap.drop([2, 6])[moments].max().max() <= 0.005
    assert gap[moments].max().max() < 0.03
    # Each doubled molecule stands in for an unlisted one of the same SMILES. Put those back.
    unlisted = catalog.build(published["rows"]).drop(rows.index).set_index("smiles")["value"]
    rows.loc[doubled, "value"] = unlisted[rows.loc[doubled, "smiles"]].to_numpy()
    assert (describe_clusters(rows) - TABLE_2)[moments].abs().max().max() <= 0.005
    # For cluster 3 the paper prints 0.37, and its list of molecules gives 0.3797.
    assert list(gap.index[gap["% OCHEM"] > 0.5]) == [3]
    assert gap["% OCHEM"].max() < 1


@pytest.mark.parametrize(
    ("smiles", "start"),
    [
        ("CC(=O)Oc1ccccc1C(=O)O", "Benzene"),
        ("CC12CCC3c4ccc(O)cc4CCC3C1CCC2O", "Steroids"),
        ("Oc1cccc2cccnc12", "Quinolines"),
        ("NCCc1c[nH]c2ccccc12", "Indoles"),
        ("Cn1cnc2c1c(=O)n(C)c(=O)n2C", "Other fused"),
        ("c1ccc2ccccc2c1", "Naphthalenes"),
        ("c1ccccc1-c1ncc[nH]1", "Azoles"),
        ("O=c1cc[nH]c(=O)[nH]1", "Diazines"),
        ("NC(=O)c1cccnc1", "Pyridines"),
        ("C1CCOC1", "Other heterocycles"),
        ("CC[N+](=O)[O-]", "Allyl-type"),
        ("CCCCCCCC(=O)O", "Fatty"),
        ("CC(C)CC(N)C(=O)O", "Carboxylic"),
        ("CCSCC", "Organic phosphorus and sulfur"),
        ("NCCO", "Organonitrogen"),
        ("CCCO", "Organooxygen"),
        ("ClCCCl", "Organohalogen"),
        ("C[Sn](C)(C)C", "Other compounds"),
        ("C=CCC", "Unsaturated"),
        ("C", "Saturated"),
        ("[Na+].[Cl-]", "Inorganic"),
    ],
)
def test_chemical_classes(smiles, start):
    assert chemical_class(Chem.MolFromSmiles(smiles)).startswith(start)


def test_a_forest_is_scored_on_compounds_that_it_has_not_seen():
    lengths = np.arange(1, 41)
    noise = np.random.default_rng(0).normal(0, 10, 40)
    learnable = pd.DataFrame({"smiles": ["C" * n + "O" for n in lengths], "value": lengths})
    # Each compound stands twice, as an amine and as its salt, with one meaningless value.
    twins = [f"{'C' * n}N{salt}" for salt in ("", ".Cl") for n in lengths]
    random = pd.DataFrame({"smiles": twins, "value": [*noise, *noise]})
    parts = {1: learnable, 2: random, 3: learnable.head(3)}
    rows = pd.concat(parts, names=["cluster"]).reset_index(0).reset_index(drop=True)
    errors = forest_errors(rows.rename(index=str), 0)
    assert list(errors.index) == [1, 2]
    assert errors.loc[1, "R²"] > 0.9
    assert errors.loc[2, "R²"] < 0.2
