"""Compiled searches through a molecule's paths and subgraphs.

Their number can grow exponentially, as in a fullerene. A search gives up after a fixed number of
steps, not seconds, so a molecule has the same values on every machine and under any load.
"""

import numpy as np
from numba import njit

from bench.features import Array

MAX_STEPS = 20_000_000
MAX_PATH = 10
MAX_SUBGRAPH = 7
CHAIN, CLUSTER, PATH_CLUSTER, PATH = range(4)
_NEGLIGIBLE = 1e20  # Mordred's molecular ID follows no path beyond this product of degrees


@njit(cache=True)
def _bonds_by_atom(size: int, ends: Array) -> tuple[Array, Array]:
    degrees = np.zeros(size, np.int64)
    bonds = np.empty((size, size), np.int64)
    for bond in range(len(ends)):
        for side in range(2):
            atom = ends[bond, side]
            bonds[atom, degrees[atom]] = bond
            degrees[atom] += 1
    return degrees, bonds


@njit(cache=True)
def walk_paths(
    size: int, ends: Array, orders: Array, limit: int
) -> tuple[bool, Array, Array, Array]:
    """Follow every path of up to `limit` bonds that visits no atom twice.

    Gives: whether it finished; by length, the number of paths and the sum of their bond orders'
    products; the longest path between each two atoms; and each atom's Randić ID.
    """
    degrees, bonds = _bonds_by_atom(size, ends)
    counts, longest, ids = np.zeros((2, MAX_PATH + 1)), np.zeros((size, size)), np.ones(size)
    on_path, path, tried = (
        np.zeros(size, np.int64),
        np.zeros(size, np.int64),
        np.zeros_like(degrees),
    )
    order_product, degree_product = np.ones(size), np.ones(size)
    steps = 0
    for start in range(size):
        length, path[0], tried[0], on_path[start] = 0, start, 0, 1
        while length >= 0:
            atom = path[length]
            if tried[length] == degrees[atom] or length == limit:
                on_path[atom] = 0
                length -= 1
                continue
            bond = bonds[atom, tried[length]]
            tried[length] += 1
            onward = ends[bond, 0] + ends[bond, 1] - atom
            if on_path[onward]:
                continue
            steps += 1
            if steps > MAX_STEPS:
                return False, counts, longest, ids
            length += 1
            path[length], tried[length], on_path[onward] = onward, 0, 1
            order_product[length] = order_product[length - 1] * orders[bond]
            degree_product[length] = degree_product[length - 1] * degrees[atom] * degrees[onward]
            longest[start, onward] = max(longest[start, onward], length)
            if degree_product[length - 1] < _NEGLIGIBLE:
                ids[start] += 0.5 / np.sqrt(degree_product[length])
            if length <= MAX_PATH and order_product[length] > 0:
                counts[0, length] += 0.5  # each path is walked from both ends
                counts[1, length] += 0.5 * order_product[length]
    return True, counts, longest, ids


@njit(cache=True, error_model="numpy")
def sum_subgraphs(ends: Array, weights: Array) -> tuple[bool, Array]:
    """Over the connected sets of bonds, sum the product of their atoms' weights to the power -1/2.

    Gives whether it finished, and the sums by row of `weights`, shape and number of bonds. Each
    set is met once: it grows from its lowest bond, and a bond passed over is not offered again.
    """
    rows, size = weights.shape
    degrees, bonds = _bonds_by_atom(size, ends)
    sums, product = np.zeros((rows, 4, MAX_SUBGRAPH + 1)), np.ones((rows, MAX_SUBGRAPH + 1))
    queue, queued = np.zeros(len(ends), np.int64), np.zeros(len(ends), np.int64)
    position, stop = np.zeros(MAX_SUBGRAPH + 1, np.int64), np.zeros(MAX_SUBGRAPH + 1, np.int64)
    used = np.zeros(size, np.int64)  # each atom's degree within the set
    census = np.zeros(MAX_SUBGRAPH + 1, np.int64)  # how many atoms have each such degree
    census[0] = size
    steps = 0
    for root in range(len(ends)):
        count, queue[0], position[0], stop[0] = 0, root, 0, 1
        while count or position[0] < stop[0]:
            grow = count < MAX_SUBGRAPH and position[count] < stop[count]
            if grow:
                position[count] += 1
                count += 1
                position[count], stop[count] = position[count - 1], stop[count - 1]
                for row in range(rows):
                    product[row, count] = product[row, count - 1]
            bond = queue[position[count - 1] - 1]
            for side in range(2):
                atom = ends[bond, side]
                if grow and used[atom] == 0:
                    for row in range(rows):
                        product[row, count] *= weights[row, atom]
                    for index in range(degrees[atom]):
                        other = bonds[atom, index]
                        if other > root and not queued[other]:
                            queue[stop[count]], queued[other] = other, 1
                            stop[count] += 1
                census[used[atom]] -= 1
                used[atom] += 1 if grow else -1
                census[used[atom]] += 1
            if not grow:
                for index in range(stop[count - 1], stop[count]):
                    queued[queue[index]] = 0
                count -= 1
                continue
            steps += 1
            if steps > MAX_STEPS:
                return False, sums
            atoms = size - census[0]
            if atoms <= count:
                shape = CHAIN
            elif census[1] + census[2] == atoms:
                shape = PATH
            else:
                shape = PATH_CLUSTER if census[2] else CLUSTER
            for row in range(rows):
                sums[row, shape, count] += 1 / np.sqrt(product[row, count])
    return True, sums
