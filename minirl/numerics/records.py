"""What results and long runs have in common."""

import dataclasses
from collections.abc import Callable
from typing import Any, TypeVar, cast

T = TypeVar("T")
Progress = Callable[[float], object]  # told what fraction of the work is done
MOST_SHOWN = 6


def short_repr(record: Any) -> str:
    """Show a dataclass with its floats rounded and its long lists cut short."""
    shown = [
        f"{field.name}={_brief(getattr(record, field.name))}"
        for field in dataclasses.fields(record)
        if field.repr
    ]
    return f"{type(record).__name__}({', '.join(shown)})"


def _brief(value: object) -> str:
    if isinstance(value, float):
        return repr(float(f"{value:.4g}") + 0.0)  # adding zero turns -0.0 into 0.0
    if not isinstance(value, list):
        return repr(value)
    if len(value) <= MOST_SHOWN:
        return f"[{', '.join(map(_brief, value))}]"
    return f"[{', '.join(map(_brief, value[:3]))}, ... {len(value) - 3} more]"


def cached(record: Any, derive: Callable[..., T], *lists: Any) -> T:
    """Return derive(*lists), which a record keeps until one of those is changed."""
    if vars(record).get("_lists") != lists:
        vars(record).update(_cached=derive(*lists), _lists=tuple(map(list, lists)))
    return cast(T, record._cached)
