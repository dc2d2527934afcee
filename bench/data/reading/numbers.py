"""Numbers as people write them, with decimal commas, grouped digits or a typographic minus."""

import re

import numpy as np
import pandas as pd

from bench.errors import InputError

UNSIGNED = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
PLAIN = rf"[-+]?{UNSIGNED}"

_TO_ASCII = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | dict.fromkeys(
    map(ord, "\u2010\u2011\u2012\u2013\u2014\u2212"), ord("-")
)
# Not the ordinary space, which as often stands between two numbers.
_SPACER = re.compile(r"(?<=[0-9])[\u00a0\u2009\u202f'\u2019](?=[0-9]{3}(?![0-9]))")
_MARKED = re.compile(r"(?<![0-9])[0-9]*(?:[.,][0-9]+)+")
_EITHER = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")
_DECIMAL = re.compile(r"[0-9]*([.,])[0-9]+")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?")
_OTHER = {".": ",", ",": "."}


def _tokens(text: str) -> list[tuple[str, bool]]:
    """The numbers with a mark in them, and whether each can be read in two ways."""
    return [(match[0], _is_doubtful(match)) for match in _MARKED.finditer(text)]


def _is_doubtful(match: re.Match[str]) -> bool:
    has_exponent = match.string[match.end() : match.end() + 1] in ("e", "E")
    return bool(_EITHER.fullmatch(match[0])) and not has_exponent


def _meanings(texts: "pd.Series[str]", point_is_decimal: bool) -> dict[str, str]:
    """What a mark before three digits becomes, where the column's other numbers show it."""
    decimal, grouping = set(), set()
    for text in texts.unique():
        for token, doubtful in _tokens(text):
            if doubtful:
                continue
            if match := _DECIMAL.fullmatch(token):
                decimal.add(match[1])
            elif match := _GROUPED.fullmatch(token):
                grouping.add(match[1])
                decimal.add(_OTHER[match[1]])
    if not decimal and point_is_decimal:
        decimal = {"."}
    if len(decimal) != 1:
        return {}
    return dict.fromkeys(decimal, ".") | dict.fromkeys(grouping, "")


def plain_numbers(
    texts: "pd.Series[str]", decimal: str | None, point_is_decimal: bool
) -> "pd.Series[str]":
    """The texts with each number in them rewritten as Python writes it, such as `>1234.5`.

    A number that the column leaves in doubt is an InputError.
    """
    is_point = decimal == "." or (point_is_decimal and not decimal)
    if texts.str.fullmatch(f"(?:{PLAIN})?" if is_point else "-?[0-9]*").all():
        return texts
    texts = texts.map(lambda text: _SPACER.sub("", text.translate(_TO_ASCII)))
    meanings = (
        {decimal: ".", _OTHER[decimal]: ""} if decimal else _meanings(texts, point_is_decimal)
    )

    def rewrite(match: re.Match[str]) -> str:
        token = match[0]
        if _is_doubtful(match):
            mark = token[-4]
            if mark not in meanings:
                raise InputError(
                    f"row {(texts == match.string).idxmax()}: {token} could mean "
                    f"{token.replace(mark, '')} or {token.replace(mark, '.')}. "
                    "Name the decimal mark with --decimal . or --decimal ,"
                )
            return token.replace(mark, meanings[mark])
        if not _DECIMAL.fullmatch(token):
            if not (grouped := _GROUPED.fullmatch(token)):
                return token
            token = token.replace(grouped[1], "")
        return token.replace(",", ".")

    return texts.map(lambda text: _MARKED.sub(rewrite, text))


def to_floats(plain: "pd.Series[str]") -> "pd.Series[float]":
    """NaN for whatever is not one finite number."""
    values = plain.where(plain.str.fullmatch(PLAIN)).astype(float)
    return values.where(np.isfinite(values))
