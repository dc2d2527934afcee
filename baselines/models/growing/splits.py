"""The compiled search for a node's best split."""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import njit, uint64
from numba.extending import intrinsic

from bench.features import Array

LANES = 16  # columns sorted together
_MOST_TALLIED = 256  # distinct values of a column
_ROWS_FOR_EACH_TALLY = 4  # with fewer, sorting is quicker

compiled = njit(cache=True, nogil=True, error_model="numpy")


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


@compiled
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


@compiled
def merit(left: int, total: int, bits: int) -> float:
    """The squared error that a split removes, plus a constant of the node."""
    right, mask = total - left, (1 << bits) - 1
    left_sum, right_sum = float(left >> bits), float(right >> bits)
    return left_sum * left_sum / (left & mask) + right_sum * right_sum / (right & mask)


@compiled
def _by_tally(
    ranked: Ranked, rows: Array, loads: Array, columns: Array, least: int, room: Room
) -> tuple[float, int, int]:
    """For columns with few values: sums the rows that have each."""
    ranks, tallies, total = ranked.ranks, room.tallies, loads.sum()
    starts = np.zeros(len(columns) + 1, np.uint64)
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
            if least <= count <= len(rows) - least and merit(left, total, ranked.bits) > best[0]:
                best = (merit(left, total, ranked.bits), np.int64(column), rank)
    return best


@compiled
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
        value = merit(sums[cell], total, bits)
        merits[cell] = value if these[cell] ^ following[cell] > mask else -1.0
    return merits


@compiled
def _by_sorting(
    ranked: Ranked, rows: Array, loads: Array, columns: Array, least: int, room: Room
) -> tuple[float, int, int]:
    ranks, keys, bits, count = ranked.ranks, room.keys, ranked.bits, len(rows)
    blocks, total = -(-len(columns) // LANES), loads.sum()
    padded = np.full(blocks * LANES, columns[-1])
    padded[: len(columns)] = columns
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
            best = (merits[cell], np.int64(padded[block * LANES + cell % LANES]), np.int64(rank))
    return best


@compiled
def _first(values: Array, wanted: int) -> int:
    """The first lane that has it, and in that lane the first row."""
    for lane in range(LANES):
        for cell in range(lane, len(values), LANES):
            if values[uint64(cell)] == wanted:
                return cell
    return 0


@compiled
def best_split(
    ranked: Ranked, rows: Array, loads: Array, drawn: Array, least: int, room: Room
) -> tuple[float, int, int]:
    """Its merit, its column, and the highest rank that goes left. The merit is -1 if none fits.

    Of equal splits it is the one in the column drawn first, and there the lowest.
    """
    most = min(_MOST_TALLIED, len(rows) // _ROWS_FOR_EACH_TALLY)
    few, many, n_few, n_many = np.empty_like(drawn), np.empty_like(drawn), 0, 0
    for column in drawn:
        few[n_few] = many[n_many] = column
        n_few += ranked.levels[column] <= most
        n_many += ranked.levels[column] > most
    one = other = (-1.0, 0, 0)
    if n_few:
        one = _by_tally(ranked, rows, loads, few[:n_few], least, room)
    if n_many:
        other = _by_sorting(ranked, rows, loads, many[:n_many], least, room)
    if one[0] == other[0]:
        for column in drawn:
            if column in (one[1], other[1]):
                return one if column == one[1] else other
    return one if one[0] > other[0] else other
