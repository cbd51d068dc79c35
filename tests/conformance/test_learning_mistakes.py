import pytest

from tests.conformance.mistakes import assert_caught

# Each mistake: the contract that must catch it, a function, right code and wrong code.
MISTAKES = {
    "moving before accelerating": (
        "mountain_car_step",
        "problems.mountain_car:MountainCar.step",
        "x += v",
        "x += s[1]",
    ),
    "keeping speed at the wall": (
        "mountain_car_step",
        "problems.mountain_car:MountainCar.step",
        "(LEFT_WALL, 0.0)",
        "(LEFT_WALL, v)",
    ),
    "a variance taken for a deviation": (
        "mountain_car_step",
        "problems.mountain_car:MountainCar.step",
        "math.sqrt(self.noise_variance)",
        "self.noise_variance",
    ),
    "Q-learning past an ending": (
        "q_learning",
        "learning.control:q_learning",
        "target = r",
        "target = r + done * env.gamma * max(action_values(model, w, x, n))",
    ),
    "a time limit taken for an ending": (
        "q_learning",
        "learning.control:q_learning",
        "if not done:",
        "if not done and t + 1 < setup.budget.max_steps:",
    ),
    "a tile coder without its extra tile": (
        "tile_coding",
        "approximation.indicators:tile_coding",
        "i * (count + 1)",
        "i * count",
    ),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_caught(mistake, monkeypatch):
    assert_caught(monkeypatch, *MISTAKES[mistake])
