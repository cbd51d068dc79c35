import pytest

from tests.conformance.mistakes import assert_caught

# Each mistake: the contract that must catch it, a function, right code and wrong code.
MISTAKES = {
    "a transposed LSTD matrix": (
        "lstd",
        "numerics.sparse:add_outer",
        "row[j] = row[j]",
        "A[j][i] = A[j][i]",
    ),
    "one sample used for both factors": (
        "double_sampling",
        "batch.residual:blended_system",
        "difference(twin, xi)",
        "difference(row, xi)",
    ),
    "an untried action left in the maximum": (
        "batch_constrained_lspi",
        "learning.coverage:Support.actions",
        "share >= least",
        "share >= 0",
    ),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_caught(mistake, monkeypatch):
    assert_caught(monkeypatch, *MISTAKES[mistake])
