"""What lessons 16 and 17 say of their random runs holds for other seeds."""

from random import Random

import pytest

from minirl import evaluate_policy, extra_trees
from minirl.numerics.linear import dot, transpose
from tests.planning.test_lesson_claims import variables_of


def test_the_endless_queue_keeps_its_estimate_and_its_tie():
    page = variables_of("16-linear-programming.md")

    def costs(w, s):
        return [s + 60 * q**3 + dot(page["row"](s, q), w) for q in (0.2, 0.4, 0.6, 0.8)]

    for seed in range(1, 21):
        w = page["endless_queue"](Random(seed))
        assert w[0] == pytest.approx(-79.7, abs=1)
        assert w[3] > 0
        assert costs(w, 1)[:2] == pytest.approx([0, 0], abs=1e-9)
        policy = [row.index(min(row)) for row in (costs(w, s) for s in range(300))]
        for action, earned in (0, -126.7), (1, -142.9):
            policy[1] = action
            assert round(evaluate_policy(page["queue"], policy)[0], 1) == earned


def test_the_recursive_tree_is_the_packages_tree():
    grow = variables_of("17-fitted-q-iteration.md")["grow"]
    for seed in range(10):
        rng = Random(seed)
        xs = [[rng.random(), rng.random()] for _ in range(80)]
        seen, ys = xs[:40], [rng.random() for _ in range(40)]
        ours = grow(transpose(seen), ys, list(range(40)), 3, Random(seed))
        theirs = extra_trees(Random(seed), trees=1, min_split=3)(seen, ys)
        assert list(map(ours, xs)) == pytest.approx(list(map(theirs, xs)))
