"""A sparse dictionary: the few points that stand in for all the others."""

import math
import pickle
from collections.abc import Iterable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

from minirl.approximation.features import Features, Sparse, check_function
from minirl.approximation.kernels import Kernel
from minirl.numerics.checks import check_list, check_number
from minirl.numerics.cholesky import substitute
from minirl.numerics.order import check_order
from minirl.numerics.records import short_repr
from minirl.numerics.sparse import SparseVector, dense, square
from minirl.numerics.tolerances import RANK_TOLERANCE

JITTER = RANK_TOLERANCE  # without it, close points in a row ruin the factor
MOST_POINTS = 1500  # every sample then costs millions of operations
MOST_LINKS = 700  # entries in a row of a factor, whose cost grows with their cube
MOST_REMEMBERED = 3000  # states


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
    # For each state met so far: how many points there were, and its coordinates.
    _found: dict[object, tuple[int, SparseVector]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    __repr__ = short_repr

    def __reduce__(self) -> tuple[Any, ...]:
        return KernelDictionary, (self.kernel, self.points, self.factor)

    def z(self, x: Any) -> SparseVector:
        """Return the coordinates that are not zero, by index. Each is found once."""
        known, z = self._found.get(key := state_key(x), (0, {}))
        if len(self._found) > MOST_REMEMBERED:
            self._found.clear()
        if known < len(self.points):
            k = enumerate(map(self.kernel, self.points[known:], repeat(x)), known)
            z = substitute(self.factor, k, self.kernel(x, x), z.copy())
            self._found[key] = len(self.points), z
        return z.copy()

    def coordinates(self, x: Any) -> list[float]:
        """Return z(x) = L^-1 k(x), for which z(x) . z(y) is about kernel(x, y)."""
        return dense(self.z(x), len(self.points))

    def novelty(self, x: Any) -> float:
        """Return kernel(x, x) - z(x) . z(x): what the points fail to capture of x."""
        return max(0.0, self.kernel(x, x) - square(self.z(x)))

    def phi(self, x: Any) -> Sparse:
        """Return the coordinates that are not zero, as (index, value) pairs."""
        return list(self.z(x).items())

    def features(self) -> Features:
        """Return the coordinates as features, for any linear method."""
        return Features(_check_any(self.points), self.phi)


def state_key(x: Any) -> object:
    """Return a state's contents as a key, even a list's, or else a unique key."""
    with suppress(pickle.PicklingError, AttributeError, TypeError):
        return pickle.dumps(x)
    return object()


def admit(dictionary: KernelDictionary, x: Any, threshold: float) -> None:
    """Add x to the dictionary if it is novel enough.

    Examples:
        >>> from minirl import linear_kernel
        >>> dictionary = KernelDictionary(linear_kernel)
        >>> for x in 2, 3:
        ...     admit(dictionary, x, 0.01)
        >>> dictionary.points, round(dictionary.coordinates(3)[0], 6)
        ([2], 3.0)
    """
    own, z, m = dictionary.kernel(x, x), dictionary.z(x), len(dictionary.points)
    novelty = own - square(z)
    _check_novelty(novelty, own, x, z, m)
    if novelty > max(threshold, 100 * JITTER) * own:
        dictionary.points.append(deepcopy(x))
        dictionary.factor.append([*dense(z, m), math.sqrt(novelty + JITTER * own)])


def sparse_dictionary(
    points: Iterable[Any], kernel: Kernel, *, threshold: float = 0.001
) -> KernelDictionary:
    """Keep each point, in order, whose novelty is above `threshold` * kernel(x, x).

    The novelty is kernel(x, x) - k(x)' K^-1 k(x), over the points kept so far: the test
    of approximate linear dependence (ALD). A dictionary holds at most 1,500 points, and
    a state may have up to 700 coordinates that are not zero.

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
    dictionary = KernelDictionary(check_kernel(kernel, threshold))
    for x in _check_points(list(points), kernel, name):
        admit(dictionary, x, threshold)
    return dictionary


def _check_points(
    points: list[tuple[int, Any]], kernel: Kernel, name: str
) -> list[Any]:
    for i, x in points:
        try:
            check_number(kernel(points[0][1], x), "the kernel")
        except ValueError as error:
            raise ValueError(f"{name}[{i}]: {error}") from None
    return [x for _, x in points]


def _check_any(points: list[Any]) -> int:
    if not points:
        raise ValueError("the kernel is 0 at every point, so nothing can be fitted")
    return len(points)


def check_kernel(kernel: Kernel, threshold: float) -> Kernel:
    """Refuse settings that no dictionary can have."""
    check_function(kernel, "kernel")
    if check_number(threshold, "threshold", 0) >= 1:
        raise ValueError(f"threshold must be below 1, not {threshold}")
    return kernel


def check_links(z: list[float]) -> list[float]:
    """Refuse a row that would make the work take many minutes."""
    if len(z) > MOST_LINKS and len(z) - z.count(0.0) > MOST_LINKS:
        raise ValueError(
            f"one state is linked to over {MOST_LINKS} dictionary points: use a wider "
            "kernel or a higher threshold. In gptd, episodes that are cut off link "
            "their states too, and in klstd they don't"
        )
    return z


def _check_novelty(novelty: float, own: float, x: Any, z: SparseVector, m: int) -> None:
    check_links([*z.values()])
    if not math.isfinite(novelty):
        raise ValueError(f"the kernel must be finite, and at {x!r} it is not")
    if own < 0 or novelty < -1e-3 * own:
        raise ValueError(f"the kernel is not positive semi-definite: see {x!r}")
    if m > MOST_POINTS:
        raise ValueError(
            f"the dictionary has passed {MOST_POINTS:,} points: use fewer states, a "
            "wider kernel or, where there is one, a higher threshold"
        )
