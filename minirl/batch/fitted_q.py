"""Fitted Q-iteration: value iteration on a batch of samples, by repeated regression."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial

from minirl.approximation.models import Model
from minirl.approximation.regressors import Predictor, Regressor
from minirl.approximation.value_function import (
    Available,
    ValueFunction,
    action_values,
    greedy,
    value,
)
from minirl.learning.coverage import (
    Batch,
    leave_out_gaps,
    regressor_coverage,
    unconstrained,
)
from minirl.learning.driver import check_snapshots
from minirl.learning.samples import (
    ActionCount,
    action_count,
    check_actions_tried,
    check_samples,
)
from minirl.learning.watch import ABSURD, largest_return
from minirl.numerics.checks import check_integer, check_number
from minirl.numerics.errors import DivergenceError
from minirl.numerics.linear import Vector
from minirl.numerics.order import check_order
from minirl.numerics.records import Progress, short_repr
from minirl.planning.simulator import Sample, State


@dataclass(frozen=True)
class FittedQ:
    """Q as one fitted predictor for each action. Its method `greedy` is the policy.

    Attributes:
        weights: Empty: whatever was learned is inside the predictors.
        iterations: The number N of fits. This Q looks N rewards ahead.
        snapshots: Q after each number of iterations asked for.
    """

    model: Model = field(repr=False)
    weights: list[float] = field(repr=False)
    iterations: int
    snapshots: dict[int, ValueFunction] = field(repr=False)
    available: Available | None = field(default=None, repr=False, kw_only=True)

    value, action_values, greedy = value, action_values, greedy
    __repr__ = short_repr


def fitted_q_iteration(
    samples: Sequence[Sample],
    fit: Regressor,
    gamma: float,
    n_actions: ActionCount,
    *,
    iterations: int,
    snapshots: Iterable[int] = (),
    progress: Progress | None = None,
) -> FittedQ:
    """From Q_0 = 0, fit Q_N(s, a) to the targets r + gamma max_a' Q_(N-1)(s', a').

    A sample that ends its episode has the target r. Q_N estimates the best return
    from N steps, which differs from Q* by at most gamma^N max|r| / (1 - gamma). The
    max is batch-constrained: an action is worth minus infinity in a state to which the
    regressor carries none of its targets, such as one that a table has not seen.

    Args:
        samples: Experience from any policy that tries every action somewhere.
        fit: `fit(states, targets)` returns a function from a state to a number. It
            is called once for each action in each iteration, and first on targets of 1.
        n_actions: A number, or a function of the state such as `mdp.n_actions`.
        iterations: N, the number of steps to look ahead.
        snapshots: The numbers of iterations after which to keep Q.
        progress: Told the fraction of the iterations that is done.

    Raises:
        DivergenceError: If the targets grow far beyond any possible return.
        ValueError: If many samples lead to states where nothing was tried.

    Examples:
        >>> from minirl import table_regressor
        >>> stay, leave = ("A", 0, 1.0, "A", False), ("A", 1, 4.0, None, True)
        >>> q = fitted_q_iteration([stay, leave], table_regressor, 0.5, 2, iterations=2)
        >>> q.action_values("A")
        [3.0, 4.0]
    """
    samples, fit, most, wanted = _check_batch(
        samples, fit, gamma, n_actions, iterations, snapshots
    )
    available = partial(action_count, n_actions, most)
    batch = unconstrained(samples, predictor_model({}, most), gamma, available)
    batch, support = leave_out_gaps(batch, partial(regressor_coverage, fit))

    q: dict[int, Predictor] = {}  # with no predictors, Q is 0
    kept = {}
    for n in range(1, iterations + 1):
        targets = bellman_targets(q, batch)
        _check_bounded(targets, samples, gamma, n)
        q = fit_actions(fit, batch.samples, targets)

        model = support.constrain(predictor_model(q, most))
        if n in wanted:
            kept[n] = ValueFunction(model, [], available=available)
        if progress:
            progress(n / iterations)
    return FittedQ(model, [], iterations, kept, available=available)


def bellman_targets(q: dict[int, Predictor], batch: Batch) -> list[float]:
    """Return r + gamma max Q(s', a') over the supported a', or r after an ending."""
    best: dict[int, float] = {}  # by id, so that a state that recurs is predicted once
    targets = []
    for (_, _, r, s2, _), supported in zip(batch.samples, batch.choices):
        if supported and id(s2) not in best:
            best[id(s2)] = max([q[a](s2) if q else 0.0 for a in supported])
        targets.append(r + batch.gamma * best[id(s2)] if supported else r)
    return targets


def fit_actions(
    fit: Regressor, samples: Sequence[Sample], targets: Vector
) -> dict[int, Predictor]:
    """Return a predictor for each action, fitted to the targets of its own samples."""
    predictors = {}
    for a in sorted({sample.action for sample in samples}):
        own = [(x.state, y) for x, y in zip(samples, targets) if x.action == a]
        predictors[a] = fit([s for s, _ in own], [y for _, y in own])
    return predictors


def predictor_model(q: dict[int, Predictor], n_actions: int) -> Model:
    """Return the predictors as a model of Q that has no weights."""

    def predict(w: Vector, s: State, a: int) -> float:
        return q[a](s) if a in q else 0.0

    model = Model([], n_actions, lambda s: s, predict, lambda w, s, a: [])
    return model.made_by(predictor_model, q, n_actions)


def _check_fit(fit: Regressor, states: Sequence[State], targets: Vector) -> Predictor:
    if not callable(predict := fit(states, targets)):
        raise ValueError(f"fit must return a function of a state, not {predict!r}")
    return partial(check_predicted, predict)


def check_predicted(predict: Predictor, s: State) -> float:
    """Return the prediction, if it is a finite number."""
    return check_number(predict(s), "the regressor's prediction")


def _check_bounded(
    targets: Vector, samples: list[Sample], gamma: float, steps: int
) -> None:
    possible = largest_return(max(abs(x.reward) for x in samples), gamma, steps)
    largest = max(map(abs, targets))
    if largest > ABSURD * max(possible, 1.0):
        raise DivergenceError(
            f"a target has reached {largest:.3g}, but no return passes {possible:.3g}: "
            "use a regressor that averages its targets, such as extra_trees"
        )


def _check_batch(
    samples: Sequence[Sample],
    fit: Regressor,
    gamma: float,
    n_actions: ActionCount,
    iterations: int,
    snapshots: Iterable[int],
) -> tuple[list[Sample], Regressor, int, set[int]]:
    given = {"samples": samples, "fit": fit, "gamma": gamma, "n_actions": n_actions}
    check_order("fitted_q_iteration", **given)
    if not callable(fit):
        raise ValueError(
            "fit must be a function, such as extra_trees(rng) or lambda xs, ys: "
            f"least_squares(xs, ys, features).value, not a {type(fit).__name__}"
        )
    check_number(gamma, "gamma", 0, 1)
    check_integer(iterations, "iterations", 1)
    wanted = check_snapshots(snapshots, "iteration", 1, iterations)
    checked = check_samples(samples)
    most = check_actions_tried(checked, n_actions)
    return checked, partial(_check_fit, fit), most, wanted
