"""Learning the values of a given policy from a simulator: Monte Carlo and TD."""

from typing import Any, Unpack

from minirl.approximation.models import Model, action_values
from minirl.approximation.value_function import Available
from minirl.learning.driver import Log
from minirl.learning.gradient import gradient_step
from minirl.learning.schedules import Rate
from minirl.learning.settings import Initial, Settings, check_prediction
from minirl.learning.training import Learned, check_settled, train
from minirl.numerics.linear import Vector, dot
from minirl.numerics.sampling import Rng
from minirl.planning.simulator import (
    Policy,
    Simulator,
    State,
    action_probabilities,
    choose_action,
    episode,
)


def monte_carlo(
    simulator: Simulator,
    policy: Policy,
    model: Initial,
    rng: Rng,
    **settings: Unpack[Settings],
) -> Learned:
    """Learn a policy's V, or its Q if the model has several actions, from returns.

    The target for every visit is the return G = r + gamma G2 that followed it, and
    visits are taken from last to first. If an episode is cut off, the current estimate
    stands in for the rest of it. The settings are those of `sarsa`.

    Examples:
        >>> from random import Random
        >>> from minirl import MDP, lookup_table
        >>> two_steps = MDP([[[(1, 1, 1, False)]], [[(1, 1, 2, True)]]], gamma=0.9)
        >>> table = lookup_table(2)
        >>> monte_carlo(two_steps, [0, 0], table, Random(0), episodes=1, alpha=0.5)
        Learned(weights=[1.4, 1.0], rewards=[3.0], steps=[2], errors=[2.4])
    """
    env, setup = check_prediction(
        "monte_carlo", simulator, policy, model, rng, settings
    )
    offered = setup.available

    def run(model: Model, w: list[float], alpha: Rate, log: Log) -> None:
        samples = episode(env, policy, rng, max_steps=setup.budget.max_steps)
        G = 0.0
        if samples and not samples[-1].done:
            last = samples[-1].next_state
            G = policy_value(model, w, model.encode(last), last, policy, offered)
        for t, sample in enumerate(reversed(samples)):
            x, a = model.encode(sample.state), sample.action if offered else 0
            G = sample.reward + env.gamma * G
            error = gradient_step(model, w, x, a, G, alpha(t))
            log.append((x, a, sample.reward, error))

    return check_settled(train(run, setup), run, setup, traced=None)


def td(
    simulator: Simulator,
    policy: Policy,
    model: Initial,
    rng: Rng,
    *,
    behaviour: Policy | None = None,
    **settings: Unpack[Settings],
) -> Learned:
    """Learn a policy's V, or its Q if the model has several actions, by TD(0).

    The target is r + gamma V(s2), where for a model of Q, V(s2) is the policy's average
    of Q(s2, a2). If another policy, `behaviour`, chooses the actions, each step on V is
    scaled by the `importance_ratio`. The other settings are those of `sarsa`.

    Raises:
        ConvergenceError: If the default budget and step leave the values far off.

    Examples:
        >>> from random import Random
        >>> from minirl import MDP, lookup_table
        >>> two_steps = MDP([[[(1, 1, 1, False)]], [[(1, 1, 2, True)]]], gamma=0.9)
        >>> table = lookup_table(2)
        >>> td(two_steps, [0, 0], table, Random(0), episodes=1, alpha=0.5).weights
        [0.5, 1.0]
    """
    env, setup = check_prediction("td", simulator, policy, model, rng, settings)
    offered, acting = setup.available, policy if behaviour is None else behaviour

    def run(model: Model, w: list[float], alpha: Rate, log: Log) -> None:
        s = env.start(rng)
        x = model.encode(s)
        for t in range(setup.budget.max_steps):
            a = choose_action(acting, s, env.n_actions(s), rng)
            s2, r, done = env.step(s, a, rng)
            target, size = r, alpha(t)
            if not done:
                x2 = model.encode(s2)
                target += env.gamma * policy_value(model, w, x2, s2, policy, offered)
            if behaviour is not None and not offered:
                size *= importance_ratio(policy, behaviour, s, a, env.n_actions(s))
            error = gradient_step(model, w, x, a if offered else 0, target, size)
            log.append((x, a if offered else 0, r, error))
            if done:
                break
            s, x = s2, x2

    learned = train(run, setup)
    return check_settled(learned, run, setup) if behaviour is None else learned


def policy_value(
    model: Model, w: Vector, x: Any, s: State, policy: Policy, offered: Available | None
) -> float:
    """Return the estimate of V(s), where x encodes s.

    For a model of Q, `offered` counts a state's actions, and V is the policy's mean Q.

    Examples:
        >>> from minirl import linear_model, lookup_table
        >>> model = linear_model(lookup_table(1), n_actions=2)
        >>> policy_value(model, [2, 4], model.encode(0), 0, [[0.5, 0.5]], lambda s: 2)
        3.0
    """
    if offered is None:
        return model.value(w, x, 0)
    chances = action_probabilities(policy, s, offered(s))
    return dot(chances, action_values(model, w, x, len(chances)))


def importance_ratio(
    policy: Policy, behaviour: Policy, s: State, a: int, n_actions: int
) -> float:
    """Return policy(a | s) / behaviour(a | s).

    Raises:
        ValueError: If the policy may take an action in s that the behaviour never does.

    Examples:
        >>> importance_ratio([1], [[0.75, 0.25]], s=0, a=1, n_actions=2)
        4.0
    """
    wanted = action_probabilities(policy, s, n_actions)
    taken = action_probabilities(behaviour, s, n_actions)
    for b in range(n_actions):
        if wanted[b] > 0 and taken[b] == 0:
            raise ValueError(
                f"the policy takes action {b} in state {s}, but behaviour never does"
            )
    return wanted[a] / taken[a]
