"""The gradient learners, on tables and on the mountain car.

REINFORCE has no race: MushroomRL's has no softmax policy, and another estimator.
"""

import math
from functools import partial
from random import Random
from statistics import fmean

import minirl
from tests.benchmarks.harness import Growth, Race

CAR = minirl.MountainCar(noise_variance=0, gamma=1, goal_reward=-1)
ALPHA, EPISODES = 0.5 / 8, 20


def tiled(n_actions, tiles=8):
    return minirl.linear_model(
        minirl.tile_coding(CAR.LOW, CAR.HIGH, tiles, 8), n_actions
    )


def on_the_hill(basis, episodes, alpha, lam=0.0, default_step=False):
    """Return linear SARSA or SARSA(lambda) on the car, as a function of nothing."""
    learner = partial(minirl.sarsa_lambda, lam=lam) if lam else minirl.sarsa
    given = {
        "episodes": episodes,
        "epsilon": 0,
        "alpha": None if default_step else alpha,
    }

    def ours():
        waves = basis == "waves"
        model = minirl.fourier_basis(3, CAR.LOW, CAR.HIGH) if waves else tiled(3)
        return learner(CAR, model, Random(0), **given).steps

    return ours


def gymnasium_step():
    import gymnasium

    env = gymnasium.make("MountainCar-v0").unwrapped

    def theirs():
        env.reset(seed=0)
        for t in range(10_000):
            env.step(t % 3)

    ours = on_the_hill("tiles", EPISODES, ALPHA)
    return ours, theirs, lambda steps, _: (sum(steps), 10_000)


def car_race(method, name, basis, episodes, alpha, lam=0.0, target=None, **more):
    def prepare():
        from tests.benchmarks import mushroom

        def compare(ours, theirs):
            assert max(fmean(ours[-3:]), fmean(theirs[-3:])) < 600  # both have learned
            return sum(ours), sum(theirs)

        theirs = partial(mushroom.with_features, CAR, basis, episodes, alpha, lam)
        return on_the_hill(basis, episodes, alpha, lam, **more), theirs, compare

    return Race(
        method, f"mountain car, {name}, per step", "MushroomRL", prepare, target
    )


def both_learned(mdp):
    """Each policy must earn over half of what the best gains on random play."""

    def earned(policy):
        return fmean(minirl.evaluate_policy(mdp, policy))

    def compare(ours, theirs):
        worst = earned(minirl.uniform_policy(mdp))
        best = earned(minirl.value_iteration(mdp).policy)
        for _, policy in ours, theirs:
            assert earned(policy) > (worst + best) / 2, (worst, earned(policy), best)
        return sum(ours[0]), sum(theirs[0])

    return compare


def maze():
    return minirl.grid_world(["S..#", ".#..", "...G"], gamma=0.9, slip=0.2)


# Each problem with its steps, its longest episode, and our step size if not the peer's.
TABLES = {
    "cliff": (partial(minirl.cliff, 0.9), 8000, 200, {}),
    "slippery maze": (maze, 5000, 50, {}),
    "chain of 10, our default step": (
        partial(minirl.chain_walk, 10, paying=[2, 7]),
        5000,
        20,
        {"alpha": None},
    ),
}


def table_races(method, learner, peer, **more):
    def prepare(problem, steps, max_steps, ours_alone):
        from tests.benchmarks import mushroom

        mdp = problem()
        given = {"steps": steps, "max_steps": max_steps, "alpha": 0.2, "epsilon": 0.2}

        def ours():
            table = minirl.lookup_table(mdp.n_states)
            q = learner(mdp, table, Random(0), **given | ours_alone)
            return q.steps, q.greedy

        theirs = partial(mushroom.on_a_table, peer, mdp, **given, **more)
        return ours, theirs, both_learned(mdp)

    return [
        Race(method, f"{name}, per step", "MushroomRL", partial(prepare, *table))
        for name, table in TABLES.items()
    ]


def toolbox_race(name, matrices):
    """The peer has its own schedules, which on some seeds fail on its forest."""

    def prepare():
        import numpy
        from mdptoolbox import example
        from mdptoolbox.mdp import QLearning

        numpy.random.seed(0)
        P, R = (numpy.array(x).tolist() for x in matrices(example))
        anywhere = [1 / len(P[0])] * len(P[0])
        build = partial(minirl.MDP.from_matrices, P, R, 0.9, start=anywhere)

        def ours():
            table = minirl.lookup_table(len(anywhere))
            q = minirl.q_learning(build(), table, Random(0), steps=10**4, max_steps=100)
            return q.steps, q.greedy

        def theirs():
            numpy.random.seed(0)
            learner = QLearning(numpy.array(P), numpy.array(R), 0.9, 10**4)
            learner.run()
            return [10**4], learner.policy

        return ours, theirs, both_learned(build())

    return Race(
        "Q-learning", f"{name}, our defaults, per step", "pymdptoolbox", prepare
    )


def chain_matrices(_):
    chain = minirl.chain_walk(10, paying=[2, 7])
    P, R = zip(*[minirl.policy_matrices(chain, [a] * 10) for a in (0, 1)])
    return P, list(zip(*R))


def dqn_race(name, problem, inputs, hidden, batch, steps):
    def prepare():
        from tests.benchmarks import mushroom

        mdp = problem()
        features, alpha = inputs(mdp.n_states), 0.4 / hidden / batch
        given = {"steps": steps, "max_steps": 20, "alpha": alpha, "epsilon": 0.5}

        def ours():
            rng, n = Random(0), mdp.n_actions(0)
            network = minirl.neural_model(features, hidden, rng, n_actions=n)
            q = minirl.dqn(mdp, network, rng, batch=batch, **given)
            return q.steps, q.greedy

        theirs = partial(mushroom.dqn, mdp, features, hidden, batch, **given)
        return ours, theirs, both_learned(mdp)

    name = f"{name}, {hidden} units, batches of {batch}, per step"
    return Race("DQN", name, "MushroomRL", prepare)


