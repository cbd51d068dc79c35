from random import Random

import pytest

from minirl import (
    check,
    gaussian_kernel,
    polynomial_kernel,
    polynomials,
    state_graph,
    three_rooms,
)
from minirl.approximation.proto_values import laplacian
from minirl.numerics.eigen import lowest_eigenvectors

np = pytest.importorskip("numpy")
pairwise = pytest.importorskip("sklearn.metrics.pairwise")
preprocessing = pytest.importorskip("sklearn.preprocessing")

RNG = Random(0)
POINTS = [[RNG.uniform(-1, 1) for _ in range(3)] for _ in range(8)]


def test_polynomials_match_scikit_learn_term_for_term():
    ours = [polynomials(4, [-1] * 3, [1] * 3).dense(x) for x in POINTS]
    assert np.allclose(ours, preprocessing.PolynomialFeatures(4).fit_transform(POINTS))


def test_kernels_match_scikit_learn():
    for kernel, theirs in [
        (gaussian_kernel(0.5), pairwise.rbf_kernel(POINTS, gamma=2)),
        (polynomial_kernel(3, 2), pairwise.polynomial_kernel(POINTS, gamma=1, coef0=2)),
    ]:
        assert np.allclose([[kernel(x, y) for y in POINTS] for x in POINTS], theirs)


def test_the_spectrum_of_the_rooms_matches_numpy():
    states, rows = laplacian(state_graph(three_rooms()))
    L = [[dict(row).get(j, 0) for j in range(len(states))] for row in rows]
    V = np.array(lowest_eigenvectors(rows, 20))
    assert np.allclose(np.diag(V @ L @ V.T), np.linalg.eigvalsh(L)[:20], atol=1e-10)


def test_the_eigenvectors_of_numpy_pass_the_test_vectors():
    assert check("symmetric_eigen", lambda A: np.linalg.eigh(A)[1].T.tolist())
