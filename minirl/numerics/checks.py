"""Input checks. Each returns a clean copy, or raises a ValueError naming the place."""

import math
import operator
from collections.abc import Mapping, Sized
from itertools import starmap
from typing import Any

from minirl.numerics.tolerances import SLACK


def check_number(
    value: Any, name: str, low: float = -math.inf, high: float = math.inf
) -> float:
    """Return `value` as a finite float between `low` and `high`, inclusive."""
    try:
        number = math.ldexp(value, 0)  # unlike float(), this refuses text
    except (TypeError, OverflowError):
        raise ValueError(f"{name} must be a number, not {value!r}") from None
    if not math.isfinite(number):
        raise ValueError(f"{name} must be finite, not {number}")
    if not low <= value <= high:
        raise _out_of_range(value, name, low, high)
    return number


def check_positive(value: Any, name: str) -> float:
    """Return `value` as a finite float above zero."""
    number = check_number(value, name)
    if number <= 0:
        raise ValueError(f"{name} must be above 0, not {value}")
    return number


def check_integer(value: Any, name: str, low: int = 0, high: float = math.inf) -> int:
    """Return `value` as an int between `low` and `high`, inclusive."""
    try:
        integer = operator.index(value)
    except TypeError:
        raise ValueError(f"{name} must be a whole number, not {value!r}") from None
    if not low <= integer <= high:
        raise _out_of_range(integer, name, low, high)
    return integer


def _out_of_range(value: float, name: str, low: float, high: float) -> ValueError:
    span = f"at least {low}" if high == math.inf else f"between {low} and {high}"
    return ValueError(f"{name} must be {span}, not {value}")


def check_hashable(value: Any, name: str) -> Any:
    """Return `value` if it can be the key of a dict."""
    try:
        hash(value)
    except TypeError:
        raise ValueError(
            f"{name} must be hashable (numbers, text or tuples), not {value!r:.60}"
        ) from None
    return value


def check_list(items: Any, name: str, length: int | None = None) -> list[Any]:
    """Return any sequence as a list that is not empty, and has `length` if given."""
    if type(items) in (list, tuple) and items and length in (None, len(items)):
        return list(items)  # quickly, since every row of a table comes here
    if hasattr(items, "columns") and hasattr(items, "to_numpy"):
        items = items.to_numpy()  # a data frame would list its column names
    try:
        # Listing a dict or a string would quietly give its keys or its letters.
        listed = None if isinstance(items, str | Mapping) else list(items)
    except TypeError:
        listed = None
    if listed is None:
        kind = f"a {type(items).__name__}" if isinstance(items, Sized) else repr(items)
        raise ValueError(f"{name} must be a list, not {kind}")
    if not listed:
        raise ValueError(f"{name} is empty")
    if length is not None and len(listed) != length:
        entries = "entry" if len(listed) == 1 else "entries"
        raise ValueError(f"{name} has {len(listed)} {entries}, but needs {length}")
    return listed


def check_vector(values: Any, name: str, length: int | None = None) -> list[float]:
    """Return a sequence of finite numbers as a list of floats."""
    fits = type(values) is list and values and (length is None or length == len(values))
    listed = values if fits else check_list(values, name, length)
    try:
        if math.isfinite(math.hypot(*listed)):  # which, unlike float(), refuses text
            return list(map(float, listed))
    except (TypeError, OverflowError):
        pass  # the slower pass below finds the entry to blame
    return [check_number(value, f"{name}[{i}]") for i, value in enumerate(listed)]


def check_nonnegative(values: Any, name: str, length: int | None = None) -> list[float]:
    """Return a sequence of finite numbers, none below 0, as a list of floats."""
    vector = check_vector(values, name, length)
    check_number(min(vector), f"{name}[{vector.index(min(vector))}]", 0)
    return vector


def check_matrix(
    rows: Any, name: str, height: int | None = None, width: int | None = None
) -> list[list[float]]:
    """Return equally long rows of finite numbers as lists of floats."""
    listed, matrix = check_list(rows, name, height), []
    try:  # the whole table at once, as check_vector does a row
        lengths = set(map(len, listed)) if {*map(type, listed)} <= {list, tuple} else ()
        even = len(lengths) == 1 and 0 not in lengths and width in (None, *lengths)
        if even and math.isfinite(sum(starmap(math.hypot, listed))):
            return [[*map(float, row)] for row in listed]
    except (TypeError, OverflowError):
        pass
    for i, row in enumerate(listed):
        matrix.append(check_vector(row, f"{name}[{i}]", width))
        width = len(matrix[0])
    return matrix


def check_distribution(
    values: Any, name: str, length: int | None = None
) -> list[float]:
    """Return probabilities rescaled to sum to 1, if only rounding kept them from it."""
    probabilities = check_vector(values, name, length)
    total, least = sum(probabilities), min(probabilities)
    if least < 0:
        raise ValueError(
            f"{name}: the probability {least:g} is negative (the sum is {total:.10g})"
        )
    if abs(total - 1) > SLACK and not _rounding_explains(probabilities):
        raise ValueError(f"{name}: the probabilities sum to {total:.10g}, not 1")
    total = math.fsum(probabilities)
    return [p / total for p in probabilities]


def _rounding_explains(probabilities: list[float]) -> bool:
    """Say whether printing a distribution to 3 or more places could give these."""
    for places in range(3, 13):
        if all(round(p, places) == p <= 1 for p in probabilities):
            digits = [round(p * 10**places) for p in probabilities if p > 0]
            excess: int = sum(digits) - 10**places
            # Each is out by at most half a unit in the last place.
            return -len(digits) < 2 * excess <= len(digits)
    return False