def line(n):
    return minirl.polynomials(1, 0, n - 1)


def coast(s):
    return 1


def on_the_car(learner, *policy):
    """Episodes of 50 steps never reach the goal, so the work is known."""

    def prepare(steps):
        model = tiled(1 if policy else 3)
        settings = {"episodes": steps // 50, "max_steps": 50}
        return lambda: learner(CAR, *policy, model, Random(0), **settings)

    return Growth(learner.__name__, 2_000, "steps", prepare)


def with_more_weights(weights):
    model = tiled(3, tiles=round(math.sqrt(weights / 24)) - 1)
    return lambda: minirl.sarsa(CAR, model, Random(0), episodes=200, max_steps=50)


def traces_on_a_table(states):
    """Each step meets a new state, so a trace that forgot nothing would grow."""
    chain, table = minirl.boyan_chain(states), minirl.lookup_table(states)
    once = {"episodes": 1, "max_steps": states}
    return lambda: minirl.td_lambda(chain, lambda s: 0, table, Random(0), **once)


def on_samples(learner, *policy, n_actions=3):
    def prepare(count):
        wander = minirl.uniform_policy(CAR)
        samples = minirl.collect_samples(
            CAR, wander, Random(0), episodes=count // 100, max_steps=100
        )
        return partial(learner, samples, *policy, tiled(n_actions), 0.99, passes=3)

    return Growth(learner.__name__, 1_000, "samples", prepare)


def rollouts(episodes):
    walk, policy = minirl.random_walk(19), [0] * 19
    return lambda: minirl.rollout_value(walk, policy, 9, Random(0), episodes=episodes)


def regression(fit):
    def prepare(count):
        walk, line = minirl.random_walk(19), minirl.polynomials(1, 0, 18)
        states = [s % 19 for s in range(count)]
        return lambda: fit(walk, [0] * 19, line, states, Random(0), episodes=2)

    return Growth(fit.__name__, 50, "states", prepare)


def expected_update(n):
    model = minirl.linear_model(minirl.lookup_table(n))
    walk, shares = minirl.random_walk(n), [1 / n] * n
    return partial(
        minirl.expected_td_update, walk, [0] * n, model, model.weights, shares, 1
    )


def driving(steps):
    car, rng = minirl.MountainCar(), Random(0)

    def run():
        for _ in range(steps):
            car.step((-0.5, 0.0), 2, rng)

    return run


SARSA_LAMBDA = partial(minirl.sarsa_lambda, lam=0.9, replacing=True)
JOBS = [
    car_race("SARSA", "8 tilings", "tiles", EPISODES, ALPHA, target=30),
    car_race(
        "SARSA", "Fourier basis, our default step", "waves", 8, 0.02, default_step=True
    ),
    Race(
        "SARSA",
        "mountain car, 8 tilings, per step",
        "Gymnasium's bare step",
        gymnasium_step,
        1,
        counted=False,
    ),
    *table_races("SARSA", minirl.sarsa, "SARSA"),
    *table_races("Q-learning", minirl.q_learning, "QLearning"),
    toolbox_race("its small example", lambda example: example.small()),
    toolbox_race("chain of 10", chain_matrices),
    toolbox_race("random, 30 states", lambda example: example.rand(30, 4)),
    *table_races("Expected SARSA", minirl.expected_sarsa, "ExpectedSARSA"),
    *table_races("Double Q-learning", minirl.double_q_learning, "DoubleQLearning"),
    *table_races("SARSA(lambda)", SARSA_LAMBDA, "SARSALambda", lambda_coeff=0.9),
    car_race("SARSA(lambda)", "8 tilings", "tiles", 8, ALPHA / 2, lam=0.9),
    dqn_race("chain of 4", partial(minirl.chain_walk, 4), line, 16, 4, 800),
    dqn_race("slippery maze", maze, minirl.lookup_table, 32, 8, 800),
    dqn_race(
        "chain of 4", partial(minirl.chain_walk, 4), minirl.lookup_table, 64, 32, 300
    ),
    on_the_car(minirl.monte_carlo, coast),
    on_the_car(minirl.td, coast),
    on_the_car(minirl.sarsa),
    on_the_car(minirl.q_learning),
    on_the_car(minirl.monte_carlo_control),
    on_the_car(minirl.expected_sarsa),
    on_the_car(minirl.double_q_learning),
    on_the_car(minirl.dyna_q),
    on_the_car(minirl.n_step_td, coast),
    on_the_car(minirl.td_lambda, coast),
    on_the_car(minirl.sarsa_lambda),
    on_the_car(minirl.dqn),
    on_the_car(minirl.reinforce),
    on_the_car(minirl.actor_critic),
    Growth("td_lambda, one episode", 1_000, "states", traces_on_a_table),
    Growth("sarsa, 10,000 steps", 2_000, "weights", with_more_weights),
    on_samples(minirl.replay_td, n_actions=1),
    on_samples(minirl.replay_sarsa, coast),
    on_samples(minirl.replay_q_learning),
    Growth("rollout_value", 100, "episodes", rollouts),
    regression(minirl.regress_on_rollouts),
    regression(minirl.regress_q_on_rollouts),
    Growth("expected_td_update", 1_000, "states", expected_update),
    Growth("MountainCar.step", 20_000, "steps", driving),
]
