"""Simulators, policies, and the episodes that the two produce together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any, NamedTuple, Protocol

from minirl.numerics.checks import (
    check_distribution,
    check_integer,
    check_number,
    check_vector,
)
from minirl.numerics.order import check_order
from minirl.numerics.sampling import Rng, check_rng, weighted_index
from minirl.planning.mdp import MDP

State = Any  # an int in an MDP, a tuple of floats in a continuous problem
Choice = int | Sequence[float]  # an action, or a probability for each action
Policy = Sequence[Choice] | Callable[[State], Choice]
"""An action, or probabilities, for each state: as a list, or as a function."""
Result = tuple[State, float, bool]  # next state, reward, done
Step = Callable[[State, int, Rng], Result]

SCALARS = {int, float, bool, str}  # states that nothing can change


class Simulator(Protocol):
    """A process that can be sampled from any state. An `MDP` is one.

    Any object with these four members serves; it need not inherit from this class.
    """

    @property
    def gamma(self) -> float:
        """The discount factor."""

    def n_actions(self, s: State, /) -> int:
        """Return how many actions state s offers. They are numbered from 0."""

    def start(self, rng: Rng, /) -> State:
        """Draw a first state."""

    def step(self, s: State, a: int, rng: Rng, /) -> tuple[State, float, bool]:
        """Draw (next state, reward, whether the episode has ended). Don't alter s."""


class Truncated(Exception):
    """Raised by a `step` that can't go on, although the episode has not ended."""


class Sample(NamedTuple):
    """One step of experience. `done` means ended, never merely out of time."""

    state: State
    action: int
    reward: float
    next_state: State
    done: bool


def uniform_policy(simulator: Simulator) -> Callable[[State], list[float]]:
    """Return the policy that gives all of a state's actions the same probability.

    Examples:
        >>> from minirl import MDP
        >>> mdp = MDP([[[(1, 0, 0, False)], [(1, 0, 5, True)]]], gamma=0.9)
        >>> uniform_policy(mdp)(0)
        [0.5, 0.5]
    """
    return partial(_equal_chances, simulator)


def _equal_chances(simulator: Simulator, s: State) -> list[float]:
    n = simulator.n_actions(s)
    return [1 / n] * n


def check_choice(policy: Policy, s: State, n_actions: int) -> int | list[float]:
    """Return what a policy says in state s, if it is an action or probabilities."""
    try:
        choice = policy(s) if callable(policy) else policy[s]
    except (LookupError, TypeError) as error:
        if callable(policy):
            raise
        raise ValueError(f"the policy has no entry for state {s}") from error
    if type(choice) is int and 0 <= choice < n_actions:
        return choice
    if hasattr(choice, "__len__") and not isinstance(choice, str):
        return check_distribution(choice, f"policy[{s}]", n_actions)
    return check_integer(choice, f"policy[{s}]", 0, n_actions - 1)


def action_probabilities(policy: Policy, s: State, n_actions: int) -> list[float]:
    """Return pi(a | s) for each action a, whichever kind of policy this is."""
    return as_probabilities(check_choice(policy, s, n_actions), n_actions)


def as_probabilities(pi: int | list[float], n_actions: int) -> list[float]:
    """Write a single action as probabilities of 0 and 1."""
    return pi if isinstance(pi, list) else [float(a == pi) for a in range(n_actions)]


def choose_action(policy: Policy, s: State, n_actions: int, rng: Rng) -> int:
    """Return the policy's action. Only a list of probabilities costs a draw."""
    choice = check_choice(policy, s, n_actions)
    return weighted_index(choice, rng) if isinstance(choice, list) else choice


@dataclass(frozen=True)
class CheckedSimulator:
    """A simulator whose members raise if they misbehave."""

    gamma: float
    n_actions: Callable[[State], int]
    start: Callable[[Rng], State]
    step: Step


