"""Contracts for the dictionary, GPTD and kernel least squares."""

from random import Random

from minirl.approximation.kernels import gaussian_kernel
from minirl.conformance.contract import Cases, Contract, Json, Replay, recorded_uniforms
from minirl.kernel import dictionary, kernel_lstd
from minirl.kernel import gpsarsa as control
from minirl.kernel import gptd as processes
from minirl.kernel.posterior import Equation, Posterior, bayesian_regression, observe
from minirl.planning.mdp import MDP


def gp_observe(
    mean: Json, covariance: Json, h: Json, y: float, noise_variance: float
) -> Json:
    """Return [mean, covariance] of normal weights w, given that h . w + noise = y."""
    prior = Posterior(mean, covariance)
    return list(observe(prior, dict(enumerate(h)), y, noise_variance)[:2])


def gp_evidence(H: Json, y: Json) -> Json:
    """Return the [scale, noise] that maximise the evidence for H w = y + noise.

    The evidence is the density at y of the normal distribution with mean 0 and
    covariance scale^2 H H' + noise^2 I. Any search that finds its maximum will do.
    """
    rows = [Equation(dict(enumerate(h)), target, 1.0) for h, target in zip(H, y)]
    return list(bayesian_regression(rows, len(H[0]))[1:])


def gptd_evidence(samples: Json, width: float, gamma: float, correlated: bool) -> Json:
    """Return the [scale, noise] under which gptd's model makes the rewards likeliest.

    The threshold is 0. The rewards are then normal, with mean 0 and covariance
    scale^2 H K H' + noise^2 S, where S is H H' if correlated, and otherwise I.
    """
    kernel = gaussian_kernel(width)
    v = processes.gptd(samples, kernel, gamma, correlated=correlated, threshold=0)
    return [v.scale, v.noise]


def exploration_bonus(covariance: Json, x: Json, draws: Json) -> float:
    """Return 6 |x . draws| / |x| * sqrt(x' covariance x), or 0 if x is all zeros."""
    return control.exploration_bonus(covariance, dict(enumerate(x)), draws)


def sparse_dictionary(points: Json, width: float, threshold: float) -> Json:
    """Return the points kept: in order, each x with 1 - k' K^-1 k > threshold.

    The kernel is exp(-|x - y|^2 / (2 width^2)). K is its matrix on the points kept so
    far, and k lists its values between those and x.
    """
    kernel = gaussian_kernel(width)
    return dictionary.sparse_dictionary(points, kernel, threshold=threshold).points


def gptd(
    samples: Json,
    width: float,
    gamma: float,
    noise: float,
    scale: float,
    correlated: bool,
    threshold: float,
    queries: Json,
) -> Json:
    """Return the posterior [mean, variance] of V at each query.

    A sample is [s, a, r, s2, done]. The dictionary is the sparse_dictionary of each
    sample's s and then, unless done, its s2. With K = L L', let z(x) = L^-1 k(x).
    V(x) = z(x) . w, for independent normal w of standard deviation scale, and
    r = V(s) - gamma V(s2) + N - rho N2, without V(s2) and N2 if done. Each N has
    standard deviation noise, and rho is gamma if correlated, or else 0. A sample's N
    is the last one's N2 if that was not done and its s2 equals this s; all others are
    independent. Add scale^2 (1 - z . z) to each variance. In every case the samples are
    in the order in which they happened.
    """
    v = processes.gptd(
        samples,
        gaussian_kernel(width),
        gamma,
        noise=noise,
        scale=scale,
        correlated=correlated,
        threshold=threshold,
    )
    return [[v.value(x), v.variance(x)] for x in queries]


