"""What every featurizer in conf/featurizer must do."""

import pickle
from functools import cache
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
import yaml
from rdkit import Chem

from bench import catalog
from bench.contracts import Featurizer, Lookup
from bench.errors import MissingExtra

# Each is among the published melting points, and is written in several ways.
SPELLINGS = {
    "aspirin": [
        "CC(=O)Oc1ccccc1C(=O)O",
        "OC(=O)C1=CC=CC=C1OC(C)=O",
        "c1cc(OC(=O)[CH3:7])c(C(O)=O)cc1",
    ],
    "quinoline": ["c1ccc2ncccc2c1", "N1=CC=CC2=CC=CC=C12", "[H]c1cc2ccccc2nc1"],
    "ethanol": ["CCO", "OCC", "[CH2]([OH])C"],
}
AWKWARD = ["C", "O", "[H][H]", "[Na+].[Cl-]", "CCCC(=O)[O-].[Na+]", "C[Sn](C)(C)C", "[2H]C([2H])O"]


def every_featurizer():
    for name in catalog.names("featurizer"):
        text = files("bench.conf").joinpath("featurizer", f"{name}.yaml").read_text("utf-8")
        assert text.startswith("# "), f"{name} has no description"
        # A YAML without blocks of its own only joins others.
        for block, config in yaml.safe_load(text).items():
            if block not in ("defaults", "source"):  # which describes a row, and no molecule
                marks = [pytest.mark.public_data] if "bench.tasks" in str(config) else []
                yield pytest.param((name, block), id=block, marks=marks)


@pytest.fixture(scope="module", params=list(every_featurizer()))
def make(request, tmp_path_factory):
    name, block = request.param
    config = catalog.featurizer_configs([name])[block]
    try:
        catalog.check_installed(name, config)
    except MissingExtra as missing:
        pytest.skip(str(missing))
    if "path" in config:
        config["path"] = str(tmp_path_factory.mktemp(name) / "descriptors.csv")
        pd.DataFrame({"id": list(SPELLINGS), "size": [13, 10, 3]}).to_csv(
            config["path"], index=False
        )

    @cache
    def build(_copy=0):
        featurizer = catalog.build(config)
        if isinstance(featurizer, Featurizer):
            featurizer.prepare()
        return featurizer

    return build


def features(featurizer, id_, smiles):
    """One molecule's features. Raises ValueError where it is refused."""
    if isinstance(featurizer, Featurizer):
        return featurizer.featurize(Chem.MolFromSmiles(smiles))
    found = featurizer.lookup(pd.DataFrame({"smiles": [smiles]}, [id_]))
    if found.empty:
        raise ValueError(featurizer.absent)
    assert list(found.index) == [id_]
    return found.loc[id_].to_numpy()


def check_form(featurizer, value):
    if featurizer.kind == "graph":
        assert not featurizer.columns
        assert type(pickle.loads(pickle.dumps(value))) is type(value)
        return
    row = np.asarray(value)
    if not isinstance(featurizer, Lookup):
        assert row.shape == (len(featurizer.columns),) == (len(set(featurizer.columns)),)
    if featurizer.kind == "fingerprint":
        assert row.dtype.kind == "u"
        assert row.any()
    else:
        assert np.isfinite(row).any()
        assert np.nanmax(np.abs(row)) < 1e7


def comparable(featurizer, value):
    """A graph's atoms follow the SMILES, so they are put in one order."""
    return value.atoms[np.argsort(value.ranks)] if featurizer.kind == "graph" else value


def test_ordinary_molecules_get_features_that_tell_them_apart(make):
    values = [features(make(), id_, texts[0]) for id_, texts in SPELLINGS.items()]
    for value in values:
        check_form(make(), value)
    assert len({pickle.dumps(value) for value in values}) == len(values)


def test_features_depend_on_neither_the_spelling_nor_what_came_before(make):
    expected = {id_: features(make(), id_, texts[0]) for id_, texts in SPELLINGS.items()}
    for id_, texts in reversed(SPELLINGS.items()):
        for text in texts:
            np.testing.assert_allclose(
                comparable(make(), features(make("another"), id_, text)),
                comparable(make(), expected[id_]),
                rtol=1e-6,
                atol=1e-6,
            )


@pytest.mark.parametrize("smiles", AWKWARD)
def test_an_awkward_molecule_gets_sane_features_or_a_reason(make, smiles):
    try:
        value = features(make(), "awkward", smiles)
    except ValueError as reason:
        assert str(reason)
    else:
        check_form(make(), value)


def test_the_callers_molecule_is_left_as_it_was(make):
    mol = Chem.MolFromSmiles(SPELLINGS["aspirin"][2])
    rows = pd.DataFrame({"smiles": [SPELLINGS["aspirin"][2]]}, ["aspirin"])
    before = Chem.MolToMolBlock(mol), rows.to_csv()
    make().lookup(rows) if isinstance(make(), Lookup) else make().featurize(mol)
    assert (Chem.MolToMolBlock(mol), rows.to_csv()) == before
