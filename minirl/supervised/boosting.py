"""Boosting: adding one stump at a time, so as to lower any loss of the margin."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any

from minirl.numerics.bisection import dekker
from minirl.numerics.checks import check_integer, check_list
from minirl.numerics.linear import Matrix, Vector, add_scaled
from minirl.numerics.order import check_order
from minirl.numerics.records import Progress
from minirl.numerics.tolerances import TIE
from minirl.supervised.ensemble import Ensemble
from minirl.supervised.losses import (
    Loss,
    bisection_vote,
    boosting_weights,
    exponential_loss,
)
from minirl.supervised.multiclass import OneAgainstRest
from minirl.supervised.stumps import search_stumps, sort_columns, stump_agreements
from minirl.supervised.tables import Names, check_labels, check_names, check_table

MOST_CLASSES = 100  # each costs a run of its own
DECISIVE = 10.0  # an infinite vote becomes this much more than all the others together
NO_VOTE = 1e-11  # where the line search ends if a kink in the loss blocks the way
PERFECT = "one stump classifies every example correctly"
ENDLESS = "the loss keeps falling as the last vote grows"


def boost(
    X: Matrix,
    y: Sequence[Any],
    rounds: int,
    loss: Loss = exponential_loss,
    *,
    progress: Progress | None = None,
) -> Ensemble | OneAgainstRest:
    """Fit f = sum_t alpha_t h_t, a stump a round, to lower sum_i L(y_i f(x_i)).

    Boosting ends early, and the result's `stopped` says why, when no stump beats
    chance, when the loss has no slope left, when a kink in it makes the best vote 0,
    or when the best vote is infinite, as it is for a stump without mistakes. That
    stump's vote outweighs all the others.

    The loss is `exponential_loss` (AdaBoost), `logistic_loss`, or your own `Loss`.
    Any labels will do. With three or more, the result is a `OneAgainstRest`.

    Examples:
        >>> model = boost([[1], [2], [3]], ["no", "yes", "no"], rounds=3)
        >>> [round(vote, 4) for vote in model.votes], model.predict([2.2])
        ([0.3466, 0.5493, 0.8047], 'yes')
    """
    rows, y, names = check_boosting("boost", X, y, rounds, loss)
    labels = check_classes(y)
    if len(labels) > 2:
        fit = partial(boost, rows, rounds=rounds, loss=loss)
        return one_against_rest(fit, y, names, progress)
    signs = [1.0 if label == labels[1] else -1.0 for label in y]
    columns = sort_columns(rows)
    model = Ensemble([], [], [], labels, None, loss, len(columns), names)
    margins = [0.0] * len(rows)
    for t in range(rounds):
        weights = boosting_weights(margins, loss)
        stump = search_stumps(columns, signs, weights)
        agreements = stump_agreements(stump, rows, signs)
        error = sum([w for w, u in zip(weights, agreements) if u < 0.0], 0.0)
        vote = best_vote(error, margins, agreements, loss) if any(weights) else 0.0
        model.stumps.append(stump)
        model.errors.append(error)
        model.votes.append(vote)
        if not NO_VOTE <= vote < math.inf:
            return stop_early(model, weights)
        margins = add_scaled(margins, vote, agreements)
        if progress:
            progress((t + 1) / rounds)
    return model


def best_vote(error: float, margins: Vector, agreements: Vector, loss: Loss) -> float:
    """Return the vote that lowers the loss most: by its formula, if it has one."""
    if error > 0.5 - TIE:
        return 0.0
    if loss.vote:
        return loss.vote(error)
    return bisection_vote(margins, agreements, loss, solve=dekker)


def stop_early(model: Ensemble, weights: Vector) -> Ensemble:
    """End at the last round: make its vote finite, or drop it if it has no use."""
    votes, error = model.votes[:-1], model.errors[-1]
    if model.votes[-1] == math.inf:
        votes.append(sum(votes) + DECISIVE)
        return replace(model, votes=votes, stopped=ENDLESS if error else PERFECT)
    model = model.first(len(votes))
    if not any(weights):
        return replace(model, stopped="the loss has no slope left")
    if error > 0.5 - TIE:
        return replace(model, stopped="no stump beats chance")
    return replace(model, stopped="no vote for the best stump lowers the loss")


def one_against_rest(
    fit: Callable[..., Any], y: list[Any], names: Names, progress: Progress | None
) -> OneAgainstRest:
    """Call `fit` once for each label, on the question "is it this one?"."""
    labels = check_classes(y)
    members: list[Ensemble] = []

    def tell(done: float) -> None:
        if progress:
            progress((len(members) + done) / len(labels))

    for label in labels:
        member = fit([bool(other == label) for other in y], progress=tell)
        members.append(replace(member, names=names))
    return OneAgainstRest(members, labels, members[0].width, names)


def check_classes(y: Sequence[Any], name: str = "y") -> tuple[Any, ...]:
    """Return the labels in y, sorted. Refuse one class, and what looks like numbers."""
    found = list(dict.fromkeys(check_labels(y, name)))
    shown = ", ".join(map(repr, found[:5])) + (", ..." if len(found) > 5 else "")
    if not 2 <= len(found) <= MOST_CLASSES:
        raise ValueError(
            f"{name} needs from 2 to {MOST_CLASSES} classes, "
            f"but has {len(found)}: {shown}"
        )
    if len(found) > 2 and any(isinstance(v, Real) and v % 1 for v in found):
        raise ValueError(
            f"{name} holds measurements ({shown}). Predict them with lasso or, "
            "if they are classes, give them as text"
        )
    try:
        return tuple(sorted(found))
    except TypeError:  # labels without an order, such as the members of an Enum
        return tuple(sorted(found, key=str))


def check_boosting(
    function: str, X: Matrix, y: Any, rounds: int, loss: Any = exponential_loss
) -> tuple[Matrix, list[Any], Names]:
    check_order(function, X=X, y=y, rounds=rounds)
    check_integer(rounds, "rounds", 1)
    if not isinstance(loss, Loss):
        raise ValueError(f"loss must be a Loss(value, derivative), not {loss!r}")
    names = check_names(X)
    rows = check_table(X, names)
    return rows, check_list(y, "y", len(rows)), names
