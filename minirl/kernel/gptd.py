"""Gaussian-process temporal differences, after Engel, Mannor and Meir."""

import math
from collections.abc import Sequence
from itertools import pairwise

from minirl.approximation.kernels import Kernel
from minirl.kernel.dictionary import build_dictionary
from minirl.kernel.posterior import (
    Equation,
    GPValueFunction,
    bayesian_regression,
    check_prior,
    gp_value_function,
)
from minirl.learning.samples import check_samples, follows
from minirl.numerics.checks import check_number
from minirl.numerics.order import check_order
from minirl.numerics.records import Progress
from minirl.numerics.sparse import SparseVector, sparse_add
from minirl.planning.simulator import Sample, State

NOTHING = Equation({}, 0.0, math.inf)  # stands for a neighbour that a step doesn't have


def decorrelate(
    h: SparseVector, r: float, done: bool, rho: float, last: Equation = NOTHING
) -> Equation:
    """Return a step's equation h . w = r, without the noise it shares with the last.

    Step t has the noise N_t - rho N_(t+1), with no second term at an ending. Adding
    rho / variance times the last equation leaves noise that is independent of it. An
    episode's steps may be taken forwards or backwards.

    Examples:
        >>> first = decorrelate({0: 1.0, 1: -1.0}, 1.0, False, 1.0)
        >>> decorrelate({1: 1.0}, 2.0, True, 1.0, first)
        Equation(h={1: 0.5, 0: 0.5}, y=2.5, variance=0.5)
    """
    gain = rho / last.variance
    variance = 1.0 + rho * ((0.0 if done else rho) - gain)
    return Equation(sparse_add(h, gain, last.h), r + gain * last.y, variance)


def gptd(
    samples: Sequence[Sample],
    kernel: Kernel,
    gamma: float,
    *,
    noise: float | None = None,
    scale: float | None = None,
    correlated: bool = True,
    threshold: float = 0.001,
    progress: Progress | None = None,
) -> GPValueFunction:
    """Condition a Gaussian process for V on r = V(s) - gamma V(s') + noise.

    Stacked, these say r = H V + noise, with noise of covariance S. The posterior mean
    is k(x)' H' (H K H' + S)^-1 r. With m dictionary points a sample costs about m^2,
    or less with a narrow kernel. Over 700 points that overlap, or that episodes link
    by being cut off, are refused. A `noise` or `scale` that isn't given is chosen to
    maximise the evidence.

    Args:
        samples: Episodes of the policy to evaluate, each in the order it happened.
            If `correlated`, steps that don't join up are refused: `klstd` takes them.
        kernel: The prior covariance of V(x) and V(y) is scale^2 kernel(x, y).
        noise: How far a return strays from its value, as a standard deviation.
        scale: How large values are expected to be.
        correlated: True is the Monte Carlo model, S = noise^2 H H'. False is
            S = noise^2 I, where `noise` is a reward's. That suits deterministic
            transitions only, and is biased on random ones.
        threshold: Passed to `sparse_dictionary`. At 0 the posterior is exact.

    Examples:
        >>> from minirl import delta_kernel
        >>> samples = [(0, 0, 1.0, 1, False), (1, 0, 2.0, None, True)]
        >>> v = gptd(samples, delta_kernel, gamma=0.9, noise=0.001)
        >>> round(v.value(0), 3), round(v.value(1), 3)
        (2.8, 2.0)
    """
    samples = _check_log(samples, kernel, gamma, correlated, scale, noise)
    states = ((t, x) for t, sample in enumerate(samples) for x in visited(sample))
    dictionary = build_dictionary(states, kernel, threshold, "samples")
    z, rho, n = dictionary.z, gamma if correlated else 0.0, len(samples)
    equations: list[Equation] = []
    for t, (s, _, r, s2, done) in reversed(list(enumerate(samples))):
        h = z(s) if done else sparse_add(z(s), -gamma, z(s2))
        last = equations[-1] if t < n - 1 and follows(*samples[t : t + 2]) else NOTHING
        equations.append(decorrelate(h, r, done, rho, last))
        if progress:
            progress((n - t) / n)
    fit = bayesian_regression(equations, len(dictionary.points), scale, noise)
    return gp_value_function(dictionary, *fit)


def visited(sample: Sample) -> list[State]:
    """Return s, and s' unless the episode has ended."""
    return [sample.state] if sample.done else [sample.state, sample.next_state]


def _check_log(
    samples: Sequence[Sample],
    kernel: Kernel,
    gamma: float,
    correlated: bool,
    scale: float | None,
    noise: float | None,
) -> list[Sample]:
    check_prior(scale, noise)
    check_order("gptd", samples=samples, kernel=kernel, gamma=gamma)
    samples = check_samples(samples)
    if check_number(gamma, "gamma", 0, 1) and correlated:
        # However they are cut off, episodes of two steps or more leave no step alone.
        joined = [False, *(follows(*pair) for pair in pairwise(samples)), False]
        going = [t for t, sample in enumerate(samples) if not sample.done]
        alone = [t for t in going if not (joined[t] or joined[t + 1])]
        if len(alone) > 1 + len(going) / 100:
            raise ValueError(
                f"the samples don't join up: {len(alone)} of them, from samples"
                f"[{alone[0]}] on, neither follow the one before nor lead to the next. "
                "Log episodes of two steps or more, in order. For single steps use "
                "klstd or, if moves are deterministic, pass correlated=False"
            )
    return samples
