"""Training a model's weights under the driver, and the record of what was learned."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from minirl.approximation.models import Model
from minirl.approximation.value_function import (
    Available,
    ValueFunction,
    action_values,
    greedy,
    value,
)
from minirl.learning.driver import DEFAULT_STEPS, Budget, Log, drive
from minirl.learning.gradient import normalised
from minirl.learning.schedules import Clock, is_normalised, rate
from minirl.learning.settings import Setup
from minirl.learning.watch import (
    Extremes,
    check_bounded,
    check_errors,
    check_features_vary,
)
from minirl.numerics.records import short_repr

# One episode of a learner: (model, w, a rate for each schedule, log). It changes w.
Episode = Callable[..., None]
# Turns an episode's estimates into those that each step's one-step error corrects.
Traced = Callable[[list[float]], list[float]]


@dataclass(frozen=True)
class Learned:
    """A learned value function with its learning curves, one entry per episode.

    For stored samples, one pass through them takes the place of an episode.

    To go on training, give this to a learner in place of its model. The curves and
    the episode numbers that a schedule sees carry on. The default alpha and epsilon
    start lower, by the square root of the new run's share of all the training.

    Attributes:
        rewards: The total reward, not discounted.
        steps: The number of steps.
        errors: The mean of |target - estimate|.
        snapshots: The value function after each number of episodes asked for.

    Examples:
        >>> from random import Random
        >>> from minirl import MDP, lookup_table, q_learning
        >>> mdp, table = MDP([[[(1, 0, 8, True)]]], gamma=0.9), lookup_table(1)
        >>> q = q_learning(mdp, table, Random(0), episodes=3, alpha=0.5, snapshots=[1])
        >>> q.errors, q.snapshots[1].value(0), q.value(0)
        ([8.0, 4.0, 2.0], 4.0, 7.0)
    """

    model: Model = field(repr=False)
    weights: list[float]
    rewards: list[float]
    steps: list[int]
    errors: list[float]
    snapshots: dict[int, ValueFunction] = field(repr=False)
    available: Available | None = field(default=None, repr=False, kw_only=True)

    value, action_values, greedy = value, action_values, greedy
    __repr__ = short_repr


def train(run_episode: Episode, setup: Setup) -> Learned:
    """Run a learner on a copy of the model's weights, and watch for divergence."""
    model, gamma, available, budget, schedules, _ = setup
    w, seen, (alpha, *_) = list(model.weights), Extremes(), schedules.values()
    stepping = normalised(model, w) if is_normalised(alpha) else model
    # Each snapshot follows w until its time comes.
    kept = {n: ValueFunction(model, w, available=available) for n in budget.snapshots}

    def watched(clock: Clock, log: Log) -> None:
        if clock.episode in kept:
            kept[clock.episode] = replace(kept[clock.episode], weights=list(w))
        rates = [rate(schedule, clock, name) for name, schedule in schedules.items()]
        try:
            run_episode(stepping, w, *rates, log)
        finally:
            check_bounded(log, model, w, gamma, seen)

    measured = replace(model, scales=stepping.scales)
    return Learned(measured, w, *drive(watched, budget), kept, available=available)


def check_settled(
    learned: Learned, run_episode: Episode, setup: Setup, traced: Traced | None = list
) -> Learned:
    """Raise if a default run fell short, as some more steps without learning show.

    With no `traced`, for errors that span many steps, it checks only the features.
    """
    model, w, steps, estimates = learned.model, learned.weights, [], []

    def frozen(clock: Clock, log: Log) -> None:
        run_episode(model, w, lambda t: 0.0, log)
        steps.extend(log)
        if traced:
            estimates.extend(traced([model.value(w, x, a) for x, a, _, _ in log]))

    if setup.by_default:
        drive(frozen, Budget(0, DEFAULT_STEPS // 10, 1, set(), None))
        if traced:
            check_errors(steps, estimates, learned.errors[0])
        if not model.inner:
            check_features_vary([model.gradient(w, x, a) for x, a, _, _ in steps])
    return learned
