import pytest

from tests.conformance.mistakes import assert_caught

# Each mistake: the contract that must catch it, a function, right code and wrong code.
MISTAKES = {
    "a cut between equal values": (
        "best_stump",
        "supervised.stumps:sort_columns",
        "values[i] < values[above]",
        "True",
    ),
    "a residual that is not updated": (
        "lasso_sweep",
        "supervised.coordinate_descent:sweep",
        "w[k] - best",
        "0",
    ),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_caught(mistake, monkeypatch):
    assert_caught(monkeypatch, *MISTAKES[mistake])
