"""RDKit's costly descriptors, a family at a time, sharing the work that RDKit repeats for each.

Only ordinary organic molecules are served. For others, and for any name that a family leaves out,
the caller asks RDKit. The tests hold these values to RDKit's.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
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


def _extremes(name: str, values: list[float]) -> Values:
    sizes = list(map(abs, values))
    extremes = {"Max": max(values), "Min": min(values), "MaxAbs": max(sizes), "MinAbs": min(sizes)}
    return {which + name: value for which, value in extremes.items()}


def atomic_sums(skeleton: Skeleton, burden: bool = True) -> Iterator[Values]:
    """What rests on each atom's surface area, E-state, charge and Crippen contributions."""
    mol = skeleton.mol
    logp, refractivity, hydrogen_logp, hydrogen_refractivity = crippen_contributions(skeleton)
    yield {
        "MolLogP": (logp + hydrogen_logp).sum(),
        "MolMR": (refractivity + hydrogen_refractivity).sum(),
    }
    areas = np.array(list(rd._CalcLabuteASAContribs(mol)[0]))
    estates = list(rd.CalcEStateIndices(mol))
    yield _extremes("EStateIndex", estates)
    yield {
        **_binned("SlogP_VSA", logp, areas),
        **_binned("SMR_VSA", refractivity, areas),
        **_binned("EState_VSA", np.array(estates), areas),
        **_binned("VSA_EState", areas, np.array(estates)),
    }
    try:
        rdPartialCharges.ComputeGasteigerCharges(mol, throwOnParamFailure=True)
    except ValueError:
        return
    charges = np.array([atom.GetDoubleProp("_GasteigerCharge") for atom in skeleton.atoms])
    if np.isfinite(charges).all():
        # RDKit's least absolute charge is the lesser of these two.
        ends = [charges.min(), charges.max()]
        yield _binned("PEOE_VSA", charges, areas) | _extremes("PartialCharge", ends)
        if burden:
            diagonals = np.array([skeleton.masses, charges, logp, refractivity])
            yield named(_BCUT_NAMES, skeleton.burden_range(skeleton.orders**-0.5, diagonals))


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


def _rings_that_qed_counts(skeleton: Skeleton) -> int:
    mol, rings = skeleton.mol, len(skeleton.bonds) - skeleton.size + 1
    if skeleton.connected and rd.CalcNumRings(mol) == rings == rd.CalcNumAromaticRings(mol):
        return rings
    return len(Chem.GetSSSR(Chem.DeleteSubstructs(mol, QED.AliphaticRings)))


def _substructures(skeleton: Skeleton, known: Values) -> Iterator[Values]:
    """The counts of fragments, and QED with the descriptors that it is made of."""
    mol, candidates = skeleton.mol, _screen().candidates(skeleton)
    yield _NO_FRAGMENTS
    names = [_FRAGMENTS[index] for index in candidates if index < len(_FRAGMENTS)]
    yield {name: rd.CalcFragmentDescriptor(mol, name) for name in names}
    yield {"NumRotatableBonds": rd.CalcNumRotatableBonds(mol), "NumHDonors": rd.CalcNumHBD(mol)}
    yield {"TPSA": rd.CalcTPSA(mol), "MolWt": rd._CalcMolWt(mol)}
    alerts = [QED.StructuralAlerts[i - len(_FRAGMENTS)] for i in candidates if i >= len(_FRAGMENTS)]
    parts = QED.QEDproperties(
        MW=known["MolWt"],
        ALOGP=known["MolLogP"],
        HBA=sum([len(mol.GetSubstructMatches(pattern)) for pattern in QED.Acceptors]),
        HBD=known["NumHDonors"],
        PSA=known["TPSA"],
        ROTB=known["NumRotatableBonds"],
        AROM=_rings_that_qed_counts(skeleton),
        ALERTS=sum(map(mol.HasSubstructMatch, alerts)),
    )
    yield {"qed": QED.qed(mol, qedProperties=parts)}


def families(skeleton: Skeleton, known: Values) -> Iterator[Values]:
    if is_ordinary(skeleton):
        yield from atomic_sums(skeleton)
        yield _path_indices(skeleton)
        yield _fingerprint_densities(skeleton)
        yield from _substructures(skeleton, known)
        for family in (bertz_complexity, _balaban_index, _polynomial_information):
            yield family(skeleton) if skeleton.connected else {}
