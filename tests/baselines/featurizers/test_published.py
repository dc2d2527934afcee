"""The published DFT results, and the joined sets of MOLAN."""

import numpy as np
import pandas as pd
import pytest
from rdkit import Chem

from bench import catalog
from bench.errors import InputError
from bench.featurizing import featurize

UNPUBLISHED = "FC(Cl)(Br)CCCCC[Si](C)(C)N"


def build(name, **settings):
    return catalog.build(catalog.featurizer_configs([name])[name], **settings)


def test_combo_joins_four_blocks():
    assert list(catalog.featurizer_configs(["combo"])) == ["molan", "ecfp_counts", "e3fp", "dft"]


@pytest.mark.public_data
def test_a_molecule_without_a_calculation_is_refused_and_not_imputed():
    rows = pd.DataFrame({"smiles": [UNPUBLISHED, "[OH][CH3]", "C(", "CO"]}, list("abcd"))
    features, failures = featurize(catalog.featurizer_configs(["solv", "ecfp"]), rows, keep=False)
    assert list(features.rows.index) == ["b", "d"]
    assert features.named(["solv"]).matrix().ravel() == pytest.approx([2.58, 2.58])
    assert set(failures) == {"a", "c"}
    assert "no DFT calculation" in failures["a"]


@pytest.mark.public_data
def test_every_melting_point_has_a_row_in_which_faults_are_missing():
    from bench.tasks.melting_point import load_all

    found = build("dft").lookup(load_all()[["smiles"]])
    assert found.shape == (47_382, 11)
    assert found["total_energy"].max() < 0
    assert found["cosmo_polarized_energy"].min() > -200
    assert 400 < found["cosmo_polarized_energy"].isna().sum() < 410


@pytest.mark.public_data
def test_the_published_geometry_is_used_or_its_absence_reported():
    morse, methanol = build("morse_dft"), Chem.MolFromSmiles("CO")
    published, ours = morse.featurize(methanol), build("morse").featurize(methanol)
    assert published != ours
    assert np.corrcoef(published, ours)[0, 1] > 0.99
    with pytest.raises(ValueError, match="no DFT geometry"):
        morse.featurize(Chem.MolFromSmiles(UNPUBLISHED))


@pytest.mark.public_data
def test_a_mistyped_property_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean total_energy"):
        build("dft", properties=["total_enrgy"]).lookup(pd.DataFrame({"smiles": ["CO"]}))
