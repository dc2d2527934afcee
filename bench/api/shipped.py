"""Predictions of the models that come with the package."""

import pandas as pd

from bench.api.models import load_model
from bench.errors import unknown_name
from bench.prediction.inputs import Smiles

# By property: the model's name on the board.
MODELS = {"solubility": "shipped_solubility", "melting_point": "shipped_melting_point"}


def predict(smiles: Smiles, property: str = "solubility", unit: str | None = None) -> pd.DataFrame:
    """The shipped model's predictions, with one row for each molecule, on the input's index.

    `prediction` is intrinsic solubility (log mol/L), or the melting point (K). `lower` and `upper`
    are its 90% interval, and `out_of_domain` marks a molecule unlike those that it learned from.
    Solubility at pH 7.4 is in `ph7.4`, `ph7.4_lower` and `ph7.4_upper`. A molecule that cannot be
    predicted has a `reason`.

    Args:
        smiles: One string, a list, a Series, or a DataFrame with a SMILES column.
        property: `solubility` or `melting_point`.
        unit: Any unit that `bench data add` reads, such as `mg/mL` or `C`.

    Raises:
        InputError: If the property or the unit is not known.
    """
    if property not in MODELS:
        raise unknown_name("property", str(property), MODELS)
    return load_model(property).predict(smiles, unit)
