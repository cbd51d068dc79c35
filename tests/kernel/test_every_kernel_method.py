"""What all the kernel methods promise: units, time limits, pickling and errors."""

import math
import pickle
from random import Random

import pytest

import minirl as rl
from tests.kernel.examples import (
    GAMMA,
    KERNEL,
    close,
    nowhere,
    random_mdp,
)


@pytest.mark.parametrize("correlated", [False, True])
def test_a_time_limit_is_not_an_ending(correlated):
    stay = rl.MDP([[[(1, 0, 1, False)]]], GAMMA)
    samples = rl.collect_samples(stay, [0], Random(0), episodes=500, max_steps=1)
    settings = {"correlated": correlated}
    for learned in (
        rl.gptd(samples, rl.delta_kernel, GAMMA, **settings),
        rl.gpsarsa(
            stay,
            rl.delta_kernel,
            Random(0),
            episodes=500,
            max_steps=1,
            lam=float(correlated),
        ),
        rl.klstd(samples, rl.delta_kernel, GAMMA),
        rl.klspi(samples, rl.delta_kernel, GAMMA, 1),
    ):
        assert learned.value(0) == pytest.approx(10, abs=0.05)


def test_the_default_prior_is_no_extra_discount():
    stay = rl.MDP([[[(1, 0, 1, False)]]], 0.99)
    samples = rl.collect_samples(stay, [0], Random(0), max_steps=50)
    for learned in (
        rl.gptd(samples, rl.delta_kernel, 0.99),
        rl.gpsarsa(stay, rl.delta_kernel, Random(0), max_steps=1),
    ):
        assert learned.value(0) == pytest.approx(100, rel=0.02)


def rescaled(mdp, unit):
    outcomes = [
        [[(p, s2, unit * r, done) for p, s2, r, done in listed] for listed in actions]
        for actions in mdp.outcomes
    ]
    return rl.MDP(outcomes, mdp.gamma)


@pytest.mark.parametrize("unit", [2.0**-40, 128, 2.0**40])
def test_results_are_in_the_units_of_the_rewards(unit):
    def results(unit):
        mdp = rescaled(random_mdp(Random(0)), unit)
        samples = rl.collect_samples(mdp, [0] * 7, Random(0), episodes=10)
        return [
            x / unit
            for v in (
                rl.gptd(samples, KERNEL, GAMMA),
                rl.gpsarsa(mdp, KERNEL, Random(0), episodes=10),
                rl.bre_gp(mdp, [0] * 7, KERNEL, [0, 3]),
            )
            for x in (v.value(0), v.variance(0) ** 0.5, v.noise, v.scale)
        ]

    assert results(unit) == close(results(1))


def bump(x, y):
    return math.exp(-((x - y) ** 2) / 18)


def test_results_pickle():
    mdp, kernel = rl.chain_walk(50), bump
    policy, chosen = rl.uniform_policy(mdp), range(0, 50, 3)
    samples = rl.collect_samples(mdp, policy, Random(0), episodes=40, max_steps=10)
    dynamics = rl.gp_dynamics(samples, kernel, mdp.n_actions)
    for result in (
        rl.gptd(samples, kernel, GAMMA),
        rl.gpsarsa(mdp, kernel, Random(0), episodes=3, max_steps=10),
        rl.klstd(samples, kernel, GAMMA),
        rl.klspi(samples, kernel, GAMMA, mdp.n_actions),
        rl.bre_gp(mdp, [0] * 50, kernel, chosen),
        rl.bre_svr(mdp, [0] * 50, kernel, chosen),
        rl.bre_policy_iteration(mdp, kernel, chosen),
        rl.gp_policy_iteration(dynamics, chosen, 3, GAMMA, mdp.n_actions),
    ):
        copy = pickle.loads(pickle.dumps(result))
        assert copy.action_values(7) == result.action_values(7)


