"""A concept class is one function: find a concept with these labels, or say no."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from minirl.numerics.checks import check_list, check_matrix, check_number
from minirl.numerics.order import check_order

Point = Any
Points = Sequence[Point]  # inputs of whatever kind the class labels
Labels = Sequence[int]  # +1 for a point inside the concept, -1 for a point outside
Concept = Callable[[Point], int]  # +1 or -1; True and False serve too
Finder = Callable[[Points, Labels], Concept | None]
"""Returns a concept that gives the points these labels, or None."""

MOST_WORK = 32_000_000  # steps: a minute at most, and enough for any 20 points


@dataclass(frozen=True)
class ConceptClass:
    """A set of concepts, known by its `find` function. A bare `find` serves as one.

    Attributes:
        find: `find(points, labels)` returns a concept that gives each point its label,
            or None if the class has none.
        check: Turns the caller's points into clean ones, once, or raises ValueError.
        ceiling: A proved bound on the labelings of any points as many as these, and of
            their shape. It is used only to refuse a search that would take too long.
        cost: The steps that a call of `find` can take for each of these points. A
            step is a comparison or two.

    Examples:
        >>> def find_constant(points, labels):
        ...     return (lambda x: labels[0]) if len(set(labels)) == 1 else None
        >>> constants = ConceptClass(find_constant, ceiling=lambda points: 2)
        >>> find_concept(constants, ["a", "b"], [1, -1]) is None
        True
    """

    find: Finder
    check: Callable[[Points], list[Point]] = list
    ceiling: Callable[[Points], int] = lambda points: 1 << len(points)
    cost: Callable[[Points], int] = lambda points: 1

    def __repr__(self) -> str:
        return f"ConceptClass({getattr(self.find, '__name__', 'find')})"


Concepts = ConceptClass | Finder  # a concept class, or just its finder


def find_concept(concepts: Concepts, points: Points, labels: Labels) -> Concept | None:
    """Return a concept h of the class with h(points[i]) = labels[i], or None.

    Examples:
        >>> from minirl import intervals
        >>> find_concept(intervals(1), [1, 2, 3], [-1, 1, 1])
        Intervals(spans=[(2, 3)])
    """
    check_order("find_concept", concepts=concepts, points=points, labels=labels)
    concepts = check_class(concepts)
    points = concepts.check(check_list(points, "points"))
    labels = check_labels(labels, len(points))
    check_work(len(points) * concepts.cost(points), "deciding this labeling")
    return confirmed(concepts, points, labels)


def confirmed(concepts: ConceptClass, points: Points, labels: Labels) -> Concept | None:
    """Call `find`, and make sure that the concept it returns does give the labels."""
    h = concepts.find(list(points), list(labels))
    if h is None:
        return None
    if not callable(h):
        raise ValueError(f"a class must return a function of x or None, not {h!r}")
    given = [label_of(h, x) for x in points]
    if given != list(labels):
        raise ValueError(f"for {labels}, the class gave a concept that says {given}")
    return h


def label_of(h: Concept, x: Point) -> int:
    """Return h(x) as +1 or -1."""
    return 1 if h(x) > 0 else -1


def with_label(label: int, points: Points, labels: Labels) -> list[Point]:
    """Return the points that have this label."""
    return [x for x, y in zip(points, labels) if y == label]


def check_labels(labels: Labels, count: int) -> list[int]:
    """Return this many labels, each +1 or -1."""
    listed = check_list(labels, "labels", count)
    for i, label in enumerate(listed):
        if label not in (-1, 1):
            raise ValueError(f"labels[{i}] must be +1 or -1, not {label!r}")
    return [int(label) for label in listed]


def check_class(concepts: Concepts) -> ConceptClass:
    """Return a class as it is, and wrap a bare `find` function."""
    if isinstance(concepts, ConceptClass):
        return concepts
    if not callable(concepts):
        raise ValueError("a class is a function; to list concepts, use finite_class")
    if getattr(concepts, "__annotations__", {}).get("return") is ConceptClass:
        name = concepts.__name__
        raise ValueError(f"{name} makes a class, so call it first: {name}(...)")
    return ConceptClass(concepts)


def check_coordinates(points: Points) -> list[tuple[Any, ...]]:
    """Return equally long tuples of finite numbers, none of them rounded."""
    check_matrix(points, "points")
    return [tuple(unrounded(value, "points") for value in x) for x in points]


def unrounded(value: Any, name: str) -> Any:
    """Return a finite number as a float, unless it is whole or a Fraction."""
    number = check_number(value, name)
    if type(value) in (float, Fraction):
        return value
    return int(value) if hasattr(value, "denominator") else number


def reading_cost(points: Points) -> int:
    """Return the `cost` of a `find` that looks at every coordinate."""
    return 1 + len(points[0]) // 6


def check_work(steps: int, job: str) -> None:
    """Refuse a job that could take more than `MOST_WORK` steps."""
    if steps > MOST_WORK:
        raise ValueError(
            f"{job} could take more than the limit of {MOST_WORK:,} steps: such "
            "searches can be exponential, so use fewer points"
        )
