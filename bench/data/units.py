"""Units of temperature and concentration, and their conversion to and from K and log mol/L."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bench.errors import InputError

Floats = NDArray[np.float64]
KELVIN, LOG_MOLAR = "K", "log mol/L"
ZERO_CELSIUS = 273.15
_TEMPERATURES = {
    "K": (1.0, 0.0, KELVIN),
    "C": (1.0, ZERO_CELSIUS, "°C"),
    "F": (5 / 9, 459.67 * 5 / 9, "°F"),
}
_TEMPERATURE = re.compile(
    r"(?:[°o]|deg(?:rees?)?\.?°?)?(k(?:elvin)?|c(?:elsius|entigrade)?|f(?:ahrenheit)?)", re.I
)
_LOG = re.compile(r"(-?)log(?:10)?s?[(\[]?(.*?)[)\]]?", re.I)
# A lone m is milli or molal, so only a prefix can make a small m molar.
_CONCENTRATION = re.compile(r"([munpk]?)(?:M|(?<=[munp])m|(mol|g)/([mud]|100m)?[lL])")
_POWERS = {"k": 3, "": 0, "d": -1, "100m": -1, "m": -3, "u": -6, "n": -9, "p": -12}
_RESPELLINGS = {
    "[\u2010-\u2014\u2212]": "-",
    "\u03bc|(?i:micro)|mc(?=g)": "u",
    "(?i:milli)": "m",
    "(?i:nano)": "n",
    "(?i:pico)": "p",
    "(?i:molar)": "M",
    "(?i:mol(?:es?)?)": "mol",
    "(?i:gram(?:me)?s?)": "g",
    "(?i:lit(?:er|re)s?)|dm\\^?3": "L",
    "cm\\^?3|cc": "mL",
    "dm\\^?-3": "L-1",
    "cm\\^?-3": "mL-1",
    "per": "/",
    "[.*\u00b7\u22c5]?((?:[mud]|100m)?[lL])\\^?-1": "/\\1",  # as in ug.mL-1
    "(?i:([mun]?g/[mud]?)l)": lambda match: f"{match[1].lower()}L",
    "(?<=[munp])M(?=/)": "mol",  # uM/L, written for µmol/L
}
_CONVERTIBLE = (
    "°C, °F, K; mol/L, mM, µM, nM; g/L, mg/mL, mg/L, µg/mL; "
    "log10 (of mol/L), or log before any concentration"
)


@dataclass(frozen=True)
class Temperature:
    scale: float
    offset: float
    name: str = field(compare=False)
    stored = KELVIN

    def convert(self, value: float, molar_mass: float) -> float:
        if (kelvin := value * self.scale + self.offset) <= 0:
            raise ValueError("the temperature is not above absolute zero")
        return kelvin

    def revert(self, values: Floats, molar_mass: ArrayLike) -> Floats:
        return (values - self.offset) / self.scale


@dataclass(frozen=True)
class Concentration:
    power: int  # of ten, to mol/L or g/L
    by_mass: bool
    log_sign: int  # 1 for a logarithm, -1 for its negative, 0 for neither
    name: str = field(compare=False)
    stored = LOG_MOLAR

    def convert(self, value: float, molar_mass: float) -> float:
        if not self.log_sign and value <= 0:
            raise ValueError("the concentration is not above zero, so it has no logarithm")
        logarithm = self.log_sign * value if self.log_sign else math.log10(value)
        return logarithm + self.power - (math.log10(molar_mass) if self.by_mass else 0)

    def revert(self, values: Floats, molar_mass: ArrayLike) -> Floats:
        logarithms = values - self.power + (np.log10(molar_mass) if self.by_mass else 0)
        return np.asarray(self.log_sign * logarithms if self.log_sign else 10.0**logarithms, float)


@dataclass(frozen=True)
class Unconverted:
    stored: str

    @property
    def name(self) -> str:
        return self.stored

    def convert(self, value: float, molar_mass: float) -> float:
        return value

    def revert(self, values: Floats, molar_mass: ArrayLike) -> Floats:
        return values


Unit = Temperature | Concentration | Unconverted


@lru_cache(maxsize=1000)
def find_unit(text: str) -> Unit | None:
    """The unit, however it is spelled. Its `name` is fit for a label, and can be read again."""
    name = re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", text))
    if match := _TEMPERATURE.fullmatch(name):
        return Temperature(*_TEMPERATURES[match[1][0].upper()])
    for spelling, plain in _RESPELLINGS.items():
        name = re.sub(spelling, plain, name)  # type: ignore[call-overload]
    log_sign = 0
    if match := _LOG.fullmatch(name):
        log_sign, name = -1 if match[1] else 1, match[2] or "M"
    if not (match := _CONCENTRATION.fullmatch(name)):
        return None
    prefix, amount, volume = match.groups("")
    label = f"{prefix}M" if prefix and not amount else f"{prefix}{amount or 'mol'}/{volume}L"
    label = ("", "log ", "-log ")[log_sign] + label.replace("u", "µ")
    return Concentration(_POWERS[prefix] - _POWERS[volume], amount == "g", log_sign, label)


def require_unit(text: str) -> Unit:
    if unit := find_unit(text):
        return unit
    raise InputError(
        f"{text!r} is no unit that can be converted. These are: {_CONVERTIBLE}. "
        "To store the values as they are, add --keep-unit."
    )


def shown_unit(stored: str, wanted: str | None) -> Unit:
    """The unit `wanted`, or an InputError if values in `stored` cannot be shown in it."""
    if wanted is None or wanted == stored:
        return Unconverted(stored)
    if (unit := find_unit(wanted)) is None:
        raise InputError(f"{wanted!r} is no unit that can be converted. These are: {_CONVERTIBLE}.")
    if unit.stored != stored:
        raise InputError(f"Values in {stored} cannot be shown in {unit.name}.")
    return unit


def reverses(unit: Unit) -> bool:
    """Whether more is less, as in -log M: an interval's ends swap, and so do `<` and `>`."""
    return isinstance(unit, Concentration) and unit.log_sign < 0


def from_stored(values: ArrayLike, unit: Unit, smiles: Iterable[str] = ()) -> Floats:
    """Stored values in `unit`: one value, or one row of values, for each of the `smiles`.

    Only a unit of mass reads the structures. One that cannot be parsed gives NaN.
    """
    array = np.asarray(values, float)
    masses = _molar_masses(smiles) if isinstance(unit, Concentration) and unit.by_mass else []
    return unit.revert(array.T, masses).T


def _molar_masses(smiles: Iterable[str]) -> list[float]:
    from bench.chem.parse import molar_mass, try_parse  # listing the tasks needs no RDKit

    return [molar_mass(mol) if mol else math.nan for mol, _ in map(try_parse, smiles)]
