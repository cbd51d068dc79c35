"""Least-squares policy iteration: LSTD for Q and greedy improvement, on one batch."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import product, repeat, zip_longest
from typing import cast

from minirl.approximation.features import Features
from minirl.approximation.models import Linear, Model
from minirl.approximation.value_function import (
    Available,
    ValueFunction,
    action_values,
    greedy,
    value,
)
from minirl.batch.encoding import bump_heights
from minirl.batch.equations import Equation, q_batch, q_rows, return_limit
from minirl.batch.normal_equations import Term, normal_equations
from minirl.batch.regression import check_possible, solve_system
from minirl.learning.coverage import Batch, batch_constrained, distinct
from minirl.learning.samples import ActionCount, check_actions_tried, check_samples
from minirl.numerics.checks import check_integer, check_number
from minirl.numerics.linear import Vector, add_scaled, sparse_dot
from minirl.numerics.order import check_order
from minirl.numerics.records import Progress, short_repr
from minirl.numerics.sparse import Rows, add_outer
from minirl.numerics.tolerances import TIE
from minirl.planning.iteration import improve_actions, iterate_policies
from minirl.planning.simulator import Policy, Sample, action_probabilities

Choice = int | tuple[float, ...]  # a sample's next action a', or the chance of each
Choices = list[Choice]  # all that LSPI needs to know of a policy
# Sums of phi(s) phi(s')^T, for each action, count, old a' and new a'.
Moves = dict[tuple[int, int, Choice, Choice], dict[int, list[float]]]


@dataclass(frozen=True)
class LSPIResult:
    """The last Q that LSPI fitted. Its method `greedy` is the policy.

    Attributes:
        iterations: How many policies were evaluated.
        converged: Whether the last of them is greedy for its own Q.
        cycle: How many policies take turns for ever: 1 if it converged.
        history: The Q of each policy in turn. The last `cycle` of them repeat.
    """

    model: Model = field(repr=False)
    weights: list[float]
    iterations: int
    converged: bool
    cycle: int
    history: list[ValueFunction] = field(repr=False)
    available: Available | None = field(default=None, repr=False, kw_only=True)

    value, action_values, greedy = value, action_values, greedy
    __repr__ = short_repr


def lspi(
    samples: Sequence[Sample],
    features: Features,
    gamma: float,
    n_actions: ActionCount,
    *,
    start: Policy | None = None,
    ridge: float = 0.0,
    max_iterations: int = 100,
    progress: Progress | None = None,
) -> LSPIResult:
    """Fit Q by LSTD, make the policy greedy, and repeat until a policy comes back.

    Each fit solves sum phi(s, a) (r + gamma Q(s', pi(s')) - Q(s, a)) = 0. If the
    policy that comes back is not the latest, LSPI is oscillating: it stops there,
    and the result has `converged` false and the length of the `cycle`.

    Each action has its own block of weights. The policy is batch-constrained: an action
    that the samples don't support in a state is worth minus infinity there.

    Args:
        samples: Experience from any policy that tries every action somewhere.
        n_actions: A number, or a function of the state such as `mdp.n_actions`.
        start: The first policy. By default it takes the lowest supported action,
            except that with gamma = 1 it acts at random, so as to reach an ending.
        ridge: Added to the diagonal of each matrix, to shrink the weights.
        progress: Told the fraction of `max_iterations` used, and 1 at the end.

    Raises:
        ConvergenceError: If no policy comes back within `max_iterations`. Use more
            samples or fewer features, or set `ridge` above 0.
        ValueError: If many samples lead to states where nothing was tried, or they are
            so few that a sampled state gets twice the largest possible return.

    Examples:
        >>> stay, leave = ("A", 0, 1.0, "A", False), ("A", 1, 20.0, None, True)
        >>> lspi([stay, leave], Features(1, lambda s: [(0, 1.0)]), 0.9, n_actions=2)
        LSPIResult(weights=[19.0, 20.0], iterations=2, converged=True, cycle=1)
    """
    samples, gamma = _check_lspi(samples, features, gamma, n_actions, max_iterations)
    batch = q_batch(samples, features, gamma, n_actions, distinct(samples))
    batch = batch_constrained(batch)
    model, available = batch.model, batch.available
    lstd_q, history = incremental_lstd_q(batch, features, ridge), []

    def evaluate(policy: Choices) -> list[float]:
        w = lstd_q(policy)
        history.append(ValueFunction(model, w, available=available))
        return w

    improve, first = partial(greedy_choices, batch), first_choices(batch, start)
    w, last, n, cycle = iterate_policies(
        evaluate, improve, first, max_iterations, progress
    )
    _check_values(batch, last, w)
    return LSPIResult(model, w, n, cycle == 1, cycle, history, available=available)


def incremental_lstd_q(
    batch: Batch, features: Features, ridge: float
) -> Callable[[Choices], list[float]]:
    """Return LSTD-Q as a function of the a'. Each call corrects the last one's A."""
    system = normal_equations(fixed_terms(batch), len(batch.model.weights), ridge)
    heights = bump_heights(features) * batch.model.n_actions
    latest: Choices = [()] * len(batch.samples)  # no a' is in A yet

    def lstd_q(policy: Choices) -> list[float]:
        switch_actions(system.A, batch, latest, policy)
        latest[:] = policy
        return solve_system(system, every_row(batch, policy), heights)

    return lstd_q


def fixed_terms(batch: Batch) -> Iterator[Term]:
    """Yield each (phi, phi, r), times sqrt(n) so that its products count n times."""
    for (_, a, r, _, _), (x, _), n in zip(batch.samples, batch.encoded, batch.counts):
        offset, root = a * batch.k, math.sqrt(n)
        here = [(offset + i, root * value) for i, value in x]
        yield here, here, root * r


def every_row(batch: Batch, policy: Choices) -> Iterator[Equation]:
    """Yield each sample's equation as often as the sample occurred."""
    for row, n in zip(q_rows(batch, map(chances, policy)), batch.counts):
        yield from repeat(row, n)


