"""Units of temperature and concentration, and their conversion to K and log mol/L."""

import math
import re
import unicodedata
from dataclasses import dataclass

from bench.errors import InputError

KELVIN, LOG_MOLAR = "K", "log mol/L"
ZERO_CELSIUS = 273.15
_TEMPERATURES = {"K": (1.0, 0.0), "C": (1.0, ZERO_CELSIUS), "F": (5 / 9, 459.67 * 5 / 9)}
_TEMPERATURE = re.compile(
    r"(?:[°o]|deg(?:rees?)?)?(k(?:elvin)?|c(?:elsius)?|f(?:ahrenheit)?)", re.I
)
_LOG = re.compile(r"(-?)log(?:10)?s?[(\[]?(.*?)[)\]]?", re.I)
# A lone m is milli or molal, so only a prefix can make a small m molar.
_CONCENTRATION = re.compile(r"([munp]?)(?:M|(?<=[munp])m|(mol|g)/([mud]?)[lL])")
_POWERS = {"": 0, "d": -1, "m": -3, "u": -6, "n": -9, "p": -12}


@dataclass(frozen=True)
class Temperature:
    scale: float
    offset: float
    stored = KELVIN

    def convert(self, value: float, molar_mass: float) -> float:
        if (kelvin := value * self.scale + self.offset) <= 0:
            raise ValueError("the temperature is not above absolute zero")
        return kelvin


@dataclass(frozen=True)
class Concentration:
    power: int  # of ten, to mol/L or g/L
    by_mass: bool
    log_sign: int  # 1 for a logarithm, -1 for its negative, 0 for neither
    stored = LOG_MOLAR

    def convert(self, value: float, molar_mass: float) -> float:
        if not self.log_sign and value <= 0:
            raise ValueError("the concentration is not above zero, so it has no logarithm")
        logarithm = self.log_sign * value if self.log_sign else math.log10(value)
        return logarithm + self.power - (math.log10(molar_mass) if self.by_mass else 0)


@dataclass(frozen=True)
class Unconverted:
    stored: str

    def convert(self, value: float, molar_mass: float) -> float:
        return value


Unit = Temperature | Concentration | Unconverted


def find_unit(text: str) -> Unit | None:
    name = re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", text)).replace("\u03bc", "u")
    if match := _TEMPERATURE.fullmatch(name):
        return Temperature(*_TEMPERATURES[match[1][0].upper()])
    log_sign = 0
    if match := _LOG.fullmatch(name):
        log_sign, name = -1 if match[1] else 1, match[2] or "M"
    if match := _CONCENTRATION.fullmatch(name):
        return Concentration(_POWERS[match[1]] - _POWERS[match[3] or ""], match[2] == "g", log_sign)
    return None


def require_unit(text: str) -> Unit:
    if unit := find_unit(text):
        return unit
    raise InputError(
        f"{text!r} is no unit that can be converted. These are: °C, °F, K; mol/L, mM, µM, nM; "
        "g/L, mg/mL, mg/L, µg/mL; log10 (of mol/L), or log before any concentration. "
        "To store the values as they are, add --keep-unit."
    )
