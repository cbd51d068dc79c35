"""The steps of the simplex method, for minimising c . x subject to A x >= b.

With k unknowns, a vertex is where k constraints hold with equality: the basis. We
keep a basis whose rows, mixed with weights of at least zero, add up to c. No point
that obeys those k constraints is cheaper than their vertex. Each step swaps in a
constraint that the vertex breaks, until it breaks none. (This is the dual simplex.)

The first basis is k artificial bounds, x[i] >= -M or x[i] <= M, for an M larger than
any number (the big-M method). So a vertex has two parts, M * far + near.

The table holds k edges, then far and near. Edge r is how the vertex moves as basis[r]
is slackened by 1. Each line is [c . x, *x, t], where t is 1 for near and otherwise 0,
so that its product with [0, *A[j], -b[j]] is what it adds to constraint j's slack.

The same code runs on any one type of number. Exact numbers take `tol` = 0.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from math import inf
from typing import Any, Literal

from minirl.numerics.linear import add_scaled, dot
from minirl.numerics.records import short_repr

Number = Any  # float, Decimal or Fraction
Numbers = Sequence[Number]
Row = Sequence[tuple[int, Number]]  # a constraint's (index, value) pairs
Table = list[list[Number]]
Slack = tuple[Number, Number, int]  # a multiple of M, the rest, and the constraint

ARTIFICIAL = -1  # in a basis, an artificial bound in place of a constraint's index


@dataclass(frozen=True)
class SimplexResult:
    """The answer to a linear program, with the evidence for it.

    Attributes:
        status: "optimal", "infeasible" or "unbounded".
        x: The best point; if unbounded, some allowed point; if infeasible, empty.
        objective: c . x; infinity if infeasible, minus infinity if unbounded.
        multipliers: One y[j] >= 0 for each constraint. If optimal, A'y = c and
            b . y = c . x, so nothing is cheaper. If infeasible, A'y = 0 and
            b . y > 0: the constraints add up to a contradiction.
        ray: If unbounded, a direction in which c . x falls and no constraint tightens.
    """

    status: Literal["optimal", "infeasible", "unbounded"]
    x: list[Number]
    objective: Number
    multipliers: list[Number]
    ray: list[Number]

    __repr__ = short_repr


def dual_simplex(
    c: Numbers, rows: Sequence[Row], tol: Number, max_steps: float, start: list[int]
) -> tuple[SimplexResult | None, list[int]]:
    """Swap broken constraints into the basis, trying those of `start` before the rest.

    Return the result, or None if the steps run out, and the constraints it rests on.
    """
    basis, edges, steps = [ARTIFICIAL] * len(c), _first_edges(c), 0
    far, near = _vertex(edges, basis, rows, tol)

    def slack(j: int) -> Slack:
        return total(rows[j], far, tol) if any(far) else 0, total(rows[j], near, tol), j

    for js in [j for j in start if j != ARTIFICIAL], range(len(rows)):
        while js and min(slacks := list(map(slack, js))) < (0, 0):
            for entering in _still_broken(slacks, slack):
                if (steps := steps + 1) > max_steps:
                    return None, basis
                table = [*edges, far, near]
                rates = [total(rows[entering], line, tol) for line in table]
                if max(rates[:-2]) <= 0:  # no edge can mend it
                    blamed = [entering, *basis]
                    y = _multipliers(blamed, [1, *map(abs, rates)], len(rows))
                    return SimplexResult("infeasible", [], inf, y, []), blamed
                leaving = _ratio_test(edges, rates)
                _pivot(table, rates, leaving, tol)
                basis[leaving] = entering
            far, near = _vertex(edges, basis, rows, tol)  # afresh: rounding adds up
    # Give M the smallest value that the constraints allow.
    M = max([0, *(-rest / multiple for multiple, rest, _ in slacks if multiple)])
    x = add_scaled(_refined(near, edges, basis, rows) if tol else near, M, far)[1:-1]
    if total(enumerate(c, 1), far, tol) < 0:
        return SimplexResult("unbounded", x, -inf, [], far[1:-1]), basis
    y = _multipliers(basis, [edge[0] for edge in edges], len(rows))
    return SimplexResult("optimal", x, dot(c, x), y, []), basis


def total(row: Iterable[tuple[int, Number]], x: Numbers, tol: Number) -> Number:
    """Return row . x, or zero if that is under `tol` times the size of its terms.

    Unlike a fixed threshold, this judges large and small numbers alike.
    """
    result = size = tol * 0
    for i, a in row:
        if x[i]:
            term = a * x[i]
            result += term
            size += tol and abs(term)
    return tol * 0 if tol and abs(result) <= tol * size else result


def _first_edges(c: Numbers) -> Table:
    edges = [[abs(cost), *[abs(cost) * 0] * (len(c) + 1)] for cost in c]
    for i, cost in enumerate(c):
        edges[i][i + 1] += 1 if cost >= 0 else -1
    return edges


def _vertex(edges: Table, basis: list[int], rows: Sequence[Row], tol: Number) -> Table:
    """Return far and near, where each constraint of the basis equals its bound."""
    far = [(r, -1) for r, j in enumerate(basis) if j == ARTIFICIAL]
    near = [(r, -rows[j][-1][1]) for r, j in enumerate(basis) if j != ARTIFICIAL]
    lines = [[total(b, column, tol) for column in zip(*edges)] for b in (far, near)]
    lines[1][-1] = 1
    return lines


def _refined(
    x: Numbers, edges: Table, basis: list[int], rows: Sequence[Row]
) -> Numbers:
    """Take back what rounding left in the basis's slacks: iterative refinement."""
    misses = [(r, total(rows[j], x, 0)) for r, j in enumerate(basis) if j != ARTIFICIAL]
    return [v and v - total(misses, column, 0) for v, column in zip(x, zip(*edges))]


