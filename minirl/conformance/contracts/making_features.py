"""Contracts for features that are made from the problem itself."""

import math

from minirl.approximation import proto_values
from minirl.approximation.indicators import lookup_table
from minirl.batch import adaptive_basis, bellman_features
from minirl.batch.equations import model_equations
from minirl.conformance.contract import Cases, Contract, Json
from minirl.numerics import eigen
from minirl.numerics.checks import check_matrix
from minirl.numerics.linear import Matrix, dot, matvec, transpose
from minirl.planning.mdp import MDP
from minirl.problems.chains import chain_walk, random_walk
from minirl.problems.decisions import forest


def laplacian(neighbours: Json) -> Json:
    """Return L = degree - adjacency, as a list of rows.

    States i and j are adjacent, once, if they differ and either is in the other's
    list of neighbours. L[i][i] is the number of states adjacent to i.
    """
    _, rows = proto_values.laplacian(dict(enumerate(neighbours)))
    return [[dict(row).get(j, 0.0) for j in range(len(rows))] for row in rows]


def symmetric_eigen(matrix: Json) -> Json:
    """Return a list of perpendicular unit eigenvectors, by increasing eigenvalue."""
    A = check_matrix(matrix, "matrix")
    norm = max(sum(map(abs, row)) for row in A) or 1.0
    shifted = [  # I + A / norm has the same eigenvectors, and no negative eigenvalue
        [(j, (i == j) + a / norm) for j, a in enumerate(row)] for i, row in enumerate(A)
    ]
    return eigen.lowest_eigenvectors(shifted, len(A))


def proto_value_functions(neighbours: Json, count: int) -> Json:
    """Return the first count of symmetric_eigen(laplacian(neighbours)).

    Refuse a count above the number of states.
    """
    made = proto_values.proto_value_functions(dict(enumerate(neighbours)), count)
    return transpose([made.dense(s) for s in range(len(neighbours))])


def _eigenvalues(vectors: Json, A: Matrix) -> Json:
    """Any perpendicular unit eigenvectors with the same eigenvalues, of either sign."""
    vectors = check_matrix(vectors, "answer", width=len(A))
    values = [dot(v, matvec(A, v)) for v in vectors]
    return {
        "eigenvalues": values,
        "dot products": [matvec(vectors, v) for v in vectors],
        "length of A v - value v": [
            math.dist(matvec(A, v), [value * entry for entry in v])
            for value, v in zip(values, vectors)
        ],
    }


def _graph_eigenvalues(vectors: Json, neighbours: Json, _: int) -> Json:
    """Any signs, and any perpendicular unit vectors for a repeated eigenvalue."""
    return _eigenvalues(vectors, laplacian(neighbours))


def bellman_error(outcomes: Json, gamma: float, policy: Json, values: Json) -> Json:
    """For each s, return the policy's mean of r + gamma values[s2], less values[s].

    outcomes[s][a] lists [p, s2, r, done]; an outcome that is done is worth r alone.
    policy[s] is an action or a list of probabilities.
    """
    return bellman_features.bellman_error(MDP(outcomes, gamma), policy, values)


def bellman_error_features(
    outcomes: Json, gamma: float, policy: Json, state_weights: Json, count: int
) -> Json:
    """Return a list of up to count features, each with a number for every state.

    Start from V = 0. The next feature is bellman_error at V, divided by its largest
    absolute value; V then becomes LSTD's fit on all the features so far, from the
    model and under state_weights. Stop early if the error is 0 but for rounding.
    """
    made = bellman_features.bellman_error_features(
        MDP(outcomes, gamma), policy, count, state_weights=state_weights
    )
    return transpose([made.dense(s) for s in range(len(outcomes))])


def bump_gradient(
    outcomes: Json, gamma: float, policy: Json, centres: Json, widths: Json
) -> Json:
    """Return {error, centres, widths}: E, and its derivative by each centre and width.

    The features of state s are 1 and each exp(-(s - centre)^2 / (2 width^2)). E is the
    sum of the squares of bellman_error at LSTD's fit, from the model and with equal
    state weights. The derivatives allow for the way that fit moves with the bumps.
    """
    mdp = MDP(outcomes, gamma)
    table = model_equations(mdp, policy, lookup_table(mdp.n_states)).rows
    fit = adaptive_basis.fit_bumps(
        table, *adaptive_basis.check_bumps(mdp, centres, widths, None)
    )
    return {
        "error": fit.error,
        "centres": [slope.centre[0] for slope in fit.slopes],
        "widths": [slope.width for slope in fit.slopes],
    }


