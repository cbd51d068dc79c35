"""Traps that the lessons teach, and that small or tidy cases let through."""

import pytest

from minirl import check
from minirl.conformance.check import find_contract
from tests.conformance.mistakes import assert_caught

CELL = "numerics.grid:cell_along", "= (x - low) * count / (high - low)"
# Each mistake: the contract that must catch it, a function, right code and wrong code.
MISTAKES = {
    "stopping on the change alone": (
        "value_iteration",
        "planning.value_iteration:value_iteration",
        "2 * gamma * changes[-1] <= tol * (1 - gamma)",
        "changes[-1] <= tol",
    ),
    "a cell, dividing the point first": (
        *("grid_index", *CELL, "= (x - low) / (high - low) * count"),
    ),
    "a cell, dividing the count first": (
        *("grid_index", *CELL, "= (x - low) * (count / (high - low))"),
    ),
    "a tile, dividing the point first": (
        *("tile_coding", *CELL, "= (x - low) / (high - low) * count"),
    ),
    "a tile, dividing the count first": (
        *("tile_coding", *CELL, "= (x - low) * (count / (high - low))"),
    ),
    "a car that drives on past the goal": (
        "mountain_car_sarsa",
        "problems.mountain_car:MountainCar.step",
        "reward), True",
        "reward), False",
    ),
    "a future after the goal": (
        "mountain_car_sarsa",
        "learning.control:sarsa",
        "target = r",
        "target = r + done * max(action_values(model, w, model.encode(s2), 3))",
    ),
    "switching actions on a rounded tie": (
        "lspi",
        "planning.iteration:improve_actions",
        "max(row) - margin",
        "max(row)",
    ),
    "weights that underflow": (
        "long_boost",
        "supervised.losses:lower_margins",
        "z - excess",
        "z",
    ),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_caught(mistake, monkeypatch):
    assert_caught(monkeypatch, *MISTAKES[mistake])


@pytest.mark.parametrize("place", [1, 3, 4], ids=["width", "noise", "scale"])
def test_a_deviation_taken_for_a_variance_is_caught(place):
    def wrong(*arguments):
        given = [x**0.5 if i == place else x for i, x in enumerate(arguments)]
        return find_contract("gptd").reference(*given)

    assert not check("gptd", wrong).core_passes


def test_any_tied_path_passes_when_written_in_floats():
    def port(start, transition, emission, observations):
        answer = find_contract("viterbi").reference(
            start, transition, emission, observations
        )
        tied = transition == emission == [[0.5, 0.5]] * 2
        return answer | {"path": [1.0] * 3} if tied else answer

    assert check("viterbi", port)