def _still_broken(slacks: list[Slack], slack: Callable[[int], Slack]) -> Iterator[int]:
    """Yield the broken constraints, worst first, while the vertex moves.

    Measuring them all at every step would cost far more than the step. So they wait in
    a heap, and only the one on top is measured again. This is partial pricing.
    """
    heap = sorted(found for found in slacks if found < (0, 0))
    while heap:
        found = slack(heappop(heap)[-1])
        if found < (0, 0) and heap and found > heap[0]:
            heappush(heap, found)
        elif found < (0, 0):
            yield found[-1]


def _ratio_test(edges: Table, rates: Numbers) -> int:
    """Return the edge that mends the entering constraint at the least cost.

    Ties go on to the later columns. That is the lexicographic rule: it acts as if c
    were nudged to remove all ties, so no basis can come round twice.
    """
    tied = [r for r in range(len(edges)) if rates[r] > 0]
    for i in range(len(edges) + 1):
        if len(tied) == 1:
            break
        ratios = [edges[r][i] / rates[r] for r in tied]
        least = min(ratios)
        tied = [r for r, ratio in zip(tied, ratios) if not ratio > least]
    return tied[0]


def _pivot(table: Table, rates: Numbers, leaving: int, tol: Number) -> None:
    """Rewrite the table for the new basis: one step of Gaussian elimination."""
    edge, zero = table[leaving], tol * 0
    edge[:] = [value / rates[leaving] for value in edge]
    changes = [(i, value) for i, value in enumerate(edge) if value]
    for line, rate in zip(table, rates):
        if rate and line is not edge:
            for i, value in changes:
                old = line[i]
                new = old - rate * value
                line[i] = zero if tol and old and -tol < new / old < tol else new


def _multipliers(basis: Sequence[int], weights: Numbers, count: int) -> list[Number]:
    y = [weights[0] * 0] * count
    for j, weight in zip(basis, weights):
        if j != ARTIFICIAL:
            y[j] += weight
    return y
