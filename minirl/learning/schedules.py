"""Step sizes and exploration rates that change as learning goes on."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from minirl.numerics.checks import check_number, check_positive

# A constant, a function of the episode's number, or a PolynomialDecay.
Schedule = float | Callable[[int], float]
Rate = Callable[[int], float]  # a schedule within one episode: its value at step t


def decaying(start: float, halved_at: float) -> Callable[[int], float]:
    """Return the schedule start / (1 + episode / halved_at), for alpha or epsilon.

    Its terms sum to infinity and their squares do not, which is what a step size needs
    to average noise away. Episodes count from 0.

    Examples:
        >>> alpha = decaying(0.6, halved_at=10)
        >>> alpha(0), alpha(10), alpha(30)
        (0.6, 0.3, 0.15)
    """
    start = check_number(start, "start", 0)
    halved_at = check_positive(halved_at, "halved_at")
    return lambda episode: start / (1 + episode / halved_at)


@dataclass(frozen=True)
class PolynomialDecay:
    """The schedule start * (1 - used)^power, where `used` is the share of the budget.

    It changes at every step, and reaches 0 as the run ends, however long the run is.

    Attributes:
        normalised: Whether, as a step size, it applies to the `normalised` model.

    Examples:
        >>> [PolynomialDecay(0.5, power=2)(used) for used in (0, 0.5, 1)]
        [0.5, 0.125, 0.0]
    """

    start: float
    power: float = 1.0
    normalised: bool = False

    def __post_init__(self) -> None:
        check_number(self.start, "start", 0)
        check_number(self.power, "power", 0)

    def __call__(self, used: float) -> float:
        return self.start * math.pow(1.0 - used, self.power) if used < 1.0 else 0.0


default_alpha = PolynomialDecay(0.5, power=2, normalised=True)
"""The step size that learners take by default: 0.5 (1 - used)^2, normalised."""

default_epsilon = PolynomialDecay(1.0, power=2)
"""The chance of a random action that learners take by default: (1 - used)^2."""

POLICY_ALPHA = PolynomialDecay(0.1, normalised=True)  # for an actor, and its critic
REINFORCE_ALPHA = PolynomialDecay(0.02, normalised=True)  # whole returns are noisier
MONTE_CARLO_ALPHA = PolynomialDecay(0.05, power=2, normalised=True)  # and so here
DEFAULTS = (
    default_alpha,
    default_epsilon,
    POLICY_ALPHA,
    REINFORCE_ALPHA,
    MONTE_CARLO_ALPHA,
)


def is_normalised(alpha: Schedule) -> bool:
    """Say whether a step size is meant for the `normalised` model."""
    return isinstance(alpha, PolynomialDecay) and alpha.normalised


class Clock(NamedTuple):
    """How far a run has come as an episode begins."""

    episode: int
    steps: int
    used: float  # the share of the budget
    per_step: float  # the further share that each step uses


def rate(schedule: Schedule, clock: Clock, name: str) -> Rate:
    """Return a schedule's value in this episode, as a function of the step t."""
    if isinstance(schedule, PolynomialDecay):
        return lambda t: schedule(clock.used + t * clock.per_step)
    value = check_schedule(schedule, clock.episode, name)
    return lambda t: value


def check_schedule(schedule: Schedule, episode: int, name: str) -> float:
    """Return a constant, or what a function says for this episode, if it is usable."""
    if callable(schedule):
        return check_number(schedule(episode), f"{name}({episode})", 0)
    return check_number(schedule, name, 0)
