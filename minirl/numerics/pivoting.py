"""The steps of the simplex method, for minimising c . x subject to A x >= b.

With k unknowns, a vertex is where k constraints hold with equality: the basis. We
keep a basis whose rows, mixed with weights of at least zero, add up to c. No point
that obeys those k constraints is cheaper than their vertex. Each step swaps in a
constraint that the vertex breaks, until it breaks none. (This is the dual simplex.)

The first basis is k artificial bounds, x[i] >= -M or x[i] <= M, for an M larger than
any number (the big-M method). So a vertex has two parts, M * far + near.

The table holds k edges, then far and near. Edge r is how the vertex moves as basis[r]
is slackened by 1. Each line is [*x, t, c . x], where t is 1 for near and otherwise 0,
so that its product with [*A[j], -b[j]] is what it adds to constraint j's slack.

The table holds the type of number that c does. For Fractions, `tol` is 0.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from heapq import heappop, heappush
from math import inf, lcm
from typing import Any, Literal

from minirl.numerics.linear import add_scaled, dot
from minirl.numerics.records import short_repr

Number = Any  # float, Decimal or Fraction
Numbers = Sequence[Number]
Row = Sequence[tuple[int, Number]]  # a constraint's (index, value) pairs
Table = list[list[Number]]
Slack = tuple[Number, Number, int]  # a multiple of M, the rest, and the constraint

ARTIFICIAL = -1  # in a basis, an artificial bound in place of a constraint's index
SHORTLIST = 4  # for each unknown, how many of the tightest constraints to meet first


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
    c: Numbers, rows: list[Row], tol: Number, max_steps: float, start: list[int]
) -> tuple[SimplexResult | None, list[int]]:
    """Swap broken constraints into the basis, trying those of `start` before the rest.

    Return the result, or None if the steps run out, and the constraints it rests on.
    """
    basis, edges, steps = [ARTIFICIAL] * len(c), _first_edges(c), 0
    far, near = _vertex(edges, basis, rows, tol)

    def slack(j: int) -> Slack:
        return total(rows[j], far, tol) if distant else 0, total(rows[j], near, tol), j

    js = list({*start} - {ARTIFICIAL} or range(len(rows)))
    while js:  # meet the constraints js, and only then measure them all
        distant = any(far)  # once the vertex is finite, it stays so
        slacks = [slack(j) for j in js]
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
        if min(slacks) < (0, 0):
            far, near = _vertex(edges, basis, rows, tol)  # afresh: rounding adds up
            js = [j for _, _, j in sorted(slacks)[: SHORTLIST * len(c)]]
        else:
            js = list(range(len(rows))) if len(js) < len(rows) else []
    # Give M the smallest value that the constraints allow.
    M = max([0, *(-rest / multiple for multiple, rest, _ in slacks if multiple)])
    x = add_scaled(_refined(near, edges, basis, rows) if tol else near, M, far)[:-2]
    if total(enumerate(c), far, tol) < 0:
        return SimplexResult("unbounded", x, -inf, [], far[:-2]), basis
    y = _multipliers(basis, [edge[-1] for edge in edges], len(rows))
    return SimplexResult("optimal", x, dot(c, x), y, []), basis


def total(row: Iterable[tuple[int, Number]], x: Numbers, tol: Number) -> Number:
    """Return row . x, or zero if that is under `tol` times the size of its terms.

    Unlike a fixed threshold, this judges large and small numbers alike.
    """
    if not tol:
        return exact_total(row, x)
    gain = loss = zero = tol - tol
    for i, a in row:
        if x[i]:
            if (term := a * x[i]) > zero:
                gain += term
            else:
                loss -= term
    return zero if loss and abs(gain - loss) <= tol * (gain + loss) else gain - loss


def exact_total(row: Iterable[tuple[int, Number]], x: Numbers) -> Fraction:
    """Add the terms (p / q)(r / s) over a common denominator, and reduce just once."""
    terms = [a.as_integer_ratio() + x[i].as_integer_ratio() for i, a in row if x[i]]
    common = lcm(*[q * s for _, q, _, s in terms])
    return Fraction(sum([p * r * (common // (q * s)) for p, q, r, s in terms]), common)


def _first_edges(c: Numbers) -> Table:
    edges = [[abs(cost) * 0] * (len(c) + 1) + [abs(cost)] for cost in c]
    for i, cost in enumerate(c):
        edges[i][i] += 1 if cost >= 0 else -1
    return edges


def _vertex(edges: Table, basis: list[int], rows: list[Row], tol: Number) -> Table:
    """Return far and near, where each constraint of the basis equals its bound."""
    far = [(r, -1) for r, j in enumerate(basis) if j == ARTIFICIAL]
    near = [(r, -rows[j][-1][1]) for r, j in enumerate(basis) if j != ARTIFICIAL]
    lines = [[total(b, column, tol) for column in zip(*edges)] for b in (far, near)]
    lines[1][-2] += 1
    return lines


def _refined(x: Numbers, edges: Table, basis: list[int], rows: list[Row]) -> Numbers:
    """Take back what rounding left in the basis's slacks: iterative refinement."""
    miss = [0 if j == ARTIFICIAL else sum(a * x[i] for i, a in rows[j]) for j in basis]
    return [v and v - dot(miss, column) for v, column in zip(x, zip(*edges))]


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

    Ties go on to x[0], x[1] and so on. That is the lexicographic rule: it acts as if c
    were nudged to remove all ties, so no basis can come round twice.
    """
    tied = [r for r in range(len(edges)) if rates[r] > 0]
    for i in range(-1, len(edges)):
        if len(tied) == 1:
            break
        ratios = [edges[r][i] / rates[r] for r in tied]
        least = min(ratios)
        tied = [r for r, ratio in zip(tied, ratios) if not ratio > least]
    return tied[0]


def _pivot(table: Table, rates: Numbers, leaving: int, tol: Number) -> None:
    """Rewrite the table for the new basis: one step of Gaussian elimination."""
    edge, zero = table[leaving], tol * 0
    edge[:] = [value and value / rates[leaving] for value in edge]
    changes = [(i, value) for i, value in enumerate(edge) if value]
    for line, rate in zip(table, rates):
        if rate and line is not edge:
            low, high = (rate - (gap := tol * abs(rate)), rate + gap) if tol else (0, 0)
            for i, v in changes:  # an entry cancels if it is nearly rate * v
                old = line[i]
                line[i] = zero if tol and low < old / v < high else old - rate * v


def _multipliers(basis: Sequence[int], weights: Numbers, count: int) -> list[Number]:
    y = dict(zip(basis, weights))
    return [y.get(j, 0) for j in range(count)]
