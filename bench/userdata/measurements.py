"""Measured values as chemists write them: `>300`, `121-123`, `210 (dec)`, `ca. 80 °C`."""

import re
from statistics import fmean
from typing import NamedTuple

from bench.data.reading.numbers import PLAIN, UNSIGNED
from bench.data.units import Unit, find_unit

BOUND, DECOMPOSITION = "bound", "decomposition"
_LARGEST = 1e30  # its square must fit the floats of the scorer, and itself those of a model
_LONGEST = 80
_MEASUREMENT = re.compile(
    rf"""(?:(?P<bound>[<>]=?|[≤≥]|>>|<<|above|below|over)|(?P<about>[~≈]|ca?\.?|approx\.?|about)|=)?
    \s*(?P<low>{PLAIN})
    (?:\s*(?:-|~|to)\s*(?P<high>{PLAIN})|\s*(?P<error>±|\+/?-)\s*{UNSIGNED})?
    \s*(?P<unit>.*?)
    [\s,]*(?P<decomposes>\(?\s*d(?:ec(?:omp(?:oses|osition)?)?)?\.?\s*\)?)?""",
    re.IGNORECASE | re.VERBOSE,
)


class Measurement(NamedTuple):
    value: float  # in the stored unit
    form: str  # empty for a plain number


def read_measurement(text: str, unit: Unit, molar_mass: float) -> Measurement:
    """`text` has its numbers in Python's form. A ValueError says why it gives no value."""
    if not text:
        raise ValueError("the value is empty")
    match = _MEASUREMENT.fullmatch(text) if len(text) <= _LONGEST else None
    if not match or (match["unit"] and not find_unit(match["unit"])):
        raise ValueError("the value is not a number")
    if match["unit"] and find_unit(match["unit"]) != unit:
        raise ValueError("the value has a unit that --unit does not name")
    ends = [float(end) for end in (match["low"], match["high"]) if end]
    if max(map(abs, ends)) > _LARGEST:
        raise ValueError("the value is too large")
    if ends[0] > max(ends[-1], 0) and len(ends) > 1:  # 121-3 may mean 121 to 123
        raise ValueError("the range ends below its start")
    forms = {
        BOUND: match["bound"],
        DECOMPOSITION: match["decomposes"],
        "range": match["high"],
        "approximate": match["about"] or match["error"],
    }
    form = next((name for name, found in forms.items() if found), "")
    return Measurement(fmean(unit.convert(end, molar_mass) for end in ends), form)