def adapt_radial_basis(
    outcomes: Json, gamma: float, policy: Json, centres: Json, widths: Json, steps: int
) -> Json:
    """Return {centres, widths} after trying this many steps against bump_gradient.

    The stride starts at 0.25. Multiply each derivative by minus its bump's width, and
    scale them all so that the largest absolute value is the stride. With these as c and
    g, try centre + c * width and width * exp(g). If E falls, keep the step and multiply
    the stride by 1.5, up to 1. If not, halve the stride.
    """
    mdp = MDP(outcomes, gamma)
    fit = adaptive_basis.adapt_radial_basis(mdp, policy, centres, widths, steps=steps)
    return {"centres": [centre for [centre] in fit.centres], "widths": fit.widths}


_GRAPHS = {
    "a path, with each edge listed once": [[1], [2], [3], []],
    "edges listed twice, and a loop": [[0, 1, 1], [0, 2], [1]],
    "hardening: a ring, whose eigenvalues come in pairs": [
        [(s + 1) % 6] for s in range(6)
    ],
    "hardening: a star": [[1, 2, 3, 4], [], [], [], []],
    "two islands and a lone state": [[1], [], [3], [], []],
    "two triangles and a door": [[1, 2], [2], [3], [4, 5], [5], []],
}
_MATRICES = {
    "one entry": [[-2]],
    "a diagonal out of order": [[3, 0, 0], [0, -5, 0], [0, 0, 1]],
    "equal entries on the diagonal": [[2, 1], [1, 2]],
    "hardening: a repeated eigenvalue": [[2, 1, 1], [1, 2, 1], [1, 1, 2]],
    "a full matrix": [[4, 1, -2, 2], [1, 2, 0, 1], [-2, 0, 3, -2], [2, 1, -2, -1]],
}


def _spectra() -> Cases:
    return {
        **{label: [graph, min(4, len(graph))] for label, graph in _GRAPHS.items()},
        "a long corridor": [[[s + 1] for s in range(29)] + [[]], 3],
        "refused: more functions than states": [[[1], []], 3],
    }


def _errors() -> Cases:
    return {
        "values of 0 leave the rewards": [forest().outcomes, 0.9, [0, 1, 0], [0, 0, 0]],
        "a stochastic policy": [forest().outcomes, 0.9, [[0.25, 0.75]] * 3, [1, 5, 2]],
        "an ending adds no future": [random_walk(3).outcomes, 1, [0] * 3, [1, 5, 2]],
    }


def _grown() -> Cases:
    chain = [chain_walk(7, paying=[2]).outcomes, 0.9, [1, 1, 1, 0, 0, 0, 0]]
    swap = [[[(1, 1, -3, False)]], [[(1, 0, -3, False)]]]
    return {
        "the first feature is the reward": [*chain, [1] * 7, 1],
        "four features": [*chain, [1] * 7, 4],
        "unequal state weights": [*chain, [1, 3, 8, 7, 2, 1, 1], 3],
        "gamma 1": [random_walk(5).outcomes, 1, [0] * 5, [1] * 5, 3],
        "negative, and exact after one": [swap, 0.5, [0, 0], [1, 1], 2],
    }


def _starts(*extra: Json) -> Cases:
    chain = [chain_walk(11, paying=[4]).outcomes, 0.9, [[0.5, 0.5]] * 11]
    return {
        "one bump": [*chain, [3], [2], *extra],
        "a bump past the reward": [*chain, [6.5], [3], *extra],
        "two bumps of different widths": [*chain, [3.5, 8], [1.5, 3], *extra],
    }


def _adaptations() -> Cases:
    return {
        f"{label}, {length}": case
        for length, steps in [("one step", 1), ("ten steps", 10)]
        for label, case in _starts(steps).items()
    }


CONTRACTS = [
    Contract(laplacian, 21, lambda: {label: [g] for label, g in _GRAPHS.items()}),
    Contract(
        symmetric_eigen,
        21,
        lambda: {label: [A] for label, A in _MATRICES.items()},
        1e-6,
        _eigenvalues,
    ),
    Contract(proto_value_functions, 21, _spectra, 1e-6, _graph_eigenvalues),
    Contract(bellman_error, 21, _errors),
    Contract(bellman_error_features, 21, _grown, 1e-7),
    Contract(bump_gradient, 21, _starts, 1e-5),
    Contract(adapt_radial_basis, 21, _adaptations, 1e-5),
]
