"""Turning a simulator of continuous states into an MDP whose states are cells."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from random import Random

from minirl.numerics.checks import check_integer
from minirl.numerics.grid import Grid, is_sequence
from minirl.numerics.order import check_order
from minirl.numerics.parallel import map_in_processes
from minirl.numerics.records import Progress
from minirl.numerics.sampling import Rng, random_index, uniform
from minirl.planning.mdp import MDP, Outcome
from minirl.planning.simulator import Result, Simulator, State

MOST_CELLS = 2_000_000  # at ten successors an action, these take about 20 GB
MOST_SAMPLES = 1_000_000  # one cell's steps are all held at once
DRAWS_AT_ONCE = 20_000  # for each action: a worker reports several times a second
STARTS = 1000  # draws behind the start distribution


def discretise(
    simulator: Simulator,
    grid: Grid,
    rng: Rng,
    *,
    samples: int = 50,
    workers: int = 1,
    progress: Progress | None = None,
) -> MDP:
    """Return the MDP whose state i is cell i, and whose outcomes are sampled counts.

    P(j | i, a) is the share of `samples` steps, taken from all over cell i, that
    arrive in cell j. Each cell has its own generator, seeded by one draw from `rng`,
    so the result is the same for any number of `workers`. More than one worker means
    processes: the simulator must be picklable, and a script must make this call
    under `if __name__ == "__main__":`.

    Examples:
        >>> from minirl import Pendulum
        >>> discretise(Pendulum(), Grid(Pendulum.LOW, Pendulum.HIGH, 5), Random(0))
        MDP(states=25, actions=3, gamma=0.95)
    """
    check_order("discretise", simulator=simulator, grid=grid, rng=rng)
    check_integer(grid.size, "the number of cells", 1, MOST_CELLS)
    at_once = math.ceil(DRAWS_AT_ONCE / check_integer(samples, "samples", 1))
    seeds = [(cell, random_index(2**53, rng)) for cell in range(grid.size)]
    starts = Counter(grid.index(simulator.start(rng)) for _ in range(STARTS))
    jobs = [seeds[i : i + at_once] for i in range(0, grid.size, at_once)]
    outcomes: list[list[list[Outcome]]] = []
    index, share = list(range(grid.size)), dict[float, float]().setdefault

    def compact(listed: list[Outcome]) -> list[Outcome]:
        # Making equal numbers one object saves memory.
        return [(share(p, p), index[j], share(r, r), done) for p, j, r, done in listed]

    def receive(cells: list[list[list[Outcome]]]) -> None:
        outcomes.extend(list(map(compact, cell)) for cell in cells)
        if progress:
            progress(len(outcomes) / grid.size)

    sample_cells = partial(_sample_cells, simulator, grid, samples)
    map_in_processes(sample_cells, jobs, receive, workers)
    start = [starts[cell] / STARTS for cell in range(grid.size)]
    return MDP(outcomes, simulator.gamma, start)


def cell_outcomes(
    simulator: Simulator, grid: Grid, cell: int, rng: Rng, *, samples: int = 50
) -> list[list[Outcome]]:
    """Try every action from the same random points of a cell, and count what happens.

    Each action gets a list of (share, next cell, mean reward, done). Steps that end
    the episode are counted together, and name this cell as their next.

    Examples:
        >>> from minirl import Pendulum
        >>> grid = Grid(Pendulum.LOW, Pendulum.HIGH, 10)
        >>> cell_outcomes(Pendulum(), grid, 99, Random(0))[0]
        [(1.0, 99, -1.0, True)]
    """
    check_order("cell_outcomes", simulator=simulator, grid=grid, cell=cell, rng=rng)
    points = random_points(simulator, grid, cell, samples, rng)
    outcomes = []
    for a in range(simulator.n_actions(points[0])):
        steps = (simulator.step(point, a, rng) for point in points)
        try:
            outcomes.append(tally_outcomes(steps, grid, cell))
        except ValueError as error:
            raise ValueError(f"a step from cell {cell}, action {a}: {error}") from error
    return outcomes


def random_points(
    simulator: Simulator, grid: Grid, cell: int, samples: int, rng: Rng
) -> Sequence[State]:
    """Draw points from all over a cell, an axis at a time."""
    count = check_integer(samples, "samples", 1, MOST_SAMPLES)
    axes = [
        [uniform(low, high, rng) for _ in range(count)]
        for low, high in zip(*grid.bounds(cell))
    ]
    if len(axes) == 1 and not is_sequence(simulator.start(Random(0))):
        return axes[0]  # this simulator's states are bare numbers
    return list(zip(*axes))


def tally_outcomes(steps: Iterable[Result], grid: Grid, cell: int) -> list[Outcome]:
    """Turn steps from one cell into outcomes, in order of next cell, endings last.

    Examples:
        >>> tally_outcomes([(0.6, 1, False), (0.9, 2, False)], Grid(0, 1, 2), cell=0)
        [(1.0, 1, 1.5, False)]
    """
    rewards = defaultdict(list)  # what the steps paid, for each way that they went
    for s2, r, done in steps:
        rewards[(True, cell) if done else (False, grid.index(s2))].append(r)
    count = sum(map(len, rewards.values()))
    return [
        (len(paid) / count, j, math.fsum(paid) / len(paid), done)
        for (done, j), paid in sorted(rewards.items())
    ]


def _sample_cells(
    simulator: Simulator, grid: Grid, samples: int, seeds: list[tuple[int, int]]
) -> list[list[list[Outcome]]]:
    return [
        cell_outcomes(simulator, grid, cell, Random(seed), samples=samples)
        for cell, seed in seeds
    ]