def first_choices(batch: Batch, start: Policy | None) -> Choices:
    """Choose each sample's first a' from among the supported actions."""
    if start is None and batch.gamma < 1:
        return [min(supported, default=0) for supported in batch.choices]
    return [restricted(start, batch, i) for i in range(len(batch.samples))]


def restricted(policy: Policy | None, batch: Batch, i: int) -> Choice:
    """Share sample i's chances among its supported a': equally, if they have none."""
    s, supported = batch.samples[i].next_state, batch.choices[i]
    if not supported:
        return 0
    pi = None if policy is None else action_probabilities(policy, s, batch.available(s))
    odds = {a: pi[a] for a in supported if pi and pi[a]} or dict.fromkeys(supported, 1)
    if len(odds) == 1:
        return min(odds)
    return tuple(odds.get(a, 0) / sum(odds.values()) for a in range(max(odds) + 1))


def chances(choice: Choice) -> Vector:
    """Return the chance of each action, as far as the last that may be taken."""
    return [0.0] * choice + [1.0] if isinstance(choice, int) else choice


def switch_actions(A: Rows, batch: Batch, old: Choices, new: Choices) -> None:
    """Move -gamma phi(s) phi(s')^T from block (a, old a') of A to block (a, new a')."""
    k, samples = batch.k, zip(batch.samples, batch.encoded, batch.counts)
    moves: Moves = defaultdict(lambda: defaultdict(lambda: [0.0] * k))
    for (sample, (x, x2), n), before, after in zip(samples, old, new):
        if x2 and before != after:
            add_outer(moves[sample.action, n, before, after], x, x2)
    for (a, n, before, after), sums in moves.items():
        changes = zip_longest(chances(before), chances(after), fillvalue=0.0)
        for (a2, (p, p2)), i in product(enumerate(changes), sums):
            row, block = A[a * k + i], slice(a2 * k, (a2 + 1) * k)
            row[block] = add_scaled(row[block], n * batch.gamma * (p - p2), sums[i])


def greedy_choices(batch: Batch, old: Choices, w: Vector) -> Choices:
    """Return the best supported a' for each sample. A tie keeps the old one."""
    margin = TIE * max([abs(sample.reward) for sample in batch.samples])
    actions = [a if isinstance(a, int) else 0 for a in old]
    return [*improve_actions(actions, advantages(batch, w), margin)]


def advantages(batch: Batch, w: Vector) -> Iterator[list[float]]:
    """Yield each sample's Q(s', a') - Q(s', 0), or minus infinity if unsupported."""
    blocks = [add_scaled(w[i:], -1.0, w[: batch.k]) for i in range(0, len(w), batch.k)]
    for (_, x2), supported in zip(batch.encoded, batch.choices):
        row = [-math.inf] * len(blocks)
        for a in supported:
            row[a] = sparse_dot(x2, blocks[a]) if a else 0.0
        yield row


def _check_values(batch: Batch, last: Choices, w: Vector) -> None:
    q, values = Linear(batch.k, batch.model.n_actions), []
    for sample, (x, x2), a2 in zip(batch.samples, batch.encoded, last):
        values += [q.value(w, x, sample.action), q.value(w, x2, cast(int, a2))]
    check_possible(values, return_limit(batch.samples, batch.gamma))


def _check_lspi(
    samples: Sequence[Sample],
    features: Features,
    gamma: float,
    n_actions: ActionCount,
    max_iterations: int,
) -> tuple[list[Sample], float]:
    given = {"samples": samples, "features": features, "gamma": gamma}
    check_order("lspi", **given, n_actions=n_actions)
    check_integer(max_iterations, "max_iterations", 1)
    checked = check_samples(samples)
    check_actions_tried(checked, n_actions)
    return checked, check_number(gamma, "gamma", 0, 1)
