"""What results and long runs have in common."""

import dataclasses
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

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


def cached_from(*names: str) -> Callable[[Callable[[Any], T]], Callable[[Any], T]]:
    """Cache a record's one derived value, until a list of these names is changed."""

    def decorate(method: Callable[[Any], T]) -> Callable[[Any], T]:
        @wraps(method)
        def cached(record: Any) -> T:
            lists, kept = [getattr(record, name) for name in names], vars(record)
            if kept.get("_lists") != lists:
                kept.update(_cached=method(record), _lists=list(map(list, lists)))
            answer: T = kept["_cached"]
            return answer

        return cached

    return decorate
