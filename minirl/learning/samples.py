"""Checking stored experience, and encoding its states."""

import math
from collections.abc import Callable, Iterable
from itertools import count
from typing import Any

from minirl.approximation.models import Model
from minirl.numerics.checks import check_integer, check_list, check_number
from minirl.planning.simulator import Sample, State

ActionCount = int | Callable[[State], int]  # one for all states, or `mdp.n_actions`


def check_samples(samples: Any) -> list[Sample]:
    """Return (state, action, reward, next_state, done) tuples as checked samples."""
    checked = check_list(samples, "samples")
    for i, sample in enumerate(checked):
        if type(sample) is Sample:  # as collected, it probably needs no change
            a, r, done = sample.action, sample.reward, sample.done
            plain = type(a) is int and type(r) is float and type(done) is bool
            if plain and a >= 0 and math.isfinite(r):
                continue
        try:
            s, a, r, s2, done = check_list(sample, "(s, a, r, s2, done)", 5)
            if done not in (False, True):
                raise ValueError(f"done must be True or False, not {done!r}")
            a = check_integer(a, "the action")
            checked[i] = Sample(s, a, check_number(r, "the reward"), s2, bool(done))
        except ValueError as error:
            raise ValueError(f"samples[{i}]: {error}") from None
    return checked


def action_count(n_actions: ActionCount, most: int, s: State) -> int:
    """Return how many of a model's `most` actions state s offers."""
    return min(n_actions(s), most) if callable(n_actions) else most


def check_action_counts(samples: list[Sample], n_actions: ActionCount) -> int:
    """Refuse an action that its state doesn't offer. Return the most on offer."""
    if callable(n_actions):
        states = [sample.state for sample in samples]
        states += [sample.next_state for sample in samples if not sample.done]
        most = max(check_integer(n_actions(s), f"n_actions({s})", 1) for s in states)
    else:
        most = check_integer(n_actions, "n_actions", 1)
    for i, x in enumerate(samples):
        if x.action >= (n_actions(x.state) if callable(n_actions) else most):
            raise ValueError(f"samples[{i}]: state {x.state} has no action {x.action}")
    return most


def check_actions_tried(samples: list[Sample], n_actions: ActionCount) -> int:
    """Also refuse an action that no sample takes: its made-up value could win."""
    most, tried = check_action_counts(samples, n_actions), {x.action for x in samples}
    for a in range(most):
        if a not in tried:
            raise ValueError(f"no sample takes action {a}, so its value is unknown")
    return most


def encode_samples(
    samples: list[Sample], model: Model, places: Iterable[int] = ()
) -> list[tuple[Any, Any]]:
    """Return the encodings of each s and s', none for an ending. Errors name places."""
    xs: dict[int, Any] = {}  # states recur, but needn't be hashable
    for i, (s, _, _, s2, done) in zip(places or count(), samples):
        for state in (s,) if done else (s, s2):
            if id(state) not in xs:
                xs[id(state)] = check_encodable(model, state, "samples", i)
    return [(xs[id(s)], [] if done else xs[id(s2)]) for s, _, _, s2, done in samples]


def check_encodable(model: Model, s: State, name: str, i: int) -> Any:
    """Return the model's encoding of s, or blame its error on `name[i]`."""
    try:
        return model.encode(s)
    except ValueError as error:
        raise ValueError(f"{name}[{i}]: {error}") from error


def follows(before: Sample, after: Sample) -> bool:
    """Return whether one sample carries on from another."""
    same: Any = not before.done and before.next_state == after.state
    return bool(same.all() if hasattr(same, "all") else same)  # NumPy's is an array
