"""Contracts for random draws, and for splitting rows at random."""

from minirl.conformance.contract import Cases, Contract, Json, Replay, recorded_uniforms
from minirl.conformance.contracts.lasso import LINE, ODD, _drawn
from minirl.numerics import sampling
from minirl.supervised import splits


def random_index(n: int, u: float) -> int:
    """Return floor(n * u)."""
    return sampling.random_index(n, Replay([u]))


def weighted_index(probabilities: Json, u: float) -> int:
    """Return the first index at which the running total of probabilities exceeds u.

    If rounding leaves none, return the last index whose probability is not zero.
    """
    return sampling.weighted_index(probabilities, Replay([u]))


def normal(u1: float, u2: float) -> float:
    """Return sqrt(-2 ln(1 - u1)) * cos(2 pi u2)."""
    return sampling.normal(Replay([u1, u2]))


def shuffled(items: Json, uniforms: Json) -> Json:
    """For i from the last index down to 1, swap items i and floor((i + 1) u)."""
    return sampling.shuffled(items, Replay(uniforms))


def k_folds(n: int, folds: int, uniforms: Json) -> Json:
    """Return each fold's [training indices, held-out indices], both in rising order.

    Put 0 to n - 1 through `shuffled`. Fold f holds out the entries at positions f,
    f + folds, f + 2 * folds and so on. Refuse more folds than rows.
    """
    return splits.k_folds(n, folds, Replay(uniforms))


def train_test_split(X: Json, y: Json, test_fraction: float, uniforms: Json) -> Json:
    """Return [X_train, y_train, X_test, y_test], with the rows in their first order.

    Put 0 to n - 1 through `shuffled`. The first floor(test_fraction * n + 1/2) are the
    test rows, but at least 1 and at most n - 1.
    """
    return splits.train_test_split(X, y, Replay(uniforms), test_fraction=test_fraction)


def stratified_split(X: Json, y: Json, test_fraction: float, uniforms: Json) -> Json:
    """Return what `train_test_split` does, but keep the shares of the labels in y.

    Go through the shuffled rows. The r-th one of a class of m rows has the key
    r * n - count * m, where count is the number of test rows. Sort them by it, stably,
    but with each class's m-th row after all other rows. The first count are tested.
    """
    return splits.train_test_split(
        X, y, Replay(uniforms), test_fraction=test_fraction, stratify=True
    )


def _fold_cases() -> Cases:
    return {
        "even folds": (4, 2, recorded_uniforms(3)),
        "uneven folds": (11, 3, recorded_uniforms(10, 1)),
        "leave one out": (3, 3, recorded_uniforms(2, 2)),
        "refused: more folds than rows": (2, 3, recorded_uniforms(1)),
    }


def _split_cases() -> Cases:
    return {
        "a quarter": (LINE, ODD, 0.25, recorded_uniforms(3)),
        "a half rounds up": (*_drawn(10, 3), 0.25, recorded_uniforms(9, 1)),
        "never an empty test set": (LINE, ODD, 0.01, recorded_uniforms(3, 2)),
        "never an empty training set": (LINE, ODD, 0.99, recorded_uniforms(3, 2)),
    }


def _stratified_cases() -> Cases:
    rows, uniforms = [[i] for i in range(12)], recorded_uniforms(11)
    return {
        "exact shares": (rows, [0] * 8 + [1] * 4, 0.25, uniforms),
        "the largest remainder": (rows, [0] * 5 + [1] * 4 + [2] * 3, 0.4, uniforms),
        "a lone row stays for training": (rows, [0] * 11 + [1], 0.75, uniforms),
    }


CONTRACTS = [
    Contract(
        random_index,
        1,
        lambda: {"first": [4, 0.0], "an edge": [4, 0.5], "not rounded": [4, 0.999]},
    ),
    Contract(
        weighted_index,
        1,
        lambda: {
            "inside a share": [[0.5, 0.25, 0.25], 0.6],
            "an edge belongs to the next share": [[0.5, 0.25, 0.25], 0.5],
            "never a probability of zero": [[0.0, 1.0], 0.0],
            "hardening: a total just under 1": [
                [0.3333333, 0.6666666, 0.0],
                0.99999999,
            ],
        },
    ),
    Contract(
        normal,
        1,
        lambda: {"u1 is 0": [0.0, 0.3], "above": [0.9, 0.1], "below": [0.25, 0.4]},
    ),
    Contract(
        shuffled,
        1,
        lambda: {
            "one item": [[7], []],
            "the last swap is at index 1": [[7, 8], [0.25]],
            "an item may stay where it is": [[7, 8, 9], [0.9, 0.1]],
            "six": [[*range(6)], recorded_uniforms(5)],
        },
    ),
    Contract(k_folds, 24, _fold_cases),
    Contract(train_test_split, 24, _split_cases),
    Contract(stratified_split, 24, _stratified_cases),
]
