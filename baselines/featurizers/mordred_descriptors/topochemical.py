"""The extended topochemical atom (ETA) indices that rest on valence electron counts."""

import numpy as np
from mordred import _atomic_property as atomic
from rdkit import Chem

from bench.features import Array

from .skeleton import Skeleton, Values


def core_counts(skeleton: Skeleton) -> Array:
    elements, outer = skeleton.elements, skeleton.outer_electrons
    return np.where(elements != 1, (elements - outer) / (outer * (skeleton.periods - 1)), 0)


def _electron_counts(kekulized: Skeleton) -> tuple[Array, Array, Array, Array]:
    """Each atom's core count, and its sigma, pi and lone-pair shares of the mobile electrons."""
    heavy, core = kekulized.elements != 1, core_counts(kekulized)
    electronegativity = (0.3 * kekulized.outer_electrons - core)[kekulized.ends]
    polar = np.abs(electronegativity[:, 0] - electronegativity[:, 1]) > 0.3
    sigma = kekulized.bond_matrix(np.where(polar, 0.75, 0.5)) @ heavy
    pi_by_bond = np.array([atomic.get_eta_nonsigma_contribute(bond) for bond in kekulized.bonds])
    lone_pairs = np.array([atomic.get_eta_beta_delta(atom) for atom in kekulized.atoms])
    return core, sigma, kekulized.bond_matrix(pi_by_bond) @ heavy, lone_pairs


def _composite(gamma: Array, distances: Array) -> tuple[float, float]:
    """Summed over all pairs of atoms, and over the bonded ones."""
    terms = np.sqrt(np.outer(gamma, gamma)) / distances
    upper = ~np.tri(len(gamma), dtype=bool)
    return terms[upper].sum(), terms[upper & (distances == 1)].sum()


def topochemical(kekulized: Skeleton) -> Values:
    if 2 in kekulized.elements:  # helium has no core count
        return {}
    size = kekulized.size
    core, sigma, pi, lone_pairs = _electron_counts(kekulized)
    beta = sigma + pi + lone_pairs
    eta, local = _composite(core / np.where(beta > 0, beta, np.nan), kekulized.distances)
    # The reference is the alkane of the same skeleton, where there is one.
    heavy = np.ix_(*[kekulized.elements != 1] * 2)
    reference, local_reference = (
        _composite(1 / kekulized.adjacency[heavy].sum(axis=1), kekulized.distances[heavy])
        if kekulized.degrees.max() <= 4
        else (np.nan, np.nan)
    )
    unbranched = {1: np.nan, 2: 1.0}.get(size, np.sqrt(2) + 0.5 * (size - 3))
    rings = len(Chem.GetSymmSSSR(kekulized.mol))
    beta_s, beta_ns = sigma.sum() / 2, pi.sum() / 2 + lone_pairs.sum()
    totals = {
        "beta": beta_s + beta_ns,
        "beta_s": beta_s,
        "beta_ns": beta_ns,
        "beta_ns_d": lone_pairs.sum(),
        "dBeta": beta_ns - beta_s,
        "eta": eta,
        "eta_L": local,
        "eta_R": reference,
        "eta_RL": local_reference,
        "eta_F": reference - eta,
        "eta_FL": local_reference - local,
        "eta_B": unbranched - local_reference,
        "eta_BR": unbranched - local_reference + 0.086 * rings,
    }
    values = {f"ETA_{name}": total for name, total in totals.items()}
    for name, total in totals.items():
        atoms = heavy[0].size if name in ("eta_R", "eta_RL") else size
        values[f"AETA_{name}"] = np.divide(total, atoms)
    return values
