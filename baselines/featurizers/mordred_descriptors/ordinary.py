"""The simple descriptors of an ordinary organic molecule in one piece.

Mordred spends half a millisecond on each handful of them. It still computes them for salts,
metals, radicals and the like, where its special cases lie.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from mordred import AcidBase, TopoPSA, VdwVolumeABC
from mordred import _atomic_property as atomic
from rdkit import Chem
from rdkit.Chem import rdMolDescriptors as rd

from ..rdkit_families import atomic_sums, bertz_complexity, is_ordinary
from .skeleton import PROPERTIES, Skeleton, Values, named
from .topochemical import core_counts

_GROUPS = {
    str(count): Chem.MolFromSmarts(f"[{','.join(f'$({each})' for each in count.SMARTS)}]")
    for count in (AcidBase.AcidicGroupCount(), AcidBase.BasicGroupCount())
}
_POLAR_AREAS = {
    15: TopoPSA.TopoPSA._get_phosphorus_contrib,
    16: TopoPSA.TopoPSA._get_sulfur_contrib,
}
_HYBRIDS = {Chem.HybridizationType.names[name]: name for name in ("SP2", "SP3")}
_HYBRIDS[Chem.HybridizationType.SP] = "SP1"
_CARBON_TYPES = [f"C{n}SP{hybrid}" for hybrid in (1, 2, 3) for n in range(1, hybrid + 2)]
_SHAPES = {"p": 1, "y": 3, "x": 4}
_CONTRASTS = {"A": (1, 3), "B": (1, 4), "C": (3, 4), "D": (2, 5)}
_LONGEST_WALK = 10
_WALK_NAMES = [f"{kind}{n:02}" for kind in ("MWC", "SRW") for n in range(1, _LONGEST_WALK + 1)]


def is_served(plain: Skeleton) -> bool:
    def has_usual_hydrogens(atom: Chem.Atom) -> bool:
        usual = atom.GetAtomicNum() < 10 or not atom.GetTotalNumHs() or atom.GetTotalValence() == 2
        return bool(usual and not atom.GetNumRadicalElectrons())

    return is_ordinary(plain) and plain.connected and all(map(has_usual_hydrogens, plain.atoms))


def _counts(plain: Skeleton, full: Skeleton) -> Values:
    """`full` has its hydrogens."""
    mol, atoms, bonds = plain.mol, plain.size, len(plain.bonds)
    kinds, kekule = Counter(full.orders.tolist()), Counter(full.kekulized.orders.tolist())
    is_carbon = plain.elements == 6
    carbons = [
        (int(around), _HYBRIDS.get(atom.GetHybridization()))
        for atom, around, carbon in zip(
            plain.atoms, plain.adjacency @ is_carbon, is_carbon, strict=True
        )
        if carbon
    ]
    types = Counter(f"C{around}{hybrid}" for around, hybrid in carbons)
    hybrids = Counter(hybrid for _, hybrid in carbons)
    aromatic = [bond.GetIsAromatic() for bond in plain.bonds]
    rotatable = rd.CalcNumRotatableBonds(mol)
    return {
        **{name: len(full.mol.GetSubstructMatches(group)) for name, group in _GROUPS.items()},
        **{name: types[name] for name in _CARBON_TYPES},
        "HybRatio": np.divide(hybrids["SP3"], hybrids["SP2"] + hybrids["SP3"]),
        "FCSP3": rd.CalcFractionCSP3(full.mol),
        "nAromAtom": sum(plain.aromatic),
        "nAromBond": sum(aromatic),
        "nAtom": full.size,
        "nHeavyAtom": atoms,
        "nSpiro": rd.CalcNumSpiroAtoms(mol),
        "nBridgehead": rd.CalcNumBridgeheadAtoms(mol),
        "nHetero": atoms - len(carbons),
        "nX": sum(map(atomic.halogen.__contains__, plain.elements.tolist())),
        "nBonds": len(full.bonds),
        "nBondsO": bonds,
        "nBondsS": kinds[1],
        "nBondsD": kinds[2],
        "nBondsT": kinds[3],
        "nBondsA": sum(aromatic),
        "nBondsM": ((plain.orders != 1) | aromatic).sum(),
        "nBondsKS": kekule[1],
        "nBondsKD": kekule[2],
        "nHBAcc": rd.CalcNumHBA(mol),
        "nHBDon": rd.CalcNumHBD(mol),
        "nRot": rotatable,
        "RotRatio": rotatable / bonds,
        "fragCpx": abs(bonds**2 - atoms**2 + atoms) + (atoms - len(carbons)) / 100,
        "VAdjMat": 1 + np.log2(bonds),
        "fMF": _framework_size(plain) / full.size,
    }


def _framework_size(plain: Skeleton) -> int:
    """The atoms of rings and their linkers: what is left when chains are cut back to nothing."""
    degrees = plain.degrees.tolist()
    cut = [atom for atom, degree in enumerate(degrees) if degree == 1]
    for atom in cut:
        for other, _ in plain.neighbours[atom]:
            degrees[other] -= 1
            if degrees[other] == 1:
                cut.append(other)
    return plain.size - len(cut)


def _graph_indices(plain: Skeleton) -> Values:
    distances, degrees = plain.distances, plain.degrees.astype(float)
    first, second = plain.ends.T
    products = degrees[first] * degrees[second]
    nearer_first = (distances[first] < distances[second]).sum(axis=1)
    nearer_second = (distances[second] < distances[first]).sum(axis=1)
    eccentricities = distances.max(axis=1)
    radius, diameter = eccentricities.min(), eccentricities.max()
    return {
        "ABC": np.sqrt((degrees[first] + degrees[second] - 2) / products).sum(),
        "ABCGG": np.sqrt((nearer_first + nearer_second - 2) / nearer_first / nearer_second).sum(),
        "BalabanJ": rd.CalcBalabanJ(plain.mol, dMat=distances),
        "ECIndex": eccentricities @ degrees,
        "Radius": radius,
        "Diameter": diameter,
        "TopoShapeIndex": (diameter - radius) / radius,
        "PetitjeanIndex": (diameter - radius) / diameter,
        "WPath": distances.sum() / 2,
        "WPol": (distances == 3).sum() / 2,
        "Zagreb1": (degrees**2).sum(),
        "Zagreb2": products.sum(),
        "mZagreb1": (degrees**-2).sum(),
        "mZagreb2": (1 / products).sum(),
    }


def _walks(plain: Skeleton) -> Values:
    powers = [plain.adjacency]
    while len(powers) < _LONGEST_WALK:
        powers.append(powers[-1] @ plain.adjacency)
    stack = np.array(powers)
    logs = np.log1p([stack.sum(axis=(1, 2)), stack.trace(axis1=1, axis2=2)])
    logs[0, 0] = len(plain.bonds)
    totals = logs.sum(axis=1) + plain.size
    return named(_WALK_NAMES, logs) | named(["TMWC10", "TSRW10"], totals)


def _sizes(full: Skeleton, known: Values) -> Values:
    elements, bonds = full.elements.tolist(), len(full.bonds)
    charges, polarizabilities = full.properties[[PROPERTIES.index("c"), PROPERTIES.index("p")]]
    negative, positive = charges[charges < 0], charges[charges > 0]
    weight, polar_area = rd.CalcExactMolWt(full.mol), rd.CalcTPSA(full.mol)
    polar = [_POLAR_AREAS[z](full.atoms[i]) for i, z in enumerate(elements) if z in _POLAR_AREAS]
    spheres = sum([VdwVolumeABC.atom_contrib.get(z, np.nan) for z in elements])
    return {
        "RNCG": negative.min() / negative.sum() if len(negative) else 0,
        "RPCG": positive.max() / positive.sum() if len(positive) else 0,
        "apol": polarizabilities.sum(),
        "bpol": np.abs(np.diff(polarizabilities[full.ends])).sum(),
        "VMcGowan": sum([atomic.mc_gowan_volume[z] for z in elements]) - 6.56 * bonds,
        "Vabc": spheres - 5.92 * bonds - 14.7 * known["naRing"] - 3.8 * known["nARing"],
        "MW": weight,
        "AMW": weight / full.size,
        "TopoPSA(NO)": polar_area,
        "TopoPSA": polar_area + sum(polar),
    }


def _core_indices(plain: Skeleton, full: Skeleton, known: Values) -> Values:
    """The ETA indices that rest on core counts and electronegativities."""
    size, core = plain.size, core_counts(plain)
    alpha, total = core.sum(), (0.3 * plain.outer_electrons - core).sum()
    hydrogens = np.array(plain.hydrogens)
    between_carbons = (full.elements[full.ends] == 6).all(axis=1)
    to_saturate = 2 * (full.kekulized.orders[between_carbons] - 1).sum()
    on_alkane = 4 * size - 2 * len(plain.bonds) if plain.degrees.max() <= 4 else np.nan

    def mean(heavy: float, hydrogen_count: float) -> float:
        return (heavy + 0.3 * hydrogen_count) / (size + hydrogen_count)

    epsilon = {
        1: mean(total, hydrogens.sum()),
        2: mean(total, 0),
        3: mean(0.7 * size, on_alkane),
        4: mean(total, hydrogens.sum() + to_saturate),
        5: mean(total, hydrogens[plain.elements != 6].sum()),
    }
    excess = np.nan if np.isnan(known["ETA_eta_R"]) else alpha / size - 0.5
    psi = alpha / total
    values = {
        "alpha": alpha,
        **{f"shape_{s}": core[plain.degrees == d].sum() / alpha for s, d in _SHAPES.items()},
        "dAlpha_A": max(excess, 0),
        "dAlpha_B": max(-excess, 0),
        **{f"epsilon_{number}": value for number, value in epsilon.items()},
        **{f"dEpsilon_{name}": epsilon[a] - epsilon[b] for name, (a, b) in _CONTRASTS.items()},
        "psi_1": psi,
        "dPsi_A": max(0.714 - psi, 0),
        "dPsi_B": max(psi - 0.714, 0),
    }
    return {f"ETA_{name}": value for name, value in values.items()} | {"AETA_alpha": alpha / size}


def simple_descriptors(plain: Skeleton, full: Skeleton, known: Values) -> Iterator[Values]:
    """For a molecule that is not served they end early, before `SLogP`."""
    if is_served(plain):
        yield from atomic_sums(plain, burden=False)
    if "PEOE_VSA1" in known:
        yield {"SLogP": known["MolLogP"], "SMR": known["MolMR"]} | bertz_complexity(plain)
        yield _counts(plain, full) | {"LabuteASA": rd.CalcLabuteASA(plain.mol)}
        yield _graph_indices(plain) | _walks(plain)
        yield _sizes(full, known) | _core_indices(plain, full, known)
