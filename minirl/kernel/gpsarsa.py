"""GPSARSA: Gaussian-process temporal differences for control."""

import math
from dataclasses import dataclass, field, replace
from functools import partial

from minirl.approximation.kernels import Kernel
from minirl.approximation.models import Model
from minirl.approximation.value_function import Available, action_values, greedy, value
from minirl.kernel.dictionary import KernelDictionary, admit, check_kernel
from minirl.kernel.gptd import NOTHING, decorrelate
from minirl.kernel.posterior import (
    Posterior,
    check_prior,
    extend,
    gp_value_function,
    likeliest_scale,
    linear_variance,
    observe,
    variance,
)
from minirl.learning.control import epsilon_greedy
from minirl.learning.driver import Curves, Log, check_budget, drive
from minirl.learning.samples import action_count
from minirl.learning.schedules import Clock, Rate, Schedule, rate
from minirl.numerics.checks import check_integer, check_number
from minirl.numerics.linear import Matrix, Vector, add_scaled, sparse_dot
from minirl.numerics.order import check_order
from minirl.numerics.records import Progress, short_repr
from minirl.numerics.sampling import Rng, check_rng, normal
from minirl.numerics.sparse import SparseVector, sparse_add
from minirl.planning.simulator import Simulator, State, check_step

OPTIMISM = 6.0  # a typical bonus, in posterior standard deviations
HELD = 100  # a bonus is drawn afresh after this many steps, and for each episode
MOST_WEIGHTS = 700  # a step then costs half a million multiplications


@dataclass(frozen=True)
class GPSarsaResult:
    """Like `GPValueFunction`, for Q. It adds each episode's total reward and length."""

    model: Model = field(repr=False)
    weights: list[float]
    dictionary: KernelDictionary = field(repr=False)
    covariance: Matrix = field(repr=False)
    scale: float = field(repr=False)
    noise: float = field(repr=False)
    log_evidence: float = field(repr=False)
    rewards: list[float] = field(repr=False)
    steps: list[int]
    available: Available | None = field(default=None, repr=False, kw_only=True)

    value, action_values, greedy, variance = value, action_values, greedy, variance
    __repr__ = short_repr


@dataclass
class Belief:
    """What GPSARSA knows of Q so far. Each (dictionary point, action) has a weight."""

    dictionary: KernelDictionary
    threshold: float
    scale: float | None
    posterior: Posterior
    index: dict[tuple[int, int], int] = field(default_factory=dict)  # weights' places
    draws: list[float] = field(default_factory=list)  # for the exploration bonus


def gpsarsa(
    simulator: Simulator,
    kernel: Kernel,
    rng: Rng,
    *,
    episodes: int | None = None,
    steps: int | None = None,
    max_steps: int = 1000,
    epsilon: Schedule | None = None,
    noise: float | None = None,
    scale: float | None = None,
    lam: float = 1,
    threshold: float = 0.1,
    progress: Progress | None = None,
) -> GPSarsaResult:
    """Run `gptd` on Q while acting on it, and return the posterior that it ends with.

    Each step observes r = Q(s, a) - gamma Q(s', a') + N - lam gamma N'. The prior
    covariance of Q(x, a) and Q(y, b) is scale^2 kernel(x, y) if a = b, and otherwise 0.
    With m dictionary points and k actions, a step costs about (m k)^2 operations,
    and m k may be up to 700. The posterior never forgets: see lesson 18.

    Args:
        steps: The budget, as in `sarsa`. Without it or `episodes`, it is 50,000 steps.
        max_steps: Cuts an episode off. If none ever ends, about 100 explores better.
        epsilon: If given, actions are epsilon-greedy for the mean, as in the paper.
            By default they are greedy for the mean plus `exploration_bonus`.
        noise: The standard deviation of N. Unless both are given, it is a tenth of
            `scale`, and if neither is, their size maximises the evidence so far.
        lam: 1 is the Monte Carlo model of noise, and 0 the uncorrelated one, which is
            quicker to learn, but biased unless moves are deterministic.

    Examples:
        >>> from random import Random
        >>> from minirl import MDP, delta_kernel
        >>> stay_or_leave = MDP([[[(1, 0, -1, False)], [(1, 0, 5, True)]]], 0.9)
        >>> q = gpsarsa(stay_or_leave, delta_kernel, Random(0), episodes=100)
        >>> q.greedy(0), round(q.value(0), 1)
        (1, 5.0)
    """
    _check_gpsarsa(simulator, kernel, rng, lam, threshold)
    check_prior(scale, noise)
    budget = check_budget(episodes, steps, max_steps, (), progress, 50_000)
    gamma, step = simulator.gamma, check_step(simulator)
    ratio = noise / scale if noise and scale else 0.1
    scale = noise / ratio if noise else scale
    q = Belief(KernelDictionary(kernel), threshold, scale, Posterior([], []))

    def act(s: State, t: int, chance: Rate) -> tuple[int, SparseVector]:
        xs = visit(q, s, simulator.n_actions(s))
        values = [sparse_dot(x.items(), q.posterior.mean) for x in xs]
        if epsilon is None:
            values = upper_bounds(q, values, xs, t, rng)
        a = epsilon_greedy(values, chance(t), rng)
        return a, xs[a]

    def run_episode(clock: Clock, log: Log) -> None:
        chance, equation = rate(epsilon or 0.0, clock, "epsilon"), NOTHING
        s = simulator.start(rng)
        a, x = act(s, 0, chance)
        for t in range(max_steps):
            s2, r, done = step(s, a, rng)
            a2, x2 = (0, {}) if done else act(s2, t + 1, chance)
            h = sparse_add(x, -gamma, x2)
            log.append((x, a, check_number(r, "a reward"), 0.0))
            h, y, d = equation = decorrelate(h, r, done, lam * gamma, equation)
            q.posterior = observe(q.posterior, h, y, d * ratio**2)
            if done:
                break
            s, a, x = s2, a2, x2

    return gpsarsa_result(q, ratio, simulator, drive(run_episode, budget))


