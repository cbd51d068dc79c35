import pytest

from tests.conformance.mistakes import assert_caught

# Each mistake: the contract that must catch it, a function, right code and wrong code.
MISTAKES = {
    "greedy decoding": (
        "viterbi",
        "hmm:viterbi",
        "pointers.append(came_from)",
        "last = viterbi_trellis(hmm, observations)[0][len(pointers)]; "
        "pointers.append([argmax(last)] * 9)",
    ),
    "the wrong step's symbol": (
        "viterbi",
        "hmm:viterbi",
        "emitted[1:]",
        "emitted[:-1]",
    ),
    "a path left backwards": ("viterbi", "hmm:viterbi", "reversed(path)", "path"),
    "the backward pass goes down the columns": (
        "forward_backward",
        "hmm.smoothing:forward_backward",
        "departures, emitted",
        "arrivals, emitted",
    ),
    "sequences joined": (
        "baum_welch_step",
        "hmm.estimation:baum_welch_step",
        "in sequences:",
        "in [sum(sequences, [])]:",
    ),
    "stopping on the absolute change": (
        "baum_welch",
        "hmm.estimation:settled",
        "new / old <= (1 + tol / old) ** (1 / HORIZON)",
        "new <= old + 1e-6",
    ),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_caught(mistake, monkeypatch):
    assert_caught(monkeypatch, *MISTAKES[mistake])
