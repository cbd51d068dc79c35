"""The posterior for V(x) = z(x) . w, given equations h . w = y + noise."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import compress
from typing import Any, NamedTuple

from minirl.approximation.models import Model, linear_model
from minirl.approximation.value_function import Available, action_values, greedy, value
from minirl.kernel.dictionary import KernelDictionary, check_links
from minirl.numerics.checks import check_integer, check_number
from minirl.numerics.cholesky import cholesky_row, solve_each
from minirl.numerics.linear import Matrix, Vector, add_scaled, argmax, dot, sparse_dot
from minirl.numerics.records import short_repr
from minirl.numerics.sparse import SparseVector, add_outer, dense, square
from minirl.numerics.tolerances import RANK_TOLERANCE, TIE
from minirl.planning.simulator import State


class Equation(NamedTuple):
    """h . w = y + noise, where the noise has `variance` times the usual variance."""

    h: SparseVector
    y: float
    variance: float


class Posterior(NamedTuple):
    """Normal weights after n equations, whose targets y have the prior covariance M."""

    mean: list[float]
    covariance: list[list[float]]  # like M, divided by scale^2
    n: int = 0
    misfit: float = 0.0  # y' M^-1 y
    log_det: float = 0.0  # the log of M's determinant


def observe(
    posterior: Posterior, h: SparseVector, y: float, noise_variance: float
) -> Posterior:
    """Condition normal weights w on h . w = y + noise: the Kalman filter's update.

    With mean m and covariance C, let u = C h and v = h . u + noise_variance. Then
    m += u (y - h . m) / v, and C -= u u' / v. `h` is a dict, and may leave out zeros.

    Examples:
        >>> observe(Posterior([0.0], [[1.0]]), {0: 1.0}, 3.0, noise_variance=1.0)[:2]
        ([1.5], [[0.5]])
    """
    m, C, n, misfit, log_det = posterior
    u = [sparse_dot(h.items(), row) for row in C]
    v, error = sparse_dot(h.items(), u) + noise_variance, y - sparse_dot(h.items(), m)
    if v <= 0:
        return posterior  # h . w is known already
    misfit = _check_finite(misfit + error * error / v)
    m = add_scaled(m, error / v, u)
    C = [add_scaled(row, -ui / v, u) if ui else row for row, ui in zip(C, u)]
    return Posterior(m, C, n + 1, misfit, log_det + math.log(v))


def bayesian_regression(
    equations: Sequence[Equation],
    m: int,
    scale: float | None = None,
    noise: float | None = None,
) -> tuple[Posterior, float, float]:
    """Return the posterior of m weights given equations (h, y, d), the scale and noise.

    A weight's variance is scale^2, and an equation's is d noise^2. The mean solves
    (A + ridge I) w = b, where ridge = (noise / scale)^2, A = sum of h h' / d and
    b = sum of h y / d. A scale or noise that isn't given maximises the evidence.

    Examples:
        >>> equations = [({0: 1.0}, y, 1.0) for y in [47, 53] * 50]
        >>> posterior, scale, noise = bayesian_regression(equations, m=1)
        >>> round(posterior.mean[0]), round(scale), round(noise)
        (50, 50, 3)
    """
    n = _check_equations(equations)
    *A, b = sums = [[0.0] * (m + 1) for _ in range(m + 1)]
    for h, y, d in equations:  # with y as one more entry, b comes out as one more row
        x = [*h.items(), (m, y)]
        add_outer(sums, [(i, xi / d) for i, xi in x], x)
    least = RANK_TOLERANCE * (max([A[i][i] for i in range(m)], default=0) or 1.0)
    log_d = sum(math.log(d) for _, _, d in equations)

    def fit(ridge: float) -> tuple[Posterior, float, Matrix]:
        L = ridge_factor(A, ridge)
        [w] = solve_each(L, [b])
        loss = b[m] - dot(b, w)  # the sum below, unless too many digits cancel
        if TIE * loss < RANK_TOLERANCE * b[m] + least * dot(w, w):
            loss = squared_errors(equations, w) + ridge * dot(w, w)
        log_det = (n - m) * math.log(ridge) + 2 * sum(math.log(row[-1]) for row in L)
        posterior = Posterior(w, [], n, loss / ridge, log_det + log_d)
        size = scale or (noise / ridge**0.5 if noise else likeliest_scale(posterior))
        return posterior, size, L

    score = cache(lambda ridge: log_evidence(*fit(ridge)[:2]))
    ridge = max((noise / scale) ** 2, least) if scale and noise else peak(score, least)
    posterior, size, L = fit(ridge)
    C = [*solve_each(L, (dense({j: ridge}, m) for j in range(m)))]
    return posterior._replace(covariance=C), size, noise or size * ridge**0.5


def ridge_factor(A: Matrix, ridge: float) -> list[list[float]]:
    """Return the Cholesky factor of A + ridge I, skipping each row's leading zeros."""
    L: list[list[float]] = []
    for i, row in enumerate(A):
        first = next(compress(range(i), row), i)
        z, pivot = cholesky_row(L, enumerate(row[first:i], first), row[i] + ridge)
        L.append([*check_links(z), math.sqrt(pivot)])
    return L


