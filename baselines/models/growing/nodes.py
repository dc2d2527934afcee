"""The compiled growth of one tree, depth first."""

import numpy as np
from numba import uint32, uint64

from bench.features import Array

from .splits import Limits, Ranked, Room, best_split, compiled

_LEAF = -2


@compiled
def _mark_varying(ranks: Array, rows: Array, varies: Array) -> None:
    varies[:] = 0
    first = rows[0]
    for row in rows[1:]:
        for column in range(len(varies)):
            varies[column] |= ranks[row, column] ^ ranks[first, column]


@compiled
def _draw(
    deck: Array, constants: Array, known: int, varies: Array, tried: int, state: int
) -> tuple[Array, int, int]:
    """The varying columns that a node tries, the new count of `constants`, and the next state.

    These are scikit-learn's draws. A constant column uses one up, and they go on until one varies.
    `deck` opens with the `known` constants of the node's ancestors; drawn columns go to its end.
    """
    redrawn, found, end, draws = 0, 0, len(deck), 0
    while end > known + found and (draws < tried or end == len(deck)):
        draws += 1
        state = (state ^ state << 13) & 0xFFFFFFFF  # Marsaglia's xorshift
        state ^= state >> 17
        state = (state ^ state << 5) & 0xFFFFFFFF
        at = redrawn + np.int64(uint64(state & 0x7FFFFFFF) % uint32(end - found - redrawn))
        # Written without branches, which the processor would guess wrongly half the time.
        old = at < known
        at += 0 if old else found
        column = deck[uint64(at)]
        new = (varies[column] == 0) & (not old)
        usable = not (old | new)
        to = redrawn * old + (known + found) * new + (end - 1) * usable
        deck[uint64(at)], deck[uint64(to)] = deck[uint64(to)], column
        redrawn, found, end = redrawn + old, found + new, end - usable
    for at in range(known):
        deck[at] = constants[at]
    for at in range(known, known + found):
        constants[at] = deck[at]
    return deck[end:][::-1].copy(), known + found, state


@compiled
def _divide(table: Array, ranks: Array, rows: Array, column: int, rank: int) -> tuple[int, float]:
    """Moves the rows up to `rank` to the front. Gives their count, and the value between."""
    count, below, above = 0, -np.inf, np.inf
    for at in range(len(rows)):
        row = rows[at]
        value, left = table[row, column], ranks[row, column] <= rank
        below = max(below, value if left else -np.inf)
        above = min(above, np.inf if left else value)
        rows[at], rows[count] = rows[count], row
        count += left
    return count, below / 2 + above / 2


@compiled
def grow_tree(
    table: Array,
    ranked: Ranked,
    y: Array,
    labels: Array,
    weights: Array,
    limits: Limits,
    state: int,
    room: Room,
    gains: Array,
) -> tuple[Array, Array, Array, Array]:
    """The nodes' columns, thresholds, right children and values, as `Trees` holds them.

    `labels` is `y` in whole numbers. Each split's gain is added to its column's in `gains`.
    """
    sample = np.flatnonzero(weights).astype(np.uint32)
    size, bits = 2 * len(sample), ranked.bits
    columns, right = np.full(size, _LEAF, np.int32), np.zeros(size, np.int32)
    thresholds, values = np.zeros(size), np.zeros(size)
    deck = np.arange(table.shape[1]).astype(np.uint32)
    constants, varies = deck.copy(), ranked.ranks[0].copy()
    loads = np.empty(len(sample), np.int64)
    waiting, node = [(0, len(sample), 0, 0, -1)], -1
    while waiting:
        start, end, depth, known, right_of = waiting.pop()
        rows, node = sample[start:end], node + 1
        if right_of >= 0:
            right[right_of] = node
        total, weighted, alike = 0, 0.0, True
        for place, row in enumerate(rows):
            # One addition then sums both the labels and the weights.
            loads[place] = weights[row] * ((labels[row] << bits) + 1)
            total += loads[place]
            weighted += weights[row] * y[row]
            alike &= labels[row] == labels[rows[0]]
        weight = total & ((1 << bits) - 1)
        values[node] = weighted / weight
        if alike or depth >= limits.depth or len(rows) < 2 * limits.least_leaf:
            continue
        _mark_varying(ranked.ranks, rows, varies)
        drawn, known, state = _draw(deck, constants, known, varies, limits.tried, state)
        if len(rows) == 2:  # every column parts them alike
            drawn = drawn[:1]
        merit, column, rank = best_split(
            ranked, rows, loads[: len(rows)], drawn, limits.least_leaf, room
        )
        if merit < 0:
            continue
        gains[column] += max(0.0, merit - float(total >> bits) ** 2 / weight)
        count, thresholds[node] = _divide(table, ranked.ranks, rows, column, rank)
        columns[node] = column
        waiting.append((start + count, end, depth + 1, known, node))
        waiting.append((start, start + count, depth + 1, known, -1))
    return columns[: node + 1], thresholds[: node + 1], right[: node + 1], values[: node + 1]
