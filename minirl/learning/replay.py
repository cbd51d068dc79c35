"""TD, SARSA and Q-learning on a stored list of samples."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from minirl.approximation.models import Model
from minirl.approximation.value_function import Available
from minirl.learning.coverage import batch_constrained, unconstrained
from minirl.learning.driver import DEFAULT_STEPS, Log
from minirl.learning.gradient import gradient_step
from minirl.learning.prediction import policy_value
from minirl.learning.samples import (
    ActionCount,
    action_count,
    check_action_counts,
    check_samples,
    encode_samples,
)
from minirl.learning.schedules import Rate, Schedule
from minirl.learning.settings import PREDICTION, Initial, check_model, check_setup
from minirl.learning.training import Learned, check_settled, train
from minirl.numerics.checks import check_integer, check_number
from minirl.numerics.linear import Vector
from minirl.numerics.order import check_order
from minirl.numerics.records import Progress
from minirl.planning.simulator import Policy, Sample

FEWEST_PASSES, MOST_PASSES = 20, 50_000  # by default


def replay_td(
    samples: Sequence[Sample],
    model: Initial,
    gamma: float,
    *,
    passes: int | None = None,
    alpha: Schedule | None = None,
    progress: Progress | None = None,
) -> Learned:
    """Learn V for the policy that made the samples, with the target r + gamma V(s2).

    Each pass takes the samples in the order given, and `alpha` is as for `sarsa`, with
    passes in place of episodes. By default there are enough passes for 200,000 updates,
    but from 20 to 50,000. The limit of many passes is what `lstd` finds at once.

    Raises:
        ConvergenceError: If the default passes and step leave the values far off.

    Examples:
        >>> from minirl import lookup_table
        >>> samples = [(0, 0, 1.0, 1, False), (1, 0, 2.0, 1, True)]
        >>> replay_td(samples, lookup_table(2), 0.9, passes=2, alpha=0.5).weights
        [1.2, 1.5]
    """
    check_order("replay_td", samples=samples, model=model, gamma=gamma)
    steps = [sample._replace(action=0) for sample in check_samples(samples)]
    v = check_model(model)
    if v.n_actions != 1:
        raise ValueError("replay_td needs a model of V; for Q, use replay_sarsa")

    def ahead(w: Vector, x2: Any, i: int) -> float:
        return v.value(w, x2, 0)

    return replay(steps, ahead, model, v, gamma, None, passes, alpha, progress)


def replay_sarsa(
    samples: Sequence[Sample],
    policy: Policy,
    model: Initial,
    gamma: float,
    *,
    passes: int | None = None,
    alpha: Schedule | None = None,
    n_actions: ActionCount | None = None,
    progress: Progress | None = None,
) -> Learned:
    """Learn a policy's Q from anyone's samples, with the target r + gamma Q(s2, a2).

    a2 is the policy's action in s2; a stochastic policy's actions are averaged over.
    Where states have fewer actions than the model, pass `mdp.n_actions` for
    `n_actions`. The other settings are those of `replay_td`.

    The result is batch-constrained, as for `lspi`: an action is worth minus infinity
    where no sample supports it. Giving both `passes` and `alpha` spells out the updates
    to make, and then the model's first weights stand for what was never tried.
    When going on from a result, only the samples given now count as support.

    Examples:
        >>> from minirl import lookup_table
        >>> samples = [(0, 0, 1.0, 0, False), (0, 1, 4.0, 0, True)]
        >>> replay_sarsa(samples, [0], lookup_table(1), 0.5, passes=99, alpha=1).weights
        [2.0, 4.0]
    """
    check_order(
        "replay_sarsa", samples=samples, policy=policy, model=model, gamma=gamma
    )
    steps, q, offered = _check_actions(samples, model, n_actions)
    answering = q
    if passes is None or alpha is None:
        batch = unconstrained(steps, q, gamma, offered)
        steps, answering, *_ = batch_constrained(batch, policy)

    def ahead(w: Vector, x2: Any, i: int) -> float:
        return policy_value(q, w, x2, steps[i].next_state, policy, offered)

    learned = replay(steps, ahead, model, q, gamma, offered, passes, alpha, progress)
    return replace(learned, model=replace(answering, scales=learned.model.scales))


def replay_q_learning(
    samples: Sequence[Sample],
    model: Initial,
    gamma: float,
    *,
    passes: int | None = None,
    alpha: Schedule | None = None,
    n_actions: ActionCount | None = None,
    progress: Progress | None = None,
) -> Learned:
    """Learn Q* from anyone's samples, with the target r + gamma max_a2 Q(s2, a2).

    The settings are those of `replay_sarsa`, and so is the rule for untried actions.

    Examples:
        >>> from minirl import lookup_table
        >>> samples = [(0, 0, 1.0, 0, False), (0, 1, 4.0, 0, True)]
        >>> replay_q_learning(samples, lookup_table(1), 0.5, passes=2, alpha=1).weights
        [3.0, 4.0]
    """
    check_order("replay_q_learning", samples=samples, model=model, gamma=gamma)
    steps, q, offered = _check_actions(samples, model, n_actions)
    if passes is None or alpha is None:
        batch = unconstrained(steps, q, gamma, offered)
        steps, answering, _, choices, *_ = batch_constrained(batch)
    else:
        answering = q
        choices = [[] if done else [*range(offered(s2))] for *_, s2, done in steps]

    def ahead(w: Vector, x2: Any, i: int) -> float:
        return max([q.value(w, x2, a2) for a2 in choices[i]], default=0.0)

    learned = replay(steps, ahead, model, q, gamma, offered, passes, alpha, progress)
    return replace(learned, model=replace(answering, scales=learned.model.scales))


def replay(
    samples: list[Sample],
    ahead: Callable[[Vector, Any, int], float],
    initial: Initial,
    model: Model,
    gamma: float,
    offered: Available | None,
    passes: int | None,
    alpha: Schedule | None,
    progress: Progress | None,
) -> Learned:
    """Step towards r + gamma ahead(w, x2, i) for each sample i, pass after pass."""
    gamma = check_number(gamma, "gamma", 0, 1)
    encoded: list[tuple[Any, Any]] = []

    def run(model: Model, w: list[float], alpha: Rate, log: Log) -> None:
        if not encoded:
            encoded.extend(encode_samples(samples, model))
        for i, ((_s, a, r, _s2, done), (x, x2)) in enumerate(zip(samples, encoded)):
            target = r if done else r + gamma * ahead(w, x2, i)
            log.append((x, a, r, gradient_step(model, w, x, a, target, alpha(i))))

    enough = min(max(FEWEST_PASSES, DEFAULT_STEPS // len(samples)), MOST_PASSES)
    count = None if passes is None else check_integer(passes, "passes", 1)
    given = {"episodes": count, "alpha": alpha, "progress": progress}
    defaults = {**PREDICTION, "episodes": enough, "max_steps": len(samples)}
    setup = check_setup("replay", initial, model, gamma, offered, given, defaults)
    return check_settled(train(run, setup), run, setup)


def _check_actions(
    samples: Sequence[Sample], model: Initial, n_actions: ActionCount | None
) -> tuple[list[Sample], Model, Available]:
    steps = check_samples(samples)
    if n_actions is None:
        n_actions = check_model(model, 1 + max(x.action for x in steps)).n_actions
    most = check_action_counts(steps, n_actions)
    q = check_model(model, most)
    check_integer(most, "n_actions", 1, q.n_actions)
    return steps, q, partial(action_count, n_actions, most)
