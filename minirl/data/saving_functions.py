"""The reader's own functions: a file keeps some of their answers, to know them by."""

import math
import operator
import reprlib
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from minirl.approximation.features import Features, check_phi
from minirl.approximation.models import Model
from minirl.approximation.network import Activation
from minirl.learning.samples import action_count
from minirl.numerics.checks import check_integer
from minirl.numerics.sparse import combine
from minirl.numerics.tolerances import ROUNDING, TIE
from minirl.supervised.losses import Loss

WHOLE = [0, 1, 2, 3, 5, 8, 13, 21, 55, 144, 987]
FRACTIONS = [0.013, 0.21, -0.047, 0.83, -0.37, 0.58, -1.1, 2.7, 31.4]
LONGEST_TUPLE, MOST_POINTS = 32, 8
TYPES = {"features": Features, "model": Model, "loss": Loss, "activation": Activation}


class FunctionError(ValueError):
    """A function of the reader's is missing at loading, or is not the one saved."""


def _features(features: Features, s: Any) -> list[float]:
    pairs = sorted(combine([(1.0, check_phi(features, s))]))
    entries = [(operator.index(j), value) for j, value in pairs if value]
    return [features.size, *[number for entry in entries for number in entry]]


def _model(model: Model, s: Any) -> list[float]:
    w, x = [math.sin(i + 1) for i in range(len(model.weights))], model.encode(s)
    return [len(w), *[model.value(w, x, a) for a in range(model.n_actions)]]


def _dynamics(dynamics: Any, pair: Any) -> list[float]:
    reward, landings = dynamics(*pair)
    return [
        reward,
        *[y for p, means, spreads in landings for y in (p, *means, *spreads)],
    ]


# What each role answers to an input, as a list of numbers.
ANSWERS: dict[str, Callable[[Any, Any], list[float]]] = {
    "features": _features,
    "model": _model,
    "dynamics": _dynamics,
    "loss": lambda loss, z: [loss.value(z), loss.derivative(z)],
    "activation": lambda unit, z: [unit.output(z), unit.slope(unit.output(z))],
    "kernel": lambda kernel, pair: [kernel(*pair)],
    "n_actions": lambda count, s: [count(s)],
}


def fingerprint(
    x: Any, place: str, states: list[Any] | None, points: list[Any]
) -> tuple[str, list[list[Any]]]:
    """Return the name under which `load` will ask for x, and some [input, answer]s."""
    role = role_of(x, place)
    for inputs in trial_inputs(role, plain(states), plain(points[:MOST_POINTS])):
        if answers := [[s, y] for s in inputs if (y := answer(role, x, s))]:
            return role, answers
    if role == "n_actions":
        return role, []  # no value depends on it, but only which values are compared
    raise ValueError(
        f"{place} is your own {role}, and none of its answers could be taken: "
        + ("make it work on lists" if role == "kernel" else "pass states=[...] to save")
    )


def role_of(x: Any, place: str) -> str:
    """Tell what x is for, from its type or the name of the field that holds it."""
    for role, kind in TYPES.items():
        if isinstance(x, kind):
            return role
    field = place.rpartition(".")[2].replace("available", "n_actions")
    if callable(x) and field in ANSWERS:
        return field
    if callable(x) and field == "predictor":
        raise ValueError(
            "what your own regressor has learned can't be saved: pickle the result, or "
            "fit with extra_trees, table_regressor or least_squares(...).value"
        )
    raise ValueError(f"{place} is of the type {type(x).__name__}, which can't be saved")


def trial_inputs(role: str, states: Any, points: Any) -> Iterator[list[Any]]:
    """Yield lists of inputs, until one suits a function whose inputs we don't know."""
    if role == "kernel":
        yield [[x, y] for i, x in enumerate(points) for y in points[i : i + 3]]
    elif role in ("loss", "activation"):
        yield FRACTIONS
    elif role == "dynamics":
        for inputs in trial_inputs("features", states, points):
            yield [[s, a] for s in inputs for a in range(3)]
    else:
        yield states or []
        yield WHOLE + FRACTIONS
        for n in range(1, LONGEST_TUPLE + 1):
            # Every entry of the first few is small, in case it indexes a short axis.
            small = [
                tuple(i >> j % 3 & 1 for j in range(n)) for i in range(min(2**n, 8))
            ]
            yield small + [
                tuple(numbers[(i + j) % len(numbers)] for j in range(n))
                for numbers in (WHOLE[2:], FRACTIONS)
                for i in range(len(numbers))
            ]


def answer(role: str, x: Any, s: Any) -> list[float] | None:
    """Return x's answer to the input s, or None if it has none."""
    try:
        with warnings.catch_warnings(action="ignore"):
            numbers = [y if type(y) is int else float(y) for y in ANSWERS[role](x, s)]
        return numbers if all(map(math.isfinite, numbers)) else None
    except Exception:  # a function may refuse an unsuitable input in any way
        return None


def plain(x: Any) -> Any:
    """Return x as it will come back from a file: arrays as lists, and plain tuples."""
    if isinstance(x, list | tuple):
        return (list if isinstance(x, list) else tuple)(map(plain, x))
    return x.tolist() if hasattr(x, "tolist") else x


def check_given(role: str, own: dict[str, Any], answers: list[list[Any]]) -> Any:
    """Return the caller's function for a role, if it gives the saved answers."""
    if role not in ANSWERS:
        raise ValueError(f"no function has the role {role!r}")
    if role not in own:
        hint = ", as a number or simulator.n_actions" if role == "n_actions" else ""
        raise FunctionError(
            f"it was made with your own {role}, so pass {role}= to load{hint}"
        )
    given = own[role]
    if role == "n_actions" and not callable(given):
        given = partial(action_count, given, check_integer(given, "n_actions", 1))
    if not (isinstance(given, TYPES[role]) if role in TYPES else callable(given)):
        wanted = TYPES[role].__name__ if role in TYPES else "function"
        raise FunctionError(
            f"{role}= needs the type {wanted}, not {type(given).__name__}"
        )
    for s, saved in answers:
        found = answer(role, given, s) or []
        if len(found) != len(saved) or not all(map(_close, found, saved)):
            raise FunctionError(
                f"{role}= is not what was saved: at {s!r} it answers "
                f"{reprlib.repr(found or None)}, not {reprlib.repr(saved)}"
            )
    return given


def _close(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=TIE, abs_tol=ROUNDING)
