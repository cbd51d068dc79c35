"""Encoding and weighting the states of a batch."""

from collections.abc import Iterable, Sequence
from typing import Any

from minirl.approximation.features import Features, Sparse
from minirl.approximation.models import Model
from minirl.learning.samples import check_encodable
from minirl.numerics.checks import check_integer, check_list, check_nonnegative
from minirl.numerics.linear import Vector
from minirl.planning.mdp import MDP


def encode_all(model: Model, xs: Iterable[Any], name: str) -> list[Sparse]:
    """Return phi(x) for each x, or raise a ValueError that says which is at fault."""
    return [check_encodable(model, x, name, i) for i, x in enumerate(xs)]


def bump_heights(features: Features, unit: float = 1.0) -> list[float]:
    """Return `unit` times the height of each bump, and 0 for the other features."""
    return [unit * features.scale(j) * features.bump(j) for j in range(features.size)]


def check_states(mdp: MDP, states: Sequence[int]) -> list[int]:
    """Return a list of states of the MDP."""
    listed, last = check_list(states, "states"), mdp.n_states - 1
    return [check_integer(s, f"states[{i}]", 0, last) for i, s in enumerate(listed)]


def check_state_weights(given: Vector | None, n_states: int | None) -> list[float]:
    """Return a weight for each state, none negative and not all 0. By default, 1."""
    if given is None and n_states:
        return [1.0] * n_states
    weights = check_nonnegative(given, "state_weights", n_states)
    if not any(weights):
        raise ValueError("state_weights are all 0")
    return weights


def in_blocks(x: Sparse, chances: Vector, size: int, scale: float = 1.0) -> Sparse:
    """Return scale times the sum of chances[a] * phi(s, a), where x is phi(s)."""
    blocks = [(a * size, scale * p) for a, p in enumerate(chances) if p]
    return [(offset + i, c * value) for offset, c in blocks for i, value in x]
