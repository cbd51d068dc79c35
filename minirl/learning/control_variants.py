"""Other targets for Q: Monte Carlo control, Expected SARSA and Double Q-learning."""

from typing import Any, Unpack

from minirl.approximation.models import Model, action_values
from minirl.learning.control import epsilon_greedy
from minirl.learning.driver import Log
from minirl.learning.gradient import gradient_step, normalised
from minirl.learning.schedules import (
    MONTE_CARLO_ALPHA,
    Rate,
    is_normalised,
)
from minirl.learning.settings import Initial, Settings, check_control
from minirl.learning.training import Learned, train
from minirl.numerics.checks import check_number, check_vector
from minirl.numerics.linear import Vector, argmax
from minirl.numerics.sampling import Rng
from minirl.planning.simulator import Simulator, State, episode

# A return is far noisier than a TD target, so it takes more and smaller steps.
MONTE_CARLO = {"steps": 1_000_000, "alpha": MONTE_CARLO_ALPHA}
DOUBLE_STEPS = 400_000  # each of the two estimates gets half


def epsilon_greedy_value(values: Vector, epsilon: float) -> float:
    """Return the mean value of an epsilon-greedy choice: (1 - eps) max + eps mean.

    Examples:
        >>> epsilon_greedy_value([4, 0], epsilon=0.5)
        3.0
    """
    values = check_vector(values, "values")
    check_number(epsilon, "epsilon", 0, 1)
    return (1 - epsilon) * max(values) + epsilon * sum(values) / len(values)


def monte_carlo_control(
    simulator: Simulator, model: Initial, rng: Rng, **settings: Unpack[Settings]
) -> Learned:
    """Learn Q from the returns of whole epsilon-greedy episodes.

    The target for every visit is the return G = r + gamma G2 that followed it, and
    visits are taken from last to first. If an episode is cut off, the current estimate
    stands in for the rest of it. The arguments are those of `sarsa`, but returns are
    noisy: the default step is a tenth of `default_alpha`, and the default budget is a
    million steps.

    Examples:
        >>> from random import Random
        >>> from minirl import MDP, lookup_table
        >>> stay_or_leave = MDP([[[(1, 0, -1, False)], [(1, 0, 5, True)]]], 0.9)
        >>> table, rng = lookup_table(1), Random(0)
        >>> q = monte_carlo_control(stay_or_leave, table, rng, episodes=999)
        >>> q.greedy(0), round(q.value(0), 2)
        (1, 5.0)
    """
    env, setup = check_control(
        "monte_carlo_control", simulator, model, rng, settings, **MONTE_CARLO
    )

    def run(model: Model, w: list[float], alpha: Rate, epsilon: Rate, log: Log) -> None:
        def q(s: State) -> list[float]:
            return action_values(model, w, model.encode(s), env.n_actions(s))

        def policy(s: State) -> int:
            return epsilon_greedy(q(s), epsilon(0), rng)

        samples = episode(env, policy, rng, max_steps=setup.budget.max_steps)
        G = 0.0
        if samples and not samples[-1].done:
            G = epsilon_greedy_value(q(samples[-1].next_state), epsilon(0))
        for t, (s, a, r, _, _) in enumerate(reversed(samples)):
            x, G = model.encode(s), r + env.gamma * G
            error = gradient_step(model, w, x, a, G, alpha(t))
            log.append((x, a, r, error))

    return train(run, setup)


def expected_sarsa(
    simulator: Simulator, model: Initial, rng: Rng, **settings: Unpack[Settings]
) -> Learned:
    """Learn Q for the epsilon-greedy policy, averaging over its next action.

    The target is r + gamma sum_b pi(b | s2) Q(s2, b). The arguments are those of
    `sarsa`.

    Examples:
        >>> from random import Random
        >>> from minirl import MDP, lookup_table
        >>> stay_or_leave = MDP([[[(1, 0, -1, False)], [(1, 0, 5, True)]]], 0.9)
        >>> table, rng = lookup_table(1), Random(0)
        >>> q = expected_sarsa(stay_or_leave, table, rng, steps=999, epsilon=1)
        >>> [round(value, 2) for value in q.action_values(0)]
        [2.27, 5.0]
    """
    env, setup = check_control("expected_sarsa", simulator, model, rng, settings)

    def run(model: Model, w: list[float], alpha: Rate, epsilon: Rate, log: Log) -> None:
        s = env.start(rng)
        x, n = model.encode(s), env.n_actions(s)
        for t in range(setup.budget.max_steps):
            a = epsilon_greedy(action_values(model, w, x, n), epsilon(t), rng)
            s2, r, done = env.step(s, a, rng)
            target = r
            if not done:
                x2, n = model.encode(s2), env.n_actions(s2)
                q2 = action_values(model, w, x2, n)
                target += env.gamma * epsilon_greedy_value(q2, epsilon(t))
            error = gradient_step(model, w, x, a, target, alpha(t))
            log.append((x, a, r, error))
            if done:
                break
            s, x = s2, x2

    return train(run, setup)


def double_q_learning(
    simulator: Simulator, model: Initial, rng: Rng, **settings: Unpack[Settings]
) -> Learned:
    """Learn two estimates of the best Q, so that one chooses and the other judges.

    Actions are epsilon-greedy in Q1 + Q2. On the toss of a coin, Q1 steps towards
    r + gamma Q2(s2, argmax_b Q1(s2, b)), or Q2 does likewise. Both start from the
    model's weights, and the result is Q1. The arguments are those of `sarsa`, but the
    default budget is 400,000 steps, since each estimate gets half.

    Examples:
        >>> from random import Random
        >>> from minirl import MDP, lookup_table
        >>> stay_or_leave = MDP([[[(1, 0, -1, False)], [(1, 0, 5, True)]]], 0.9)
        >>> table, rng = lookup_table(1), Random(0)
        >>> q = double_q_learning(stay_or_leave, table, rng, episodes=999)
        >>> [round(value, 2) for value in q.action_values(0)]
        [3.5, 5.0]
    """
    env, setup = check_control(
        "double_q_learning", simulator, model, rng, settings, steps=DOUBLE_STEPS
    )
    w2, rescaled = list(setup.model.weights), is_normalised(setup.schedules["alpha"])
    second = normalised(setup.model, w2) if rescaled else None

    def run(model: Model, w: list[float], alpha: Rate, epsilon: Rate, log: Log) -> None:
        def encode(s: State) -> Any:
            if second:  # keep w2 in step with w as the features' scales are measured
                second.encode(s)
            return model.encode(s)

        s = env.start(rng)
        x, n = encode(s), env.n_actions(s)
        for t in range(setup.budget.max_steps):
            q = [model.value(w, x, b) + model.value(w2, x, b) for b in range(n)]
            a = epsilon_greedy(q, epsilon(t), rng)
            s2, r, done = env.step(s, a, rng)
            chooser, judge = (w, w2) if rng.random() < 0.5 else (w2, w)
            target = r
            if not done:
                x2, n = encode(s2), env.n_actions(s2)
                best = argmax(action_values(model, chooser, x2, n))
                target += env.gamma * model.value(judge, x2, best)
            error = gradient_step(model, chooser, x, a, target, alpha(t))
            log.append((x, a, r, error))
            if done:
                break
            s, x = s2, x2

    return train(run, setup)
