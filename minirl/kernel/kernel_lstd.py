"""LSTD and LSPI on features that a kernel builds from the samples themselves."""

from collections.abc import Sequence

from minirl.approximation.kernels import Kernel
from minirl.approximation.value_function import ValueFunction
from minirl.batch.equations import sample_equations
from minirl.batch.lspi import LSPIResult, lspi
from minirl.batch.lstd import lstd
from minirl.kernel.dictionary import build_dictionary
from minirl.learning.samples import ActionCount, check_samples
from minirl.numerics.order import check_order
from minirl.numerics.records import Progress
from minirl.planning.simulator import Policy, Sample


def klstd(
    samples: Sequence[Sample],
    kernel: Kernel,
    gamma: float,
    *,
    threshold: float = 0.01,
    ridge: float = 0.0,
) -> ValueFunction:
    """Run `lstd` on the coordinates of a `sparse_dictionary` of the samples' states.

    With every state kept, V(x) = k(x)' (K - gamma K' + ridge I)^-1 r, where
    K'[i][j] = kernel(s'_i, s_j), or 0 if sample i is an ending. With m dictionary
    points, a sample costs up to m^2 operations and the solve m^3.

    Examples:
        >>> from minirl import gaussian_kernel
        >>> samples = [(0.0, 0, 1.0, 1.0, False), (1.0, 0, 2.0, None, True)]
        >>> v = klstd(samples, gaussian_kernel(1), gamma=0.9)
        >>> [round(v.value(x), 2) for x in (0, 0.5, 1)]
        [2.8, 2.64, 2.0]
    """
    check_order("klstd", samples=samples, kernel=kernel, gamma=gamma)
    samples = check_samples(samples)
    states = enumerate(sample.state for sample in samples)
    features = build_dictionary(states, kernel, threshold, "samples").features()
    return lstd(sample_equations(samples, features, gamma), ridge=ridge)


def klspi(
    samples: Sequence[Sample],
    kernel: Kernel,
    gamma: float,
    n_actions: ActionCount,
    *,
    threshold: float = 0.1,
    ridge: float = 0.0,
    start: Policy | None = None,
    max_iterations: int = 100,
    progress: Progress | None = None,
) -> LSPIResult:
    """Run `lspi` on the coordinates of a `sparse_dictionary` of the samples' states.

    All actions share the dictionary, and each has its own weights.

    Examples:
        >>> from minirl import delta_kernel
        >>> stay, leave = (0, 0, 1.0, 0, False), (0, 1, 20.0, None, True)
        >>> klspi([stay, leave], delta_kernel, 0.9, n_actions=2)
        LSPIResult(weights=[19.0, 20.0], iterations=2, converged=True, cycle=1)
    """
    check_order(
        "klspi", samples=samples, kernel=kernel, gamma=gamma, n_actions=n_actions
    )
    samples = check_samples(samples)
    states = enumerate(sample.state for sample in samples)
    return lspi(
        samples,
        build_dictionary(states, kernel, threshold, "samples").features(),
        gamma,
        n_actions,
        start=start,
        ridge=ridge,
        max_iterations=max_iterations,
        progress=progress,
    )
