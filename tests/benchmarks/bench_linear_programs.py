"""The simplex method, and the linear programs of lessons 16 and 29."""

from functools import partial
from random import Random

import pytest

import minirl
from tests.benchmarks.bench_concepts import cloud
from tests.benchmarks.harness import Growth, Race


def linprog(c, A, b):
    """Minimise c . x subject to A x >= b, with SciPy's HiGHS."""
    import numpy
    from scipy import optimize

    A = A if hasattr(A, "shape") else numpy.array(A)
    return optimize.linprog(c, -A, -numpy.array(b), bounds=(None, None))


def same_objective(ours, theirs):
    assert ours.objective == pytest.approx(theirs.fun, rel=1e-7)


def program(constraints, unknowns=10):
    return [1.0] * unknowns, cloud(constraints, unknowns), [-1.0] * constraints


def least_deviations(count=40):
    """Fit a line to patients of the diabetes data, with an unknown for each miss."""
    data = minirl.data.diabetes()
    A, b = [], []
    for i, (x, y) in enumerate(zip(data.X[:count], data.y)):
        for side in 1.0, -1.0:
            A.append([side, side * x[2], *(float(i == j) for j in range(count))])
            b.append(side * y)
    return [0.0, 0.0] + [1.0] * count, A, b


def solving(make):
    c, A, b = make()
    return partial(minirl.simplex, c, A, b), partial(linprog, c, A, b), same_objective


def bellman_matrix(mdp):
    """Return the sparse I - gamma P, with a row for each state and action, and R."""
    from scipy.sparse import csr_array

    entries, R = [], []
    for s, actions in enumerate(mdp.outcomes):
        for outcomes in actions:
            entries.append((len(R), s, 1.0))
            entries += [(len(R), t, -mdp.gamma * p) for p, t, _, e in outcomes if not e]
            R.append(sum(p * r for p, _, r, _ in outcomes))
    rows, columns, values = zip(*entries)
    return csr_array((values, (rows, columns))), R


def exactly(make):
    mdp = make()

    def theirs():
        return linprog([1 / mdp.n_states] * mdp.n_states, *bellman_matrix(mdp))

    return partial(minirl.exact_lp, mdp), theirs, same_objective


def approximately(make):
    import numpy

    mdp, features, fading = make()
    c = [fading**s for s in range(mdp.n_states)]

    def theirs():
        Phi = numpy.array([features.dense(s) for s in range(mdp.n_states)])
        B, R = bellman_matrix(mdp)
        return linprog(numpy.array(c) @ Phi / sum(c), B @ Phi, R)

    ours = partial(minirl.approximate_lp, mdp, features, state_weights=c)
    return ours, theirs, same_objective


def cubic_on_queue(n):
    return minirl.service_queue(n), minirl.polynomials(3, 0, n - 1), 0.9


def bumps_on_chain():
    bumps = minirl.radial_basis(range(2, 50, 5), 4)
    return minirl.chain_walk(50), minirl.with_constant(bumps), 1.0


def groups_on_rooms():
    mdp = minirl.three_rooms()
    return mdp, minirl.aggregation(lambda s: s // 5, (mdp.n_states + 4) // 5), 1.0


def separating(make):
    points, labels = make()

    def theirs():
        A = [[y * value for value in (*x, 1)] for x, y in zip(points, labels)]
        return linprog([0] * len(A[0]), A, [1] * len(A)).success

    def agree(h, separable):
        assert (h is not None) == separable

    ours = partial(minirl.find_concept, minirl.half_spaces(), points, labels)
    return ours, theirs, agree


def cut_cloud(n, d):
    points = cloud(n, d)
    return points, [1 if sum(x) > 0.3 else -1 for x in points]


def tumours():
    data = minirl.data.breast_cancer()
    rows = Random(0).sample(range(len(data.y)), 100)
    labels = [1 if data.y[i] == data.y[0] else -1 for i in rows]
    return [data.X[i][:3] for i in rows], labels


def races(method, prepare, inputs):
    return [
        Race(method, name, "SciPy", partial(prepare, make))
        for name, make in inputs.items()
    ]


JOBS = [
    *races(
        "Simplex",
        solving,
        {
            "40 by 4": partial(program, 40, 4),
            "1,000 by 20": partial(program, 1000, 20),
            "least absolute deviations, 80 by 42": least_deviations,
        },
    ),
    *races(
        "Exact LP",
        exactly,
        {
            "frozen lake": minirl.frozen_lake,
            "three rooms": minirl.three_rooms,
            "queue of 100": partial(minirl.service_queue, 100),
        },
    ),
    *races(
        "Approximate LP",
        approximately,
        {
            "queue of 300, cubic": partial(cubic_on_queue, 300),
            "chain of 50, bumps": bumps_on_chain,
            "three rooms, groups of 5": groups_on_rooms,
        },
    ),
    *races(
        "Separating half-space",
        separating,
        {
            "8 points in the plane": partial(cut_cloud, 8, 2),
            "60 points in 5 dimensions": partial(cut_cloud, 60, 5),
            "100 tumours, inseparable": tumours,
        },
    ),
    Growth(
        "simplex", 200, "constraints", lambda n: partial(minirl.simplex, *program(n))
    ),
    Growth(
        "exact_lp, queue",
        10,
        "states",
        lambda n: partial(minirl.exact_lp, minirl.service_queue(n)),
    ),
    Growth(
        "approximate_lp, queue",
        300,
        "states",
        lambda n: partial(minirl.approximate_lp, *cubic_on_queue(n)[:2]),
    ),
]
