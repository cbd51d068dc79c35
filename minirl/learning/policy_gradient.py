"""Learning a softmax policy directly: REINFORCE and the actor-critic."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Unpack

from minirl.approximation.models import Model, action_values
from minirl.approximation.value_function import ValueFunction
from minirl.learning.driver import Log
from minirl.learning.gradient import gradient_step, log_gradient, normalised, softmax
from minirl.learning.schedules import (
    POLICY_ALPHA,
    REINFORCE_ALPHA,
    Rate,
    Schedule,
    is_normalised,
)
from minirl.learning.settings import (
    PREDICTION,
    Given,
    Initial,
    Settings,
    Setup,
    check_control,
    check_model,
    check_setup,
)
from minirl.learning.training import train
from minirl.numerics.linear import argmax
from minirl.numerics.records import short_repr
from minirl.numerics.sampling import Rng, weighted_index
from minirl.planning.simulator import Simulator, State, episode, returns_to_go

REMEMBERED = 1000  # about how many recent advantages set their typical size
FAINT = 1e-3  # by default, an episode is cut off when gamma^t is down to this


@dataclass(frozen=True)
class LearnedPolicy:
    """A softmax policy with its critic, and learning curves like those of `Learned`.

    To go on training, give this to `reinforce` or `actor_critic` in place of a model.

    Attributes:
        actor: The preferences, which are its `action_values`. They are not returns.
        critic: The estimate of the policy's V, which is its model's first output.

    Examples:
        >>> from random import Random
        >>> from minirl import lookup_table, short_corridor
        >>> pi = actor_critic(short_corridor(), lookup_table(3), Random(0), steps=5000)
        >>> [pi.greedy(s) for s in range(3)], round(pi.value(0))
        ([1, 0, 1], -3)
    """

    actor: ValueFunction
    critic: ValueFunction
    rewards: list[float]
    steps: list[int]
    errors: list[float]

    __repr__ = short_repr

    def probabilities(self, s: State) -> list[float]:
        """Return the chance of each action. This method is the learned policy."""
        return softmax(self.actor.action_values(s))

    def greedy(self, s: State) -> int:
        """Return the likeliest action. Always taking it may earn less, or more."""
        return argmax(self.probabilities(s))

    def value(self, s: State) -> float:
        """Return the critic's estimate of what `probabilities` earns from s."""
        return self.critic.action_values(s)[0]


class Part(NamedTuple):
    """The actor or the critic during an episode."""

    model: Model
    w: list[float]
    alpha: Rate


def reinforce(
    simulator: Simulator,
    model: Initial | LearnedPolicy,
    rng: Rng,
    *,
    baseline: bool = True,
    critic: Initial | None = None,
    critic_alpha: Schedule | None = None,
    **settings: Unpack[Settings],
) -> LearnedPolicy:
    """Climb the gradient of the start's value, as estimated from each whole episode.

    w <- w + alpha * sum over t of gamma^t (G_t - V(s_t)) * gradient of ln pi(a_t | s_t)

    Args:
        model: A model with a preference for every action, or features for a linear one.
        baseline: Whether to subtract V(s_t). The critic learns V from the returns in
            either case, since it stands in for the rest of an episode that is cut off.
        critic: A model of V, or features. By default, a second copy of `model`.
        critic_alpha: The critic's step size. By default it falls from 0.1 to 0,
            normalised.
        **settings: As for `sarsa`, but with no `epsilon` or `snapshots`. By default
            `max_steps` is where gamma^t falls to 0.001, and at most 10,000. The default
            `alpha` falls from 0.02 to 0, is normalised, and is divided by the root mean
            square of the recent advantages.

    It needs thousands of episodes, so where random play seldom ends one, as on the
    cliff, it mostly fails: use `actor_critic`.

    Examples:
        >>> from random import Random
        >>> from minirl import MDP, lookup_table
        >>> arms = MDP([[[(1, 0, 1, True)], [(1, 0, 2, True)]]], gamma=1)
        >>> pi = reinforce(arms, lookup_table(1), Random(0), episodes=1, alpha=0.5)
        >>> pi.actor.weights, pi.rewards
        ([-0.5, 0.5], [2.0])
    """
    given = {**settings, "critic_alpha": critic_alpha}
    env, first, setup = _check_parts(
        "reinforce", simulator, model, rng, critic, given, REINFORCE_ALPHA
    )
    scaled = advantage_scaler(settings.get("alpha"))

    def run(actor: Part, critic: Part, log: Log) -> None:
        def policy(s: State) -> list[float]:
            x, n = actor.model.encode(s), env.n_actions(s)
            return softmax(action_values(actor.model, actor.w, x, n))

        def value(s: State) -> float:
            return critic.model.value(critic.w, critic.model.encode(s), 0)

        samples = episode(env, policy, rng, max_steps=setup.budget.max_steps)
        rest = value(samples[-1].next_state) if samples and not samples[-1].done else 0
        returns = returns_to_go([step.reward for step in samples] + [rest], env.gamma)
        change: list[tuple[int, float]] = []
        for t, (s, a, _, _, _) in enumerate(samples):
            advantage = returns[t] - value(s) if baseline else returns[t]
            size = actor.alpha(t) * env.gamma**t * scaled(advantage)
            x = actor.model.encode(s)
            for i, slope in log_gradient(actor.model, actor.w, x, a, policy(s)):
                change.append((i, size * slope))
        for i, amount in change:
            actor.w[i] += amount
        for t, (s, _, r, _, _) in enumerate(samples):
            x, size = critic.model.encode(s), critic.alpha(t)
            error = gradient_step(critic.model, critic.w, x, 0, returns[t], size)
            log.append((x, 0, r, error))

    return train_policy(run, first, setup)


