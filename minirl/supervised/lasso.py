"""The lasso: sweeps of coordinate descent, each finished by a Newton step."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from minirl.numerics.checks import check_integer, check_number
from minirl.numerics.errors import ConvergenceError
from minirl.numerics.factorisation import (
    back_substitute,
    forward_substitute,
    gram_schmidt,
    remove_vector,
)
from minirl.numerics.linear import Matrix, Vector, add_scaled, combination, dot
from minirl.numerics.tolerances import ROUNDING, SLACK
from minirl.supervised.coordinate_descent import MAX_ITERATIONS, sweep
from minirl.supervised.linear_fit import (
    PRECISION,
    LassoFit,
    ScaledData,
    check_data,
    root_mean_square,
    scale_data,
)

ENTERING = 10  # the most zero weights in one sweep
ONE_FIT = 50  # the widest table whose shortening pays for a single penalty
NOT_MET = (
    "the optimality conditions were not met in {} rounds. "
    "Raise max_iterations or, if the columns differ vastly in size, standardise."
)
MOST_ROUNDING = 10 * SLACK  # nothing larger is put down to rounding in the data

Signs = dict[int, bool]  # whether each active weight is positive


def lasso(
    X: Matrix,
    y: Vector,
    lam: float,
    intercept: bool = True,
    *,
    standardise: bool = False,
    max_iterations: int = MAX_ITERATIONS,
) -> LassoFit:
    """Return the weights w and intercept b that minimise

        sum_i (y[i] - b - w . X[i])^2 / (2 n) + lam * sum_k |w[k]|

    `lam=0` gives least squares. The optimality conditions are met as closely as
    rounding allows, so there is no tolerance to choose. Where several w tie, as with
    a repeated column, the one returned uses independent columns only.

    Args:
        intercept: Whether to fit b, which is never penalised, or hold it at zero.
        standardise: Whether to penalise each weight as if its column had been
            scaled to a standard deviation of 1 (with no intercept, a root mean
            square of 1). The weights returned are in the original units.
        max_iterations: How many rounds to allow before raising `ConvergenceError`.

    Examples:
        >>> lasso([[1], [2], [3], [4]], [3, 5, 7, 9], 0.25)
        LassoFit(weights=[1.8], intercept=1.5, lam=0.25)
    """
    X, y, names = check_data("lasso", X, y, lam=lam)
    state = ActiveSet(scale_data(X, y, intercept, standardise, names, ONE_FIT))
    return active_set_descent(state, check_number(lam, "lam", 0), max_iterations)


class Piece(NamedTuple):
    """A straight piece of the path: one pattern of signs, solved at one penalty."""

    signs: Signs
    lam: float
    along: Vector  # y's coordinates along Q
    rest: Vector  # the residual of least squares
    shrinkage: Vector  # what the penalty takes from `along`
    shift: Vector  # and what it adds to `rest`


@dataclass
class ActiveSet:
    """How far the descent on some scaled data has come: the weights `w`, and more."""

    data: ScaledData
    active: list[int] = field(default_factory=list)  # independent columns, in use
    entering: list[int] = field(default_factory=list)  # zero weights to try next
    Q: list[list[float]] = field(default_factory=list)  # perpendicular unit vectors
    L: list[list[float]] = field(default_factory=list)  # the active columns, along Q
    piece: Piece | None = None  # the last solve, reused while no sign changes

    def __post_init__(self) -> None:
        self.w, self.residual = [0.0] * len(self.data.columns), self.data.y
        self.bounds = [math.inf] * len(self.w)  # on each column's |g|


def active_set_descent(
    state: ActiveSet, lam: float, max_iterations: int = MAX_ITERATIONS
) -> LassoFit:
    """Improve the weights in `state` until they meet the optimality conditions.

    Examples:
        >>> from minirl.supervised.lasso import ActiveSet, scale_data
        >>> state = ActiveSet(scale_data([[1], [3]], [2, 6], True, False))
        >>> active_set_descent(state, 0.5)
        LassoFit(weights=[1.5], intercept=1.0, lam=0.5)
    """
    data, w, lams = state.data, state.w, state.data.penalties(lam)
    patterns = []
    for _ in range(check_integer(max_iterations, "max_iterations", 1)):
        before = state.residual
        sweep(data.columns, before, w, lams, state.entering + state.active)
        patterns.append(newton_step(state, lams))
        tol = ROUNDING * root_mean_square(state.residual)
        if patterns[-1] in patterns[:-1]:  # only rounding can lead back
            tol = MOST_ROUNDING + ROUNDING * sum(map(abs, w))
        state.entering = violators(state, lams, tol, math.dist(before, state.residual))
        if not state.entering:
            return data.fit(w, lam)
    raise ConvergenceError(NOT_MET.format(max_iterations))


def violators(state: ActiveSet, lams: Vector, tol: float, moved: float) -> list[int]:
    """Return the ten zero weights, or fewer, whose |g| most exceeds lams[k] + tol.

    Safe screening spares most columns the test. By the Cauchy-Schwarz inequality, no
    g has changed by more than the distance that the residual has moved, over sqrt(n).
    """
    r, rise = state.residual, moved / math.sqrt(len(state.residual))
    bounds = state.bounds = [bound + rise for bound in state.bounds]
    suspects = [k for k, lam in enumerate(lams) if bounds[k] > lam and not state.w[k]]
    for k in suspects:
        bounds[k] = abs(dot(state.data.columns[k], r)) / len(r)
    found = [k for k in suspects if bounds[k] - lams[k] > tol]
    return sorted(found, key=lambda k: lams[k] - bounds[k])[:ENTERING]


def newton_step(state: ActiveSet, lams: Vector) -> Signs:
    """Minimise over the weights in use, dropping any that reaches zero on the way."""
    w, active = state.w, state.active
    while True:
        drop_zeros(state)
        for k in state.entering:
            add_column(state, k, lams)
        signs = {k: w[k] > 0 for k in active}
        best, state.residual = solve_signs(state, signs, lams)
        if [new > 0 for new in best] == list(signs.values()):
            for k, new in zip(active, best):
                w[k] = new
            return signs
        move(w, active, [new - w[k] for k, new in zip(active, best)], 1.0, lams)


def solve_signs(state: ActiveSet, signs: Signs, lams: Vector) -> tuple[Vector, Vector]:
    """Return the active weights that make g = lams * signs, and their residual."""
    piece, lam = state.piece, lams[state.active[0]] if signs else 0.0
    if not piece or piece.signs != signs or piece.lam < lam:
        along, rest = gram_schmidt(state.Q, state.data.y)
        if root_mean_square(rest) <= ROUNDING:  # this would drown a tiny penalty
            rest = [0.0] * len(rest)
        slopes = [len(rest) * math.copysign(lams[k], state.w[k]) for k in state.active]
        shrinkage = forward_substitute(state.L, slopes)
        shift = combination(shrinkage, state.Q) or [0.0] * len(rest)
        piece = state.piece = Piece(signs, lam, along, rest, shrinkage, shift)
    share = lam / (piece.lam or 1.0)
    best = back_substitute(state.L, add_scaled(piece.along, -share, piece.shrinkage))
    return best, add_scaled(piece.rest, share, piece.shift)


def add_column(state: ActiveSet, k: int, lams: Vector) -> None:
    """Make column k active, if it has a weight and is no mix of the active ones."""
    while state.w[k] != 0 and k not in state.active:
        along, rest = gram_schmidt(state.Q, state.data.columns[k])
        size, length = root_mean_square(rest), math.hypot(*rest)
        if size > MOST_ROUNDING or not exchange(state, k, along, size, lams):
            state.Q.append([entry / length for entry in rest])
            state.L.append([*along, length])
            state.active.append(k)


def exchange(
    state: ActiveSet, k: int, along: Vector, rest: float, lams: Vector
) -> bool:
    """If column k is a mix of the active ones, pass weight between them, and say so.

    That changes no prediction. It goes the way that lowers the penalty, until one
    weight is zero, so there are never more active columns than rows.
    """
    w, data, involved = state.w, state.data, [*state.active, k]
    mix = [*back_substitute(state.L, along), -1.0]
    # A column whose mean dwarfs its spread has few digits left.
    offsets = [abs(data.means[j]) / data.spreads[j] for j in involved]
    tol = sum(abs(part) * (ROUNDING + PRECISION * o) for part, o in zip(mix, offsets))
    tol = min(tol, MOST_ROUNDING)
    if rest > tol:
        return False
    away = [math.copysign(1.0, w[k]) * part for part in mix]  # shrinks w[k]
    slope = dot(away, [math.copysign(lams[j], w[j]) for j in involved])
    if slope > tol * max(lams[j] for j in involved):
        move(w, involved, [-part for part in away], math.inf, lams)
    else:
        move(w, involved, away, abs(w[k]), lams)
    drop_zeros(state)
    return True


def move(
    w: list[float], indices: list[int], direction: Vector, step: float, lams: Vector
) -> None:
    """Step along `direction`, but stop where a penalised weight reaches zero."""
    blocker = None
    for k, change in zip(indices, direction):
        crosses = w[k] > 0 > change or w[k] < 0 < change
        if crosses and lams[k] > 0 and -w[k] / change <= step:
            step, blocker = -w[k] / change, k
    for k, change in zip(indices, direction):
        w[k] = 0.0 if k == blocker else w[k] + step * change


def drop_zeros(state: ActiveSet) -> None:
    """Take the columns whose weights are zero out of the active set."""
    for k in [k for k in state.active if state.w[k] == 0]:
        remove_vector(state.Q, state.L, state.active.index(k))
        state.active.remove(k)
