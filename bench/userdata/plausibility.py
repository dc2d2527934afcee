"""Values that are no measurements: placeholders, and whole columns in another unit than named."""

import logging
import re

import pandas as pd

from bench.data.reading.numbers import to_floats
from bench.data.units import Concentration, Unit
from bench.errors import InputError
from bench.userdata.ledger import REJECTED, Ledger
from bench.userdata.properties import Property

log = logging.getLogger(__name__)
_NINES = r"(?:-9{2,}|\+?9{3,})(?:\.(?:9*|0*))?"
_LOGARITHM = re.compile(r"(?<![A-Za-z])(?i:log|l[gn](?![a-z]))|(?<=[a-z])Log")
_MOST_AT_FAULT = 0.25
_FEWEST_FOR_A_MEDIAN = 10
_ANYWAY = "If the unit is right, add --keep-implausible."


def placeholders(plain: "pd.Series[str]") -> "pd.Series[bool]":
    """Rows of nines, such as 9999 or -999, that lie far outside the column's other values."""
    numbers, nines = to_floats(plain.str.lstrip("<>~")), plain.str.fullmatch(_NINES)
    low, high = numbers[~nines].quantile([0.01, 0.99])
    reach = high - low
    return nines & ((numbers < low - reach) | (numbers > high + reach))


def _is_linear(unit: object) -> bool:
    return isinstance(unit, Concentration) and not unit.log_sign


def refuse_logarithms(rows: pd.DataFrame, target: str) -> None:
    """Taken as concentrations, the positive ones would make a data set of nonsense."""
    linear = rows[rows["unit"].map(_is_linear).astype(bool)]
    numbers = to_floats(linear["plain"]).dropna()
    if numbers.empty:
        return
    advice = f'For logarithms, give --unit "log {linear["unit"].iloc[0].name.replace("µ", "u")}".'
    if _LOGARITHM.search(target):
        raise InputError(f"By its name, {target!r} holds logarithms already. {advice} {_ANYWAY}")
    if (numbers < 0).mean() > _MOST_AT_FAULT:
        raise InputError(
            f"Many values of {target!r} are negative, so they are no concentrations. {advice}"
        )
    low, high = numbers.quantile([0.1, 0.9])
    if (
        len(numbers) >= _FEWEST_FOR_A_MEDIAN
        and numbers.max() < 10
        and high < 10 * low
        and low > 0.3
    ):
        log.warning("The values of %r span as little as logarithms do. %s", target, advice)


def require_plausible(ledger: Ledger, target: str, name: str, known: Property) -> None:
    """Reject the impossible values. If they are many, or the median is odd, the unit is wrong."""
    rows = ledger.undecided
    values, (low, high) = rows["value"], known.possible
    impossible, median = ~values.between(low, high), values.median()
    is_odd = len(rows) >= _FEWEST_FOR_A_MEDIAN and not known.median[0] <= median <= known.median[1]
    if is_odd or impossible.sum() > max(_MOST_AT_FAULT * len(rows), 1):
        unit: Unit = rows["unit"].iloc[0]
        hint = ' A logarithm names its concentration, as in --unit "log nM".' * isinstance(
            unit, Concentration
        )
        raise InputError(
            f"Read as {unit.name}, the values of {target!r} run from {values.min():.4g} to "
            f"{values.max():.4g} {known.unit}, which is implausible for {name.replace('_', ' ')}. "
            f"Check --unit.{hint} For another quantity, name it with --property. {_ANYWAY}"
        )
    reasons = {
        label: f"{written!r} would be {value:.6g} {known.unit}, which is impossible"
        for label, written, value in rows.loc[impossible, ["written", "value"]].itertuples()
    }
    ledger.note(REJECTED, "impossible value", reasons)
