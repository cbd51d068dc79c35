"""`minirl landscape`: V* of the pendulum or of the mountain car, on a grid."""

import argparse
import csv
import os
from pathlib import Path
from random import Random
from typing import NamedTuple

from minirl import plot
from minirl.cli.main import Subparsers
from minirl.cli.progress import progress_line
from minirl.numerics.checks import check_integer
from minirl.numerics.grid import Grid
from minirl.numerics.linear import Vector
from minirl.planning.discretising import MOST_SAMPLES, discretise
from minirl.planning.policy_iteration import Solution
from minirl.planning.simulator import episode
from minirl.planning.value_iteration import value_iteration
from minirl.problems.mountain_car import MountainCar
from minirl.problems.pendulum import Pendulum

MOST_SIZE = 500  # successors grow with the cells: twice 250 needs about 5 GB
TOL = 1e-4  # far below the error that the grid itself makes
TRIALS, MAX_STEPS = 100, 3000


class Problem(NamedTuple):
    """A simulator, the names of its axes, and a good side to see its surface from."""

    simulator: Pendulum | MountainCar
    axes: tuple[str, str]
    turn: float


PROBLEMS = {
    "pendulum": Problem(Pendulum(), ("angle", "angular velocity"), 25),
    "mountain-car": Problem(MountainCar(), ("position", "velocity"), 15),
}


def add_parser(subparsers: Subparsers) -> None:
    """Add this command and its options."""
    parser = subparsers.add_parser(
        "landscape",
        help="draw the optimal value function of the pendulum or the mountain car",
        description="Sample a problem on a grid, solve it, and try the policy. Writes "
        "PROBLEM-map.svg, PROBLEM-surface.svg and PROBLEM.csv. The full-size run, "
        "--size 250 --samples 500, takes minutes.",
    )
    parser.add_argument("problem", choices=PROBLEMS)
    for name, default, meaning in [
        ("--size", 60, "cells along each axis"),
        ("--samples", 30, "steps from each cell, for each action"),
        ("--workers", _cores(), "processes; the result does not depend on it"),
        ("--seed", 0, "for the random numbers"),
    ]:
        described = f"{meaning} (default: {default})"
        parser.add_argument(
            name, type=int, default=default, metavar="N", help=described
        )
    parser.add_argument(
        "--output", type=Path, default=".", metavar="FOLDER", help="(default: here)"
    )
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    _check(arguments)
    problem, rng = PROBLEMS[arguments.problem], Random(arguments.seed)
    simulator = problem.simulator
    grid = Grid(simulator.LOW, simulator.HIGH, arguments.size)
    with progress_line("Sampling") as progress:
        mdp = discretise(
            simulator,
            grid,
            rng,
            samples=arguments.samples,
            workers=arguments.workers,
            progress=progress,
        )
    with progress_line("Solving") as progress:
        solution = value_iteration(mdp, TOL, progress=progress)
    steps = arguments.samples * sum(map(len, mdp.outcomes))
    print(f"{grid.size:,} cells, {steps:,} steps, {solution.iterations} sweeps")
    print(_trial(simulator, grid, solution.policy, rng))
    stem = arguments.output / arguments.problem
    _write_table(f"{stem}.csv", problem, grid, solution)
    _draw(str(stem), problem, grid, solution.values)
    print(f"Wrote {stem}-map.svg, {stem}-surface.svg and {stem}.csv")


def _check(arguments: argparse.Namespace) -> None:
    """Find every fault now, and not after minutes of sampling."""
    check_integer(arguments.size, "--size", 2, MOST_SIZE)
    check_integer(arguments.samples, "--samples", 1, MOST_SAMPLES)
    check_integer(arguments.workers, "--workers", 1)
    arguments.output.mkdir(parents=True, exist_ok=True)
    if not os.access(arguments.output, os.W_OK):
        raise ValueError(f"can't write in {arguments.output}")


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _trial(
    simulator: Pendulum | MountainCar, grid: Grid, policy: list[int], rng: Random
) -> str:
    """Say how the policy does in the continuous simulator."""
    ended = steps = 0
    for _ in range(TRIALS):
        run = episode(
            simulator, lambda s: policy[grid.index(s)], rng, max_steps=MAX_STEPS
        )
        ended, steps = ended + run[-1].done, steps + len(run)
    if isinstance(simulator, Pendulum):
        verdict = f"Balanced for {MAX_STEPS:,} steps from {TRIALS - ended}"
    else:
        verdict = f"Reached the goal from {ended}"
    return f"{verdict} of {TRIALS} starts; the mean run was {steps / TRIALS:,.1f} steps"


def _write_table(path: str, problem: Problem, grid: Grid, solution: Solution) -> None:
    with open(path, "w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow([*problem.axes, "value", "action"])
        for cell, (value, a) in enumerate(zip(solution.values, solution.policy)):
            table.writerow([*(f"{x:.6g}" for x in (*grid.centre(cell), value)), a])


def _draw(stem: str, problem: Problem, grid: Grid, values: Vector) -> None:
    values = [round(value, 4) for value in values]  # so that a scale can end at 0
    rows = [values[y :: grid.counts[1]] for y in range(grid.counts[1])]
    extent = grid.low[0], grid.high[0], grid.low[1], grid.high[1]
    x, y = problem.axes
    flat = plot.heatmap(rows, extent, label="V*", numbers=False, xlabel=x, ylabel=y)
    flat.save(f"{stem}-map.svg")
    raised = plot.surface(
        rows, extent, zlabel="V*", turn=problem.turn, tilt=42, xlabel=x, ylabel=y
    )
    raised.save(f"{stem}-surface.svg")
