"""Estimating values by running a policy from chosen states, and fitting to them."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from minirl.approximation.features import Features
from minirl.approximation.models import linear_model
from minirl.approximation.value_function import ValueFunction
from minirl.batch.regression import least_squares
from minirl.learning.samples import action_count
from minirl.numerics.checks import (
    check_integer,
    check_list,
    check_number,
    check_positive,
)
from minirl.numerics.errors import ConvergenceError
from minirl.numerics.order import check_order
from minirl.numerics.sampling import Rng
from minirl.planning.simulator import (
    Policy,
    Simulator,
    State,
    discounted_return,
    episode,
)

MOST_STEPS = 100_000


def rollout_value(
    simulator: Simulator,
    policy: Policy,
    state: State,
    rng: Rng,
    *,
    action: int | None = None,
    episodes: int = 100,
    max_steps: int = MOST_STEPS,
    tol: float = 1e-6,
) -> float:
    """Estimate V(state), or Q(state, action), as the mean return of some episodes.

    An episode that doesn't end is followed until gamma^t is at most `tol`, after which
    the rest is worth at most `tol` times the largest value.

    Raises:
        ConvergenceError: If an episode is cut off before that. Its return is unknown.

    Examples:
        >>> from random import Random
        >>> from minirl import MDP
        >>> forever = MDP([[[(1, 0, 1, False)]]], gamma=0.9)
        >>> round(rollout_value(forever, [0], 0, Random(0), episodes=1), 4)
        10.0
    """
    check_order("rollout_value", simulator=simulator, policy=policy, rng=rng)
    gamma = check_number(simulator.gamma, "gamma", 0, 1)
    check_positive(tol, "tol")
    enough = math.inf  # the first t of at least 1 for which gamma^t <= tol
    if gamma < 1:
        enough = 1 if gamma <= tol else math.ceil(math.log(tol) / math.log(gamma))
    steps = int(min(check_integer(max_steps, "max_steps", 1), enough))
    total = 0.0
    for _ in range(check_integer(episodes, "episodes", 1)):
        samples = episode(
            simulator, policy, rng, max_steps=steps, state=state, action=action
        )
        if len(samples) < enough and not (samples and samples[-1].done):
            raise ConvergenceError(
                f"a rollout from state {state} was cut off after {len(samples)} steps, "
                "while later rewards still count. Raise max_steps, or use monte_carlo "
                "or td, which estimate the rest."
            )
        total += discounted_return([sample.reward for sample in samples], gamma)
    return total / episodes


def regress_on_rollouts(
    simulator: Simulator,
    policy: Policy,
    features: Features,
    states: Sequence[State],
    rng: Rng,
    *,
    episodes: int = 100,
    max_steps: int = MOST_STEPS,
    ridge: float = 0.0,
) -> ValueFunction:
    """Fit V by least squares to the `rollout_value` of each of `states`, in turn.

    Examples:
        >>> from random import Random
        >>> from minirl import MDP, matrix_features
        >>> two_steps = MDP([[[(1, 1, 1, False)]], [[(1, 1, 2, True)]]], gamma=1)
        >>> constant = matrix_features([[1], [1]])
        >>> regress_on_rollouts(two_steps, [0, 0], constant, [0, 1], Random(0))
        ValueFunction(weights=[2.5])
    """
    states = check_starts(
        "regress_on_rollouts", simulator, policy, features, states, rng
    )
    roll = partial(rollout_value, simulator, episodes=episodes, max_steps=max_steps)
    returns = [roll(policy, s, rng) for s in states]
    return least_squares(states, returns, features, ridge=ridge)


def regress_q_on_rollouts(
    simulator: Simulator,
    policy: Policy,
    features: Features,
    states: Sequence[State],
    rng: Rng,
    *,
    episodes: int = 100,
    max_steps: int = MOST_STEPS,
    ridge: float = 0.0,
) -> ValueFunction:
    """Fit Q to rollouts that begin with each action in turn, from each of `states`.

    Every action has its own block of weights, and so its own regression.

    Examples:
        >>> from random import Random
        >>> from minirl import MDP, lookup_table
        >>> stay_or_leave = MDP([[[(1, 0, -1, False)], [(1, 0, 5, True)]]], 0.9)
        >>> regress_q_on_rollouts(stay_or_leave, [1], lookup_table(1), [0], Random(0))
        ValueFunction(weights=[3.5, 5.0])
    """
    states = check_starts(
        "regress_q_on_rollouts", simulator, policy, features, states, rng
    )
    offered = simulator.n_actions
    model = linear_model(features, max(map(offered, states)))
    roll = partial(rollout_value, simulator, episodes=episodes, max_steps=max_steps)
    weights = []
    for a in range(model.n_actions):
        starts = [s for s in states if a < offered(s)]
        returns = [roll(policy, s, rng, action=a) for s in starts]
        weights += least_squares(starts, returns, features, ridge=ridge).weights
    available = partial(action_count, offered, model.n_actions)
    return ValueFunction(model, weights, available=available)


def check_starts(name: str, *arguments: Any) -> list[State]:
    """Refuse arguments in the wrong order, and return the states as a list."""
    given = dict(zip(["simulator", "policy", "features", "states", "rng"], arguments))
    check_order(name, **given)
    return check_list(given["states"], "states")
