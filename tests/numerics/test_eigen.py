import math
from random import Random

import pytest

from minirl.approximation.proto_values import laplacian
from minirl.conformance.contracts.making_features import symmetric_eigen
from minirl.numerics import eigen
from minirl.numerics.linear import dot, matvec


def path_values(n):
    return [2 - 2 * math.cos(math.pi * j / n) for j in range(n)]


def assert_eigenpairs(A, values, vectors):
    for i, (value, v) in enumerate(zip(values, vectors)):
        assert matvec(A, v) == pytest.approx([value * x for x in v], abs=1e-8)
        overlaps = [dot(u, v) for u in vectors[: i + 1]]
        assert overlaps == pytest.approx([0] * i + [1], abs=1e-12)


def dense(rows):
    return [[dict(row).get(j, 0.0) for j in range(len(rows))] for row in rows]


def lowest_eigen(rows, count):
    A, vectors = dense(rows), eigen.lowest_eigenvectors(rows, count)
    return [dot(v, matvec(A, v)) for v in vectors], vectors


@pytest.fixture(params=["factored", "too dense to factor"])
def either_operator(request, monkeypatch):
    if request.param != "factored":
        monkeypatch.setattr(eigen, "shifted_inverse", lambda rows, shift: None)


@pytest.mark.parametrize("n", [1, 2, 7, 20])
def test_random_matrices(n):
    rng = Random(n)
    B = [[rng.gauss(0, 1) for _ in range(n)] for _ in range(n)]
    A = [[B[i][j] + B[j][i] for j in range(n)] for i in range(n)]
    vectors = symmetric_eigen(A)
    values = [dot(v, matvec(A, v)) for v in vectors]
    assert len(values) == n
    assert values == sorted(values)
    assert_eigenpairs(A, values, vectors)


@pytest.mark.parametrize(("n", "count"), [(1, 1), (2, 2), (9, 9), (9, 1), (120, 5)])
def test_a_path_has_cosines(n, count):
    _, L = laplacian({0: []} | {i: [i + 1] for i in range(n - 1)})
    values, vectors = lowest_eigen(L, count)
    assert values == pytest.approx(path_values(n)[:count], abs=1e-10)
    for j, vector in enumerate(vectors):
        wave = [math.cos(math.pi * j * (i + 0.5) / n) for i in range(n)]
        assert vector == pytest.approx([x / math.hypot(*wave) for x in wave], abs=1e-7)


REPEATED = {
    "ring": (
        {i: [(i + 1) % 30] for i in range(30)},
        [2 - 2 * math.cos(math.tau * j / 30) for j in range(30)],
    ),
    "square": (
        {
            (i, j): [(min(i + 1, 6), j), (i, min(j + 1, 6))]
            for i in range(7)
            for j in range(7)
        },
        [a + b for a in path_values(7) for b in path_values(7)],
    ),
    "star": ({0: range(1, 40)}, [0, *[1] * 38, 40]),
    "complete": ({i: range(25) for i in range(25)}, [0, *[25] * 24]),
    "islands": ({2 * i: [2 * i + 1] for i in range(20)}, [0] * 20 + [2] * 20),
    "no edges": ({i: [] for i in range(20)}, [0] * 20),
}


@pytest.mark.parametrize("name", REPEATED)
@pytest.mark.parametrize("count", [1, 2, 6, 18])
def test_repeated_eigenvalues(name, count, either_operator):
    graph, spectrum = REPEATED[name]
    _, L = laplacian(graph)
    values, vectors = lowest_eigen(L, count)
    assert values == pytest.approx(sorted(spectrum)[:count], abs=1e-9)
    assert_eigenpairs(dense(L), values, vectors)


@pytest.mark.parametrize("seed", range(20))
def test_random_graphs_agree_with_numpy(seed, either_operator):
    np = pytest.importorskip("numpy")
    rng = Random(seed)
    n, density = rng.randint(8, 30), rng.choice([0.02, 0.1, 0.5])
    _, L = laplacian(
        {i: [j for j in range(n) if rng.random() < density] for i in range(n)}
    )
    count = rng.randint(1, n // 2)
    values, vectors = lowest_eigen(L, count)
    assert values == pytest.approx(np.linalg.eigvalsh(dense(L))[:count], abs=1e-9)
    assert_eigenpairs(dense(L), values, vectors)


def test_a_longer_corridor_takes_no_more_solves(monkeypatch):
    sizes, factor = [], eigen.shifted_inverse

    def counting(rows, shift):
        solve = factor(rows, shift)
        return lambda b: sizes.append(len(b)) or solve(b)

    monkeypatch.setattr(eigen, "shifted_inverse", counting)
    for n in 100, 2000:
        eigen.lowest_eigenvectors(laplacian({i: [i + 1] for i in range(n - 1)})[1], 5)
    assert 0 < sizes.count(2000) <= 1.5 * sizes.count(100)


def test_a_graph_that_fills_in_is_not_factored():
    _, L = laplacian({i: range(120) for i in range(120)})
    assert eigen.shifted_inverse(L, 1.0) is None
    assert lowest_eigen(L, 3)[0] == pytest.approx([0, 120, 120], abs=1e-9)
