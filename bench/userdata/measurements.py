"""Measured values as chemists write them: `>300`, `121-123`, `210 (dec)`, `ca. 80 °C`."""

import re
from typing import NamedTuple

from bench.data.reading.numbers import PLAIN, UNSIGNED
from bench.data.units import Unit, find_unit, reverses

BOUND, DECOMPOSITION = "bound", "decomposition"
EXACT, ABOUT = "=", "~"
_LARGEST = 1e30  # its square must fit the floats of the scorer, and itself those of a model
_LONGEST = 80
_OR_EQUAL = r"(?:[ _]?than)?(?:[ _]?or[ _]?equals?(?:[ _]?to)?)?"
_SIGNS = {
    ">": rf"(?:>+|=>|&gt;|[≥≧⩾])=?|(?:greater|more|higher|larger){_OR_EQUAL}|g(?:te?|eq?)"
    r"|above|over|exceeds|at[ _]least|not?[ _]less[ _]than|right(?:[ _-]censored)?|al[o]?q",
    "<": rf"(?:<+|=<|&lt;|[≤≦⩽])=?|(?:less|lower|smaller){_OR_EQUAL}|l(?:te?|eq?)"
    r"|below|under|up[ _]to|at[ _]most|not?[ _]more[ _]than|left(?:[ _-]censored)?|bl[o]?[qd]|bql",
    ABOUT: r"[~≈]|ca\.?|approx(?:\.|imate(?:ly)?)?|about",
    EXACT: r"=+|eq(?:uals?(?:[ _]to)?)?|exact(?:ly)?",
}
_LIMIT = r"(?:[ _]*(?:the )?(?:[ul]?lo[qd]|[a-z ]*(?:limit|range)[a-z ]*))?"
_RELATIONS = {sign: re.compile(f"(?:{words}){_LIMIT}", re.I) for sign, words in _SIGNS.items()}
_PLAIN = re.compile(PLAIN)
_MEASUREMENT = re.compile(
    rf"(?:(?P<above>{_SIGNS['>']})|(?P<below>{_SIGNS['<']})|(?P<about>{_SIGNS[ABOUT]}|c\.?)|=)?"
    rf"\s*(?P<low>{PLAIN})"
    rf"(?:\s*(?:-|~|to)\s*(?P<high>{PLAIN})|\s*(?P<error>±|\+/?-)\s*{UNSIGNED})?"
    r"\s*(?P<unit>.*?)"
    r"[\s,]*(?P<decomposes>\(?\s*d(?:ec(?:omp(?:oses|osition)?)?)?\.?\s*\)?)?",
    re.IGNORECASE,
)


class Measurement(NamedTuple):
    value: float  # in the stored unit
    form: str = ""  # empty for a plain number
    relation: str = EXACT  # of the true value to the stored one


def relation_of(text: str) -> str | None:
    """`<`, `>`, `=` or `~` for a cell that says only that, as a sign or in words."""
    words = text.strip("'\" ").translate({0xFF1C: "<", 0xFF1D: "=", 0xFF1E: ">"})
    return next((sign for sign, form in _RELATIONS.items() if form.fullmatch(words)), None)


def read_measurement(text: str, unit: Unit, molar_mass: float) -> Measurement:
    """`text` has its numbers in Python's form. A ValueError says why it gives no value."""
    if not text:
        raise ValueError("the value is empty")
    if _PLAIN.fullmatch(text):
        return Measurement(unit.convert(_number(text), molar_mass))
    match = _MEASUREMENT.fullmatch(text) if len(text) <= _LONGEST else None
    if not match or (match["unit"] and not find_unit(match["unit"])):
        raise ValueError("the value is not a number")
    if match["unit"] and find_unit(match["unit"]) != unit:
        raise ValueError("the value has a unit that --unit does not name")
    ends = [_number(end) for end in (match["low"], match["high"]) if end]
    if ends[0] > max(ends[-1], 0) and len(ends) > 1:  # 121-3 may mean 121 to 123
        raise ValueError("the range ends below its start")
    value = sum(unit.convert(end, molar_mass) for end in ends) / len(ends)
    if match["above"] or match["below"]:
        return Measurement(value, BOUND, ">" if bool(match["above"]) != reverses(unit) else "<")
    forms = {
        DECOMPOSITION: match["decomposes"],
        "range": match["high"],
        "approximate": match["about"] or match["error"],
    }
    return Measurement(value, next((name for name, found in forms.items() if found), ""))


def _number(text: str) -> float:
    if abs(number := float(text)) > _LARGEST:
        raise ValueError("the value is too large")
    return number
