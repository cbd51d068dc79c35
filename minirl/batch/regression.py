"""Least squares, and the solve that it shares with LSTD and its kin."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from minirl.approximation.features import Features
from minirl.approximation.models import linear_model
from minirl.approximation.value_function import ValueFunction
from minirl.batch.encoding import bump_heights, encode_all
from minirl.batch.equations import Equation
from minirl.batch.normal_equations import (
    System,
    check_met,
    normal_equations,
    solver,
    with_ridge,
)
from minirl.numerics.checks import check_list, check_vector
from minirl.numerics.linear import Vector, sparse_dot
from minirl.numerics.order import check_order


def least_squares(
    xs: Sequence[Any], ys: Vector, features: Features, *, ridge: float = 0.0
) -> ValueFunction:
    """Minimise the sum of (y - phi(x) . w)^2, plus ridge |w|^2.

    With states for `xs` and their returns for `ys`, this is regression on rollouts.
    Features may be dependent, never active, or as faint as a distant bump:
    `solve_system` says which weights they get.

    Examples:
        >>> line = Features(2, lambda x: [(0, 1.0), (1, x)])
        >>> fit = least_squares([0, 1, 2], [1, 3, 5], line)
        >>> fit, round(fit.value(10), 6)
        (ValueFunction(weights=[1.0, 2.0]), 21.0)
    """
    check_order("least_squares", xs=xs, ys=ys, features=features)
    model = linear_model(features)
    phis = encode_all(model, check_list(xs, "xs"), "xs")
    ys = check_vector(ys, "ys", len(phis))
    system = normal_equations(zip(phis, phis, ys), features.size, ridge)
    rows = (Equation(x, y, []) for x, y in zip(phis, ys))
    return ValueFunction(model, solve_system(system, rows, bump_heights(features)))


def solve_system(
    system: System, rows: Iterable[Equation] = (), heights: Vector = ()
) -> list[float]:
    """Return the shortest w with A w = b. A feature that is never active gets 0.

    `heights` marks the features that are bumps. One is faint if its length on the
    system's `rows` is under half its height, and a little noise would then earn it a
    huge weight. So, by a rule of our own, if any is faint then every bump gets a ridge
    equal to the plain solution's relative error, which on exact data is 0.

    Examples:
        >>> twice = [(0, 1.0), (1, 1.0)]
        >>> solve_system(normal_equations([(twice, twice, 4.0)], size=3))
        [2.0, 2.0, 0.0]
    """
    if any_faint(system, heights):
        rows = list(rows)
        system = with_ridge(system, noise_ridges(system, rows, heights))
    solve = solver(system, (row.here for row in rows), heights)
    return check_met(solve(system.b), system)


def any_faint(system: System, heights: Vector) -> bool:
    """Say whether some active bump's length on the data is under half its height."""
    return any(0 < length < h / 2 for length, h in zip(system.lengths, heights))


def noise_ridges(
    system: System, rows: Sequence[Equation], heights: Vector
) -> list[float]:
    """Return each bump's ridge, which is |errors| / |targets| if its height is 1."""
    w, _ = solver(system, (), heights)(system.b)
    targets = [row.reward + sparse_dot(row.ahead, w) for row in rows]
    noise = math.dist(targets, [sparse_dot(row.here, w) for row in rows])
    ratio = min(noise / (math.hypot(*targets) or 1.0), 1.0)
    # With no inputs to spare, even noise fits exactly, so faint bumps get a full ridge.
    inputs = {tuple(row.here) for row in rows if any(f for _, f in row.here)}
    spare = len(inputs) > sum(map(bool, system.lengths))
    return [
        h * h * (ratio if spare or length >= h / 2 else 1.0) if length else 0.0
        for length, h in zip(system.lengths, heights)
    ]


def check_possible(values: Iterable[float], limit: float) -> None:
    """Refuse a fit whose values on the data are twice what any policy could earn."""
    worst = max(values, key=abs, default=0.0)
    if abs(worst) > 2 * limit:
        raise ValueError(
            f"a sampled state gets the value {worst:.3g}, but no return passes "
            f"{limit:.3g} in size. The samples are too few for these features, or lie "
            "far from where the policy goes: add samples, use fewer features, or set "
            "ridge above 0"
        )
