"""Batch-constrained learning: choose only among actions that the samples support.

A weight that no sample touches stays at 0, which beats every cost. So, after Fujimoto,
Meger and Precup (2019), an action is worth minus infinity where it has not been tried.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, compress
from typing import Any, NamedTuple

from minirl.approximation.features import Sparse
from minirl.approximation.models import Model
from minirl.approximation.regressors import Predictor, Regressor
from minirl.approximation.value_function import Available
from minirl.learning.samples import encode_samples
from minirl.numerics.linear import Vector
from minirl.planning.simulator import Policy, Sample, State, action_probabilities

UNTRIED = 0.01  # with less coverage than this, an action's value is made up
SUPPORTED = 0.9  # a choice needs this share of the best coverage in its state
MOST_LEFT_OUT = 0.05  # the share of the samples that may lead off the edge of the data

Coverage = Callable[[Any, int], float]  # of an encoded state and an action: 0 to 1


class Support(NamedTuple):
    """Which actions the samples support in each state."""

    model: Model
    coverage: Coverage
    available: Available
    threshold: float  # the share of the best coverage that an action needs
    left_out: set[str]  # where those samples began: as text, since arrays have no hash

    def actions(self, s: State, x: Any) -> list[int]:
        """List the supported actions in state s, which is encoded as x."""
        shares = [self.coverage(x, a) for a in range(self.available(s))]
        least = max(self.threshold * max(shares), UNTRIED)
        return [a for a, share in enumerate(shares) if share >= least]

    def encode(self, s: State) -> tuple[Any, list[int]]:
        """Return x and its supported actions. Far from every sample, allow any."""
        actions = self.actions(s, x := self.model.encode(s))
        known = actions or repr(x) in self.left_out
        return x, actions if known else list(range(self.available(s)))

    def value(self, w: Vector, x: tuple[Any, list[int]], a: int) -> float:
        """Return the model's value if action a is supported."""
        return self.model.value(w, x[0], a) if a in x[1] else -math.inf

    def gradient(self, w: Vector, x: tuple[Any, list[int]], a: int) -> Sparse:
        """Return the model's gradient."""
        return self.model.gradient(w, x[0], a)

    def inputs(self, x: tuple[Any, list[int]]) -> Sparse:
        """Return the model's inputs."""
        return self.model.inputs(x[0])

    def constrain(self, model: Model) -> Model:
        """Constrain a model that encodes states as ours does."""
        own = self._replace(model=model)
        parts = own.encode, own.value, own.gradient, model.inner, model.scales
        return Model(model.weights, model.n_actions, *parts, own.inputs)


class Batch(NamedTuple):
    """Samples ready for a model of Q, with the actions that may follow each."""

    samples: list[Sample]
    model: Model
    encoded: list[tuple[Any, Any]]  # each s and s', as the unconstrained model has them
    choices: Sequence[Sequence[int]]  # the actions to choose from in s': none if done
    counts: list[int]  # how many of the original samples each stands for
    gamma: float
    available: Available

    @property
    def k(self) -> int:
        """The number of weights in each action's block."""
        return len(self.model.weights) // self.model.n_actions


def unconstrained(
    samples: list[Sample],
    model: Model,
    gamma: float,
    available: Available,
    copies: dict[int, int] | None = None,
) -> Batch:
    """Encode the samples, or just the `distinct` ones, and let any action follow."""
    copies = copies or dict.fromkeys(range(len(samples)), 1)
    kept = [samples[i] for i in copies]
    encoded = encode_samples(kept, model, copies)
    any_action = [range(0 if x.done else available(x.next_state)) for x in kept]
    return Batch(kept, model, encoded, any_action, [*copies.values()], gamma, available)


def distinct(samples: list[Sample]) -> dict[int, int]:
    """Count each sample's copies, by the first's place. Small problems repeat a lot."""
    keys = [(id(s), a, r, id(s2), done) for s, a, r, s2, done in samples]
    first: dict[object, int] = {}
    return Counter(map(first.setdefault, keys, range(len(keys))))


def recounted(batch: Batch, counts: list[int]) -> Batch:
    """Return the batch with these counts, leaving out the samples whose count is 0."""
    parts: Any = batch.samples, batch.encoded, batch.choices, counts
    samples, encoded, choices, n = [[*compress(part, counts)] for part in parts]
    return batch._replace(samples=samples, encoded=encoded, choices=choices, counts=n)


