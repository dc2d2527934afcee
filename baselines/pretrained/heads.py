"""What the network predicts, and how much each source counts in training."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Head:
    property: str
    weight: float
    quadratic: float = 0.5  # errors beyond this many `scale`s count linearly
    scale: float = 1.0  # in the label's unit
    # For a solubility: the pH of its buffer, or None for pure water.
    ph: float | None = None
    limited: bool = False  # by the range of an assay


# In log mol/L. The literature's compilations copy one another, so each counts less.
SOLUBILITIES = {
    "literature": Head("solubility", 0.8),
    "aqsoldb": Head("solubility", 0.8),
    "aqsoldbc": Head("solubility", 0.4),
    "ochem": Head("solubility", 0.4),
    "pharmabench": Head("solubility", 0.4, ph=7.4),
    "chembl": Head("solubility", 0.5, ph=7.4, limited=True),
    "az": Head("solubility", 3.0, quadratic=1.0, ph=7.4, limited=True),
    "biogen": Head("solubility", 3.0, quadratic=1.0, ph=6.8, limited=True),
    "expansion": Head("solubility", 1.2, quadratic=0.25, ph=7.4, limited=True),
}
DISTRIBUTIONS = {
    "logd_az": Head("logd", 1.0),
    "logd_pharmabench": Head("logd", 0.6),
    "logd_expansion": Head("logd", 1.0),
}
# The quantities that the heads above are tied to, and the melting point.
CORE = {
    "intrinsic": Head("solubility", 2.0),
    "logp": Head("logp", 1.0),
    "melting_point": Head("melting_point", 1.0, quadratic=0.3, scale=50.0),
    "acid_pka": Head("pka", 1.0, scale=1.5),
    "base_pka": Head("pka", 1.0, scale=1.5),
}
HEADS = CORE | SOLUBILITIES | DISTRIBUTIONS
# Further targets are named FAMILY:NAME, and standardised. The columns of a family share its weight.
FAMILIES = {"adme": 2.0, "dft": 1.5, "rdkit": 1.0}
# The further targets that the featurizer gives beside the heads, by its name for them.
PUBLISHED = {
    "dipole_moment": "dft:electric_dipole_moment_norm",
    "cosmo_polarized_energy": "dft:cosmo_polarized_energy",
    "crippen_logp": "rdkit:logp",
    "weight": "rdkit:weight",
    "tpsa": "rdkit:tpsa",
    "aromatic_rings": "rdkit:aromatic_rings",
    "flexibility": "rdkit:flexibility",
}
