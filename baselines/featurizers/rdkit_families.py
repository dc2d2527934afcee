"""RDKit's costly descriptors, a family at a time, sharing the work that RDKit repeats for each.

Only ordinary organic molecules are served. For others, and for any name that a family leaves out,
the caller asks RDKit. The tests hold these values to RDKit's.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cache
from itertools import accumulate, combinations
from math import log1p, log2

import numpy as np
from rdkit import Chem
from rdkit.Chem import QED, MolSurf, rdFingerprintGenerator, rdPartialCharges
from rdkit.Chem import rdMolDescriptors as rd
from rdkit.Chem.EState import EState_VSA

from bench.features import Array

from .crippen import crippen_contributions
from .screen import Screen
from .skeleton import Skeleton, Values, named

_ORGANIC = {5, 6, 7, 8, 9, 14, 15, 16, 17, 35, 53}
_PLAIN_BONDS = {Chem.BondType.names[name] for name in ("SINGLE", "DOUBLE", "TRIPLE", "AROMATIC")}
_BINS = {
    family: (np.array(edges), [f"{family}{n}" for n in range(1, len(edges) + 2)])
    for family, edges in {
        "PEOE_VSA": MolSurf.chgBins,
        "SlogP_VSA": MolSurf.logpBins,
        "SMR_VSA": MolSurf.mrBins,
        "EState_VSA": EState_VSA.estateBins,
        "VSA_EState": EState_VSA.vsaBins,
    }.items()
}
_BCUT_NAMES = [
    f"BCUT2D_{end}"
    for end in ("MWLOW", "MWHI", "CHGLO", "CHGHI", "LOGPLOW", "LOGPHI", "MRLOW", "MRHI")
]
_FRAGMENTS = tuple(rd.GetFragmentDescriptorNames())
_NO_FRAGMENTS: Values = dict.fromkeys(_FRAGMENTS, 0)
_MORGAN = rdFingerprintGenerator.GetMorganGenerator(radius=3)
_BERTZ_NEAREST = 100
_POLYNOMIAL_ATOMS = 1000  # not far beyond, the coefficients overflow


def is_ordinary(skeleton: Skeleton) -> bool:
    return (
        len(skeleton.bonds) > 1
        and _ORGANIC.issuperset(skeleton.elements.tolist())
        and _PLAIN_BONDS.issuperset(skeleton.bond_types)
    )


def _binned(family: str, by: Array, amounts: Array) -> Values:
    edges, names = _BINS[family]
    return named(names, np.bincount(edges.searchsorted(by, "right"), amounts, len(names)))


def atomic_sums(skeleton: Skeleton, burden: bool = True) -> Values:
    """What rests on each atom's surface area, E-state, charge and Crippen contributions."""
    mol = skeleton.mol
    areas = np.array(list(rd._CalcLabuteASAContribs(mol)[0]))
    logp, refractivity, hydrogen_logp, hydrogen_refractivity = crippen_contributions(skeleton)
    estates = list(rd.CalcEStateIndices(mol))
    values = {
        "MolLogP": (logp + hydrogen_logp).sum(),
        "MolMR": (refractivity + hydrogen_refractivity).sum(),
        "MaxEStateIndex": max(estates),
        "MinEStateIndex": min(estates),
        "MaxAbsEStateIndex": max(map(abs, estates)),
        "MinAbsEStateIndex": min(map(abs, estates)),
        **_binned("SlogP_VSA", logp, areas),
        **_binned("SMR_VSA", refractivity, areas),
        **_binned("EState_VSA", np.array(estates), areas),
        **_binned("VSA_EState", areas, np.array(estates)),
    }
    try:
        rdPartialCharges.ComputeGasteigerCharges(mol, throwOnParamFailure=True)
    except ValueError:
        return values
    charges = np.array([atom.GetDoubleProp("_GasteigerCharge") for atom in skeleton.atoms])
    if np.isfinite(charges).all():
        values |= _binned("PEOE_VSA", charges, areas)
        if burden:
            diagonals = np.array([skeleton.masses, charges, logp, refractivity])
            values |= named(_BCUT_NAMES, skeleton.burden_range(skeleton.orders**-0.5, diagonals))
    return values


def _entropy(counts: Collection[float]) -> float:
    total = sum(counts)
    return -sum([count / total * log2(count / total) for count in counts])


def bertz_complexity(skeleton: Skeleton) -> Values:
    distances = np.sort(Chem.GetDistanceMatrix(skeleton.mol, useBO=True))[:, :_BERTZ_NEAREST]
    numbers: dict[bytes, int] = {}
    # A bond is 1, 2/3, 1/2 or 1/3 long, so sixths are exact.
    classes = [numbers.setdefault(row.tobytes(), len(numbers)) for row in np.rint(6 * distances)]
    connections: dict[tuple[int, ...], float] = defaultdict(float)
    for hinge, bonded in zip(classes, skeleton.neighbours, strict=True):
        arms = sorted([(classes[other], order) for other, order in bonded])
        for (first, first_order), (second, second_order) in combinations(arms, 2):
            connections[first, hinge, second] += first_order * second_order
        for other, order in arms:
            if order > 1:  # met from both ends
                key = (hinge, other) if hinge < other else (other, hinge)
                connections[key] += order * (order - 1) / 4
    total = sum(connections.values())
    by_element = skeleton.size * _entropy(Counter(skeleton.elements.tolist()).values())
    return {"BertzCT": total * (_entropy(connections.values()) + log2(total)) + by_element}


