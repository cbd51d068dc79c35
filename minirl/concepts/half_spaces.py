"""Linear classifiers and Radon partitions, decided in exact arithmetic."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial

from minirl.approximation.features import Features
from minirl.concepts.bounds import sauer_bound
from minirl.concepts.concept_class import (
    Concept,
    ConceptClass,
    Labels,
    Point,
    Points,
    check_coordinates,
    check_labels,
)
from minirl.numerics.checks import check_integer, check_list
from minirl.numerics.linear import Vector
from minirl.numerics.pivoting import exact_total
from minirl.numerics.simplex import check_exact, simplex

MOST_DIMENSIONS = 40  # for a Radon partition, whose fractions grow ever longer


@dataclass(frozen=True)
class HalfSpace:
    """The concept that weights . x + bias > 0. Its boundary counts as outside."""

    weights: list[int]
    bias: int = 0

    def __call__(self, x: Vector) -> int:
        exact = check_exact(x, "x", len(self.weights))
        return 1 if exact_total(enumerate(self.weights), exact) > -self.bias else -1


def separating_weights(
    points: Points, labels: Labels, gap: int = 0
) -> list[int] | None:
    """Find whole w with w . x >= 1 at the +1 points and w . x <= -gap at the others.

    A linear program can't say "above 0", but scaling w turns that into "at least 1".

    Examples:
        >>> separating_weights([(1, 0), (1, 1)], [1, -1])
        [1, -1]
        >>> separating_weights([(1, 1), (2, 2)], [1, -1]) is None
        True
    """
    labels = check_labels(labels, len(points))
    A = [[y * value for value in x] for x, y in zip(points, labels)]
    b = [1 if y == 1 else gap for y in labels]
    # Any allowed w will do, so nothing has a cost. Fractions make the answer exact.
    result = simplex([Fraction(0)] * len(points[0]), A, b)
    if result.status == "infeasible":
        return None
    scale = math.lcm(*(weight.denominator for weight in result.x))
    return [int(scale * weight) for weight in result.x]


def program_cost(n_weights: int) -> int:
    """Return the steps for each point that `separating_weights` takes, as measured."""
    return 7 * n_weights * (n_weights + 4) + n_weights**3 // 60


def half_spaces_through_origin() -> ConceptClass:
    """Return the concepts w . x > 0, in any dimension. The origin is always outside.

    Examples:
        >>> from minirl import shatters
        >>> shatters(half_spaces_through_origin(), [(1, 0), (0, 1), (1, 1)])
        Shattering(shattered=False, missing=(-1, -1, 1))
    """

    def find_through_origin(points: Points, labels: Labels) -> Concept | None:
        w = separating_weights(points, labels)
        return None if w is None else HalfSpace(w)

    linear = linear_classifiers(list)  # each point is its own list of features
    return replace(linear, find=find_through_origin, check=check_coordinates)


def half_spaces() -> ConceptClass:
    """Return the concepts w . x + bias > 0, in any dimension.

    A float that prints in 12 digits or fewer stands for that decimal, so points that
    are collinear as typed are collinear here.

    Examples:
        >>> from minirl import shatters
        >>> shatters(half_spaces(), [(0.1, 0.3), (0.2, 0.6), (0.3, 0.9)])
        Shattering(shattered=False, missing=(-1, 1, -1))
    """

    def find_half_space(points: Points, labels: Labels) -> Concept | None:
        # The bias can always move the boundary off the points, so we ask for a gap.
        w = separating_weights([(*x, 1) for x in points], labels, gap=1)
        return None if w is None else HalfSpace(w[:-1], w[-1])

    return ConceptClass(
        find_half_space,
        check_coordinates,
        # Cover's count, which points in general position reach.
        ceiling=lambda points: 2 * sauer_bound(len(points[0]), len(points) - 1),
        cost=lambda points: program_cost(len(points[0]) + 1),
    )


@dataclass(frozen=True)
class LinearClassifier:
    """The concept that weights . phi(x) > 0."""

    weights: list[int]
    phi: Callable[[Point], Vector] = field(repr=False)

    def __call__(self, x: Point) -> int:
        return HalfSpace(self.weights)(self.phi(x))


def linear_classifiers(features: Features | Callable[[Point], Vector]) -> ConceptClass:
    """Return the concepts w . phi(x) > 0, for `Features` or a function giving a list.

    A function is handed Fractions in place of floats, so that sums and products in
    it are exact. `Features` work in floats, and their values are taken as they come.

    Examples:
        >>> from minirl import find_concept
        >>> parabolas = linear_classifiers(lambda x: [1, x, x * x])
        >>> h = find_concept(parabolas, [1, 2, 3], [1, -1, 1])
        >>> h(1), h(2), h(3)
        (1, -1, 1)
    """
    if not isinstance(features, Features) and not callable(features):
        raise ValueError(f"features must be Features or a function, not {features!r}")
    phi = partial(_feature_vector, features)

    def check(points: Points) -> list[Point]:
        size = len(check_list(phi(points[0]), "phi(points[0])"))
        for i, x in enumerate(points):
            check_exact(phi(x), f"phi(points[{i}])", size)
        return list(points)

    def find_linear(points: Points, labels: Labels) -> Concept | None:
        w = separating_weights([phi(x) for x in points], labels)
        return None if w is None else LinearClassifier(w, phi)

    return ConceptClass(
        find_linear,
        check,
        ceiling=lambda points: sauer_bound(len(phi(points[0])), len(points)),
        cost=lambda points: program_cost(len(phi(points[0]))),
    )


def _feature_vector(features: Features | Callable[[Point], Vector], x: Point) -> Vector:
    if isinstance(features, Features):
        return features.dense(x)
    return features(_with_fractions(x))


def _with_fractions(x: Point) -> Point:
    if isinstance(x, float):
        return Fraction(*check_exact([x], "x"))
    if isinstance(x, list | tuple) or getattr(x, "ndim", 0) > 0:
        return tuple(map(_with_fractions, x))
    return x


@dataclass(frozen=True)
class RadonPartition:
    """Two groups, given by their indices, whose convex hulls both hold `point`.

    In each group the points' `weights` sum to 1, and mix them to give `point`.
    """

    first: list[int]
    second: list[int]
    point: list[Fraction]
    weights: list[Fraction] = field(repr=False)


def radon_partition(points: Sequence[Vector]) -> RadonPartition:
    """Split d + 2 or more points in d dimensions into two groups whose hulls meet.

    Find numbers a, not all zero, with sum a_i x_i = 0 and sum a_i = 0. Their signs
    give the groups. Fewer points will do if such numbers exist. The arithmetic is
    exact, and d may be up to 40.

    Examples:
        >>> radon_partition([(0,), (4,), (1,)])
        RadonPartition(first=[0, 1], second=[2], point=[Fraction(1, 1)])
    """
    exact = [_with_fractions(x) for x in check_coordinates(points)]
    check_integer(len(exact[0]), "the dimension", 1, MOST_DIMENSIONS)
    a = _dependence(exact[: len(exact[0]) + 2])
    a += [0] * (len(exact) - len(a))
    first = [i for i, amount in enumerate(a) if amount > 0]
    second = [i for i, amount in enumerate(a) if amount <= 0]
    weights = [Fraction(abs(amount), sum(a[i] for i in first)) for amount in a]
    point = [exact_total([(i, weights[i]) for i in first], xs) for xs in zip(*exact)]
    return RadonPartition(first, second, point, weights)


def _dependence(points: Points) -> list[int]:
    """Return whole numbers a, not all zero, with sum a_i (x_i, 1) = 0."""
    n = len(points)
    rows = [*zip(*points), [1] * n]
    rows += [[-value for value in row] for row in rows]  # at most 0, both ways round
    for i in range(n):
        unit = [int(j == i) for j in range(n)]
        if a := separating_weights([unit, *rows], [1] + [-1] * len(rows)):
            return a
    raise ValueError(
        f"these {n} points have no Radon partition: in {len(points[0])} dimensions it "
        f"takes {len(points[0]) + 2} to be sure of one"
    )
