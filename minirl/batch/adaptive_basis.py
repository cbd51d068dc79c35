"""Moving and resizing radial basis functions to shrink the Bellman error."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from minirl.approximation.features import Features, Sparse, matrix_features
from minirl.approximation.indicators import lookup_table
from minirl.approximation.kernels import bell, check_widths
from minirl.approximation.models import Model, linear_model
from minirl.approximation.value_function import Available, action_values, greedy, value
from minirl.batch.equations import Equation, difference, model_equations
from minirl.batch.normal_equations import normal_equations, solver
from minirl.batch.regression import solve_system
from minirl.numerics.checks import check_integer, check_list
from minirl.numerics.grid import Point, check_point, check_points
from minirl.numerics.linear import (
    Matrix,
    Vector,
    add_scaled,
    combination,
    dot,
    matvec,
    transpose,
)
from minirl.numerics.order import check_order
from minirl.numerics.records import Progress, short_repr
from minirl.numerics.sparse import combine
from minirl.planning.mdp import MDP
from minirl.planning.simulator import Policy

FIRST_STRIDE, LONGEST_STRIDE = 0.25, 1.0  # in widths of the bump that moves most


class Bump(NamedTuple):
    """A Gaussian basis function; or how fast an error changes with its two parts."""

    centre: Vector
    width: float


class BumpFit(NamedTuple):
    """LSTD on some bumps: its squared Bellman error, and that error's gradient."""

    bumps: list[Bump]
    rows: list[list[float]]
    weights: list[float]
    error: float
    slopes: list[Bump]


@dataclass(frozen=True)
class AdaptedBasis:
    """The value function that `adapt_radial_basis` ends with, and its bumps.

    Attributes:
        centres: Where each bump ended up.
        widths: How wide each ended up.
        errors: The sum of d(s) (T V - V)(s)^2, at the start and after each step.
        features: A constant and the bumps, as features of the numbered states.
    """

    model: Model = field(repr=False)
    weights: list[float]
    centres: list[list[float]]
    widths: list[float]
    errors: list[float]
    features: Features = field(repr=False)
    available: Available | None = field(default=None, repr=False, kw_only=True)

    value, action_values, greedy = value, action_values, greedy
    __repr__ = short_repr


def adapt_radial_basis(
    mdp: MDP,
    policy: Policy,
    centres: Sequence[Point],
    width: Point,
    *,
    steps: int = 100,
    positions: Sequence[Point] | None = None,
    state_weights: Vector | None = None,
    progress: Progress | None = None,
) -> AdaptedBasis:
    """Walk centres and widths down the gradient of LSTD's squared Bellman error.

    The features are a constant and a round Gaussian bump at each centre. A step is
    kept only if it lowers the error. This is a local search with a fixed budget: the
    result is never worse than the start, and need not be the best basis there is.
    The gradient is Menache, Mannor and Shimkin's; the rule for a step's length is ours.

    Args:
        centres: Where the bumps start.
        width: Their starting width, or a list with one for each bump.
        steps: How many steps to try. Each costs one run of LSTD.
        positions: The point at which each state lies; by default, its number.
        state_weights: How much each state's squared error counts; by default, 1.
        progress: Called after each step with the share of the steps taken.

    Examples:
        >>> from minirl import chain_walk
        >>> chain, wander = chain_walk(11, paying=[5]), [[0.5, 0.5]] * 11
        >>> fit = adapt_radial_basis(chain, wander, centres=[3], width=2)
        >>> round(fit.centres[0][0])
        5
    """
    check_order("adapt_radial_basis", mdp=mdp, policy=policy)
    points, bumps = check_bumps(mdp, centres, width, positions)
    table = lookup_table(mdp.n_states)
    equations = model_equations(mdp, policy, table, state_weights=state_weights).rows

    best, stride = fit_bumps(equations, points, bumps), FIRST_STRIDE
    errors = [best.error]
    for step in range(check_integer(steps, "steps")):
        trial = step_downhill(equations, points, best, stride)
        if trial.error < best.error:
            best, stride = trial, min(1.5 * stride, LONGEST_STRIDE)
        else:
            stride /= 2
        errors.append(best.error)
        if progress:
            progress((step + 1) / steps)

    features = matrix_features(best.rows)
    ends, widths = [list(c) for c, _ in best.bumps], [w for _, w in best.bumps]
    model = linear_model(features)
    return AdaptedBasis(model, best.weights, ends, widths, errors, features)


