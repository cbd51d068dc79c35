"""Dyna-Q: learning from real steps, and from steps that a learned model makes up."""

from dataclasses import dataclass, field
from typing import Any, Unpack

from minirl.approximation.models import Model, action_values
from minirl.learning.control import epsilon_greedy
from minirl.learning.driver import Log
from minirl.learning.gradient import gradient_step
from minirl.learning.schedules import Rate
from minirl.learning.settings import Initial, Settings, check_control
from minirl.learning.training import Learned, train
from minirl.numerics.checks import check_hashable, check_integer
from minirl.numerics.sampling import Rng, random_index
from minirl.planning.simulator import Sample, Simulator, State


@dataclass
class SampleModel:
    """A model of a problem that is no more than the steps seen, by state and action.

    Attributes:
        places: Each state's place in `seen`, which is in order of first visit.
        seen: For each state, a dict from each action tried there to its samples.

    Examples:
        >>> from random import Random
        >>> world = SampleModel()
        >>> world.add(Sample("hall", 1, -1.0, "garden", True))
        >>> world.draw(Random(0)).next_state
        'garden'
    """

    places: dict[State, int] = field(default_factory=dict)
    seen: list[dict[int, list[Sample]]] = field(default_factory=list)

    def add(self, sample: Sample) -> None:
        """Remember a real step."""
        if check_hashable(sample.state, "a state") not in self.places:
            self.places[sample.state] = len(self.seen)
            self.seen.append({})
        tried = self.seen[self.places[sample.state]]
        tried.setdefault(sample.action, []).append(sample)

    def draw(self, rng: Rng) -> Sample:
        """Draw a visited state, an action tried there, and one of its outcomes."""
        if not self.seen:
            raise ValueError("the model has nothing to draw: add a sample first")
        tried = self.seen[random_index(len(self.seen), rng)]
        samples = list(tried.values())[random_index(len(tried), rng)]
        return samples[random_index(len(samples), rng)]


def dyna_q(
    simulator: Simulator,
    model: Initial,
    rng: Rng,
    *,
    planning_steps: int = 5,
    **settings: Unpack[Settings],
) -> Learned:
    """Learn Q by Q-learning, on real steps and on simulated ones.

    Each real step is followed by `planning_steps` from a `SampleModel`. That keeps
    every outcome, so the problem may be random. States must be hashable. The other
    arguments are those of `sarsa`, but the budget is 50,000 steps by default. It counts
    only real steps, as the curves do. Going on from a result begins a new model.

    Examples:
        >>> from random import Random
        >>> from minirl import MDP, lookup_table
        >>> stay_or_leave = MDP([[[(1, 0, -1, False)], [(1, 0, 5, True)]]], 0.9)
        >>> table, rng = lookup_table(1), Random(0)
        >>> q = dyna_q(stay_or_leave, table, rng, episodes=100)
        >>> [round(value, 2) for value in q.action_values(0)]
        [3.5, 5.0]
    """
    env, setup = check_control("dyna_q", simulator, model, rng, settings, steps=50_000)
    planning_steps = check_integer(planning_steps, "planning_steps")
    world = SampleModel()

    def run(model: Model, w: list[float], alpha: Rate, epsilon: Rate, log: Log) -> None:
        def update(x: Any, sample: Sample, size: float) -> float:
            _, a, target, s2, done = sample
            if not done:
                q2 = action_values(model, w, model.encode(s2), env.n_actions(s2))
                target += env.gamma * max(q2)
            return gradient_step(model, w, x, a, target, size)

        s = env.start(rng)
        for t in range(setup.budget.max_steps):
            x, n = model.encode(s), env.n_actions(s)
            a = epsilon_greedy(action_values(model, w, x, n), epsilon(t), rng)
            s2, r, done = env.step(s, a, rng)
            real, size = Sample(s, a, r, s2, done), alpha(t)
            log.append((x, a, r, update(x, real, size)))
            world.add(real)
            for _ in range(planning_steps):
                imagined = world.draw(rng)
                update(model.encode(imagined.state), imagined, size)
            if done:
                break
            s = s2

    return train(run, setup)
