"""The deep Q-network: Q-learning with a replay memory and a target network."""

from collections import deque
from typing import Any, Unpack

from minirl.approximation.models import Model, action_values
from minirl.learning.control import epsilon_greedy
from minirl.learning.driver import Log
from minirl.learning.gradient import gradient_step
from minirl.learning.schedules import Rate
from minirl.learning.settings import Initial, Settings, check_control
from minirl.learning.training import Learned, train
from minirl.numerics.checks import check_integer
from minirl.numerics.sampling import Rng, random_index
from minirl.planning.simulator import Simulator


def dqn(
    simulator: Simulator,
    model: Initial,
    rng: Rng,
    *,
    memory: int = 50_000,
    batch: int = 4,
    refresh: int = 20,
    **settings: Unpack[Settings],
) -> Learned:
    """Learn Q* from replayed samples, with targets from a frozen copy of the weights.

    The target is r + gamma max_a2 Q(s2, a2; frozen). Each sample of a minibatch gets a
    `gradient_step` of its own. With `memory` and `refresh` both 1, this is
    `q_learning`, whose other arguments it shares. The default budget is 100,000 steps.
    A result keeps no samples, so a run that goes on from one starts an empty memory.
    Its `errors` are those of replayed samples.

    Args:
        memory: How many of the latest samples to keep.
        batch: How many to draw after each step. If no more are kept, all are used.
        refresh: After how many steps to copy the weights to the target network.

    Examples:
        >>> from random import Random
        >>> from minirl import MDP, lookup_table
        >>> stay_or_leave = MDP([[[(1, 0, -1, False)], [(1, 0, 5, True)]]], 0.9)
        >>> q = dqn(stay_or_leave, lookup_table(1), Random(0), steps=500)
        >>> [round(value, 2) for value in q.action_values(0)]
        [3.5, 5.0]
    """
    env, setup = check_control("dqn", simulator, model, rng, settings, steps=100_000)
    memory, batch, refresh = _check_sizes(memory=memory, batch=batch, refresh=refresh)
    stored: deque[tuple[Any, int, float, Any, int]] = deque(maxlen=memory)
    frozen, taken = setup.model.weights, 0

    def run(model: Model, w: list[float], alpha: Rate, epsilon: Rate, log: Log) -> None:
        nonlocal frozen, taken
        s = env.start(rng)
        x, n = model.encode(s), env.n_actions(s)
        for t in range(setup.budget.max_steps):
            a = epsilon_greedy(action_values(model, w, x, n), epsilon(t), rng)
            s2, r, done = env.step(s, a, rng)
            x2 = None if done else model.encode(s2)
            n = 0 if done else env.n_actions(s2)
            stored.append((x, a, r, x2, n))
            if taken % refresh == 0:
                frozen = list(w)
            for xj, aj, rj, xj2, nj in minibatch(stored, batch, rng):
                ahead = max(action_values(model, frozen, xj2, nj), default=0.0)
                target = rj + env.gamma * ahead
                error = gradient_step(model, w, xj, aj, target, alpha(t))
            log.append((xj, aj, r, error))
            s, x, taken = s2, x2, taken + 1
            if done:
                break

    return train(run, setup)


def minibatch(stored: deque[Any], size: int, rng: Rng) -> list[Any]:
    """Draw `size` samples with replacement, or take all if there are no more."""
    if len(stored) <= size:
        return list(stored)
    return [stored[random_index(len(stored), rng)] for _ in range(size)]


def _check_sizes(**sizes: int) -> list[int]:
    return [check_integer(size, name, 1) for name, size in sizes.items()]
