"""Going on from a result: its weights start the model, and its curves carry on."""

import math
from dataclasses import replace
from typing import Any, TypeGuard

from minirl.approximation.models import Model, no_inputs
from minirl.approximation.value_function import Estimate
from minirl.learning.coverage import Support
from minirl.learning.driver import Budget, Curves
from minirl.learning.schedules import DEFAULTS, PolynomialDecay, Schedule

UNKNOWN_SHARE = 0.01  # of all the training, for a result that has no curves


def is_result(given: Any) -> TypeGuard[Estimate]:
    """Say whether this is a learner's result, and not a model or features."""
    return hasattr(given, "model") and hasattr(given, "weights")


def resumed_model(result: Estimate) -> Model:
    """Return the result's model, with the learned weights as its first ones."""
    model = result.model
    if not result.weights:
        raise ValueError("this result has no weights for a gradient step to improve")
    support = getattr(model.encode, "__self__", None)
    if isinstance(support, Support):  # new experience may try what the old did not
        model = replace(support.model, scales=model.scales)
    if model.inner and not any(model.scales[: model.inner]):
        model = replace(model, inputs=no_inputs)  # measuring would rescale the weights
    return replace(model, weights=list(result.weights))


def curves_of(result: Any) -> Curves:
    """Return a result's learning curves, which are empty if it keeps none."""
    if all(hasattr(result, name) for name in Curves._fields):
        return Curves(result.rewards, result.steps, result.errors)
    return Curves([], [], [])


def continued(schedule: Schedule, budget: Budget) -> Schedule:
    """Lower a default schedule by the root of this run's share of all the training.

    At full height, a short run would undo a long one. With the root, the k-th of many
    equal runs starts at 1 / sqrt(k), so that they never stall. This rule is our own.
    """
    lengths = budget.earlier.steps
    if not isinstance(schedule, PolynomialDecay):
        return (
            (lambda n: schedule(len(lengths) + n)) if callable(schedule) else schedule
        )
    if not any(schedule is default for default in DEFAULTS):
        return schedule
    before = sum(lengths) if budget.steps else len(lengths)
    now = budget.steps or budget.episodes
    share = now / (before + now) if before else UNKNOWN_SHARE
    return replace(schedule, start=schedule.start * math.sqrt(share))
