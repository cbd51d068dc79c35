"""Between TD and Monte Carlo: n-step returns and eligibility traces."""

from collections.abc import Callable
from functools import partial
from typing import Any, Unpack

from minirl.approximation.features import Sparse
from minirl.approximation.models import Model, action_values
from minirl.learning.control import epsilon_greedy
from minirl.learning.driver import Log
from minirl.learning.gradient import gradient_step
from minirl.learning.prediction import policy_value
from minirl.learning.schedules import Rate, is_normalised
from minirl.learning.settings import (
    Initial,
    Settings,
    Setup,
    check_control,
    check_prediction,
)
from minirl.learning.training import Learned, check_settled, train
from minirl.numerics.checks import check_integer, check_number
from minirl.numerics.linear import Vector
from minirl.numerics.sampling import Rng
from minirl.planning.simulator import (
    Policy,
    Simulator,
    choose_action,
    episode,
)

FADED = 1e-6  # a weight leaves the trace when its last gradient is down to this share

# For each recently active weight: its trace, and the share left of its last gradient.
Trace = dict[int, tuple[float, float]]


def n_step_td(
    simulator: Simulator,
    policy: Policy,
    model: Initial,
    rng: Rng,
    *,
    n: int = 4,
    **settings: Unpack[Settings],
) -> Learned:
    """Learn a policy's V, or its Q if the model has several actions, by n-step TD.

    The target is the next n rewards, discounted, plus gamma^n V of the state reached.
    Near the end of an episode there are fewer. The other settings are those of `td`.

    Examples:
        >>> from random import Random
        >>> from minirl import MDP, lookup_table
        >>> two_steps = MDP([[[(1, 1, 1, False)]], [[(1, 1, 2, True)]]], gamma=0.9)
        >>> table, once = lookup_table(2), {"episodes": 1, "alpha": 0.5}
        >>> n_step_td(two_steps, [0, 0], table, Random(0), n=2, **once).weights
        [1.4, 1.0]
    """
    env, setup = check_prediction("n_step_td", simulator, policy, model, rng, settings)
    n, offered = check_integer(n, "n", 1), setup.available

    def run(model: Model, w: list[float], alpha: Rate, log: Log, n: int = n) -> None:
        samples = episode(env, policy, rng, max_steps=setup.budget.max_steps)
        for t, sample in enumerate(samples):
            window, G = samples[t : t + n], 0.0
            if not window[-1].done:
                last = window[-1].next_state
                G = policy_value(model, w, model.encode(last), last, policy, offered)
            for later in reversed(window):
                G = later.reward + env.gamma * G
            x, a = model.encode(sample.state), sample.action if offered else 0
            error = gradient_step(model, w, x, a, G, alpha(t))
            log.append((x, a, sample.reward, error))

    traced = partial(running_sums, env.gamma, n)
    return check_settled(train(run, setup), partial(run, n=1), setup, traced)


def accumulate(
    trace: Trace, decay: float, gradient: Sparse, replacing: bool = False
) -> Trace:
    """Return the eligibility trace decay * z + gradient.

    With `replacing`, an active weight's z starts afresh from its slope instead.

    A trace maps a weight's index to its z, and to the share that is left of its last
    gradient. At a millionth it is dropped, so only recent features cost any time.

    Examples:
        >>> trace = accumulate({}, 0.5, [(3, 1.0), (7, 2.0)])
        >>> accumulate(trace, 0.5, [(3, 1.0)])
        {3: (1.5, 1.0), 7: (1.0, 0.5)}
    """
    faded = {
        i: (decay * z, decay * left)
        for i, (z, left) in trace.items()
        if decay * left > FADED
    }
    for i, slope in gradient:
        kept = faded[i][0] if i in faded and not replacing else 0.0
        faded[i] = kept + slope, 1.0
    return faded