def visit(q: Belief, s: State, n_actions: int) -> list[SparseVector]:
    """Offer s to the dictionary, add any new weights, and return each z(s, a)."""
    admit(q.dictionary, s, q.threshold)
    z, index = q.dictionary.z(s), q.index
    xs = [
        {index.setdefault((j, a), len(index)): zj for j, zj in z.items()}
        for a in range(check_integer(n_actions, "a state's actions", 1))
    ]
    if len(index) > MOST_WEIGHTS:
        raise ValueError(
            f"gpsarsa has passed {MOST_WEIGHTS:,} weights, one for each dictionary "
            "point and action: use a wider kernel, a higher threshold, or sarsa"
        )
    q.posterior = extend(q.posterior, len(index))
    return xs


def upper_bounds(
    q: Belief, means: Vector, xs: list[SparseVector], t: int, rng: Rng
) -> list[float]:
    """Add a bonus to each action's mean, at step t of an episode."""
    q.draws = q.draws if t % HELD else []
    q.draws += [normal(rng) for _ in range(len(q.draws), len(q.index))]
    bonuses = [exploration_bonus(q.posterior.covariance, x, q.draws) for x in xs]
    return add_scaled(means, q.scale or likeliest_scale(q.posterior), bonuses)


def exploration_bonus(covariance: Matrix, x: SparseVector, draws: Vector) -> float:
    """Return 6 |xi| standard deviations of x . w, for an upper confidence bound.

    `draws` holds a standard normal number for each weight, and xi = x . draws / |x|.
    A random multiple is Vaswani and others' RandUCB. This way to draw it is ours.

    Examples:
        >>> exploration_bonus([[0.25]], {0: 1.0}, draws=[-1.5])
        4.5
    """
    xi = sparse_dot(x.items(), draws) / (math.hypot(*x.values()) or 1.0)
    return OPTIMISM * abs(xi) * math.sqrt(linear_variance(covariance, x))


def gpsarsa_result(
    q: Belief, ratio: float, simulator: Simulator, curves: Curves
) -> GPSarsaResult:
    """Put the weights in a linear model's order, with a block for each action."""
    m, k = len(q.dictionary.points), 1 + max([a for _, a in q.index], default=0)
    pairs = [(j, a) for a in range(k) for j in range(m)]
    order = [q.index.setdefault(pair, len(q.index)) for pair in pairs]
    w, C, *_ = extend(q.posterior, m * k)
    w, C = [w[i] for i in order], [[C[i][j] for j in order] for i in order]
    scale = q.scale or likeliest_scale(q.posterior)
    posterior = q.posterior._replace(mean=w, covariance=C)
    v = gp_value_function(q.dictionary, posterior, scale, ratio * scale)
    v = replace(v, available=partial(action_count, simulator.n_actions, k))
    return GPSarsaResult(**vars(v), rewards=curves.rewards, steps=curves.steps)


def _check_gpsarsa(
    simulator: Simulator, kernel: Kernel, rng: Rng, lam: float, threshold: float
) -> None:
    check_order("gpsarsa", simulator=simulator, kernel=kernel, rng=rng)
    check_rng(rng)
    check_number(simulator.gamma, "gamma", 0, 1)
    check_kernel(kernel, threshold)
    if lam not in (0, 1):
        raise ValueError(f"lam must be 1 (Monte Carlo) or 0 (uncorrelated), not {lam}")