def squared_errors(equations: Sequence[Equation], w: Vector) -> float:
    """Return the sum of (y - h . w)^2 / d."""
    return sum((y - sparse_dot(h.items(), w)) ** 2 / d for h, y, d in equations)


def peak(score: Callable[[float], float], least: float) -> float:
    """Search powers of 100, then ever finer grids. A tie goes to the smaller number."""
    grid = [least * 100.0**k for k in range(9)]
    for step in [math.pow(10, 0.5**i) for i in range(11)]:
        best = next(x for x in grid if score(x) >= max(map(score, grid)) - TIE)
        grid = [max(best / step, least), best, best * step]
    return best


def extend(posterior: Posterior, size: int) -> Posterior:
    """Add standard normal weights, until there are `size` in all."""
    m, C = posterior.mean, posterior.covariance
    for i in range(len(m), size):
        m, C = [*m, 0.0], [*([*row, 0.0] for row in C), [0.0] * i + [1.0]]
    return Posterior(m, C, *posterior[2:])


def likeliest_scale(posterior: Posterior) -> float:
    """Return the scale with the most evidence, or 1 while every target has been 0."""
    return math.sqrt(posterior.misfit / posterior.n) if posterior.misfit else 1.0


def log_evidence(posterior: Posterior, scale: float) -> float:
    """Return the log density of the targets, if their covariance is scale^2 M."""
    _, _, n, misfit, log_det = posterior
    return -(n * math.log(math.tau * scale**2) + log_det + misfit / scale**2) / 2


def linear_variance(covariance: Matrix, x: SparseVector) -> float:
    """Return x' C x, the variance of x . w."""
    terms = [xi * sparse_dot(x.items(), covariance[i]) for i, xi in x.items()]
    return max(0.0, sum(terms))


def variance(self: Any, s: State, a: int | None = None) -> float:
    """Return the posterior variance of Q(s, a), or without an action, of V(s).

    It says how much the data have narrowed the prior. It is not an error bar.
    """
    a = argmax(self.action_values(s)) if a is None else a
    a = check_integer(a, "a", 0, self.model.n_actions - 1)
    x = dict(self.model.gradient(self.weights, self.model.encode(s), a))
    share = linear_variance(self.covariance, x) + self.dictionary.novelty(s)
    return float(self.scale**2 * share)


@dataclass(frozen=True)
class GPValueFunction:
    """A Gaussian process's posterior for V. Its values are posterior means.

    Attributes:
        dictionary: Its points, and the coordinates in which `weights` are given.
        covariance: The weights' covariance, divided by scale^2.
        scale: The prior's standard deviation, as given or as estimated.
        noise: The noise's, likewise.
        log_evidence: The log density of the rewards. The data favour a prior with more.

    Examples:
        >>> from minirl import delta_kernel, gptd
        >>> v = gptd([(0, 0, 3.0, None, True)], delta_kernel, 0.9, noise=1, scale=1)
        >>> [round(x, 6) for x in (v.value(0), v.variance(0), v.variance(1))]
        [1.5, 0.5, 1.0]
    """

    model: Model = field(repr=False)
    weights: list[float]
    dictionary: KernelDictionary = field(repr=False)
    covariance: Matrix = field(repr=False)
    scale: float = field(repr=False)
    noise: float = field(repr=False)
    log_evidence: float = field(repr=False)
    available: Available | None = field(default=None, repr=False, kw_only=True)

    value, action_values, greedy, variance = value, action_values, greedy, variance
    __repr__ = short_repr


def gp_value_function(
    dictionary: KernelDictionary, posterior: Posterior, scale: float, noise: float
) -> GPValueFunction:
    """Return what a posterior describes, with a block of weights for each action."""
    (w, C, *_), evidence = posterior, log_evidence(posterior, scale)
    model = linear_model(dictionary.features(), len(w) // len(dictionary.points))
    return GPValueFunction(model, w, dictionary, C, scale, noise, evidence)


def _check_equations(equations: Sequence[Equation]) -> int:
    # The least ridge magnifies the targets.
    _check_finite(sum(square(h) / d + 1e28 * y * y for h, y, d in equations))
    check_links([*max((h for h, _, _ in equations), key=len).values()])
    return len(equations)


def _check_finite(squares: float) -> float:
    if not math.isfinite(squares):
        raise ValueError("the rewards or the kernel overflow: scale them down")
    return squares


def check_prior(scale: float | None, noise: float | None) -> None:
    """Refuse a scale and a noise that make no sense. Either may be None."""
    for name, given in ("scale", scale), ("noise", noise):
        if given is not None:
            check_number(given, name, 1e-100, 1e100)
    if scale and noise and noise < 1e-6 * scale:
        raise ValueError(f"noise must be at least a millionth of scale, not {noise}")
