"""Training a model's weights under the driver, and the record of what was learned."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from minirl.approximation.features import Features
from minirl.approximation.models import Model, check_features, linear_model
from minirl.approximation.value_function import (
    Available,
    Estimate,
    ValueFunction,
    action_values,
    greedy,
    value,
)
from minirl.learning.driver import DEFAULT_STEPS, Budget, Log, drive
from minirl.learning.gradient import normalised
from minirl.learning.resuming import go_on, is_result, resumed_model
from minirl.learning.schedules import Clock, Rate, Schedule, default_alpha, rate
from minirl.learning.watch import (
    Extremes,
    check_bounded,
    check_centred,
    check_settled,
    nearly_constant,
)
from minirl.numerics.errors import ConvergenceError
from minirl.numerics.records import short_repr
from minirl.planning.simulator import Simulator, State

# One episode of a learner: (model, w, alpha, epsilon, log). It changes w in place.
Episode = Callable[[Model, list[float], Rate, Rate, Log], None]
Initial = Model | Features | Estimate  # where learning starts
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


def train(
    run_episode: Episode,
    initial: Initial,
    model: Model,
    gamma: float,
    available: Available | None,
    budget: Budget,
    alpha: Schedule | None,
    epsilon: Schedule = 0.0,
) -> Learned:
    """Run a learner on a copy of the model's weights, and watch for divergence."""
    alpha = default_alpha if alpha is None else alpha
    if is_result(initial):
        fresh = partial(train, run_episode, model, model, gamma, available, budget)
        return go_on(initial, fresh, budget, alpha, epsilon)
    w, seen = list(model.weights), Extremes()
    stepping = normalised(model, w) if getattr(alpha, "normalised", False) else model
    snapshot = partial(ValueFunction, model, available=available)
    kept = dict.fromkeys(budget.snapshots, snapshot(list(w)))

    def watched(clock: Clock, log: Log) -> None:
        rates = rate(alpha, clock, "alpha"), rate(epsilon, clock, "epsilon")
        try:
            run_episode(stepping, w, *rates, log)
        finally:
            check_bounded(log, model, w, gamma, seen)
            if clock.episode + 1 in kept:
                kept[clock.episode + 1] = snapshot(list(w))

    measured = replace(model, scales=stepping.scales)
    return Learned(measured, w, *drive(watched, budget), kept, available=available)


def left_out(*settings: object) -> bool:
    """Say whether the caller left all of these settings to their defaults."""
    return all(setting is None for setting in settings)


def confirm(
    run_episode: Episode, learned: Learned, traced: Traced | None = list
) -> None:
    """Take some more steps without learning, and raise if the values hadn't settled.

    With no `traced`, for errors that span many steps, it checks only the features.
    """
    model, w, steps, estimates = learned.model, learned.weights, [], []

    def frozen(clock: Clock, log: Log) -> None:
        run_episode(model, w, lambda t: 0.0, lambda t: 0.0, log)
        steps.extend(log)
        if traced:
            estimates.extend(traced([model.value(w, x, a) for x, a, _, _ in log]))

    drive(frozen, Budget(0, DEFAULT_STEPS // 10, 1, set(), None))
    if traced:
        check_settled(steps, estimates, learned.errors[0])
    if steps and not model.inner:
        xs = [model.gradient(w, x, a) for x, a, _, _ in steps]
        always = set.intersection(*({i for i, _ in x} for x in xs))
        if len(steady := nearly_constant(xs, always)) > 1:
            check_centred(steady, ConvergenceError, "gradient steps")


def as_model(model: Initial, n_actions: int = 1) -> Model:
    """Take features to mean the linear model, and a result to mean going on from it."""
    if is_result(model):
        return resumed_model(model)
    if isinstance(model, Model):
        return model
    return linear_model(check_features(model), n_actions)


def check_offered(simulator: Simulator, model: Model, s: State) -> int:
    """Return how many actions s offers, if the model has a value for each."""
    count = simulator.n_actions(s)
    if not 0 < count <= model.n_actions:
        raise ValueError(
            f"state {s} offers {count} actions, but the model has {model.n_actions}: "
            "give linear_model(features, n_actions) the most that any state offers"
        )
    return count
