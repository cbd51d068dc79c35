"""Each method against its formula in matrices, with NumPy arrays as input."""

import pytest

import minirl

np = pytest.importorskip("numpy")


@pytest.mark.parametrize("seed", range(10))
def test_each_method_solves_its_matrix_equation(seed):
    rng, n, gamma, xi = np.random.default_rng(seed), 12, 0.9, 0.4
    P, R = rng.dirichlet(np.ones(n), n), rng.normal(size=n)
    Phi, d = rng.normal(size=(n, 4)), rng.uniform(size=n)
    mdp = minirl.MDP.from_matrices([P], R[:, None], gamma)
    features, policy = minirl.matrix_features(Phi), np.zeros(n, int)
    equations = minirl.model_equations(mdp, policy, features, state_weights=d)
    Z = Phi - gamma * P @ Phi
    AF, bF, AB, bB = (Phi.T * d) @ Z, (Phi.T * d) @ R, (Z.T * d) @ Z, (Z.T * d) @ R
    M = AF.T @ np.linalg.inv((Phi.T * d) @ Phi)
    for fit, A, b in [
        (minirl.lstd(equations, ridge=0.5), AF + 0.5 * np.eye(4), bF),
        (minirl.bellman_residual(equations), AB, bB),
        (
            minirl.hybrid_least_squares(equations, xi),
            xi * AB + (1 - xi) * M @ AF,
            xi * bB + (1 - xi) * M @ bF,
        ),
        (
            minirl.hybrid_fixed_point(equations, xi),
            xi * AB + (1 - xi) * AF,
            xi * bB + (1 - xi) * bF,
        ),
    ]:
        assert fit.weights == pytest.approx(np.linalg.solve(A, b))
        assert minirl.solve_linear(A, b) == pytest.approx(fit.weights)


@pytest.mark.parametrize("seed", range(20))
def test_dependent_features_get_the_shortest_weights_in_their_own_units(seed):
    rng, rank = np.random.default_rng(seed), 1 + seed
    X = rng.normal(size=(30, rank)) @ rng.normal(size=(rank, 25))
    y, lengths = rng.normal(size=30), np.linalg.norm(X, axis=0)
    fit = minirl.least_squares(np.arange(30), y, minirl.matrix_features(X))
    shortest = np.linalg.lstsq(X / lengths, y, rcond=1e-10)[0] / lengths
    assert fit.weights == pytest.approx(shortest, abs=1e-8)


@pytest.mark.parametrize("seed", range(5))
def test_a_dependence_is_found_behind_two_nearly_equal_features(seed):
    x, u, v, y = np.random.default_rng(seed).normal(size=(4, 30))
    X = np.array([x, x + 1e-4 * u, v, u]).T  # pivoting row by row would miss it
    lengths = np.linalg.norm(X, axis=0)
    fit = minirl.least_squares(range(30), y, minirl.matrix_features(X))
    shortest = np.linalg.lstsq(X / lengths, y, rcond=1e-10)[0] / lengths
    assert fit.weights == pytest.approx(shortest, abs=1e-8)


def test_lspi_takes_rows_of_arrays():
    states, one = np.array([[0.0], [1.0]], np.float32), np.float32(1)
    samples = [
        (states[0], np.int64(0), one, states[0], np.False_),
        (states[0], np.int64(1), 20 * one, states[1], np.True_),
    ]
    fit = minirl.lspi(samples, minirl.polynomials(0), 0.9, np.int64(2))
    assert fit.action_values(states[0]) == pytest.approx([19, 20])
    assert {type(w) for w in fit.weights} == {float}


def test_single_precision_features_are_summed_in_double():
    X = np.random.default_rng(0).normal(size=(50, 2)).astype(np.float32)
    features = minirl.Features(3, lambda x: [(0, x[0]), (1, x[1]), (2, x[1])])
    fit = minirl.least_squares(X, X[:, 1], features)
    assert {type(w) for w in fit.weights} == {float}
    assert fit.weights == pytest.approx([0, 0.5, 0.5], abs=1e-12)