def check_simulator(simulator: Simulator, most: int | None) -> CheckedSimulator:
    """Return the simulator, made to raise if a state offers over `most` actions."""
    gamma, count = check_number(simulator.gamma, "gamma", 0, 1), simulator.n_actions
    if most and not (isinstance(simulator, MDP) and most_actions(simulator) <= most):
        count = partial(_check_offered, count, most)
    return CheckedSimulator(gamma, count, simulator.start, check_step(simulator))


def most_actions(simulator: Simulator) -> int:
    """Return the most actions of an MDP's states, or else those of a first state."""
    if isinstance(simulator, MDP):
        return max(map(len, simulator.outcomes))
    return simulator.n_actions(simulator.start(Random(0)))


def _check_offered(n_actions: Callable[[State], int], most: int, s: State) -> int:
    count = n_actions(s)
    if not 0 < count <= most:
        raise ValueError(
            f"state {s} offers {count} actions, but the model has {most}: "
            "give linear_model(features, n_actions) the most that any state offers"
        )
    return count


def check_step(simulator: Simulator) -> Step:
    """Return `simulator.step`, made to raise if it changes the state it is given."""
    if isinstance(simulator, (MDP, CheckedSimulator)):
        return simulator.step
    return partial(_check_unchanged, simulator.step)


def _check_unchanged(step: Step, s: State, a: int, rng: Rng) -> Result:
    if SCALARS.issuperset(map(type, s)) if type(s) is tuple else type(s) in SCALARS:
        return step(s, a, rng)
    before, result = _contents(s), step(s, a, rng)
    if _contents(s) != before:
        raise ValueError(
            f"the simulator's step changed the state {before:.40} in place, which "
            "would rewrite earlier samples: return a new state, such as a tuple"
        )
    return result


def _contents(s: State) -> str:
    return repr(s.tolist() if hasattr(s, "tolist") else getattr(s, "__dict__", s))


def episode(
    simulator: Simulator,
    policy: Policy,
    rng: Rng,
    *,
    max_steps: int = 10_000,
    state: State = None,
    action: int | None = None,
) -> list[Sample]:
    """Follow a policy until the episode ends or `max_steps` have been taken.

    The last sample's `done` tells which. Give `state` to begin there, and `action`
    to force the first move.

    Examples:
        >>> from random import Random
        >>> from minirl import MDP
        >>> mdp = MDP([[[(1, 1, 0, False)]], [[(1, 1, 5, True)]]], gamma=0.9)
        >>> [sample.reward for sample in episode(mdp, [0, 0], Random(0))]
        [0.0, 5.0]
    """
    check_order("episode", simulator=simulator, policy=policy, rng=rng)
    check_rng(rng)
    step, samples = check_step(simulator), []
    s = simulator.start(rng) if state is None else state
    for t in range(check_integer(max_steps, "max_steps", 1)):
        if t == 0 and action is not None:
            a = check_integer(action, "action", 0, simulator.n_actions(s) - 1)
        else:
            a = choose_action(policy, s, simulator.n_actions(s), rng)
        try:
            s2, r, done = step(s, a, rng)
        except Truncated:
            break
        samples.append(Sample(s, a, r, s2, done))
        if done:
            break
        s = s2
    return samples


def returns_to_go(rewards: Sequence[float], gamma: float) -> list[float]:
    """Return G_t = r_t + gamma G_(t+1) for every step t of an episode.

    Examples:
        >>> returns_to_go([1, 1, 4], gamma=0.5)
        [2.5, 3.0, 4.0]
    """
    gamma = check_number(gamma, "gamma", 0, 1)
    returns = check_vector(rewards, "rewards")
    for t in reversed(range(len(returns) - 1)):
        returns[t] += gamma * returns[t + 1]
    return returns


def discounted_return(rewards: Sequence[float], gamma: float) -> float:
    """Return r_0 + gamma r_1 + gamma^2 r_2 + ...

    Examples:
        >>> discounted_return([1, 1, 4], gamma=0.5)
        2.5
    """
    check_order("discounted_return", rewards=rewards, gamma=gamma)
    return returns_to_go(rewards, gamma)[0]