def batch_constrained(batch: Batch, policy: Policy | None = None) -> Batch:
    """Find the supported actions after each sample, and constrain a linear model of Q.

    There is nothing to constrain if every action reaches every feature's full size.
    That is its scale or, if that is unknown, its size in each state of the batch.
    """
    model, reach, xs = batch.model, feature_reach(batch), [x for x, _ in batch.encoded]
    xs += [x2 for (_, x2), goes_on in zip(batch.encoded, batch.choices) if goes_on]
    sizes = chain(enumerate(model.scales), chain.from_iterable(map(model.inputs, xs)))
    full = model.scales and all(reach) and all(c * c <= reach[i] for i, c in sizes)
    return batch if full else leave_out_gaps(batch, feature_coverage, policy)[0]


def feature_reach(batch: Batch) -> list[float]:
    """Return twice the largest square of each entry of phi(s, a) in the samples."""
    model, reach = batch.model, [0.0] * len(batch.model.weights)
    for sample, (x, _) in zip(batch.samples, batch.encoded):
        for i, value in model.gradient(model.weights, x, sample.action):
            if 2 * value * value > reach[i]:
                reach[i] = 2 * value * value
    return reach


def feature_coverage(batch: Batch) -> Coverage:
    """Measure 0 or 1 for a table, and for tile coding the share of tiles visited."""
    return partial(share_reached, batch.model, feature_reach(batch))


def share_reached(model: Model, reach: Vector, x: Any, a: int) -> float:
    """Return the share of |phi(s, a)|^2 that lies within `reach`."""
    squares = [(i, value * value) for i, value in model.gradient(model.weights, x, a)]
    beyond = sum([square - reach[i] for i, square in squares if square > reach[i]])
    return 1 - beyond / sum(square for _, square in squares) if beyond else 1.0


def regressor_coverage(fit: Regressor, batch: Batch) -> Coverage:
    """Measure how much of a target of 1 the regressor carries from the samples.

    That is 0 or 1 for a table. It is always 1 for trees, which never make up a value.
    """
    ones = {}
    for a in sorted({sample.action for sample in batch.samples}):
        states = [sample.state for sample in batch.samples if sample.action == a]
        predict = fit(states, [1.0] * len(states))
        ones[a] = predict, min(abs(predict(s)) for s in states)
    return partial(share_carried, ones)


def share_carried(ones: dict[int, tuple[Predictor, float]], s: State, a: int) -> float:
    """Return the prediction at s, as a share of the least at a tried state."""
    if a not in ones:
        return 0.0
    predict, least = ones[a]
    return min(abs(predict(s)) / least, 1.0) if least else 1.0


def leave_out_gaps(
    batch: Batch, measure: Callable[[Batch], Coverage], policy: Policy | None = None
) -> tuple[Batch, Support]:
    """Drop samples whose next value is unknown, and then those that relied on them."""
    model, gamma, available = batch.model, batch.gamma, batch.available
    threshold, left_out = SUPPORTED if policy is None else 0.0, set[str]()
    total = sum(batch.counts)
    while True:
        support = Support(model, measure(batch), available, threshold, left_out)
        known: dict[int, list[int]] = {}  # by id, since states recur
        choices, gaps = [], {}
        for i, (_, _, _, s2, done) in enumerate(batch.samples):
            if not done and id(s2) not in known:
                known[id(s2)] = support.actions(s2, batch.encoded[i][1])
            choices.append(tried := [] if done else known[id(s2)])
            if gamma and not done and (gap := untried(s2, tried, policy, available)):
                gaps[i] = gap
        if not gaps:
            model = support.constrain(model)
            return batch._replace(model=model, choices=choices), support
        left_out |= {repr(batch.encoded[i][0]) for i in gaps}
        counts = [0 if i in gaps else n for i, n in enumerate(batch.counts)]
        _check_few(gaps, total - sum(counts), total)
        batch = recounted(batch, counts)


def untried(
    s: State, supported: list[int], policy: Policy | None, available: Available
) -> str | None:
    """Say what was never tried in state s, if that leaves its value unknown."""
    if not supported:
        return f"any action in state {s}"
    pi = [] if policy is None else action_probabilities(policy, s, available(s))
    missing = [a for a, chance in enumerate(pi) if chance and a not in supported]
    return f"the policy's action {missing[0]} in state {s}" if missing else None


def _check_few(gaps: dict[int, str], lost: int, total: int) -> None:
    if lost > MOST_LEFT_OUT * total:
        raise ValueError(
            f"no sample takes {gaps[min(gaps)]}, so its value is unknown, and at least "
            f"{lost} of the {total} samples lead to such a gap: add samples there, "
            "mark an ending as done, or use coarser features"
        )
