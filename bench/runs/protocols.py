"""How training rows are held out. Rows of one group, such as one compound, stay on one side."""

import numpy as np
from sklearn.model_selection import GroupKFold, GroupShuffleSplit

from bench.errors import InputError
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