ONE = [(0.0, 0, 1.0, 1.0, False)]
CHAIN, LEFT = rl.chain_walk(50), [0] * 50
STAY = rl.MDP([[[(1, 0, 1, False)]]], 1.0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rl.gptd([], KERNEL, 0.9), "samples is empty"),
        (lambda: rl.gptd([(0, 0, math.nan, 0, True)], KERNEL, 0.9), r"samples\[0\]"),
        (
            lambda: rl.gptd([*ONE, (math.nan, 0, 1, 0, True)], KERNEL, 0.9),
            r"samples\[1\]",
        ),
        (
            lambda: rl.klstd([*ONE, ((1, 2), 0, 1, 0, True)], KERNEL, 0.9),
            r"samples\[1\]",
        ),
        (lambda: rl.gptd(ONE, KERNEL, 1.1), "gamma"),
        (lambda: rl.gptd(ONE, KERNEL, 0.9, noise=0), "noise must be"),
        (lambda: rl.gptd(ONE, KERNEL, 0.9, threshold=1), "threshold must be below"),
        (lambda: rl.gptd(ONE, 0.5, 0.9), "kernel must be a function"),
        (lambda: rl.gptd(ONE, lambda x, y: 0.0, 0.9), "kernel is 0"),
        (lambda: rl.gptd(ONE, lambda x, y: math.inf, 0.9), "must be finite"),
        (lambda: rl.gptd(ONE, lambda x, y: 1 + abs(x - y), 0.9), "semi-definite"),
        (lambda: rl.gptd(ONE, KERNEL, 0.9, noise=1e-9, scale=1), "a millionth"),
        (lambda: rl.gptd([(0, 0, 1e200, 0, True)], KERNEL, 0.9), "overflow"),
        (lambda: rl.gptd(ONE * 9, lambda x, y: 1e308 * (x == y), 0), "overflow"),
        (lambda: rl.gpsarsa(CHAIN, KERNEL, Random(0), scale=-1), "scale"),
        (lambda: rl.gpsarsa(CHAIN, KERNEL, 0), "rng"),
        (lambda: rl.gpsarsa(CHAIN, KERNEL, Random(0), lam=0.6), "lam must be 1"),
        (lambda: rl.gpsarsa(CHAIN, Random(0), KERNEL), "wrong order"),
        (lambda: rl.gptd(ONE, 0.9, KERNEL), "wrong order"),
        (lambda: rl.klstd(KERNEL, ONE, 0.9), "wrong order"),
        (lambda: rl.klspi(ONE, KERNEL, 2, 0.9), "wrong order"),
        (lambda: rl.sparse_dictionary(KERNEL, [0]), "wrong order"),
        (lambda: rl.bre_gp(CHAIN, KERNEL, LEFT, [0]), "wrong order"),
        (lambda: rl.bre_policy_iteration(CHAIN, [0], KERNEL), "wrong order"),
        (lambda: rl.gp_dynamics(ONE, 1, KERNEL), "wrong order"),
        (lambda: rl.gp_policy_iteration([0], nowhere, 1, 0.9, 1), "wrong order"),
        (lambda: rl.gp_policy_iteration(CHAIN, [0], 1, 0.9, 2), "dynamics must be a"),
        (lambda: rl.gp_policy_iteration(max, [0], 1, 0.9, 2), "a forecast"),
        (lambda: rl.gp_policy_iteration(nowhere, [0], 1, 0.9, 0), "n_actions"),
        (lambda: rl.bre_policy_iteration(CHAIN, KERNEL, [0]).value(-1), "the state"),
        (lambda: rl.bre_gp(CHAIN, LEFT, KERNEL, [0, 50]), r"states\[1\]"),
        (lambda: rl.bre_gp(CHAIN, LEFT, rl.gaussian_kernel(8), range(50)), "narrower"),
        (
            lambda: rl.bre_svr(
                CHAIN, LEFT, rl.gaussian_kernel(8), range(50), tube=0.01
            ),
            "narrower",
        ),
        (lambda: rl.bre_gp(STAY, [0], KERNEL, [0]), "reaches an ending"),
        (lambda: rl.bre_svr(STAY, [0], KERNEL, [0], tube=0.1), "reaches an ending"),
        (lambda: rl.gp_dynamics(ONE, KERNEL, 2), "no sample takes action 1"),
        (
            lambda: rl.gp_policy_iteration(nowhere, [0, (1, 2)], 1, 0.9, 1),
            r"support\[1\]",
        ),
        (
            lambda: rl.gp_policy_iteration(nowhere, [0], 1, 1, 1),
            "reach an ending",
        ),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
