"""Learning to act from a simulator: SARSA and Q-learning."""

from math import isfinite
from typing import Unpack

from minirl.approximation.models import Model, action_values
from minirl.learning.driver import Log
from minirl.learning.gradient import gradient_step
from minirl.learning.schedules import Rate
from minirl.learning.settings import Initial, Settings, check_control
from minirl.learning.training import Learned, train
from minirl.numerics.checks import check_number, check_vector
from minirl.numerics.linear import Vector
from minirl.numerics.sampling import Rng, check_rng, random_index
from minirl.planning.simulator import Simulator


def epsilon_greedy(values: Vector, epsilon: float, rng: Rng) -> int:
    """Draw any action with probability epsilon, and otherwise one of the best.

    One uniform number decides whether to explore. A second picks the action, unless a
    single best action leaves nothing to pick.

    Examples:
        >>> from random import Random
        >>> rng = Random(0)
        >>> [epsilon_greedy([2, 0, 2], 0.0, rng) for _ in range(6)]
        [2, 0, 0, 0, 2, 2]
    """
    values = _check_choice(values, epsilon, rng)
    if rng.random() < epsilon:
        return random_index(len(values), rng)
    best = max(values)
    if values.count(best) == 1:
        return values.index(best)
    ties = [a for a, value in enumerate(values) if value == best]
    return ties[random_index(len(ties), rng)]


def sarsa(
    simulator: Simulator, model: Initial, rng: Rng, **settings: Unpack[Settings]
) -> Learned:
    """Learn Q for the epsilon-greedy policy being followed, and so improve it.

    The target is r + gamma Q(s2, a2), where a2 is the action taken next.

    Args:
        simulator: The problem.
        model: A model of Q with a value for every action, or features for a linear one.
            Or a result, to go on training from it: see `Learned`.
        rng: The source of randomness.
        **settings: Any of `episodes`, `steps`, `max_steps`, `alpha`, `epsilon`,
            `snapshots` and `progress`: see `Settings`.

    Raises:
        DivergenceError: If an estimate grows far beyond any possible value.

    Examples:
        >>> from random import Random
        >>> from minirl import MDP, lookup_table
        >>> stay_or_leave = MDP([[[(1, 0, -1, False)], [(1, 0, 5, True)]]], 0.9)
        >>> sarsa(stay_or_leave, lookup_table(1), Random(0), episodes=100).greedy(0)
        1
    """
    env, setup = check_control("sarsa", simulator, model, rng, settings)

    def run(model: Model, w: list[float], alpha: Rate, epsilon: Rate, log: Log) -> None:
        s = env.start(rng)
        x = model.encode(s)
        q = action_values(model, w, x, env.n_actions(s))
        a = epsilon_greedy(q, epsilon(0), rng)
        for t in range(setup.budget.max_steps):
            s2, r, done = env.step(s, a, rng)
            target = r
            if not done:
                x2 = model.encode(s2)
                q2 = action_values(model, w, x2, env.n_actions(s2))
                a2 = epsilon_greedy(q2, epsilon(t), rng)
                target += env.gamma * q2[a2]
            error = gradient_step(model, w, x, a, target, alpha(t))
            log.append((x, a, r, error))
            if done:
                break
            s, x, a = s2, x2, a2

    return train(run, setup)


def q_learning(
    simulator: Simulator, model: Initial, rng: Rng, **settings: Unpack[Settings]
) -> Learned:
    """Learn Q for the best policy, while following an epsilon-greedy one.

    The target is r + gamma max_a2 Q(s2, a2). The arguments are those of `sarsa`.

    Examples:
        >>> from random import Random
        >>> from minirl import MDP, lookup_table
        >>> stay_or_leave = MDP([[[(1, 0, -1, False)], [(1, 0, 5, True)]]], 0.9)
        >>> q = q_learning(stay_or_leave, lookup_table(1), Random(0), episodes=500)
        >>> [round(value, 2) for value in q.action_values(0)]
        [3.5, 5.0]
    """
    env, setup = check_control("q_learning", simulator, model, rng, settings)

    def run(model: Model, w: list[float], alpha: Rate, epsilon: Rate, log: Log) -> None:
        s = env.start(rng)
        x, n = model.encode(s), env.n_actions(s)
        for t in range(setup.budget.max_steps):
            a = epsilon_greedy(action_values(model, w, x, n), epsilon(t), rng)
            s2, r, done = env.step(s, a, rng)
            target = r
            if not done:
                x2, n = model.encode(s2), env.n_actions(s2)
                target += env.gamma * max(action_values(model, w, x2, n))
            error = gradient_step(model, w, x, a, target, alpha(t))
            log.append((x, a, r, error))
            if done:
                break
            s, x = s2, x2

    return train(run, setup)


def _check_choice(values: Vector, epsilon: float, rng: Rng) -> Vector:
    try:  # learners come here at every step, so look quickly first
        listed = type(values) is list and values and isfinite(sum(values))
        if listed and 0.0 <= epsilon <= 1.0 and hasattr(rng, "random"):
            return values
    except TypeError:
        pass
    check_rng(rng)
    check_number(epsilon, "epsilon", 0, 1)
    return check_vector(values, "values")