def actor_critic(
    simulator: Simulator,
    model: Initial | LearnedPolicy,
    rng: Rng,
    *,
    critic: Initial | None = None,
    critic_alpha: Schedule | None = None,
    **settings: Unpack[Settings],
) -> LearnedPolicy:
    """Improve a softmax policy at every step, by the TD error of a learned V.

    w <- w + alpha * gamma^t (r + gamma V(s2) - V(s)) * gradient of ln pi(a | s), while
    the critic learns V by TD(0). The arguments are those of `reinforce`, but the
    default alpha starts at 0.1. The critic must be able to tell apart the states that
    the actions lead to.

    Examples:
        >>> from random import Random
        >>> from minirl import MDP, lookup_table
        >>> stay_or_leave = MDP([[[(1, 0, -1, False)], [(1, 0, 5, True)]]], 0.9)
        >>> actor_critic(stay_or_leave, lookup_table(1), Random(0), steps=500).greedy(0)
        1
    """
    given = {**settings, "critic_alpha": critic_alpha}
    env, first, setup = _check_parts(
        "actor_critic", simulator, model, rng, critic, given, POLICY_ALPHA
    )
    scaled = advantage_scaler(settings.get("alpha"))

    def run(actor: Part, critic: Part, log: Log) -> None:
        s = env.start(rng)
        v = critic.model.encode(s)
        for t in range(setup.budget.max_steps):
            x, n = actor.model.encode(s), env.n_actions(s)
            chances = softmax(action_values(actor.model, actor.w, x, n))
            a = weighted_index(chances, rng)
            s2, r, done = env.step(s, a, rng)
            target = r
            if not done:
                v2 = critic.model.encode(s2)
                target += env.gamma * critic.model.value(critic.w, v2, 0)
            error = gradient_step(critic.model, critic.w, v, 0, target, critic.alpha(t))
            log.append((v, 0, r, error))
            size = actor.alpha(t) * env.gamma**t * scaled(error)
            for i, slope in log_gradient(actor.model, actor.w, x, a, chances):
                actor.w[i] += size * slope
            if done:
                break
            s, v = s2, v2

    return train_policy(run, first, setup)


def train_policy(
    run_episode: Callable[[Part, Part, Log], None], actor: Model, setup: Setup
) -> LearnedPolicy:
    """Train the critic as any other values are, and the actor's weights beside it."""
    theta, rescaled = list(actor.weights), is_normalised(setup.schedules["alpha"])
    stepping = normalised(actor, theta) if rescaled else actor

    def run(critic: Model, w: list[float], beta: Rate, alpha: Rate, log: Log) -> None:
        run_episode(Part(stepping, theta, alpha), Part(critic, w, beta), log)

    v, measured = train(run, setup), replace(actor, scales=stepping.scales)
    policy = ValueFunction(measured, theta, available=setup.available)
    critic = ValueFunction(v.model, v.weights)
    return LearnedPolicy(policy, critic, v.rewards, v.steps, v.errors)


def advantage_scaler(alpha: Schedule | None) -> Callable[[float], float]:
    """For the default step, divide advantages by their recent root mean square."""
    count, size = 0, 0.0

    def scaled(advantage: float) -> float:
        nonlocal count, size
        count = min(count + 1, REMEMBERED)
        size = math.hypot(size * math.sqrt(count - 1), advantage) / math.sqrt(count)
        return advantage / size if size else 0.0

    return scaled if alpha is None else float


def horizon(gamma: float) -> int:
    """Return the length at which gamma^t has become faint, but at most 10,000."""
    fading = math.log(FAINT) / math.log(gamma) if 0 < gamma < 1 else 10_000 * gamma
    return min(int(fading) + 1, 10_000)


def _check_parts(
    name: str,
    simulator: Simulator,
    model: Any,
    rng: Rng,
    critic: Any,
    given: Given,
    alpha: Schedule,
) -> tuple[Simulator, Model, Setup]:
    """Return a checked simulator, the actor's model and the critic's setup."""
    resumed = isinstance(model, LearnedPolicy)
    h, v = (model.actor, model.critic) if resumed else (model, model)
    env, (actor, gamma, offered, *_) = check_control(name, simulator, h, rng, {})
    v = check_model(v if critic is None else critic)
    own = {"max_steps": horizon(gamma), "alpha": alpha, "critic_alpha": POLICY_ALPHA}
    defaults = {**PREDICTION, **own}
    del defaults["snapshots"]
    start = model if resumed else v
    return env, actor, check_setup(name, start, v, gamma, offered, given, defaults)