def gpsarsa_posterior(
    outcomes: Json,
    gamma: float,
    width: float,
    lam: float,
    epsilon: float,
    episodes: int,
    max_steps: int,
    uniforms: Json,
) -> Json:
    """Return {steps, q}: each episode's length, and the posterior mean q[s][a].

    outcomes[s][a] lists [p, s2, r, done], and every state has two actions. The model
    is gptd's on pairs, with noise 0.5, scale 1, threshold 0 and rho = lam gamma. Pairs
    with different actions have kernel 0. An episode uses up one uniform, starts in
    state 0 and draws an action by epsilon_greedy.

    Each step draws the outcome by weighted_index, then the next action
    unless done (even on the last step allowed), and only then updates the posterior.
    lam is 0 or 1, and q is the posterior mean after the last step.
    """
    mdp = MDP(outcomes, gamma)
    q = control.gpsarsa(
        mdp,
        gaussian_kernel(width),
        Replay(uniforms),
        episodes=episodes,
        max_steps=max_steps,
        epsilon=epsilon,
        noise=0.5,
        scale=1,
        lam=lam,
        threshold=0,
    )
    return {"steps": q.steps, "q": [q.action_values(s) for s in range(mdp.n_states)]}


def dense_klstd(
    samples: Json, width: float, gamma: float, ridge: float, queries: Json
) -> Json:
    """Return k(x) . c at each query x, where (K - gamma K' + ridge I) c = r.

    A sample is [s, a, r, s2, done]. k(x) lists exp(-|x - s|^2 / (2 width^2)) for each
    sample's s. A sample's row of K is k(s), and of K' is k(s2), or zeros if done.
    """
    kernel = gaussian_kernel(width)
    v = kernel_lstd.klstd(samples, kernel, gamma, threshold=0, ridge=ridge)
    return [v.value(x) for x in queries]


def klstd(
    samples: Json, width: float, gamma: float, threshold: float, queries: Json
) -> Json:
    """Return LSTD's estimate at each query, with a kernel feature per dictionary point.

    A sample is [s, a, r, s2, done]. The dictionary is the sparse_dictionary of each s.
    """
    v = kernel_lstd.klstd(samples, gaussian_kernel(width), gamma, threshold=threshold)
    return [v.value(x) for x in queries]


def klspi(
    samples: Json, width: float, gamma: float, threshold: float, queries: Json
) -> Json:
    """Return both action values at each query, from LSPI on the features of klstd.

    There are two actions, each with its own weights. The first policy takes action 0.
    In every case both actions are well tried, and each system has one solution.
    """
    q = kernel_lstd.klspi(
        samples, gaussian_kernel(width), gamma, 2, threshold=threshold
    )
    return [q.action_values(x) for x in queries]


def _wander(steps: int, seed: int, ends: bool = True) -> Json:
    rng = Random(seed)
    xs = [[round(4 * rng.random() - 2, 2) for _ in "xy"] for _ in range(steps + 1)]
    return [
        [
            xs[t],
            t % 2,
            round(xs[t][0] + t % 2 * xs[t][1], 2),
            xs[t + 1],
            ends and t == steps - 1,
        ]
        for t in range(steps)
    ]


QUERIES = [[0.0, 0.0], [1.0, -0.5], [9.0, 9.0]]
ENDED, CUT, MANY = _wander(5, 0), _wander(4, 1, ends=False), _wander(40, 2)
TANGLE = [
    [
        [(0.25, 0, -1.0, False), (0.25, 0, -5.0, False), (0.5, 1, 2.0, False)],
        [(1.0, 2, 1.0, False)],
    ],
    [[(0.5, 2, 3.0, True), (0.5, 0, 0.5, False)], [(1.0, 1, -1.0, False)]],
    [[(1.0, 0, -2.0, True)], [(0.7, 1, 0.3, False), (0.3, 2, 4.0, True)]],
]


def _observe_cases() -> Cases:
    C = [[1.0, 0.5], [0.5, 1.0]]
    return {
        "one weight": ([0.0], [[1.0]], [1.0], 3.0, 1.0),
        "a difference of two values": ([0.0, 0.0], C, [1.0, -1.0], 2.0, 1.0),
        "the mean is not zero": ([1.0, -2.0], C, [0.5, 2.0], 1.0, 0.25),
        "no noise": ([1.0, -2.0], C, [1.0, 0.0], 4.0, 0.0),
    }


