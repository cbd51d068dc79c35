"""Bellman residual elimination: make the Bellman equation hold at chosen states."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from minirl.approximation.kernels import Kernel
from minirl.approximation.models import Model, linear_model
from minirl.approximation.value_function import Available, action_values, greedy, value
from minirl.batch.encoding import check_states
from minirl.kernel.dictionary import MOST_LINKS, KernelDictionary, sparse_dictionary
from minirl.kernel.posterior import (
    GPValueFunction,
    Posterior,
    check_prior,
    extend,
    gp_value_function,
    likeliest_scale,
    linear_variance,
    observe,
    variance,
)
from minirl.numerics.checks import check_integer, check_number
from minirl.numerics.cholesky import cholesky_row, solve_each
from minirl.numerics.errors import ConvergenceError
from minirl.numerics.linear import Matrix, Vector, argmax, sparse_dot
from minirl.numerics.order import check_order
from minirl.numerics.records import short_repr
from minirl.numerics.sparse import SparseVector, combine, dense, square
from minirl.numerics.tolerances import ROUNDING, SLACK, TIE
from minirl.planning.evaluation import pool
from minirl.planning.mdp import MDP, expected_step
from minirl.planning.simulator import Policy, check_choice

GOLDEN = (math.sqrt(5) - 1) / 2


def bellman_row(mdp: MDP, policy: Policy, s: int) -> tuple[SparseVector, float]:
    """Return row s of B = I - gamma P, and of R."""
    s = check_integer(s, "a state", 0, mdp.n_states - 1)
    outcomes = pool(mdp.outcomes[s], check_choice(policy, s, mdp.n_actions(s)))
    reward, ahead = expected_step(outcomes, mdp.gamma)
    return dict(combine([(1.0, [(s, 1.0)]), (-1.0, ahead)])), reward


def bellman_kernel(mdp: MDP, policy: Policy, kernel: Kernel) -> Kernel:
    """Return the kernel B K B', where B = I - gamma P.

    If V has covariance `kernel`, this is the covariance of V(s) - gamma E[V(s')].

    Examples:
        >>> from minirl import delta_kernel
        >>> mdp = MDP([[[(1, 1, 1, False)]], [[(1, 1, 2, True)]]], gamma=0.5)
        >>> k = bellman_kernel(mdp, [0, 0], delta_kernel)
        >>> k(0, 0), k(0, 1), k(1, 1)
        (1.25, -0.5, 1.0)
    """
    check_order("bellman_kernel", mdp=mdp, policy=policy, kernel=kernel)
    return partial(_covariance, mdp, policy, kernel)


def _covariance(mdp: MDP, policy: Policy, kernel: Kernel, s: int, t: int) -> float:
    (left, _), (right, _) = bellman_row(mdp, policy, s), bellman_row(mdp, policy, t)
    return sum(b * c * kernel(x, y) for x, b in left.items() for y, c in right.items())


def bellman_equations(
    mdp: MDP, policy: Policy, kernel: Kernel, states: Sequence[int]
) -> tuple[KernelDictionary, list[SparseVector], Vector]:
    """Write the states' Bellman equations as H w = R, in a dictionary's coordinates."""
    B, R = zip(*(bellman_row(mdp, policy, s) for s in states))
    # Offered in a row, close states would nearly all get in. So scatter them.
    reached = sorted({x for row in B for x in row}, key=lambda x: x * GOLDEN % 1)
    dictionary = sparse_dictionary(reached, kernel, threshold=0)
    if min(len(B), len(dictionary.points)) > MOST_LINKS:
        raise ValueError(
            f"over {MOST_LINKS} distinct equations would take too long: choose fewer "
            "states or a wider kernel, or solve for every state with evaluate_policy"
        )
    return dictionary, [mix(row, dictionary.z) for row in B], R


def mix(amounts: SparseVector, vector: Callable[[int], SparseVector]) -> SparseVector:
    """Return the sum of amounts[i] * vector(i)."""
    return dict(combine((amount, vector(i).items()) for i, amount in amounts.items()))


@dataclass(frozen=True)
class GPEvaluation:
    """A policy's V from `bre_gp`, with the fields and methods of a `GPValueFunction`.

    Attributes:
        residual_variance: A function from a state to the posterior variance of
            V(s) - gamma E[V(s')]. It is largest where the chosen states say least.
    """

    model: Model = field(repr=False)
    weights: list[float]
    dictionary: KernelDictionary = field(repr=False)
    covariance: Matrix = field(repr=False)
    scale: float = field(repr=False)
    noise: float = field(repr=False)
    log_evidence: float = field(repr=False)
    residual_variance: Callable[[int], float] = field(repr=False)
    available: Available | None = field(default=None, repr=False, kw_only=True)

    value, action_values, greedy, variance = value, action_values, greedy, variance
    __repr__ = short_repr


def bre_gp(
    mdp: MDP,
    policy: Policy,
    kernel: Kernel,
    states: Sequence[int],
    *,
    scale: float | None = None,
) -> GPEvaluation:
    """Condition a Gaussian process for V on the exact Bellman equations of `states`.

    With B the rows of I - gamma P for those states, the mean is K B' (B K B')^-1 R.
    `scale` only sets the variances, and by default maximises the evidence. A kernel
    too smooth to satisfy all the equations is refused, and so are over 700 states,
    unless the kernel is wide enough for a dictionary of 700 points.

    Examples:
        >>> from minirl import gaussian_kernel
        >>> mdp = MDP([[[(1, 1, 1, False)]], [[(1, 1, 2, True)]]], gamma=0.9)
        >>> v = bre_gp(mdp, [0, 0], gaussian_kernel(1), states=[0, 1])
        >>> round(v.value(0), 6), round(v.residual_variance(0), 6)
        (2.8, 0.0)
    """
    check_order("bre_gp", mdp=mdp, policy=policy, kernel=kernel, states=states)
    check_prior(scale, noise=None)
    dictionary, H, R = bellman_equations(mdp, policy, kernel, check_states(mdp, states))
    posterior = extend(Posterior([], []), len(dictionary.points))
    for h, r in zip(H, R):  # each equation is exact, but for rounding
        posterior = observe(posterior, h, r, 10 * ROUNDING * square(h))
    _check_residuals(H, R, posterior.mean, tube=0.0)
    scale = scale or likeliest_scale(posterior)
    v = gp_value_function(dictionary, posterior, scale, noise=0.0)
    doubt = partial(residual_variance, mdp, policy, v)
    return GPEvaluation(**vars(v), residual_variance=doubt)


def residual_variance(mdp: MDP, policy: Policy, v: GPValueFunction, s: int) -> float:
    """Return the posterior variance of V(s) - gamma E[V(s')]."""
    h = mix(bellman_row(mdp, policy, s)[0], v.dictionary.z)
    left_out = _covariance(mdp, policy, v.dictionary.kernel, s, s) - square(h)
    return v.scale**2 * max(0.0, linear_variance(v.covariance, h) + left_out)


@dataclass(frozen=True)
class SVREvaluation:
    """A policy's V from `bre_svr`. The states in `support` touch the tube's edge."""

    model: Model = field(repr=False)
    weights: list[float]
    support: list[int]
    available: Available | None = field(default=None, repr=False, kw_only=True)

    value, action_values, greedy = value, action_values, greedy
    __repr__ = short_repr


def bre_svr(
    mdp: MDP,
    policy: Policy,
    kernel: Kernel,
    states: Sequence[int],
    *,
    tube: float = 0.0,
) -> SVREvaluation:
    """Find the V of least kernel norm whose residuals at `states` are within `tube`.

    This is support vector regression on the Bellman kernel, with a hard tube and no
    bias term. A tube of 0 gives the mean of `bre_gp`, and the same refusals.

    Examples:
        >>> from minirl import delta_kernel
        >>> stay = MDP([[[(1, 0, 1, False)]]], gamma=0.9)
        >>> bre_svr(stay, [0], delta_kernel, states=[0], tube=0.25)
        SVREvaluation(weights=[7.5], support=[0])
    """
    check_order("bre_svr", mdp=mdp, policy=policy, kernel=kernel, states=states)
    tube, states = check_number(tube, "tube", 0), check_states(mdp, states)
    dictionary, H, R = bellman_equations(mdp, policy, kernel, states)
    w, support = support_vector_regression(H, R, len(dictionary.points), tube)
    _check_residuals(H, R, w, tube)
    model = linear_model(dictionary.features())
    return SVREvaluation(model, w, [states[i] for i in sorted(support)])


def support_vector_regression(
    H: list[SparseVector], y: Vector, m: int, tube: float
) -> tuple[list[float], list[int]]:
    """Return the shortest w with every |y[i] - H[i] . w| <= tube, and its support.

    The answer is w = sum of c[i] H[i] over the support. Those rows lie on the edge of
    the tube, each on the side that the sign of its c says. The row furthest outside
    joins the support, until none is outside. If no w fits, this one misses too.
    """
    c: dict[int, float] = {}  # in the order of joining
    L: list[list[float]] = []  # the Cholesky factor of the support's Gram matrix
    w, side = [0.0] * m, [0.0] * len(y)
    for _ in range(100 * len(y)):
        errors = [target - sparse_dot(h.items(), w) for h, target in zip(H, y)]
        worst = argmax([abs(error) for error in errors])
        if abs(errors[worst]) <= tube + TIE * max(map(abs, y)) or worst in c:
            return w, list(c)
        c[worst], side[worst] = 0.0, math.copysign(tube, errors[worst])
        while True:  # put the support on its edges, less any row whose c changes sign
            support, rows = list(c), [H[i] for i in c]
            for row in rows[len(L) :]:
                own, full = square(row) or 1.0, dense(row, m)
                column = [sparse_dot(h.items(), full) for h in rows[: len(L)]]
                z, pivot = cholesky_row(L, enumerate(column), own)
                L.append([*z, math.sqrt(abs(pivot) + 10 * ROUNDING * own)])
            goal = dict(zip(c, *solve_each(L, [[y[i] - side[i] for i in c]])))
            zeros = [(c[i] / (c[i] - goal[i]), i) for i in c if goal[i] * side[i] < 0]
            step, leaving = min(zeros, default=(1.0, -1))
            c = {i: c[i] + step * (goal[i] - c[i]) for i in c if i != leaving}
            if not zeros:
                break
            del L[support.index(leaving) :]
        w = dense(mix(c, H.__getitem__), m)
    raise ConvergenceError("the support vectors keep changing: widen the tube")


def _check_residuals(H: list[SparseVector], R: Vector, w: Vector, tube: float) -> None:
    worst = max(abs(r - sparse_dot(h.items(), w)) for h, r in zip(H, R))
    if not worst <= tube + 10 * SLACK * max(map(abs, R)):
        raise ValueError(
            f"a residual of {worst:.3g} remains, since the kernel can't tell these "
            "states apart: use a narrower kernel or fewer states. With gamma = 1, "
            "check too that the policy reaches an ending"
        )