def td_lambda(
    simulator: Simulator,
    policy: Policy,
    model: Initial,
    rng: Rng,
    *,
    lam: float = 0.9,
    **settings: Unpack[Settings],
) -> Learned:
    """Learn a policy's V, or its Q if the model has several actions, by TD(lambda).

    z <- gamma lam z + gradient, and w <- w + alpha (TD error) z. The default step is
    divided by the most that the trace has yet magnified it. The other settings are
    those of `td`, which is the case lam = 0.

    Examples:
        >>> from random import Random
        >>> from minirl import MDP, lookup_table
        >>> two_steps = MDP([[[(1, 1, 1, False)]], [[(1, 1, 2, True)]]], gamma=0.9)
        >>> table, once = lookup_table(2), {"episodes": 1, "alpha": 0.5}
        >>> td_lambda(two_steps, [0, 0], table, Random(0), lam=0.5, **once).weights
        [0.95, 1.0]
    """
    env, setup = check_prediction("td_lambda", simulator, policy, model, rng, settings)
    decay, gain = env.gamma * check_number(lam, "lam", 0, 1), trace_gain(setup)
    offered = setup.available

    def run(model: Model, w: list[float], alpha: Rate, log: Log) -> None:
        s, trace = env.start(rng), Trace()
        x = model.encode(s)
        for t in range(setup.budget.max_steps):
            a = choose_action(policy, s, env.n_actions(s), rng)
            s2, r, done = env.step(s, a, rng)
            target, a = r, a if offered else 0
            if not done:
                x2 = model.encode(s2)
                target += env.gamma * policy_value(model, w, x2, s2, policy, offered)
            error = target - model.value(w, x, a)
            trace = accumulate(trace, decay, model.gradient(w, x, a))
            change = alpha(t) / gain(trace, w, x, a) * error
            for i, (z, _left) in trace.items():
                w[i] += change * z
            log.append((x, a, r, error))
            if done:
                break
            s, x = s2, x2

    traced = partial(running_sums, decay, setup.budget.max_steps)
    return check_settled(train(run, setup), run, setup, traced)


def sarsa_lambda(
    simulator: Simulator,
    model: Initial,
    rng: Rng,
    *,
    lam: float = 0.9,
    replacing: bool = False,
    **settings: Unpack[Settings],
) -> Learned:
    """Learn to act by SARSA(lambda): SARSA's error, spread along an eligibility trace.

    The trace and the default step are as in `td_lambda`. `replacing` traces are for
    features that are 0 or 1. The other settings are those of `sarsa`, the case lam = 0.

    Examples:
        >>> from random import Random
        >>> from minirl import MDP, lookup_table
        >>> stay_or_leave = MDP([[[(1, 0, -1, False)], [(1, 0, 5, True)]]], 0.9)
        >>> sarsa_lambda(stay_or_leave, lookup_table(1), Random(0), steps=200).greedy(0)
        1
    """
    env, setup = check_control("sarsa_lambda", simulator, model, rng, settings)
    decay, gain = env.gamma * check_number(lam, "lam", 0, 1), trace_gain(setup)

    def run(model: Model, w: list[float], alpha: Rate, epsilon: Rate, log: Log) -> None:
        s, trace = env.start(rng), Trace()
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
            error = target - model.value(w, x, a)
            trace = accumulate(trace, decay, model.gradient(w, x, a), replacing)
            change = alpha(t) / gain(trace, w, x, a) * error
            for i, (z, _left) in trace.items():
                w[i] += change * z
            log.append((x, a, r, error))
            if done:
                break
            s, x, a = s2, x2, a2

    return train(run, setup)


def trace_gain(setup: Setup) -> Callable[[Trace, Vector, Any, int], float]:
    """Return the divisor of the step: the largest z . gradient so far, or 1.

    So a normalised step still closes at most the share alpha of an error, however the
    trace piles up. This is a simpler form of Dabney and Barto's bound (2012). Any other
    step size is used as it is given.
    """
    model, largest = setup.model, 1.0
    normalised = is_normalised(setup.schedules["alpha"])

    def gain(trace: Trace, w: Vector, x: Any, a: int) -> float:
        nonlocal largest
        if normalised:
            moves = [trace[i][0] * slope for i, slope in model.gradient(w, x, a)]
            largest = max(largest, sum(moves))
        return largest

    return gain


def running_sums(decay: float, n: int, values: list[float]) -> list[float]:
    """Return v[t] + decay v[t - 1] + decay^2 v[t - 2] + ... to n terms, for each t."""
    sums, total = [], 0.0
    for t, value in enumerate(values):
        total = decay * total + value - (decay**n * values[t - n] if t >= n else 0.0)
        sums.append(total)
    return sums
