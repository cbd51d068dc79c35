"""The two ways in which learning goes wrong: running away, and stopping short."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from minirl.approximation.features import Sparse
from minirl.approximation.models import Model
from minirl.learning.driver import Log, error_of, reward_of
from minirl.numerics.checks import check_number
from minirl.numerics.errors import ConvergenceError, DivergenceError
from minirl.numerics.linear import Vector
from minirl.numerics.tolerances import ROUNDING

ABSURD = 100  # an estimate this many times any possible value has diverged
UNSETTLED = 0.1  # values that are still off by this share are not returned
STEADY = 0.25  # a feature that varies by less than this share is nearly constant


def largest_return(reward: float, gamma: float, steps: float) -> float:
    """Return a bound on the return from `steps` rewards, none larger than `reward`."""
    return reward * (steps if gamma == 1 else min(steps, 1 / (1 - gamma)))


@dataclass
class Extremes:
    """What a run has met so far, and so what an estimate could honestly be."""

    steps: int = 0
    reward: float = 0.0
    first_estimate: float = 0.0


def check_bounded(
    log: Log, model: Model, w: Vector, gamma: float, seen: Extremes
) -> None:
    """Raise if the estimate at an episode's worst or last step has run away."""
    if not log:
        return
    rewards, errors = list(map(reward_of, log)), list(map(abs, map(error_of, log)))
    check_number(sum(rewards), "every reward")
    seen.steps += len(log)
    seen.reward = max(seen.reward, *map(abs, set(rewards)))
    earned, first = largest_return(seen.reward, gamma, seen.steps), model.weights
    for x, a, _, _ in log[errors.index(max(errors))], log[-1]:
        estimate = model.value(w, x, a)
        if abs(estimate) <= ABSURD * (earned + seen.first_estimate):
            continue
        # The first weights may explain it, even if their terms cancel.
        size = sum(abs(slope) for _, slope in model.gradient(first, x, a))
        seen.first_estimate = max(
            seen.first_estimate,
            abs(model.value(first, x, a)),
            size * max(map(abs, first)),
        )
        if not abs(estimate) <= ABSURD * (earned + seen.first_estimate):  # or is NaN
            raise diverged(estimate, f"at step {seen.steps}") from None


def check_errors(log: Log, estimates: Vector, first_error: float) -> None:
    """Raise if steps taken with the final weights show that the values are far off.

    At TD's limit the errors are orthogonal to the estimates v. If they plainly are not,
    the best multiple of v is (1 + c) v, with c = sum(v error) / sum(v (r - error)).
    """
    unit = max([first_error, *map(abs, estimates)]) or 1.0
    v = [estimate / unit for estimate in estimates]
    pulls = [vi * error / unit for vi, (*_, error) in zip(v, log)]
    curvature = sum(vi * (r - error) / unit for vi, (*_, r, error) in zip(v, log))
    pull, largest = abs(sum(pulls)), max(map(abs, v), default=0.0)
    if pull > 4 * math.hypot(*pulls) and pull * largest > UNSETTLED * abs(curvature):
        raise ConvergenceError(
            "the values were still moving when the default budget ran out: give more "
            "steps or passes, or use lstd or lspi, which go straight to the limit"
        )


def check_features_vary(xs: list[Sparse]) -> None:
    """Raise if two features are nearly constant: no test of the errors need show it."""
    always = {i for x in xs[:1] for i, _ in x}
    always = set(nearly_constant(xs[::100], always))  # a quick look rules most out
    for x in xs:
        always &= {i for i, _ in x}
    if len(steady := nearly_constant(xs, always)) > 1:
        check_centred(steady, ConvergenceError, "gradient steps")


def nearly_constant(xs: Iterable[Sparse], among: set[int]) -> dict[int, set[float]]:
    """Return the values that each of these features takes, if they are all close."""
    taken: dict[int, set[float]] = {}
    for x in xs if among else ():
        for i, value in x:
            if i in among:
                taken.setdefault(i, set()).add(value)
    return {
        i: v for i, v in taken.items() if max(v) - min(v) < STEADY * max(map(abs, v))
    }


def check_centred(
    steady: dict[int, set[float]], error: type[Exception], why: str
) -> None:
    """Refuse a nearly constant feature that does vary, such as a date."""
    for i, values in sorted(steady.items()):
        low, high = min(values), max(values)
        if high - low > ROUNDING * abs(high):
            raise error(
                f"the feature of weight {i} only runs from {low:.12g} to {high:.12g}, "
                f"so {why} can't tell it from the others: centre it, by subtracting "
                "a typical value from the input"
            )


def diverged(estimate: float, when: str) -> DivergenceError:
    """Return the error for an estimate that has run away, with advice."""
    return DivergenceError(
        f"an estimate reached {estimate:.3g} {when}, far beyond any possible value.\n"
        "Try a smaller alpha, or leave it out to have it fitted to the features.\n"
        "Off-policy updates can diverge at any alpha: if so, learn on-policy, or use\n"
        "a table, state aggregation or a lower gamma."
    )