def step_downhill(
    equations: list[Equation], points: Matrix, fit: BumpFit, stride: float
) -> BumpFit:
    """Step against the gradient, in each bump's own widths, so units do not matter."""
    downhill = [
        [-slope * bump.width for slope in (*slopes.centre, slopes.width)]
        for bump, slopes in zip(fit.bumps, fit.slopes)
    ]
    steepest = max(abs(part) for way in downhill for part in way) or 1.0
    moved = []
    for (centre, width), way in zip(fit.bumps, downhill):
        *shift, growth = (stride * part / steepest for part in way)
        moved.append(Bump(add_scaled(centre, width, shift), width * math.exp(growth)))
    try:
        return fit_bumps(equations, points, moved)
    except ValueError:  # these bumps have no fixed point, so they are no better
        return fit


def fit_bumps(equations: list[Equation], points: Matrix, bumps: list[Bump]) -> BumpFit:
    """Fit a constant and some bumps, given the Bellman equations of a table."""
    rows = [[1.0, *[bell(math.dist(x, c) / w) for c, w in bumps]] for x in points]
    weights, error, by_entry = error_gradient(equations, rows)
    slopes = []
    for j, (centre, width) in enumerate(bumps, 1):
        # d phi / d centre = phi z / width, and d phi / d width = phi |z|^2 / width.
        zs = [[(a - b) / width for a, b in zip(x, centre)] for x in points]
        rates = [by[j] * row[j] / width for by, row in zip(by_entry, rows)]
        slopes.append(Bump(combination(rates, zs), dot(rates, [dot(z, z) for z in zs])))
    return BumpFit(bumps, rows, weights, error, slopes)


def error_gradient(
    equations: list[Equation], rows: Matrix
) -> tuple[list[float], float, Matrix]:
    """Return LSTD's w, its error E = e' e, and dE / dPhi[s][j] as w follows Phi.

    The table's equations are H V = r + (H - B) V, with the roots of the state weights
    in H. With X = H Phi, Z = B Phi, A = X' Z, e = r - Z w and A' u = Z' e,

        dE / dPhi = -2 B' (e - X u) w' - 2 H' e u'
    """
    H, B = [row.here for row in equations], [difference(row) for row in equations]
    X, Z = [[_times(x, rows) for x in M] for M in (H, B)]
    r = [row.reward for row in equations]
    terms = [(list(enumerate(x)), list(enumerate(z)), y) for x, z, y in zip(X, Z, r)]
    system = normal_equations(terms, len(rows[0]))
    w = solve_system(system)
    e = add_scaled(r, -1.0, matvec(Z, w))
    u, _ = solver(system._replace(A=transpose(system.A)))(matvec(transpose(Z), e))
    with_w = dict(combine(zip(add_scaled(e, -1.0, matvec(X, u)), B)))
    with_u = dict(combine(zip(e, H)))
    shares = [(with_w.get(s, 0.0), with_u.get(s, 0.0)) for s in range(len(rows))]
    by_entry = [[-2 * (a * wj + b * uj) for wj, uj in zip(w, u)] for a, b in shares]
    return w, dot(e, e), by_entry


def _times(x: Sparse, rows: Matrix) -> list[float]:
    return combination([c for _, c in x], [rows[s] for s, _ in x])


def check_bumps(
    mdp: MDP, centres: Sequence[Point], width: Point, positions: Sequence[Point] | None
) -> tuple[Matrix, list[Bump]]:
    """Return each state's position and the starting bumps, all in one dimension."""
    n = mdp.n_states
    points = check_points(range(n) if positions is None else positions, "positions", n)
    centres, d = check_list(centres, "centres"), len(points[0])
    return points, [
        Bump(list(check_point(centres[j], f"centres[{j}]", d)), w)
        for j, w in enumerate(check_widths(width, len(centres)))
    ]
