"""The compiled loops that grow a tree.

They share one file, since numba would not notice an edit to another and would run the old code.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import int64, njit, uint32, uint64
from numba.extending import intrinsic

from bench.features import Array

_LEAF = -2
LANES = 16  # columns sorted together
_MOST_TALLIED = 256  # distinct values of a column
_ROWS_FOR_EACH_TALLY = 4  # with fewer, sorting is quicker

# For what only compiled code calls. Without wrappers it compiles sooner.
_compiled = njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)


class Limits(NamedTuple):
    tried: int  # columns, in each node
    least_leaf: int
    depth: int


class Ranked(NamedTuple):
    ranks: Array
    levels: Array  # each column's count of distinct values
    bits: int  # enough to count the rows


class Room(NamedTuple):
    """Working memory, which the nodes use in turn."""

    keys: Array
    left: Array
    merits: Array
    tallies: Array

    @staticmethod
    def sized(rows: int, blocks: int, key: type) -> "Room":
        cells = rows * LANES
        spare: Array = np.empty(blocks * cells + LANES, key)
        # A row of keys that straddled two cache lines would take twice as long.
        keys = spare[-spare.ctypes.data % 64 // spare.itemsize :]
        tallies = np.empty(blocks * LANES * _MOST_TALLIED * 2, np.int64)
        return Room(keys, np.empty(cells, np.int64), np.empty(cells), tallies)


class Tree(NamedTuple):
    """A tree about to grow. NumPy makes its arrays, which would take numba long to compile."""

    sample: Array
    deck: Array
    constants: Array
    varies: Array
    loads: Array
    # Of the nodes, as `Trees` holds them:
    columns: Array
    thresholds: Array
    right: Array
    values: Array
    gains: Array  # the squared error that each column's splits remove

    @staticmethod
    def seeded(weights: Array, ranks: Array) -> "Tree":
        sample = np.flatnonzero(weights).astype(np.uint32)
        deck, most = np.arange(ranks.shape[1], dtype=np.uint32), 2 * len(sample)
        return Tree(
            *(sample, deck, deck.copy(), ranks[0].copy(), np.empty(len(sample), np.int64)),
            *(np.full(most, _LEAF, np.int32), np.zeros(most), np.zeros(most, np.int32)),
            *(np.zeros(most), np.zeros(len(deck))),
        )


@intrinsic
def _order_rows(_context: Any, keys: Any, first: Any, second: Any) -> Any:
    """In each lane, puts the lesser key in the first row. Numba makes no vectors of so few."""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        data = context.make_array(keys)(context, builder, values[0]).data
        row = ir.VectorType(ir.IntType(keys.dtype.bitwidth), LANES)
        rows = builder.bitcast(data, row.as_pointer())
        places = [builder.gep(rows, [index], source_etype=row) for index in values[1:]]
        a, b = (builder.load(place, align=4, typ=row) for place in places)
        ordered = builder.icmp_unsigned("<", a, b)
        builder.store(builder.select(ordered, a, b), places[0], align=4)
        builder.store(builder.select(ordered, b, a), places[1], align=4)
        return values[1]

    return first(keys, first, second), emit


@_compiled
def _sort_lanes(keys: Array, count: int) -> None:
    """Batcher's merge exchange (Knuth, algorithm 5.2.2M): its steps do not depend on the keys."""
    top = 1
    while 2 * top < count:
        top *= 2
    run = top
    while run:
        reach, phase, gap = top, 0, run
        while True:
            step, row = 0, phase
            while row + gap < count:
                _order_rows(keys, row, row + gap)
                step += 1
                row = step + (step & -run) + phase  # every other run of rows
            if reach == run:
                break
            reach, phase, gap = reach // 2, run, reach - run
        run //= 2


@_compiled
def _merit(left: int, total: int, bits: int) -> float:
    """The squared error that a split removes, plus a constant of the node."""
    right, mask = total - left, (1 << bits) - 1
    left_sum, right_sum = float(left >> bits), float(right >> bits)
    return left_sum * left_sum / (left & mask) + right_sum * right_sum / (right & mask)


@_compiled
def _by_tally(
    ranked: Ranked, rows: Array, loads: Array, total: int, columns: Array, least: int, room: Room
) -> tuple[float, int, int]:
    """For columns with few values: sums the rows that have each."""
    ranks, tallies = ranked.ranks, room.tallies
    starts = np.empty(len(columns) + 1, np.uint64)
    starts[0] = 0
    for at, column in enumerate(columns):
        starts[at + 1] = starts[at] + uint64(2 * ranked.levels[column])
    tallies[: starts[-1]] = 0
    for place, row in enumerate(rows):
        load = loads[place]
        for at in range(len(columns)):
            cell = starts[at] + uint64(2) * ranks[row, columns[at]]
            tallies[cell] += load
            tallies[cell + uint64(1)] += 1
    best = (-1.0, 0, 0)
    for at, column in enumerate(columns):
        left = count = 0
        for rank in range(ranked.levels[column] - 1):
            left += tallies[starts[at] + uint64(2 * rank)]
            count += tallies[starts[at] + uint64(2 * rank + 1)]
            if least <= count <= len(rows) - least and _merit(left, total, ranked.bits) > best[0]:
                best = (_merit(left, total, ranked.bits), int64(column), rank)
    return best


