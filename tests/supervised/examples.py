"""Awkward regression problems, and exact answers to hold the lasso to."""

import itertools
import math
from fractions import Fraction

from minirl.numerics.linear import transpose
from minirl.numerics.sampling import normal


def dot(u, v):
    return sum(a * b for a, b in zip(u, v, strict=True))


def centred(values):
    mean = sum(values) / len(values)
    return [value - mean for value in values]


def spread(values):
    return math.hypot(*values) / math.sqrt(len(values))


def standardised(X):
    columns = [centred(column) for column in zip(*X)]
    return transpose([[v / spread(column) for v in column] for column in columns])


def exact_objective(X, y, lam, weights, intercept):
    w = [Fraction(weight) for weight in weights]
    errors = [
        Fraction(target) - Fraction(intercept) - dot(w, map(Fraction, x))
        for x, target in zip(X, y)
    ]
    return dot(errors, errors) / (2 * len(y)) + Fraction(lam) * sum(map(abs, w))


def solve_exactly(A, b):
    rows = [[*row, value] for row, value in zip(A, b)]
    for i, pivot in enumerate(rows):
        if pivot[i] == 0:  # A is positive semi-definite, so this means singular
            return None
        for row in rows:
            if row is not pivot:
                factor = row[i] / pivot[i]
                row[:] = [u - factor * v for u, v in zip(row, pivot)]
    return [row[-1] / row[i] for i, row in enumerate(rows)]


def exact_lasso(X, y, lam):
    """Try every pattern of signs in fractions. Return the weights and objective."""
    columns = [centred([Fraction(v) for v in column]) for column in zip(*X)]
    targets, n = centred([Fraction(v) for v in y]), len(y)
    products = [[dot(u, v) for v in columns] for u in columns]
    pulls = [dot(column, targets) for column in columns]
    for signs in itertools.product([0, 1, -1], repeat=len(columns)):
        used = [k for k, sign in enumerate(signs) if sign]
        found = solve_exactly(
            [[products[j][k] for k in used] for j in used],
            [pulls[k] - n * Fraction(lam) * signs[k] for k in used],
        )
        if found is None or any(w * signs[k] < 0 for k, w in zip(used, found)):
            continue
        w = [dict(zip(used, found)).get(k, 0) for k in range(len(columns))]
        if all(
            abs(p - dot(r, w)) <= n * Fraction(lam) for p, r in zip(pulls, products)
        ):
            return w, exact_objective(transpose(columns), targets, lam, w, 0)
    raise AssertionError("some pattern must meet the optimality conditions")


def assert_optimal(X, y, fit, intercept=True, standardise=False):
    residual = [target - fit.predict(x) for x, target in zip(X, y)]
    columns = transpose(X)
    # Predictions are sums of large terms, each of which has been rounded.
    terms = dot(map(abs, fit.weights), map(spread, columns)) + spread(y)
    slack = 1e-10 * spread(y) + 1e-13 * terms
    assert abs(sum(residual)) / len(y) <= slack if intercept else fit.intercept == 0
    for raw, weight in zip(columns, fit.weights):
        column = centred(raw) if intercept else raw
        lam = fit.lam * (spread(column) if standardise else 1)
        g = dot(column, residual) / len(y)
        breach = abs(g - math.copysign(lam, weight)) if weight else abs(g) - lam
        assert breach <= slack * spread(raw)


def awkward_column(kind, columns, inputs, rng):
    k, earlier = len(columns), rng.choice(columns or [inputs])
    gap, factor = 10.0 ** -rng.randint(2, 15), rng.choice([1, -1, 2, 0.1])
    cut, other = rng.random(), rng.choice(columns or [inputs])
    return [
        {
            "normal": normal(rng),
            "small integers": rng.randint(-2, 2),
            "mostly zero": rng.random() < 0.15,
            "steps": x > cut,
            "powers": (2 * x) ** min(k, 14),
            "bumps": math.exp(-((x - cut) ** 2) / 0.05),
            "nearly equal": a + gap * normal(rng) if k % 3 else normal(rng),
            "duplicates": factor * a if k % 2 else normal(rng),
            "sums": a + b if k > 2 else normal(rng),
            "offsets": a + 273.15 if k % 2 else normal(rng),
        }[kind]
        for x, a, b in zip(inputs, earlier, other)
    ]


KINDS = [
    *("normal", "small integers", "mostly zero", "steps", "powers", "bumps"),
    *("nearly equal", "duplicates", "sums", "offsets"),
]


def awkward_problem(kind, rng, heights=(1, 2, 3, 5, 10, 30)):
    n, k = rng.choice(heights), rng.choice([1, 2, 4, 8, 25])
    inputs, columns = [rng.random() for _ in range(n)], []
    for _ in range(k):
        columns.append(awkward_column(kind, columns, inputs, rng))
    weights = [rng.choice([0, 0, 1, normal(rng)]) for _ in range(k)]
    noise = rng.choice([0, 1e-9, 1])
    y = [dot(weights, x) + noise * normal(rng) for x in zip(*columns)]
    scales = [10.0 ** rng.randint(-8, 8) for _ in range(k)]
    scales = rng.choice([scales, [1] * k, [1] * k])
    return [[v * scale for v, scale in zip(x, scales)] for x in zip(*columns)], y