def _balaban_index(skeleton: Skeleton) -> Values:
    sums = Chem.GetDistanceMatrix(skeleton.mol, useBO=True).sum(axis=1)
    bonds = len(skeleton.bonds)
    scale = bonds / (bonds - skeleton.size + 2)
    return {"BalabanJ": scale * (sums[skeleton.ends].prod(axis=1) ** -0.5).sum()}


def _polynomial_information(skeleton: Skeleton) -> Values:
    """Ipc. The characteristic polynomial is recovered from its values on the unit circle."""
    if skeleton.size > _POLYNOMIAL_ATOMS:
        return {}
    circle = np.exp(np.arange(skeleton.size + 1) * (2j * np.pi / (skeleton.size + 1)))
    around = (circle[:, None] - np.linalg.eigvalsh(skeleton.adjacency)).prod(axis=1)
    coefficients = np.abs(np.rint(np.fft.fft(around).real / len(circle)))
    entropy = _entropy(coefficients[coefficients > 0].tolist())
    return {"AvgIpc": entropy, "LogIpc": log1p(entropy * coefficients.sum())}


def _fingerprint_densities(skeleton: Skeleton) -> Values:
    output = rdFingerprintGenerator.AdditionalOutput()
    output.AllocateBitInfoMap()
    _MORGAN.GetSparseCountFingerprint(skeleton.mol, additionalOutput=output)
    radii = Counter([places[0][1] for places in output.GetBitInfoMap().values()])
    distinct = list(accumulate(radii[radius] for radius in range(4)))
    return {f"FpDensityMorgan{radius}": distinct[radius] / skeleton.size for radius in (1, 2, 3)}


def _path_indices(skeleton: Skeleton) -> Values:
    """Chi and kappa. Without a small ring, a short walk that never turns back is a path."""
    mol, size = skeleton.mol, skeleton.size
    outer = skeleton.outer_electrons
    free = outer - skeleton.hydrogens
    if free.min() <= 0 or any(len(ring) <= 4 for ring in mol.GetRingInfo().AtomRings()):
        return {}
    core = np.where(skeleton.elements > 10, skeleton.elements - outer - 1, 1)
    weights = np.array([free / core, free, np.ones(size)]) ** -0.5
    tails, heads = skeleton.ends.ravel(), skeleton.ends[:, ::-1].ravel()
    onward = ((heads[:, None] == tails) & (tails[:, None] != heads)).astype(float)
    at_head = weights[:, heads]
    walks = weights[:, tails] * at_head
    values, paths = {}, {}
    for length in (2, 3, 4):
        walks = walks @ onward * at_head
        sums = (walks.sum(axis=1) / 2).tolist()
        values[f"Chi{length}v"], values[f"Chi{length}n"], paths[length] = sums
    alpha = rd.CalcHallKierAlpha(mol)
    atoms = size + alpha
    if paths[2] + alpha and paths[3] + alpha:
        values["Kappa2"] = (atoms - 1) * (atoms - 2) ** 2 / (paths[2] + alpha) ** 2
        values["Kappa3"] = (atoms - 2 + size % 2) * (atoms - 3) ** 2 / (paths[3] + alpha) ** 2
        values["Phi"] = rd.CalcKappa1(mol) * values["Kappa2"] / size
    return values


@cache
def _screen() -> Screen:
    return Screen([*rd.GetFragmentDescriptorSmarts(), *QED.StructuralAlertSmarts])


def _substructures(skeleton: Skeleton, logp: float) -> Values:
    """The counts of fragments, and QED with the descriptors that it is made of."""
    mol, values, alerts = skeleton.mol, dict(_NO_FRAGMENTS), 0
    for index in _screen().candidates(skeleton):
        if index < len(_FRAGMENTS):
            values[_FRAGMENTS[index]] = rd.CalcFragmentDescriptor(mol, _FRAGMENTS[index])
        else:
            alerts += mol.HasSubstructMatch(QED.StructuralAlerts[index - len(_FRAGMENTS)])
    parts = QED.QEDproperties(
        MW=rd._CalcMolWt(mol),
        ALOGP=logp,
        HBA=sum([len(mol.GetSubstructMatches(pattern)) for pattern in QED.Acceptors]),
        HBD=rd.CalcNumHBD(mol),
        PSA=rd.CalcTPSA(mol),
        ROTB=rd.CalcNumRotatableBonds(mol),
        AROM=len(Chem.GetSSSR(Chem.DeleteSubstructs(mol, QED.AliphaticRings))),
        ALERTS=alerts,
    )
    return values | {
        "qed": QED.qed(mol, qedProperties=parts),
        "NumHDonors": parts.HBD,
        "TPSA": parts.PSA,
        "NumRotatableBonds": parts.ROTB,
    }


def families(skeleton: Skeleton) -> Values:
    if not is_ordinary(skeleton):
        return {}
    values = atomic_sums(skeleton) | _path_indices(skeleton) | _fingerprint_densities(skeleton)
    if skeleton.connected:
        values |= bertz_complexity(skeleton) | _balaban_index(skeleton)
        values |= _polynomial_information(skeleton)
    return values | _substructures(skeleton, values["MolLogP"])
