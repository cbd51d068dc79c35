import pytest

from tests.conformance.mistakes import assert_caught

NET, BOOST = "supervised.elastic_net:", "supervised.gradient_boosting:"
# Each mistake: the contract that must catch it, a function, right code and wrong code.
MISTAKES = {
    "errors summed": ("ridge", NET + "solve_ridge", "math.sqrt(len(y)) * ", ""),
    "a Newton step that forgets l1": (
        "elastic_net",
        NET + "ridge_step",
        "math.copysign(lams[k], w[k])",
        "0.0",
    ),
    "residuals not centred": (
        "least_squares_split",
        BOOST + "least_squares_split",
        "(value - mean)",
        "value",
    ),
    "a cut between equal values": (
        "least_squares_split",
        BOOST + "least_squares_split",
        " and i in thresholds:\n                best, record = (j, thresholds[i])",
        ":\n                best, record = (j, thresholds.get(i, 2.0))",
    ),
    "scores take the full step": (
        "gradient_boost",
        BOOST + "gradient_boost",
        "+= leaf",
        "+= step",
    ),
    "no curvature": (
        "logistic_gradient_boost",
        BOOST + "logistic_derivatives",
        "likelier * other",
        "1.0",
    ),
    "no halving": (
        "logistic_gradient_boost",
        BOOST + "backtrack",
        "abs(step) > 1",
        "False",
    ),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_caught(mistake, monkeypatch):
    assert_caught(monkeypatch, *MISTAKES[mistake])
