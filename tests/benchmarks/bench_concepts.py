"""Concept classes and version spaces."""

from functools import partial
from random import Random

import minirl
from tests.benchmarks.harness import Growth


def cloud(n, d=2):
    rng = Random(0)
    return [[round(rng.gauss(0, 1), 3) for _ in range(d)] for _ in range(n)]


def deciding(concepts):
    def prepare(n):
        points = cloud(n)
        labels = [1 if x > 0.5 else -1 for x, _ in points]
        return partial(minirl.find_concept, concepts, points, labels)

    return prepare


def searching(search, *extra):
    """Search 16 points with a list of n random sets, each a labeling to be found."""

    def prepare(n):
        rng = Random(0)
        sets = [{x for x in range(16) if rng.random() < 0.5} for _ in range(n)]
        return lambda: search(minirl.finite_class(sets), range(16), *extra)

    return prepare


def shattering(n):
    return partial(minirl.shatters, minirl.intervals(8), range(n.bit_length()))


def eliminating(n):
    rng, attributes = Random(0), {name: range(3) for name in "abcdefghij"}
    xs = [[rng.randrange(3) for _ in attributes] for _ in range(n)]
    examples = [(x, x[0] == x[1] == 0) for x in xs]
    return lambda: minirl.candidate_elimination(attributes, examples).size


JOBS = [
    Growth("find_concept, boxes", 1000, "points", deciding(minirl.boxes())),
    Growth("find_concept, stumps", 1000, "points", deciding(minirl.stumps())),
    Growth("find_concept, half-planes", 100, "points", deciding(minirl.half_spaces())),
    Growth("labelings", 100, "concepts", searching(minirl.labelings)),
    Growth("shatters, intervals", 200, "labelings", shattering),
    Growth("vc_dimension", 100, "concepts", searching(minirl.vc_dimension)),
    Growth("growth_function", 100, "concepts", searching(minirl.growth_function, 4)),
    Growth(
        "radon_partition",
        2,
        "dimensions",
        lambda d: partial(minirl.radon_partition, cloud(d + 2, d)),
    ),
    Growth("candidate_elimination", 200, "examples", eliminating),
]
