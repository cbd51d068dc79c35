"""The equations of a chain that is too tangled to eliminate, solved by iteration.

Row s holds weights w[t], and its equation is sum_t w[t] (x[s] - x[t]) = b[s]. The
method is GCR, preconditioned by aggregation multigrid, as in Notay (2010).
"""

import math
from collections.abc import Callable, Iterable

from minirl.numerics.errors import ConvergenceError
from minirl.numerics.linear import Vector, add_scaled, dot
from minirl.numerics.tolerances import ROUNDING, TIE

END = -1  # an extra state, last in x, whose value is 0
NEIGHBOURS = 4  # how many may join a state in its group
DIRECTIONS = 40
RESTARTS = 20

Rows = list[list[tuple[int, float]]]
Preconditioner = Callable[[Vector], list[float]]  # a rough solver


def solve_iteratively(rows: Rows, b: Vector) -> list[float]:
    """Solve the equations to rounding error, by refining a solution again and again."""
    x, precondition = [0.0] * len(b), multigrid(rows)
    for _ in range(RESTARTS):
        residual = add_scaled(b, -1.0, multiply(rows, x))
        if not (size := max(map(abs, residual))):
            return x
        step = gcr(rows, [r / size for r in residual], precondition, DIRECTIONS, 1e-5)
        x = add_scaled(x, size, step)
        largest, change = max(map(abs, x)), size * max(map(abs, step))
        # If x is so large that its rounding hides b, a small residual proves nothing.
        if size <= ROUNDING * largest <= max(map(abs, b)) and change <= TIE * largest:
            return x
    raise ConvergenceError("the policy's episodes are too long to solve: lower gamma")


def multiply(rows: Rows, x: Vector) -> list[float]:
    """Return the equations' left sides. Differences keep their digits near gamma 1."""
    x, sides = [*x, 0.0], []
    for own, row in zip(x, rows):
        total = 0.0
        for t, w in row:
            total += w * (own - x[t])
        sides.append(total)
    return sides


def gcr(
    rows: Rows, residual: Vector, precondition: Preconditioner, steps: int, share: float
) -> list[float]:
    """Cut a residual to this share, by the generalised conjugate residual method."""
    x, goal = [0.0] * len(residual), share * math.hypot(*residual)
    tried: list[tuple[list[float], list[float], float]] = []
    while len(tried) < steps and math.hypot(*residual) > goal:
        direction = precondition(residual)
        image = multiply(rows, direction)
        for old_direction, old_image, old_square in tried:
            overlap = dot(image, old_image) / old_square
            direction = add_scaled(direction, -overlap, old_direction)
            image = add_scaled(image, -overlap, old_image)
        square = dot(image, image)
        if square == 0:
            break
        step = dot(residual, image) / square
        x = add_scaled(x, step, direction)
        residual = add_scaled(residual, -step, image)
        tried.append((direction, image, square))
    return x


def multigrid(rows: Rows) -> Preconditioner:
    """Return a rough solver: a sweep, a solve for groups of states, and a sweep back.

    Sweeps spread news slowly, and the groups carry it far. Where grouping saves few
    entries, as on a large random graph, the sweeps serve alone.
    """
    diagonal = [sum(w for _, w in row) for row in rows]
    group, coarse = aggregate(rows)
    worthwhile = 3 * sum(map(len, coarse)) < sum(map(len, rows))
    below = multigrid(coarse) if worthwhile else None

    def gauss_seidel(b: Vector, x: list[float], order: Iterable[int]) -> None:
        for s in order:
            total = b[s]
            for t, w in rows[s]:
                total += w * x[t]
            x[s] = total / diagonal[s]

    def precondition(b: Vector) -> list[float]:
        x = [0.0] * (len(b) + 1)
        gauss_seidel(b, x, range(len(b)))
        if below:
            residual = [0.0] * len(coarse)
            for g, right, left in zip(group, b, multiply(rows, x[:END])):
                residual[g] += right - left
            correction = gcr(coarse, residual, below, steps=4, share=0.2)
            for s, g in enumerate(group):
                x[s] += correction[g]
        gauss_seidel(b, x, reversed(range(len(b))))
        return x[:END]

    return precondition


def aggregate(rows: Rows) -> tuple[list[int], Rows]:
    """Group states with their likeliest successors, and add up each group's rows."""
    ranked = [sorted(row, key=lambda pair: -pair[1])[:NEIGHBOURS] for row in rows]
    neighbours = [[t for t, _ in row if t != END] for row in ranked]
    group, count = {END: END}, 0
    for s, near in enumerate(neighbours):
        if group.keys().isdisjoint([s, *near]):
            group |= dict.fromkeys([s, *near], count)
            count += 1
    for s, near in enumerate(neighbours):
        if s not in group:
            group[s] = next(group[t] for t in near if t in group)
    coarse: list[dict[int, float]] = [{} for _ in range(count)]
    for s, row in enumerate(rows):
        totals = coarse[group[s]]
        for t, w in row:
            if group[t] != group[s]:
                totals[group[t]] = totals.get(group[t], 0.0) + w
    return [group[s] for s in range(len(rows))], [list(r.items()) for r in coarse]
