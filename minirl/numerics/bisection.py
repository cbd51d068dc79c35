"""Finding where an increasing function crosses zero."""

import math
from collections.abc import Callable
from functools import cache

Function = Callable[[float], float]
Solver = Callable[[Function, float, float], float]  # given f, low and high


def bisect(f: Function, low: float, high: float, tol: float = 1e-12) -> float:
    """Return a point within `tol` of a zero of f, given f(low) <= 0 <= f(high)."""
    middle = (low + high) / 2
    while high - low > 2 * tol and low < middle < high:
        if f(middle) < 0:
            low = middle
        else:
            high = middle
        middle = (low + high) / 2
    return middle


def dekker(f: Function, low: float, high: float, tol: float = 1e-12) -> float:
    """Do as `bisect` does, by Dekker's method: secant steps, where they are safe."""
    f, least = cache(f), max(tol / 2, math.ulp(abs(low) + abs(high)))
    last, best, far = low, high, low  # a zero lies between best and far
    while True:
        if abs(f(far)) < abs(f(best)):
            last, best, far = best, far, best
        if abs(best - far) <= 2 * least:
            return best
        middle, rise = (best + far) / 2, f(best) - f(last)
        x = best - f(best) * (best - last) / rise if rise else middle
        if abs(x - best) < least:  # step over the zero, so that far closes in too
            x = best + math.copysign(least, far - best)
        if not min(best, middle) < x < max(best, middle):
            x = middle
        if (f(x) < 0) == (f(far) < 0):
            far = best
        last, best = best, x
