"""Features that are 0 or 1: tables, grids and tile coding."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

from minirl.approximation.features import (
    Features,
    Sparse,
    aggregation,
    check_index,
    unit,
)
from minirl.numerics.checks import check_integer, check_list, check_vector
from minirl.numerics.grid import (
    Counts,
    Grid,
    Point,
    cell_along,
    check_box,
    check_counts,
    check_point,
    is_sequence,
)
from minirl.numerics.hashing import murmur3
from minirl.numerics.linear import Vector

MOST_TILINGS = 100_000
REMEMBERED = 100_000  # how many (index, value) pairs a tile coder keeps


def lookup_table(n_states: Counts) -> Features:
    """Return one indicator for each of the states 0 to n_states - 1.

    Given a count for each axis, the states are tuples of whole numbers or truth
    values, and the last axis runs fastest.

    Examples:
        >>> lookup_table(3).dense(1)
        [0.0, 1.0, 0.0]
        >>> lookup_table((32, 11, 2)).phi((1, 2, True))  # (1 * 11 + 2) * 2 + 1
        [(27, 1.0)]
    """
    if not is_sequence(n_states):
        n = check_integer(n_states, "n_states", 1)
        return aggregation(lambda s: s, n).made_by(lookup_table, n)
    counts = check_counts(n_states, "n_states", len(check_list(n_states, "n_states")))

    def index_of(s: Any) -> int:
        index = 0
        for j, i in enumerate(check_list(s, "the state", len(counts))):
            if type(i) is not int or not 0 <= i < counts[j]:
                i = check_index(i, f"entry {j} of the state {s}", counts[j] - 1)
            index = index * counts[j] + i
        return index

    return aggregation(index_of, math.prod(counts)).made_by(lookup_table, counts)


def discretisation(low: Point, high: Point, counts: Counts) -> Features:
    """Return one indicator for each cell of `Grid(low, high, counts)`.

    Examples:
        >>> discretisation(0, 1, 4).dense(0.3)
        [0.0, 1.0, 0.0, 0.0]
    """
    grid = Grid(low, high, counts)
    features = aggregation(grid.index, grid.size)
    return features.made_by(discretisation, grid.low, grid.high, grid.counts)


def variable_discretisation(cuts: Vector | Sequence[Vector]) -> Features:
    """Return one indicator for each cell of a grid that is cut where you choose.

    `cuts[j]` lists the cuts along axis j in increasing order; in one dimension a
    flat list will do. An axis with m cuts has m + 1 cells, the outer two unbounded.
    A point on a cut belongs to the cell above, and the last axis runs fastest.

    Examples:
        >>> variable_discretisation([0.5, 0.9]).dense(0.9)
        [0.0, 0.0, 1.0]
    """
    axes = _check_cuts(cuts)

    def cell_of(x: Point) -> int:
        index = 0
        for value, axis in zip(check_point(x, "x", len(axes)), axes):
            index = index * (len(axis) + 1) + bisect_right(axis, value)
        return index

    size = math.prod(len(axis) + 1 for axis in axes)
    return aggregation(cell_of, size).made_by(variable_discretisation, axes)


def _check_cuts(cuts: Any) -> list[list[float]]:
    listed = check_list(cuts, "cuts")
    axes = []
    for j, axis in enumerate(listed if hasattr(listed[0], "__len__") else [listed]):
        uncut = hasattr(axis, "__len__") and len(axis) == 0
        axes.append([] if uncut else check_vector(axis, f"cuts[{j}]"))
        for a, b in pairwise(axes[j]):
            if a >= b:
                raise ValueError(f"cuts[{j}] must increase, but {b} follows {a}")
    return axes


def tile_coding(low: Point, high: Point, tiles: Counts, tilings: int) -> Features:
    """Return the indicators of several shifted grids; one of each grid is active.

    A tile is 1 / `tiles` of the box along each axis. Tiling t is moved down by
    (t, 3t, 5t, ...) / tilings of a tile, modulo one tile, and so needs one more tile
    along each axis. A point outside the box counts as the nearest point inside.
    `tile_shifts` adjusts the shifts where `tilings` is not a power of 2.

    Examples:
        >>> tiled = tile_coding(0, 1, tiles=4, tilings=2)
        >>> tiled.size, tiled.phi(0.4)
        (10, [(1, 1.0), (7, 1.0)])
    """
    low, high, tiles, tilings = _check_tilings(low, high, tiles, tilings)
    shifts = tile_shifts(tilings, len(low))
    # Measured in slivers of 1 / tilings of a tile, every shift is a whole number.
    widths = [count * tilings for count in tiles]

    @lru_cache(maxsize=REMEMBERED // tilings)  # a learner keeps coming back
    def active(*slivers: int) -> Sparse:
        indices: Sequence[int] = range(tilings)
        for sliver, count, moves in zip(slivers, tiles, shifts):
            indices = [
                i * (count + 1) + (sliver + move) // tilings
                for i, move in zip(indices, moves)
            ]
        return [(i, 1.0) for i in indices]

    def phi(x: Point) -> Sparse:
        point = check_point(x, "x", len(low))
        return list(active(*map(cell_along, point, low, high, widths)))

    size = tilings * math.prod(count + 1 for count in tiles)
    features = Features(size, phi, scale=unit)
    return features.made_by(tile_coding, low, high, tiles, tilings)


def hashed_tile_coding(
    low: Point, high: Point, tiles: Counts, tilings: int, size: int
) -> Features:
    """Return the tiles of `tile_coding`, scattered over only `size` features.

    Each tiling t has a block of b = floor(size / tilings) features. The tile at
    position (c_1, ..., c_d) of its grid gets feature t b + (h mod b), where h is the
    32-bit MurmurHash3, with seed t, of c_1, ..., c_d as 32-bit words. Tiles that get
    the same feature share a weight. That does little harm while `size` is above the
    number of tiles that are often visited.

    Examples:
        >>> hashed = hashed_tile_coding([0] * 10, [1] * 10, 4, tilings=2, size=1000)
        >>> hashed.size, hashed.phi([0.4] * 10)
        (1000, [(335, 1.0), (939, 1.0)])
    """
    low, high, tiles, tilings = _check_tilings(low, high, tiles, tilings)
    block = check_integer(size, "size", tilings) // tilings
    shifts = list(zip(*tile_shifts(tilings, len(low))))
    widths = [count * tilings for count in tiles]
    hashed = lru_cache(maxsize=REMEMBERED)(murmur3)

    def phi(x: Point) -> Sparse:
        point, pairs = check_point(x, "x", len(low)), []
        slivers = list(map(cell_along, point, low, high, widths))
        for t, moves in enumerate(shifts):
            tile = [(sliver + move) // tilings for sliver, move in zip(slivers, moves)]
            pairs.append((t * block + hashed(tuple(tile), t) % block, 1.0))
        return pairs

    features = Features(tilings * block, phi, scale=unit)
    return features.made_by(hashed_tile_coding, low, high, tiles, tilings, size)


def tile_shifts(tilings: int, dimension: int) -> list[list[int]]:
    """Return the shift of each tiling along each axis, in 1 / tilings of a tile.

    The axes step by 1, 3, 5, ... in turn. A step that shares a factor with
    `tilings` is passed over, since it would put several tilings on the same edges.
    """
    shifts: list[list[int]] = []
    step = 1
    while len(shifts) < dimension:
        if math.gcd(step, tilings) == 1:
            shifts.append([t * step % tilings for t in range(tilings)])
        step += 2
    return shifts


def _check_tilings(
    low: Point, high: Point, tiles: Counts, tilings: int
) -> tuple[Vector, Vector, Sequence[int], int]:
    low, high = check_box(low, high)
    tiles = check_counts(tiles, "tiles", len(low))
    return low, high, tiles, check_integer(tilings, "tilings", 1, MOST_TILINGS)
