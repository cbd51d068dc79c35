"""A sparse dictionary: the few points that stand in for all the others."""

import math
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from minirl.approximation.features import Features, Sparse, check_function
from minirl.approximation.kernels import Kernel
from minirl.numerics.checks import check_list, check_number
from minirl.numerics.factorisation import cholesky_row, forward_substitute
from minirl.numerics.linear import dot
from minirl.numerics.order import check_order
from minirl.numerics.records import short_repr
from minirl.numerics.tolerances import RANK_TOLERANCE

MOST_POINTS = 1500  # every sample then costs millions of operations


@dataclass(frozen=True)
class KernelDictionary:
    """Some points, and the Cholesky factor L of their kernel matrix K = L L'.

    Examples:
        >>> from minirl import linear_kernel
        >>> dictionary = sparse_dictionary([(2, 0, 0), (1, 1, 0)], linear_kernel)
        >>> [round(z, 6) for z in dictionary.coordinates((3, 4, 5))]
        [3.0, 4.0]
        >>> round(dictionary.novelty((3, 4, 5)), 6)
        25.0
    """

    kernel: Kernel = field(repr=False)
    points: list[Any] = field(default_factory=list)
    factor: list[list[float]] = field(default_factory=list, repr=False)

    __repr__ = short_repr

    def coordinates(self, x: Any) -> list[float]:
        """Return z(x) = L^-1 k(x), for which z(x) . z(y) is about kernel(x, y)."""
        return forward_substitute(self.factor, [self.kernel(p, x) for p in self.points])

    def novelty(self, x: Any) -> float:
        """Return kernel(x, x) - z(x) . z(x): what the points fail to capture of x."""
        z = self.coordinates(x)
        return max(0.0, self.kernel(x, x) - dot(z, z))

    def phi(self, x: Any) -> Sparse:
        """Return the coordinates that are not zero, as (index, value) pairs."""
        return [(j, z) for j, z in enumerate(self.coordinates(x)) if z]

    def features(self) -> Features:
        """Return the coordinates as features, for any linear method."""
        if not self.points:
            raise ValueError("the kernel is 0 at every point, so nothing can be fitted")
        return Features(len(self.points), self.phi)


def admit(dictionary: KernelDictionary, x: Any, threshold: float) -> list[float]:
    """Add x to the dictionary if it is novel enough. Return its coordinates.

    Examples:
        >>> from minirl import linear_kernel
        >>> dictionary = KernelDictionary(linear_kernel)
        >>> [round(admit(dictionary, x, 0.01)[0], 6) for x in (2, 3)], dictionary
        ([2.0, 3.0], KernelDictionary(points=[2]))
    """
    k = [dictionary.kernel(point, x) for point in dictionary.points]
    own = dictionary.kernel(x, x)
    z, novelty = cholesky_row(dictionary.factor, k, own)
    _check_novelty(novelty, own, x, len(z))
    jitter = RANK_TOLERANCE * own  # without it, close points in a row ruin the factor
    if novelty <= max(threshold * own, 100 * jitter):
        return z
    diagonal = math.sqrt(novelty + jitter)
    dictionary.points.append(deepcopy(x))
    dictionary.factor.append([*z, diagonal])
    return [*z, novelty / diagonal]


def sparse_dictionary(
    points: Iterable[Any], kernel: Kernel, *, threshold: float = 0.001
) -> KernelDictionary:
    """Keep each point, in order, whose novelty is above `threshold` * kernel(x, x).

    The novelty is kernel(x, x) - k(x)' K^-1 k(x), over the points kept so far: the test
    of approximate linear dependence (ALD). A dictionary holds at most 1,500 points.

    Examples:
        >>> from minirl import gaussian_kernel
        >>> sparse_dictionary([0, 0.1, 2, 0, 1], gaussian_kernel(1), threshold=0.1)
        KernelDictionary(points=[0, 2, 1])
    """
    check_order("sparse_dictionary", points=points, kernel=kernel)
    numbered = enumerate(check_list(points, "points"))
    return build_dictionary(numbered, kernel, threshold, "points")


def build_dictionary(
    points: Iterable[tuple[int, Any]], kernel: Kernel, threshold: float, name: str
) -> KernelDictionary:
    """Run `sparse_dictionary` on pairs (i, x). An error at x is blamed on name[i]."""
    check_kernel(kernel, threshold)
    dictionary = KernelDictionary(kernel)
    for i, x in points:
        try:
            admit(dictionary, x, threshold)
        except ValueError as error:
            raise ValueError(f"{name}[{i}]: {error}") from None
    return dictionary


def check_kernel(kernel: Kernel, threshold: float) -> None:
    """Refuse settings that no dictionary can have."""
    check_function(kernel, "kernel")
    if check_number(threshold, "threshold", 0) >= 1:
        raise ValueError(f"threshold must be below 1, not {threshold}")


def _check_novelty(novelty: float, own: float, x: Any, size: int) -> None:
    if not math.isfinite(novelty):
        raise ValueError(f"the kernel must be finite, and at {x!r} it is not")
    if own < 0 or novelty < -1e-3 * own:
        raise ValueError(f"the kernel is not positive semi-definite: see {x!r}")
    if size > MOST_POINTS:
        raise ValueError(
            f"the dictionary has passed {MOST_POINTS:,} points: use fewer states, a "
            "wider kernel or, where there is one, a higher threshold"
        )
