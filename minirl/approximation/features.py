"""The one format that all features share, and the general ways to build them."""

import reprlib
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, compress
from math import isfinite
from typing import Any, Self, SupportsIndex

from minirl.numerics.checks import check_integer, check_list, check_matrix, check_vector
from minirl.numerics.linear import Matrix

Sparse = Sequence[tuple[int, float]]  # the (index, value) pairs that are not zero
Recipe = tuple[Callable[..., Any], tuple[Any, ...]]  # a function, and its arguments
MOST_FEATURES = 100_000_000  # their weights alone would fill a few gigabytes
FEWER = "use fewer features, such as those of hashed_tile_coding"


def unknown(j: int) -> float:
    """The scale of features that come in the user's own units."""
    return 0.0


def unit(j: int) -> float:
    """The scale of features that reach about 1."""
    return 1.0


def never(j: int) -> bool:
    """The `bump` of features that have none."""
    return False


def always(j: int) -> bool:
    """The `bump` of features that are all bumps."""
    return True


@dataclass(frozen=True)
class Features:
    """A map `phi` from an input to the non-zero entries of a vector of `size`.

    Attributes:
        scale: `scale(j)` is the size that feature j is known to reach, such as 1 for
            a bump. It is 0 where that isn't known, and then the data have to tell.
        bump: `bump(j)` says whether feature j fades away on all sides of a peak.
            Least squares holds down the bumps that no sample comes near.

    Examples:
        >>> line = Features(2, lambda x: [(0, 1.0), (1, x)])
        >>> line.phi(3.0)
        [(0, 1.0), (1, 3.0)]
    """

    size: int
    phi: Callable[[Any], Sparse] = field(repr=False)
    scale: Callable[[int], float] = field(default=unknown, repr=False, kw_only=True)
    bump: Callable[[int], bool] = field(default=never, repr=False, kw_only=True)
    _recipe: Recipe | None = field(default=None, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        _check_size(self.size)

    def made_by(self, maker: Callable[..., Any], *arguments: Any) -> Self:
        """Note the call that makes these features, since `phi` can't be stored."""
        vars(self).update(_recipe=(maker, arguments))
        return self

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        return self._recipe or super().__reduce_ex__(protocol)

    def dense(self, x: Any) -> list[float]:
        """Return phi(x) with its zeros written out.

        Examples:
            >>> Features(3, lambda s: [(s, 1.0)]).dense(1)
            [0.0, 1.0, 0.0]
        """
        vector = [0.0] * self.size
        for i, value in self.phi(x):
            vector[i] += value
        return vector


def aggregation(group_of: Callable[[Any], int], n_groups: int) -> Features:
    """Return one indicator for each group: phi_j(x) = 1 if group_of(x) = j, else 0.

    Examples:
        >>> tens = aggregation(lambda s: s // 10, 3)
        >>> tens.dense(17)
        [0.0, 1.0, 0.0]
    """
    check_function(group_of, "group_of")
    last = check_integer(n_groups, "n_groups", 1) - 1

    def phi(x: Any) -> Sparse:
        group = group_of(x)
        if type(group) is not int or not 0 <= group <= last:
            group = check_index(group, f"the index of {x!r}", last)
        return [(group, 1.0)]

    return Features(last + 1, phi, scale=unit).made_by(aggregation, group_of, n_groups)


def check_index(group: Any, name: str, last: int) -> int:
    """Return a whole number from 0 to `last`. A truth value counts as 0 or 1."""
    # A comparison in NumPy gives a truth value that is not a whole number to Python.
    plain = group.item() if hasattr(group, "item") else group
    return check_integer(plain, name, 0, last)


def function_features(functions: Sequence[Callable[[Any], float]]) -> Features:
    """Return the features phi_j(x) = functions[j](x).

    Examples:
        >>> function_features([abs, lambda x: x * x]).dense(-3)
        [3.0, 9.0]
    """
    listed = check_list(functions, "functions")
    for j, f in enumerate(listed):
        check_function(f, f"functions[{j}]")
    features = Features(len(listed), lambda x: nonzero([f(x) for f in listed]))
    return features.made_by(function_features, listed)


def check_phi(features: Features, s: Any) -> Sparse:
    """Return phi(s) in floats, if its indices are in range and its values finite."""
    if features._recipe:  # built-in features have seen to that
        return features.phi(s)
    x, size, floats = features.phi(s), features.size, True
    for j, feature in x:
        if not 0 <= j < size:  # it would reach into another action's block
            raise ValueError(f"phi({s}) has index {j}, outside 0 to {size - 1}")
        if not isfinite(feature):
            raise ValueError(f"feature {j} of phi({s}) is not finite: {feature}")
        if type(feature) is not float:  # sums of 32-bit floats would lose too much
            floats = False
    return x if floats else [(j, float(feature)) for j, feature in x]


def check_function(f: object, name: str) -> None:
    """Refuse something that cannot be called."""
    if not callable(f):
        raise ValueError(f"{name} must be a function, not {reprlib.repr(f)}")


def nonzero(values: Sequence[float]) -> Sparse:
    """Return the (index, value) pairs of a feature vector, which must be finite."""
    return list(compress(enumerate(check_vector(values, "phi(x)")), values))


def matrix_features(rows: Matrix) -> Features:
    """Return the features of numbered states, given as a matrix: phi(s) = rows[s].

    Examples:
        >>> matrix_features([[1, 0], [1, 2]]).phi(1)
        [(0, 1.0), (1, 2.0)]
    """
    matrix = check_matrix(rows, "rows")
    table, last = [tuple(nonzero(row)) for row in matrix], len(matrix) - 1
    largest = [max(map(abs, column)) for column in zip(*matrix)]

    def phi(s: int) -> Sparse:
        return list(table[check_integer(s, "the state", 0, last)])

    features = Features(len(largest), phi, scale=largest.__getitem__)
    return features.made_by(matrix_features, matrix)


def concatenate_features(parts: Sequence[Features]) -> Features:
    """Return the features of all the parts, one block after another.

    Examples:
        >>> sign = aggregation(lambda x: int(x > 0), 2)
        >>> concatenate_features([sign, function_features([abs])]).dense(-3)
        [1.0, 0.0, 3.0]
    """
    parts = _check_parts(parts)
    features = _in_blocks(parts, lambda x: range(len(parts)))
    return features.made_by(concatenate_features, parts)


def with_constant(features: Features) -> Features:
    """Return these features with a constant 1 in front of them.

    Examples:
        >>> with_constant(function_features([abs])).dense(-3)
        [1.0, 3.0]
    """
    constant = Features(1, lambda x: [(0, 1.0)], scale=unit)
    return concatenate_features([constant, features]).made_by(with_constant, features)


def partitioning(part_of: Callable[[Any], int], parts: Sequence[Features]) -> Features:
    """Return a block of features for each part; only block part_of(x) is not zero.

    Examples:
        >>> flat = function_features([lambda x: 1])
        >>> line = function_features([lambda x: 1, lambda x: x])
        >>> hinge = partitioning(lambda x: int(x > 0), [flat, line])
        >>> hinge.dense(-3), hinge.dense(3)
        ([1.0, 0.0, 0.0], [0.0, 1.0, 3.0])
    """
    check_function(part_of, "part_of")
    parts = _check_parts(parts)
    last = len(parts) - 1
    features = _in_blocks(
        parts, lambda x: [check_index(part_of(x), "part_of(x)", last)]
    )
    return features.made_by(partitioning, part_of, parts)


def _in_blocks(
    parts: list[Features], active: Callable[[Any], Sequence[int]]
) -> Features:
    """Move each part past those before it. `active(x)` lists the parts that x uses."""
    offsets = list(accumulate([part.size for part in parts], initial=0))

    def phi(x: Any) -> Sparse:
        return [
            (offsets[b] + i, value)
            for b in active(x)
            for i, value in check_phi(parts[b], x)
        ]

    def ask_part(attribute: str, j: int) -> Any:
        b = bisect_right(offsets, j) - 1
        return getattr(parts[b], attribute)(j - offsets[b])

    scale, bump = partial(ask_part, "scale"), partial(ask_part, "bump")
    return Features(offsets[-1], phi, scale=scale, bump=bump)


def _check_size(size: int) -> None:
    if check_integer(size, "the number of features", 1) > MOST_FEATURES:
        raise ValueError(
            f"the number of features must be at most {MOST_FEATURES:,}, not "
            f"{size:,}: {FEWER}"
        )


def _check_parts(parts: Sequence[Features]) -> list[Features]:
    listed = check_list(parts, "parts")
    for j, part in enumerate(listed):
        if not isinstance(part, Features):
            raise ValueError(f"parts[{j}] must be Features, not {part!r}")
    return listed
