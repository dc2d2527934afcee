"""Conformers, and the featurizers that read them."""

import numpy as np
import pytest
from rdkit import Chem
from scipy.spatial.distance import cdist, pdist

from bench.baselines.featurizers.conformer import Conformer, placed
from bench.baselines.featurizers.coulomb import CoulombMatrix
from bench.baselines.featurizers.e3fp_bits import E3FP
from bench.baselines.featurizers.morse import Morse
from bench.baselines.featurizers.spatial import BOHR


def positions(smiles, **settings):
    return Conformer(**settings)(Chem.MolFromSmiles(smiles)).GetConformer().GetPositions()


def test_the_seed_alone_decides_a_conformer():
    first, again, other = (positions("CCCCCCCO", seed=seed) for seed in (0, 0, 1))
    assert np.array_equal(first, again)
    assert not np.allclose(pdist(first), pdist(other), atol=0.1)


def test_a_search_finds_butanes_lowest_conformer():
    for seed in range(4):
        carbons = positions("CCCC", seed=seed, count=12)[:4]
        assert pdist(carbons).max() == pytest.approx(3.9, abs=0.1)  # anti; gauche is 3.1


def test_the_ions_of_a_salt_do_not_overlap():
    salt = Conformer()(Chem.MolFromSmiles("CC[NH3+].CC(=O)[O-]"))
    one, other = (salt.GetConformer().GetPositions()[list(i)] for i in Chem.GetMolFrags(salt))
    assert cdist(one, other).min() >= 3


def test_a_bridge_drawn_inside_out_still_gets_a_conformer():
    assert pdist(positions("C1C[C@H]2CC[C@H]1C2")).min() > 1


def test_a_long_peptide_is_refused_by_its_size():
    with pytest.raises(ValueError, match="over a conformer's 300"):
        Conformer()(Chem.MolFromSequence("W" * 30))


def test_coulomb_matrix_of_hydrogen_chloride():
    mol = placed(Chem.AddHs(Chem.MolFromSmiles("Cl")), np.array([[0, 0, 0], [2 * BOHR, 0, 0]]))
    flipped = Chem.RenumberAtoms(mol, [1, 0])
    expected = [0.5 * 17**2.4, 17 / 2, 0.5, 0, 0, 0]
    assert CoulombMatrix(Conformer(), max_atoms=3).describe(flipped) == pytest.approx(expected)


def test_a_coulomb_matrix_is_never_cut_short(values_of):
    with pytest.raises(ValueError, match="9 atoms with hydrogens are over max_atoms, 8"):
        values_of(CoulombMatrix(Conformer(), max_atoms=8), "CCO")


def test_morse_columns_are_named_for_their_signal_and_weight(values_of):
    found, length = values_of(Morse(Conformer()), "ClCl"), pdist(positions("ClCl"))[0]
    assert found["Mor02u"] == pytest.approx(np.sin(length) / length, abs=1e-3)
    assert found["Mor01m"] == pytest.approx((35.453 / 12.011) ** 2, abs=0.02)


def test_e3fp_sees_shape_but_not_position():
    e3fp = E3FP(Conformer())
    cis, trans = (Conformer()(Chem.MolFromSmiles(s)) for s in (r"OC/C=C\CN", "OC/C=C/CN"))
    turned = placed(cis, cis.GetConformer().GetPositions()[:, [1, 2, 0]] + 5)
    assert np.array_equal(e3fp.describe(cis), e3fp.describe(turned))
    assert not np.array_equal(e3fp.describe(cis), e3fp.describe(trans))


def test_xtb_tells_water_from_benzene(values_of):
    pytest.importorskip("tblite")
    from bench.baselines.featurizers.xtb import XTB

    water, benzene = (values_of(XTB(Conformer()), smiles) for smiles in ("O", "c1ccccc1"))
    assert water["total_energy"] == pytest.approx(-5.07, abs=0.01)
    assert 1.8 < water["dipole"] < 2.4
    assert benzene["dipole"] < 0.01 < benzene["quadrupole"]
    assert water["solvation_energy"] < -5 < benzene["solvation_energy"] < 0
    assert water["gap"] > 10 > benzene["gap"] > 4
    with pytest.raises(ValueError, match="xTB failed"):
        values_of(XTB(Conformer()), "[U]")


def test_two_cages_that_crowd_each_other_get_a_conformer():
    dimer = "CC1(C)C2CCC1(C)C(=O)C2(CCCc1ccccc1)C1(CCCc2ccccc2)C2CCC(C)(C1=O)C2(C)C"
    assert Conformer()(Chem.MolFromSmiles(dimer)).GetNumConformers() == 1
