"""The architectures, the network, and features made from the problem."""

import math
from functools import partial
from random import Random
from tempfile import TemporaryDirectory

import minirl
from tests.benchmarks.harness import Growth

BOX = (0.0, 0.0), (1.0, 1.0)


def points(n, seed=0):
    rng = Random(seed)
    return [(rng.random(), rng.random()) for _ in range(n)]


def side(size):
    return round(math.sqrt(size))


def cuts(size):
    return [[i / side(size) for i in range(1, side(size))]] * 2


def halves(size):
    grid = minirl.discretisation(*BOX, side(size))
    return minirl.partitioning(
        lambda x: x[0] > 0.5, [grid, minirl.polynomials(2, *BOX)]
    )


def encoding(name, build, size=100, inputs=None):
    """Time 2,000 calls of phi. For indicators the size should hardly matter."""

    def prepare(k):
        xs = inputs or points(2000)
        return lambda: sum(map(len, map(build(k).phi, xs)))  # a cold cache each time

    return Growth(f"{name}, 2,000 inputs", size, "features", prepare)


def tiles(k):
    return minirl.tile_coding(*BOX, side(k / 8) - 1, 8)


def gradients(hidden):
    model = minirl.neural_model(minirl.polynomials(1, *BOX), hidden, Random(0))
    xs = [model.encode(x) for x in points(2000)]
    return lambda: sum(len(model.gradient(model.weights, x, 0)) for x in xs)


def round_trip(size):
    q = minirl.ValueFunction(
        model := minirl.linear_model(minirl.lookup_table(size)),
        [math.sin(i) for i in range(len(model.weights))],
    )

    def run():
        with TemporaryDirectory() as folder:
            minirl.save(q, f"{folder}/q.json")
            return minirl.load(f"{folder}/q.json")

    return run


def field(states):
    mdp = minirl.grid_world(
        ["." * side(states)] * (side(states) - 1) + ["G" * side(states)], 0.9
    )
    return minirl.state_graph(mdp)


def on_chain(method, *settings):
    def prepare(n):
        mdp = minirl.chain_walk(n, paying=[n // 5, 4 * n // 5])
        return partial(method, mdp, minirl.uniform_policy(mdp), *settings)

    return prepare


JOBS = [
    encoding("lookup_table", minirl.lookup_table, inputs=list(range(100)) * 20),
    encoding("aggregation", lambda k: minirl.aggregation(lambda x: int(k * x[0]), k)),
    encoding("discretisation", lambda k: minirl.discretisation(*BOX, side(k))),
    encoding(
        "variable_discretisation", lambda k: minirl.variable_discretisation(cuts(k))
    ),
    encoding("tile_coding", tiles, 648),
    encoding(
        "hashed_tile_coding", lambda k: minirl.hashed_tile_coding(*BOX, 8, 8, k), 1024
    ),
    encoding("fourier_basis", lambda k: minirl.fourier_basis(side(k) - 1, *BOX), 16),
    encoding("cubic_splines", lambda k: minirl.cubic_splines(*BOX, side(k) - 3)),
    encoding("polynomials", lambda k: minirl.polynomials(side(2 * k) - 1, *BOX), 21),
    encoding("radial_basis", lambda k: minirl.radial_basis(points(k, 1), 0.3), 20),
    encoding(
        "kernel_features",
        lambda k: minirl.kernel_features(minirl.gaussian_kernel(0.3), points(k, 1)),
        20,
    ),
    encoding("partitioning", halves),
    Growth("save and load", 10_000, "weights", round_trip),
    Growth("neural_model, 2,000 gradients", 20, "units", gradients),
    Growth(
        "proto_value_functions, 10 on a square",
        100,
        "states",
        lambda n: partial(minirl.proto_value_functions, field(n), 10),
    ),
    Growth(
        "bellman_error_features, 12",
        50,
        "states",
        on_chain(minirl.bellman_error_features, 12),
    ),
    Growth(
        "adapt_radial_basis, 2 bumps",
        50,
        "states",
        on_chain(minirl.adapt_radial_basis, [12, 37], 12),
    ),
]
