"""Frozen id lists: the project's record of which public rows make up a set.

In a list, a bare number repeats the prefix before it: `OCHEM_1 5` is OCHEM_1 and OCHEM_5.
"""

import hashlib
import string
import textwrap
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from bench.errors import BenchError, InputError

HEADER = "# id list, version 1"
TEST_SHARE = 0.3


def _split_number(row_id: str) -> tuple[str, int, str]:
    prefix = row_id.rstrip(string.digits)
    return prefix, len(row_id), row_id[len(prefix) :]


def write_ids(path: Path, ids: Iterable[str]) -> None:
    words, current = [], None
    for prefix, _, number in sorted(map(_split_number, ids)):
        words.append(number if prefix == current else prefix + number)
        current = prefix
    lines = textwrap.wrap(" ".join(words), 100, break_on_hyphens=False)
    path.write_text("\n".join([HEADER, *lines, ""]))


def read_ids(path: Path) -> list[str]:
    header, _, text = path.read_text().partition("\n")
    if header != HEADER:
        raise BenchError(f"{path} does not start with {HEADER!r}")
    ids, prefix = [], ""
    for word in text.split():
        prefix = word.rstrip(string.digits) or prefix
        ids.append(prefix + word if word.isdigit() else word)
    return ids


def numbered(prefix: str, **columns: pd.Series) -> pd.DataFrame:
    """Rows of a pinned file that has no ids of its own: `prefix_1` is its first."""
    rows = pd.DataFrame(columns)
    return rows.set_axis(pd.Index([f"{prefix}_{n + 1}" for n in range(len(rows))], name="id"))


def among(rows: pd.DataFrame, ids: list[str]) -> pd.Series:
    # Several times faster than `isin` on Arrow's strings, which converts the ids one by one.
    return pd.Series(rows.index.astype(object).isin(ids), rows.index)


def select(rows: pd.DataFrame, path: Path) -> pd.DataFrame:
    """The rows that a list names, in their own order. A frozen set never shrinks unnoticed."""
    ids = read_ids(path)
    if missing := sorted(set(ids).difference(rows.index.tolist())):
        raise BenchError(
            f"{len(missing)} rows of the frozen list {path.name} ({', '.join(missing[:3])}) are "
            "not in the curated data. Install the library versions that this release pins."
        )
    return rows[among(rows, ids)]


def at_version(rows: pd.DataFrame, version: int, withdrawn: Path) -> pd.DataFrame:
    """Version 2 of a training set lacks the `withdrawn` rows, which hold a test compound."""
    if version not in (1, 2):
        raise InputError(f"This training set has the versions 1 and 2, and no version {version}")
    return rows if version == 1 else rows[~among(rows, read_ids(withdrawn))]


def shuffled(ids: Iterable[str]) -> list[str]:
    """An arbitrary order that no library's version can change."""
    return sorted(ids, key=lambda row_id: hashlib.sha256(row_id.encode()).digest())


def choose_test_ids(groups: pd.Series) -> list[str]:
    """30% of the rows, with each group wholly in or out. Labels play no part."""
    room = round(len(groups) * TEST_SHARE)
    by_least_id = {min(ids): list(ids) for ids in groups.groupby(groups).groups.values()}
    chosen: list[str] = []
    for least in shuffled(by_least_id):
        if len(chosen) + len(by_least_id[least]) <= room:
            chosen += by_least_id[least]
    return chosen