@_compiled
def _merits(keys: Array, loads: Array, total: int, bits: int, least: int, room: Room) -> Array:
    """Of a split after each sorted key that leaves `least` rows on each side, or else -1."""
    left, mask, end = room.left, uint64((1 << bits) - 1), (len(loads) - least) * LANES
    for cell in range(LANES):
        left[cell] = loads[keys[cell] & mask]
    for cell in range(end - LANES):
        left[uint64(cell + LANES)] = left[cell] + loads[keys[uint64(cell + LANES)] & mask]
    start = (least - 1) * LANES
    sums, these, following = left[start:end], keys[start:], keys[start + LANES :]
    merits = room.merits[: len(sums)]
    for cell in range(len(sums)):
        value = _merit(sums[cell], total, bits)
        merits[cell] = value if these[cell] ^ following[cell] > mask else -1.0
    return merits


@_compiled
def _by_sorting(
    ranked: Ranked, rows: Array, loads: Array, total: int, columns: Array, least: int, room: Room
) -> tuple[float, int, int]:
    ranks, keys, bits, count = ranked.ranks, room.keys, ranked.bits, len(rows)
    blocks = -(-len(columns) // LANES)
    padded = np.empty(blocks * LANES, np.uint32)
    for at in range(len(padded)):
        padded[at] = columns[min(at, len(columns) - 1)]
    for place, row in enumerate(rows):
        for block in range(blocks):
            source, target = uint64(block * LANES), uint64((block * count + place) * LANES)
            for lane in range(LANES):
                rank = ranks[row, padded[source + uint64(lane)]]
                keys[target + uint64(lane)] = rank << (bits & 63) | place
    best = (-1.0, 0, 0)
    for block in range(blocks):
        sorted_keys = keys[block * count * LANES :]
        _sort_lanes(sorted_keys, count)
        merits = _merits(sorted_keys, loads, total, bits, least, room)
        highest = -1  # as whole numbers, merits keep their order and compare many at a time
        as_whole = merits.view(np.int64)
        for cell in range(len(merits)):
            highest = max(highest, as_whole[cell])
        if highest >= 0 and np.int64(highest).view(np.float64) > best[0]:
            cell = _first(as_whole, highest)
            rank = sorted_keys[cell + (least - 1) * LANES] >> bits
            best = (merits[cell], int64(padded[block * LANES + cell % LANES]), int64(rank))
    return best


@_compiled
def _first(values: Array, wanted: int) -> int:
    """The first lane that has it, and in that lane the first row."""
    for lane in range(LANES):
        for cell in range(lane, len(values), LANES):
            if values[uint64(cell)] == wanted:
                return cell
    return 0


@_compiled
def _best_split(
    ranked: Ranked, rows: Array, loads: Array, total: int, drawn: Array, least: int, room: Room
) -> tuple[float, int, int]:
    """Its merit, its column, and the highest rank that goes left. The merit is -1 if none fits.

    Of equal splits it is the one in the column drawn first, and there the lowest.
    """
    most = min(_MOST_TALLIED, len(rows) // _ROWS_FOR_EACH_TALLY)
    few, many = np.empty(len(drawn), np.uint32), np.empty(len(drawn), np.uint32)
    n_few = n_many = 0
    for column in drawn:
        few[n_few] = many[n_many] = column
        n_few += ranked.levels[column] <= most
        n_many += ranked.levels[column] > most
    one = other = (-1.0, 0, 0)
    if n_few:
        one = _by_tally(ranked, rows, loads, total, few[:n_few], least, room)
    if n_many:
        other = _by_sorting(ranked, rows, loads, total, many[:n_many], least, room)
    if one[0] == other[0]:
        for column in drawn:
            if column == one[1]:
                return one
            if column == other[1]:
                break
    return one if one[0] > other[0] else other


@_compiled
def _mark_varying(ranks: Array, rows: Array, varies: Array) -> None:
    varies[:] = 0
    first = rows[0]
    for row in rows[1:]:
        for column in range(len(varies)):
            varies[column] |= ranks[row, column] ^ ranks[first, column]


@_compiled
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
        at = redrawn + int64(uint64(state & 0x7FFFFFFF) % uint32(end - found - redrawn))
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
    drawn = np.empty(len(deck) - end, np.uint32)
    for at in range(len(drawn)):
        drawn[at] = deck[len(deck) - 1 - at]
    return drawn, known + found, state


@_compiled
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


@njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
def grow_tree(
    table: Array,
    ranked: Ranked,
    y: Array,
    labels: Array,
    weights: Array,
    limits: Limits,
    state: int,
    room: Room,
    tree: Tree,
) -> int:
    """Fills `tree`, and gives its number of nodes. `labels` is `y` in whole numbers."""
    sample, deck, constants, varies, loads, columns, thresholds, right, values, gains = tree
    bits = ranked.bits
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
        merit, column, rank = _best_split(
            ranked, rows, loads[: len(rows)], total, drawn, limits.least_leaf, room
        )
        if merit < 0:
            continue
        gains[column] += max(0.0, merit - float(total >> bits) ** 2 / weight)
        count, thresholds[node] = _divide(table, ranked.ranks, rows, column, rank)
        columns[node] = column
        waiting.append((start + count, end, depth + 1, known, node))
        waiting.append((start, start + count, depth + 1, known, -1))
    return node + 1
