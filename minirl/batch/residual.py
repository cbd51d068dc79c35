"""Minimising the Bellman residual, blending that with LSTD, and double sampling."""

from collections.abc import Sequence
from dataclasses import replace

from minirl.approximation.features import Features
from minirl.approximation.value_function import ValueFunction
from minirl.batch.equations import (
    BellmanEquations,
    accepts_samples,
    difference,
    sample_equations,
)
from minirl.batch.lstd import lstd, projection, solve_equations
from minirl.batch.normal_equations import MISS, System, normal_equations, solver
from minirl.batch.rollouts import check_starts
from minirl.numerics.checks import check_integer, check_number
from minirl.numerics.linear import add_scaled, dot, matvec, transpose
from minirl.numerics.sampling import Rng
from minirl.planning.simulator import Policy, Simulator, State, episode


@accepts_samples
def bellman_residual(
    equations: BellmanEquations, *, ridge: float = 0.0
) -> ValueFunction:
    """Minimise the sum of (r + gamma phi' . w - phi . w)^2, plus ridge |w|^2.

    On a model's equations this is the squared Bellman residual. On single samples
    of a random process it also counts the variance of the next value, which favours
    flat functions. Equations from `double_sample_equations` have no such bias. Here
    and in the hybrids, `samples, features, gamma` may stand in place of `equations`.

    Examples:
        >>> constant = Features(1, lambda s: [(0, 1.0)])
        >>> samples = [("A", 0, 0.0, "B", False), ("B", 0, 5.0, None, True)]
        >>> bellman_residual(samples, constant, gamma=0.5)
        ValueFunction(weights=[4.0])
    """
    return hybrid_fixed_point(equations, xi=1.0, ridge=ridge)


@accepts_samples
def hybrid_fixed_point(
    equations: BellmanEquations, xi: float, *, ridge: float = 0.0
) -> ValueFunction:
    """Solve (sum of z d^T) w = sum of z r, where z = phi - xi gamma phi'.

    Here d = phi - gamma phi'. This is the hybrid H2 of Johns, Petrik and Mahadevan.
    It is `lstd` at xi = 0 and `bellman_residual` at xi = 1.

    Examples:
        >>> constant = Features(1, lambda s: [(0, 1.0)])
        >>> samples = [("A", 0, 0.0, "B", False), ("B", 0, 5.0, None, True)]
        >>> hybrid_fixed_point(samples, constant, 0.5, xi=0.5)
        ValueFunction(weights=[3.636])
    """
    system = blended_system(equations, check_number(xi, "xi", 0, 1), ridge)
    _check_reward_ends(equations)
    return solve_equations(system, equations)


def blended_system(
    equations: BellmanEquations, xi: float, ridge: float = 0.0
) -> System:
    """Return A = sum of z d^T and b = sum of z r, where z = phi - xi gamma phi'.

    With double sampling, z comes from each row's independent twin.

    Examples:
        >>> constant = Features(1, lambda s: [(0, 1.0)])
        >>> equations = sample_equations([("A", 0, 1.0, "A", False)], constant, 0.5)
        >>> [blended_system(equations, xi).A for xi in (0, 1)]
        [[[0.5]], [[0.25]]]
    """
    pairs = zip(equations.rows, equations.twins or equations.rows)
    terms = [(difference(twin, xi), difference(row), row.reward) for row, twin in pairs]
    return normal_equations(terms, equations.size, ridge)


@accepts_samples
def hybrid_least_squares(
    equations: BellmanEquations, xi: float, *, ridge: float = 0.0
) -> ValueFunction:
    """Minimise xi |errors|^2 + (1 - xi) |projected errors|^2 + ridge |w|^2.

    This is the hybrid H1 of Johns, Petrik and Mahadevan. The projection is on to the
    features, and with LSTD's A and b and C = sum of phi phi^T, its squared length is
    (b - A w)^T C^-1 (b - A w). At xi = 0 that is 0 at LSTD's answer; at xi = 1 this
    is `bellman_residual`.

    Examples:
        >>> constant = Features(1, lambda s: [(0, 1.0)])
        >>> samples = [("A", 0, 0.0, "B", False), ("B", 0, 5.0, None, True)]
        >>> hybrid_least_squares(samples, constant, 0.5, xi=0.5)
        ValueFunction(weights=[3.684])
    """
    if check_number(xi, "xi", 0, 1) == 0 and ridge == 0:
        return lstd(equations)  # of all the fixed points, the one that TD would find
    system = blended_system(equations, 1.0, ridge)
    _check_reward_ends(equations)
    fixed, regress = projection(equations, hold=False)
    columns, A, b = transpose(fixed.A), system.A, system.b
    for i, column in enumerate(columns):
        projected, _ = regress(column)  # row i of A^T C^-1
        A[i] = add_scaled([xi * a for a in A[i]], 1 - xi, matvec(columns, projected))
        A[i][i] += (1 - xi) * ridge
        b[i] = xi * b[i] + (1 - xi) * dot(projected, fixed.b)
    return solve_equations(system, equations)


def double_sample_equations(
    simulator: Simulator,
    policy: Policy,
    features: Features,
    states: Sequence[State],
    rng: Rng,
    *,
    repeats: int = 1,
) -> BellmanEquations:
    """Take two independent steps of the policy from each state, `repeats` times over.

    Each step writes V(s) = r + gamma V(s'), and is the other's twin. The product of two
    twins' errors has the squared Bellman residual as its mean, so `bellman_residual`
    and the hybrids tend to their answers on the model.

    Examples:
        >>> from random import Random
        >>> from minirl import MDP, lookup_table
        >>> loop, table = MDP([[[(1, 0, 1, False)]]], gamma=0.5), lookup_table(1)
        >>> bellman_residual(double_sample_equations(loop, [0], table, [0], Random(0)))
        ValueFunction(weights=[2.0])
    """
    states = check_starts(
        "double_sample_equations", simulator, policy, features, states, rng
    )
    samples = []
    for s in states * check_integer(repeats, "repeats", 1):
        samples += episode(simulator, policy, rng, state=s, max_steps=1)
        samples += episode(simulator, policy, rng, state=s, max_steps=1)
    equations = sample_equations(samples, features, simulator.gamma)
    firsts, seconds = equations.rows[::2], equations.rows[1::2]
    return replace(equations, rows=firsts + seconds, twins=seconds + firsts)


def _check_reward_ends(equations: BellmanEquations) -> None:
    """Refuse a loop that pays for ever. Its residual is the same at any height.

    Such a loop leaves LSTD with no solution. So may an unlucky balance between the
    endings and the other steps, but that goes away when we leave the endings out.
    """
    if equations.gamma < 1:
        return
    for rows in equations.rows, [row for row in equations.rows if row.ahead]:
        system = blended_system(replace(equations, rows=rows, twins=None), 0.0)
        if solver(system)(system.b)[1] <= MISS * system.y_length:
            return
    raise ValueError(
        "the value is unbounded: with gamma = 1, check that every episode ends"
    )
