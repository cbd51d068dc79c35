"""The arguments that the gradient learners share, and their checks."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypedDict

from minirl.approximation.features import Features
from minirl.approximation.models import Model, check_features, linear_model
from minirl.approximation.value_function import Available, Estimate
from minirl.learning.driver import DEFAULT_STEPS, Budget, check_budget
from minirl.learning.resuming import continued, curves_of, is_result, resumed_model
from minirl.learning.schedules import Schedule, default_alpha, default_epsilon
from minirl.numerics.order import check_order
from minirl.numerics.records import Progress
from minirl.numerics.sampling import Rng, check_rng
from minirl.planning.simulator import Policy, Simulator, check_simulator, most_actions

Initial = Model | Features | Estimate
"""Where learning starts: a model, features for a linear one, or an earlier result."""


class Settings(TypedDict, total=False):
    """The keyword arguments of every learner that takes a simulator.

    Attributes:
        episodes: How many episodes to run.
        steps: Or after how many steps to begin no further episode: by default, 200,000.
        max_steps: Where to cut an episode off: by default, at 10,000 steps. That is not
            an ending.
        alpha: The step size: a number, a function of the episode's number, or a
            `PolynomialDecay`. By default it is `default_alpha`.
        epsilon: For an epsilon-greedy learner, the chance of a random action, in any of
            the same forms. By default it is `default_epsilon`.
        snapshots: The numbers of episodes after which to keep a copy of the values.
        progress: Called after each episode with the share of the run that is done.
    """

    episodes: int | None
    steps: int | None
    max_steps: int | None
    alpha: Schedule | None
    epsilon: Schedule | None
    snapshots: Iterable[int]
    progress: Progress | None


Given = Mapping[str, Any]
PREDICTION: Given = {
    "episodes": None,
    "steps": DEFAULT_STEPS,
    "max_steps": 10_000,
    "alpha": default_alpha,
    "snapshots": (),
    "progress": None,
}
CONTROL: Given = {**PREDICTION, "epsilon": default_epsilon}


class Setup(NamedTuple):
    """A learner's arguments, checked and with the defaults filled in."""

    model: Model
    gamma: float
    available: Available | None  # None if the model stands for V
    budget: Budget
    schedules: dict[str, Schedule]  # the model's step size first
    by_default: bool  # whether the budget and the step size were left to us


def check_control(
    name: str, simulator: Simulator, model: Initial, rng: Rng, given: Given, **own: Any
) -> tuple[Simulator, Setup]:
    """Return a checked simulator, and the setup for Q. `own` overrides defaults."""
    check_order(name, simulator=simulator, model=model, rng=rng)
    check_rng(rng)
    count = most_actions(simulator) if isinstance(model, Features) else 1
    q, defaults = check_model(model, count), {**CONTROL, **own}
    env = check_simulator(simulator, q.n_actions)
    return env, check_setup(name, model, q, env.gamma, env.n_actions, given, defaults)


def check_prediction(
    name: str, simulator: Simulator, pi: Policy, model: Initial, rng: Rng, given: Given
) -> tuple[Simulator, Setup]:
    """Return a checked simulator, and the setup for V, or for Q if the model is one."""
    check_order(name, simulator=simulator, policy=pi, model=model, rng=rng)
    check_rng(rng)
    v = check_model(model)
    env = check_simulator(simulator, v.n_actions if v.n_actions > 1 else None)
    available = env.n_actions if v.n_actions > 1 else None
    return env, check_setup(name, model, v, env.gamma, available, given, PREDICTION)


def check_model(model: Initial, n_actions: int = 1) -> Model:
    """Take features to mean the linear model, and a result to mean going on from it."""
    if is_result(model):
        return resumed_model(model)
    if isinstance(model, Model):
        return model
    return linear_model(check_features(model), n_actions)


def check_setup(
    name: str,
    initial: object,
    model: Model,
    gamma: float,
    available: Available | None,
    given: Given,
    defaults: Given,
) -> Setup:
    """Fill in what is left out or None. If `initial` is a result, carry on from it."""
    if unknown := given.keys() - defaults.keys():
        raise TypeError(f"{name}() got an unexpected keyword argument {min(unknown)!r}")
    given = {key: value for key, value in given.items() if value is not None}
    by_default = given.keys().isdisjoint({"episodes", "steps", "alpha"})
    limits = {**defaults, "steps": None, **given}
    names: list[str] = [
        key for key in ("critic_alpha", "alpha", "epsilon") if key in limits
    ]
    schedules = {key: limits.pop(key) for key in names}
    budget = check_budget(**limits, default_steps=defaults["steps"])
    if not isinstance(initial, Model | Features):
        budget = budget._replace(earlier=curves_of(initial))
        schedules = {key: continued(own, budget) for key, own in schedules.items()}
    return Setup(model, gamma, available, budget, schedules, by_default)
