"""The driver: it runs a learner's episodes, keeps its budget, and records curves."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import copy
from operator import itemgetter
from typing import Any, NamedTuple

from minirl.learning.schedules import Clock
from minirl.numerics.checks import check_integer
from minirl.numerics.records import Progress
from minirl.planning.simulator import Truncated

DEFAULT_STEPS = 200_000

# A learner logs (x, a, reward, target - estimate) for each of an episode's steps.
Log = list[tuple[Any, int, float, float]]
reward_of, error_of = itemgetter(2), itemgetter(3)


class Curves(NamedTuple):
    """For each episode: its total reward, its length, and its mean absolute error."""

    rewards: list[float]
    steps: list[int]
    errors: list[float]


class Budget(NamedTuple):
    """A run goes on until it has had both its `episodes` and its `steps`."""

    episodes: int
    steps: int
    max_steps: int
    snapshots: set[int]
    progress: Progress | None
    earlier: Curves = Curves([], [], [])  # of the run that this one goes on from

    def clock(self, episodes: int, steps: int) -> Clock:
        """Return how far a run has come after this many episodes and steps."""
        used = min(steps / self.steps, 1.0) if self.steps else episodes / self.episodes
        per_step = 1 / (self.steps or self.episodes * self.max_steps)
        return Clock(episodes, steps, used, per_step)


def drive(run_episode: Callable[[Clock, Log], None], budget: Budget) -> Curves:
    """Run episodes until the budget is used. The last is allowed to finish."""
    curves, clock = Curves._make(map(copy, budget.earlier)), budget.clock(0, 0)
    while clock.episode < budget.episodes or clock.steps < budget.steps:
        log: Log = []
        with suppress(Truncated):
            run_episode(clock, log)
        curves.rewards.append(sum(map(reward_of, log), 0.0))
        curves.steps.append(len(log))
        curves.errors.append(sum(map(abs, map(error_of, log))) / (len(log) or 1))
        clock = budget.clock(clock.episode + 1, clock.steps + (len(log) or 1))
        if budget.progress:
            budget.progress(clock.used)
    return curves


def check_budget(
    episodes: int | None,
    steps: int | None,
    max_steps: int,
    snapshots: Iterable[int] = (),
    progress: Progress | None = None,
    default_steps: int = DEFAULT_STEPS,
) -> Budget:
    """Return a budget in episodes or else in steps, long enough for the snapshots."""
    if episodes is None:
        steps = default_steps if steps is None else check_integer(steps, "steps", 1)
        wanted = check_snapshots(snapshots, "episode", 0, math.inf)
        episodes = max(wanted, default=0)
    elif steps is None:
        episodes, steps = check_integer(episodes, "episodes", 1), 0
        wanted = check_snapshots(snapshots, "episode", 0, episodes)
    else:
        raise ValueError("give episodes or steps, but not both")
    max_steps = check_integer(max_steps, "max_steps", 1)
    return Budget(episodes, steps, max_steps, wanted, progress)


def check_snapshots(given: Iterable[int], unit: str, low: int, high: float) -> set[int]:
    """Return the counts of episodes or iterations at which to keep the values."""
    if not isinstance(given, Iterable):
        raise ValueError(f"snapshots must list {unit} counts, not {given!r}")
    return {check_integer(n, "a snapshot", low, high) for n in given}
