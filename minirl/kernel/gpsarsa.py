"""GPSARSA: Gaussian-process temporal differences for control."""

import math
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product

from minirl.approximation.features import Sparse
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
from minirl.learning.driver import Log, check_budget, drive
from minirl.learning.samples import action_count
from minirl.learning.schedules import Clock, Schedule, rate
from minirl.numerics.checks import check_integer, check_number
from minirl.numerics.linear import Matrix, Vector, add_scaled, dot
from minirl.numerics.order import check_order
from minirl.numerics.records import Progress, short_repr
from minirl.numerics.sampling import Rng, check_rng, normal
from minirl.planning.simulator import Simulator, State, check_step

OPTIMISM = 6.0  # a typical bonus, in posterior standard deviations
HELD = 100  # a bonus is drawn afresh after this many steps, and for each episode

Index = dict[tuple[int, int], int]  # where the weight of a (point, action) pair is kept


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
    With m dictionary points and k actions, a step costs about (m k)^2 operations.
    The posterior never forgets the early, poor policies: see lesson 18.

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
    dictionary, posterior = KernelDictionary(kernel), Posterior([], [])
    index: Index = {}

    def act(s: State, chance: float, draws: list[float]) -> tuple[int, Sparse]:
        nonlocal posterior
        coordinates = admit(dictionary, s, threshold)
        xs = pair_features(coordinates, simulator.n_actions(s), index)
        posterior = extend(posterior, len(index))
        q = [sum(z * posterior.mean[i] for i, z in x) for x in xs]
        if epsilon is None:
            draws += [normal(rng) for _ in range(len(draws), len(index))]
            bonuses = [exploration_bonus(posterior.covariance, x, draws) for x in xs]
            q = add_scaled(q, scale or likeliest_scale(posterior), bonuses)
        a = epsilon_greedy(q, chance, rng)
        return a, xs[a]

    def run_episode(clock: Clock, log: Log) -> None:
        nonlocal posterior
        chance, equation = rate(epsilon or 0.0, clock, "epsilon"), NOTHING
        s, draws = simulator.start(rng), list[float]()
        a, x = act(s, chance(0), draws)
        for t in range(max_steps):
            draws = draws if (t + 1) % HELD else []
            s2, r, done = step(s, a, rng)
            a2, x2 = (0, []) if done else act(s2, chance(t), draws)
            h = [0.0] * len(index)
            for i, z in [*x, *((i, -gamma * z) for i, z in x2)]:
                h[i] += z
            log.append((x, a, r, check_number(r, "a reward") - dot(h, posterior.mean)))
            h, y, v = equation = decorrelate(h, r, done, lam * gamma, equation)
            posterior = observe(posterior, h, y, v * ratio**2)
            if done:
                break
            s, a, x = s2, a2, x2

    rewards, lengths, _ = drive(run_episode, budget)
    size = scale or likeliest_scale(posterior)
    q = gp_value_function(dictionary, by_action(posterior, index), size, ratio * size)
    offered = partial(action_count, simulator.n_actions, q.model.n_actions)
    q = replace(q, available=offered)
    return GPSarsaResult(**vars(q), rewards=rewards, steps=lengths)


def pair_features(z: Vector, n_actions: int, index: Index) -> list[Sparse]:
    """Return each action's features in a state with coordinates z. Index new pairs."""
    return [
        [(index.setdefault((j, a), len(index)), zj) for j, zj in enumerate(z) if zj]
        for a in range(check_integer(n_actions, "a state's actions", 1))
    ]


def exploration_bonus(covariance: Matrix, x: Sparse, draws: Vector) -> float:
    """Return 6 |xi| standard deviations of x . w, for an upper confidence bound.

    `draws` holds a standard normal number for each weight, and xi = x . draws / |x|.
    A random multiple is Vaswani and others' RandUCB. This way to draw it is ours.

    Examples:
        >>> exploration_bonus([[0.25]], [(0, 1.0)], draws=[-1.5])
        4.5
    """
    xi = sum(z * draws[i] for i, z in x) / (math.hypot(*(z for _, z in x)) or 1.0)
    return OPTIMISM * abs(xi) * math.sqrt(linear_variance(covariance, x))


def by_action(posterior: Posterior, index: Index) -> Posterior:
    """Put the weights in a linear model's order, with a block for each action."""
    j, a = (max(column) for column in zip((-1, 0), *index))
    pairs = product(range(a + 1), range(j + 1))
    order = [index.setdefault((j, a), len(index)) for a, j in pairs]
    m, C, *_ = extend(posterior, len(index))
    C = [[C[i][j] for j in order] for i in order]
    return Posterior([m[i] for i in order], C, *posterior[2:])


def _check_gpsarsa(
    simulator: Simulator, kernel: Kernel, rng: Rng, lam: float, threshold: float
) -> None:
    check_order("gpsarsa", simulator=simulator, kernel=kernel, rng=rng)
    check_rng(rng)
    check_number(simulator.gamma, "gamma", 0, 1)
    check_kernel(kernel, threshold)
    if lam not in (0, 1):
        raise ValueError(f"lam must be 1 (Monte Carlo) or 0 (uncorrelated), not {lam}")
