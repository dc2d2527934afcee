"""Keeps the compounds of both test sets out of anything that a solubility model learns from."""

import pandas as pd

from bench.data import exclusion

from .held_out import load_test_structures

# Structures under which a source may hold a test compound's measurement, though no key says so.
# They were found by name and by similarity of structure, and go from every source, named or not.
LOOKALIKES = {
    "a lactone listed as pravastatin": "CCC(C)C(=O)OC1CC(O)C=C2C=CC(C)C(CCC3CC(O)CC(=O)O3)C12",
    "an acetonide listed as triamcinolone": (
        "CC1(C)OC2CC3C4CCC5=CC(=O)C=CC5(C)C4(F)C(O)CC3(C)C2(O1)C(=O)CO"
    ),
    "a diester listed as betamethasone, which is a stereoisomer of dexamethasone": (
        "CCC(=O)OCC(=O)C1(OC(=O)CC)C(C)CC2C3CCC4=CC(=O)C=CC4(C)C3(F)C(O)CC21C"
    ),
    "a dihydro compound listed as griseofulvin": "COC1CC(=O)CC(C)C12Oc1c(Cl)c(OC)cc(OC)c1C2=O",
    "an isomer of griseofulvin": "COC1=CC(=O)C2(Oc3c(Cl)c(OC)cc(OC)c3C2=O)C(C)C1",
    "a misdrawn quinidine, which is a stereoisomer of quinine": (
        "C=CC1CN2CCC1C(C(O)c1ccnc3ccc(OC)cc13)C2"
    ),
    "quinine with its methoxy group misplaced": "C=CC1CN2C(OC)CC1CC2C(O)c1ccnc2ccccc12",
    "miconazole with one chlorine moved": "Clc1ccc(C(Cn2ccnc2)OCc2cc(Cl)ccc2Cl)c(Cl)c1",
}


def lookalikes() -> dict[str, str]:
    return LOOKALIKES


def reasons_to_exclude(rows: pd.DataFrame) -> pd.Series:
    """By id: why a row may hold a test compound, or empty text. Reads `smiles`, and any `name`."""
    return exclusion.reasons_to_exclude(rows, load_test_structures(), LOOKALIKES)


def without_test_compounds(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[reasons_to_exclude(rows) == ""]
