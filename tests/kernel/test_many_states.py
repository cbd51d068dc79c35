"""Tables and narrow kernels: the work skips the zeros, or is refused early."""

import pickle
from random import Random

import pytest

import minirl as rl
from minirl.numerics import cholesky
from tests.kernel.examples import GAMMA, close


def corridor(n, ends=True):
    return [(s, 0, 1.0, s + 1, ends and s == n - 1) for s in range(n)]


@pytest.fixture
def products(monkeypatch):
    """Count the multiplications in the triangular solves."""
    counts, real = [], cholesky.substitute

    def substitute(L, b, size, z):
        return real(L, (counts.append(len(z)) or pair for pair in b), size, z)

    for module in "numerics.cholesky", "kernel.dictionary":
        monkeypatch.setattr(f"minirl.{module}.substitute", substitute)
    return counts


@pytest.mark.parametrize("kernel", [rl.delta_kernel, rl.gaussian_kernel(0.3)])
def test_twice_the_states_do_not_cost_eight_times_the_work(kernel, products):
    work = []
    for n in 100, 200:
        v = rl.gptd(corridor(n), kernel, GAMMA, noise=1e-4, scale=1)
        returns = rl.returns_to_go([1.0] * n, GAMMA)
        assert [v.value(s) for s in range(n)] == close(returns)
        assert v.variance(n // 2) == pytest.approx(1e-8, rel=1e-3)
        work.append(sum(products))
        products.clear()
    assert work[1] < 4.6 * work[0]


@pytest.mark.parametrize("method", [rl.gptd, rl.klstd])
def test_a_state_meets_each_point_once_however_often_it_is_visited(method):
    walk, pairs = rl.random_walk(9), []
    samples = rl.collect_samples(walk, [0] * 9, Random(0), episodes=50)
    method(samples, lambda x, y: pairs.append((x, y)) or float(x == y), 1.0)
    first = samples[0].state  # which the input check sets beside every other
    others = [(x, y) for x, y in pairs if first != x != y]
    assert len(others) == len(set(others)) == 64


def test_remembered_coordinates_are_never_stale():
    dictionary, x = rl.sparse_dictionary([[1, 0]], rl.linear_kernel), [3, 4]
    size = len(pickle.dumps(dictionary))
    dictionary.z(x).clear()
    assert len(pickle.dumps(dictionary)) == size
    rl.admit(dictionary, [0, 1], 0.1)
    assert dictionary.coordinates(x) == close([3, 4])
    x[0] = 5
    assert dictionary.coordinates(x) == close([5, 4])


def test_states_may_be_things_that_cannot_be_pickled():
    states = [lambda: 1, lambda: 2]
    samples = [(s, 0, s(), None, True) for s in states]
    v = rl.gptd(samples, lambda x, y: float(x() == y()), GAMMA)
    assert [v.value(s) for s in states] == close([1, 2])


def test_too_many_points_are_refused_before_any_solve(products):
    with pytest.raises(ValueError, match="passed 1,500 points"):
        rl.klstd(corridor(3000), rl.delta_kernel, GAMMA)
    assert not any(products)


def test_too_many_linked_points_are_refused(monkeypatch):
    with pytest.raises(ValueError, match=r"over 700.*cut off"):
        rl.gptd(corridor(710, ends=False), rl.delta_kernel, 0.999)
    monkeypatch.setattr("minirl.kernel.dictionary.MOST_LINKS", 20)
    with pytest.raises(ValueError, match="linked to over 20"):
        rl.sparse_dictionary(range(30), lambda x, y: 1 + (x == y))
    rng = Random(0)  # short episodes, which link the states only between them
    trips = [[rng.randrange(40) for _ in "abc"] for _ in range(100)]
    samples = [(t[i], 0, 1.0, t[i + 1], False) for t in trips for i in (0, 1)]
    with pytest.raises(ValueError, match="linked to over 20"):
        rl.gptd(samples, rl.delta_kernel, GAMMA)


def test_too_many_equations_or_weights_are_refused():
    with pytest.raises(ValueError, match="over 700 distinct equations"):
        rl.bre_gp(rl.service_queue(701), [0] * 701, rl.delta_kernel, range(701))
    bandit = rl.MDP([[[(1, 0, 0, True)]] * 701], GAMMA)
    with pytest.raises(ValueError, match="passed 700 weights"):
        rl.gpsarsa(bandit, rl.delta_kernel, Random(0))