def _calibrate_cases() -> Cases:
    H = [[1.0, *sample[0]] for sample in MANY]
    return {
        "one weight": ([[1.0]] * 4, [4.0, 6.0, 3.0, 7.0]),
        "forty equations": (H, [sample[2] for sample in MANY]),
        "the same, in other units": (H, [round(100 * sample[2]) for sample in MANY]),
    }


def _noise_cases() -> Cases:
    xs = [[float(t * t // 7 % 2)] for t in range(31)]
    long = [[xs[t], 0, 3.0 + t // 8 % 2, xs[t + 1], False] for t in range(30)]
    return {
        "one long episode": (long, 0.8, 0.9, True),
        "independent noise": (long, 0.8, 0.9, False),
        "forty states": (MANY, 2.0, 0.5, True),
    }


def _bonus_cases() -> Cases:
    C = [[1.0, 0.5], [0.5, 2.0]]
    return {
        "a negative draw is a bonus too": ([[0.25]], [1.0], [-1.5]),
        "correlated weights": (C, [3.0, -4.0], [0.3, 1.1]),
        "no features": (C, [0.0, 0.0], [0.3, 1.1]),
    }


def _dictionary_cases() -> Cases:
    return {
        "a repeat is never kept": ([[0.0], [0.0], [3.0]], 1.0, 0.001),
        "the span counts, not the nearest point": ([[0.0], [1.0], [0.5]], 1.0, 0.1),
        "order matters": ([[0.5], [0.0], [1.0]], 1.0, 0.1),
        "forty points": ([sample[0] for sample in MANY], 1.5, 0.05),
    }


def _gptd_cases() -> Cases:
    data = {
        "one step": (ENDED[:1], 0),
        "an ending": (ENDED, 0),
        "a time limit is not an ending": (CUT, 0),
        "episodes share no noise": (CUT + ENDED + CUT, 0),
        "a sparse dictionary": (MANY, 0.3),
    }
    return {
        f"{label}, {name} noise": (
            samples,
            0.8,
            0.9,
            0.5,
            1.5,
            correlated,
            threshold,
            QUERIES,
        )
        for label, (samples, threshold) in data.items()
        for name, correlated in [("correlated", True), ("independent", False)]
    }


def _gpsarsa_cases() -> Cases:
    runs = {"independent noise": 0.0, "correlated noise": 1.0}
    return {
        "one step, from a tie": (TANGLE, 0.9, 0.8, 0.0, 0.0, 1, 1, recorded_uniforms(9))
    } | {
        label: (TANGLE, 0.9, 0.8, lam, 0.3, 6, 4, recorded_uniforms(99, seed))
        for seed, (label, lam) in enumerate(runs.items(), 1)
    }


def _dense_cases() -> Cases:
    return {
        "an ending": (ENDED, 1.0, 0.9, 0.0, QUERIES),
        "a time limit is not an ending": (CUT, 1.0, 0.9, 0.0, QUERIES),
        "a ridge": (ENDED + CUT, 0.7, 0.5, 0.3, QUERIES),
    }


def _sparse_cases() -> Cases:
    return {
        "repeated states": (MANY + MANY[:15], 2.5, 0.5, 0.4, QUERIES),
        "one bump": (MANY[:8], 4.0, 0.5, 0.9, QUERIES),
        "forty samples": (MANY, 2.0, 0.9, 0.3, QUERIES),
    }


CONTRACTS = [
    Contract(gp_observe, 18, _observe_cases),
    Contract(sparse_dictionary, 18, _dictionary_cases),
    Contract(gptd, 18, _gptd_cases, 1e-6),
    Contract(gp_evidence, 18, _calibrate_cases, 0.01),
    Contract(gptd_evidence, 18, _noise_cases, 0.01),
    Contract(gpsarsa_posterior, 18, _gpsarsa_cases, 1e-6),
    Contract(exploration_bonus, 18, _bonus_cases),
    Contract(dense_klstd, 19, _dense_cases, 1e-6),
    Contract(klstd, 19, _sparse_cases, 1e-6),
    Contract(klspi, 19, _sparse_cases, 1e-6),
]
