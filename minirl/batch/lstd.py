"""LSTD and LSPE: two roads to the weights at which TD comes to rest."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from minirl.approximation.models import Model
from minirl.approximation.value_function import (
    Available,
    ValueFunction,
    action_values,
    greedy,
    value,
)
from minirl.batch.equations import BellmanEquations, accepts_samples, difference
from minirl.batch.normal_equations import (
    System,
    Term,
    normal_equations,
    solver,
    with_ridge,
)
from minirl.batch.regression import (
    any_faint,
    check_possible,
    noise_ridges,
    solve_system,
)
from minirl.learning.samples import follows
from minirl.learning.traces import Trace, accumulate
from minirl.numerics.checks import check_integer, check_number, check_positive
from minirl.numerics.elimination import Solver
from minirl.numerics.errors import ConvergenceError, DivergenceError
from minirl.numerics.linear import Vector, add_scaled, dot, matvec, sparse_dot
from minirl.numerics.records import short_repr

RUNAWAY = 1e12  # a change this many times the first one will not come back


@accepts_samples
def lstd(
    equations: BellmanEquations, *, ridge: float = 0.0, lam: float = 0.0
) -> ValueFunction:
    """Return the weights at which TD comes to rest, by solving A w = b.

    A = ridge I + sum of phi (phi - gamma phi')^T, and b = sum of phi r. Features may be
    dependent or unvisited, and of any scale, without a `ridge`. The equations come from
    `sample_equations`, `model_equations` or their forms for Q. The call
    `lstd(samples, features, gamma)` writes those for V itself.

    With `lam` above 0 this is LSTD(lambda), for V from samples in the order that they
    happened. The eligibility trace z takes the place of the first phi in A and in b.

    Raises:
        ValueError: If the samples are so few that a sampled state gets twice the
            largest possible return, or if a feature needs centring.

    Examples:
        >>> from minirl import lookup_table
        >>> samples = [(0, 0, 1.0, 1, False), (1, 0, 2.0, None, True)]
        >>> lstd(samples, lookup_table(2), gamma=0.9)
        ValueFunction(weights=[2.8, 2.0])
    """
    terms = [(row.here, difference(row), row.reward) for row in equations.rows]
    if lam != 0:
        terms = list(with_traces(terms, equations, lam))
    return solve_equations(normal_equations(terms, equations.size, ridge), equations)


def with_traces(
    terms: Iterable[Term], equations: BellmanEquations, lam: float
) -> Iterator[Term]:
    """Put z = gamma lam z + phi for phi. z restarts at each break in the log."""
    decay, samples = equations.gamma * check_number(lam, "lam", 0, 1), equations.samples
    if samples is None:
        raise ValueError("lam needs episodes: give lstd samples, features and gamma")
    trace = Trace()
    for t, (phi, d, r) in enumerate(terms):
        joined = t > 0 and follows(samples[t - 1], samples[t])
        trace = accumulate(trace if joined else {}, decay, phi)
        yield [(i, z) for i, (z, _) in trace.items()], d, r


def solve_equations(system: System, equations: BellmanEquations) -> ValueFunction:
    """Return the value function that solves a system made from these equations."""
    w = solve_system(system, equations.rows, equations.heights)
    _check_values(w, equations)
    return equations.value_function(w)


@dataclass(frozen=True)
class LSPEResult:
    """The value function that `lspe` settled on, and how many regressions it took."""

    model: Model = field(repr=False)
    weights: list[float]
    iterations: int
    available: Available | None = field(default=None, repr=False, kw_only=True)

    value, action_values, greedy = value, action_values, greedy
    __repr__ = short_repr


@accepts_samples
def lspe(
    equations: BellmanEquations,
    *,
    alpha: float = 1.0,
    tol: float = 1e-12,
    max_iterations: int = 100_000,
) -> LSPEResult:
    """Regress on the targets r + gamma phi' . w, again and again, from w = 0.

    With LSTD's A and b and C = sum of phi phi^T, a round is w += alpha C^-1 (b - A w),
    so it needs no pass over the data. It stops when a round changes the fitted
    values by `tol` times what the first did. The limit is LSTD's answer, and on the
    policy's own states the relative error is then about tol / (1 - gamma) at most.

    As in `lstd`, `samples, features, gamma` may stand in place of `equations`.

    Raises:
        DivergenceError: If the rounds grow, as they can on another policy's states.
        ConvergenceError: If `max_iterations` rounds are not enough.

    Examples:
        >>> from minirl import lookup_table
        >>> samples = [(0, 0, 1.0, 1, False), (1, 0, 2.0, None, True)]
        >>> lspe(samples, lookup_table(2), gamma=0.9)
        LSPEResult(weights=[2.8, 2.0], iterations=3)
    """
    _check_lspe(alpha, tol, max_iterations)
    (A, gap, _, _), regress = projection(equations)  # the gap is b - A w
    w, first = [0.0] * equations.size, 0.0
    for iteration in range(1, max_iterations + 1):
        step, _ = regress(gap)
        change = math.sqrt(abs(dot(step, gap)))  # how far the fitted values move
        w, gap = add_scaled(w, alpha, step), add_scaled(gap, -alpha, matvec(A, step))
        first = first or change
        if change <= tol * first:
            _check_values(w, equations)
            model, available = equations.model, equations.available
            return LSPEResult(model, w, iteration, available=available)
        _check_shrinking(change, first)
    raise ConvergenceError(
        f"LSPE had not settled after {max_iterations} rounds: lstd needs only one"
    )


def projection(equations: BellmanEquations, hold: bool = True) -> tuple[System, Solver]:
    """Return LSTD's system and a solver for C: with `hold`, with `lstd`'s ridges."""
    rows, size, heights = equations.rows, equations.size, equations.heights
    fixed = normal_equations([(x.here, difference(x), x.reward) for x in rows], size)
    gram = normal_equations([(x.here, x.here, 0.0) for x in rows], size)
    if hold and any_faint(gram, heights):
        ridges = noise_ridges(fixed, rows, heights)
        fixed, gram = with_ridge(fixed, ridges), with_ridge(gram, ridges)
    return fixed, solver(gram, [row.here for row in rows], heights)


def _check_values(w: Vector, equations: BellmanEquations) -> None:
    check_possible([sparse_dot(row.here, w) for row in equations.rows], equations.limit)


def _check_shrinking(change: float, first: float) -> None:
    if not change < RUNAWAY * first:
        raise DivergenceError(
            "LSPE diverges: lower alpha, weight states as the policy visits them, "
            "or use lstd"
        )


def _check_lspe(alpha: float, tol: float, max_iterations: int) -> None:
    check_positive(alpha, "alpha")
    check_positive(tol, "tol")
    check_integer(max_iterations, "max_iterations", 1)
