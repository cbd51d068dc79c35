"""Telling a caller that the right arguments came in the wrong order."""

from collections.abc import Callable
from itertools import permutations, repeat
from numbers import Real
from typing import Any


def _has(*members: str) -> Callable[[Any], bool]:
    return lambda given: any(map(hasattr, repeat(given), members))


def _is_table(given: Any) -> bool:
    if not hasattr(given, "__len__"):
        return False
    first = next(iter(given), None)
    is_row = hasattr(first, "__len__") and not isinstance(first, str)
    return is_row or hasattr(given, "columns")  # a data frame lists its column names


def _is_list(given: Any) -> bool:
    return hasattr(given, "__len__") and not _is_table(given)


# What an argument of each name looks like.
KINDS: dict[str, Callable[[Any], bool]] = {
    "mdp": _has("outcomes"),
    "simulator": _has("step"),
    "hmm": _has("emission"),
    "sequences": _has("__iter__"),
    "grid": _has("bounds"),
    "concepts": _has("__call__", "find"),
    "attributes": _has("items"),
    "rng": _has("random"),
    "features": _has("phi"),
    "model": _has("phi", "encode", "weights"),
    "policy": _has("__call__", "__len__"),
    "n_actions": _has("__call__", "__index__"),
    "width": _has("__float__", "__len__"),
    **dict.fromkeys(["steps", "rounds", "cell", "m", "n", "s"], _has("__index__")),
    **dict.fromkeys(["gamma", "lam", "xi"], lambda given: isinstance(given, Real)),
    **dict.fromkeys(["kernel", "fit", "dynamics"], callable),
    **dict.fromkeys(["samples", "X"], _is_table),
    **dict.fromkeys(["y", "ys", "lams", "values"], _is_list),
    **dict.fromkeys(["states", "xs", "points", "support", "rows"], _has("__len__")),
    **dict.fromkeys(["examples", "labels", "rewards", "weights"], _has("__len__")),
    "observations": _has("__len__"),
}


def check_order(function: str, **arguments: Any) -> None:
    """Refuse arguments that would suit their names only in another order."""

    def suit(values: Any) -> bool:
        return all(KINDS[name](value) for name, value in zip(arguments, values))

    given = arguments.values()
    if not suit(given) and any(map(suit, permutations(given))):
        call = f"{function}({', '.join(arguments)})"
        raise ValueError(f"the arguments are in the wrong order: call {call}")
