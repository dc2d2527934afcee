"""How training rows are held out. Rows of one group, such as one compound, stay on one side."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold, GroupShuffleSplit

from bench.dataset import BORROWED, SEEN
from bench.errors import InputError, Unsuitable
from bench.features import Array

Split = tuple[Array, Array]  # the positions to fit on, and the positions held out


def _require_groups(groups: Array, needed: int) -> None:
    if (count := len(np.unique(groups))) < needed:
        raise InputError(f"The training rows fall into {count} groups, and {needed} are needed")


def folds(groups: Array, count: int, seed: int) -> list[Split]:
    _require_groups(groups, count)
    return list(GroupKFold(count, shuffle=True, random_state=seed).split(groups, groups=groups))


def random_resamples(groups: Array, seed: int, resamples: int, held_out: float) -> list[Split]:
    _require_groups(groups, 2)
    splitter = GroupShuffleSplit(resamples, test_size=held_out, random_state=seed)
    return list(splitter.split(groups, groups=groups))


def repeated_folds(groups: Array, seed: int, count: int, repeats: int) -> list[Split]:
    seeds = np.random.SeedSequence(seed).generate_state(repeats)
    return [split for each in seeds for split in folds(groups, count, int(each))]


def balanced_folds(groups: Array, count: int) -> list[Split]:
    """Folds of nearly equal size, for groups of very unequal size."""
    _require_groups(groups, count)
    return list(GroupKFold(count).split(groups, groups=groups))


def honest_splits(
    rows: pd.DataFrame, groups: Array, split: Callable[[Array], Iterable[Split]]
) -> list[Split]:
    """Splits whose held-out rows tell how a model will do on the task's new molecules.

    `split` is given the positions of the rows that are not borrowed, and divides those, so a pool
    meets the splits of its first set. A held-out compound is trained on in no form, and a row
    that pretrained weights saw is never held out.
    """
    borrowed, seen = (
        np.asarray(rows.get(name, np.zeros(len(rows))), bool) for name in (BORROWED, SEEN)
    )
    own, splits = np.flatnonzero(~borrowed), []
    for kept, held in split(own):
        kept, held = np.concatenate([own[kept], np.flatnonzero(borrowed)]), own[held]
        if not seen[held].all():
            splits.append((kept[~np.isin(groups[kept], groups[held])], held[~seen[held]]))
    if not splits:
        raise Unsuitable("No training row can be held out that the pretrained weights did not see")
    return splits
