"""The gradient learners, mostly on the mountain car with 8 tilings."""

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


def our_sarsa():
    model, rng = tiled(3), Random(0)
    return minirl.sarsa(
        CAR, model, rng, episodes=EPISODES, alpha=ALPHA, epsilon=0
    ).steps


def gymnasium_step():
    import gymnasium

    env = gymnasium.make("MountainCar-v0").unwrapped

    def theirs():
        env.reset(seed=0)
        for t in range(10_000):
            env.step(t % 3)

    return our_sarsa, theirs, lambda steps, _: (sum(steps), 10_000)


def mushroom():
    import numpy
    from mushroom_rl.algorithms.value import SARSALambdaContinuous
    from mushroom_rl.approximators.parametric import LinearApproximator
    from mushroom_rl.core import Core, Environment, MDPInfo
    from mushroom_rl.features import Features
    from mushroom_rl.features.tiles import Tiles
    from mushroom_rl.policy import EpsGreedy
    from mushroom_rl.utils.parameters import Parameter
    from mushroom_rl.utils.spaces import Box, Discrete

    low, high = numpy.array(CAR.LOW), numpy.array(CAR.HIGH)
    info = MDPInfo(Box(low, high), Discrete(3), CAR.gamma, horizon=10_000)

    class Car(Environment):
        """The same car, so that only the learners differ."""

        def reset(self, state=None):
            self.car = CAR.start(numpy.random)
            return numpy.array(self.car)

        def step(self, action):
            self.car, reward, done = CAR.step(self.car, int(action[0]), None)
            return numpy.array(self.car), reward, done, {}

    def theirs():
        numpy.random.seed(0)
        features = Features(tilings=Tiles.generate(8, [9, 9], low, high + 1e-9))
        shape = {"input_shape": (features.size,), "output_shape": (3,), "n_actions": 3}
        policy, alpha = EpsGreedy(Parameter(0.0)), Parameter(ALPHA)
        agent = SARSALambdaContinuous(
            info, policy, LinearApproximator, alpha, 0.0, features, shape
        )
        steps = [0]

        def count(sample):
            steps[-1] += 1
            if sample[-1]:
                steps.append(0)

        core = Core(agent, Car(info), callback_step=count)
        core.learn(n_episodes=EPISODES, n_steps_per_fit=1, quiet=True)
        return steps[:-1]

    def compare(ours, theirs):
        assert max(fmean(ours[-5:]), fmean(theirs[-5:])) < 500  # both have learned
        return sum(ours), sum(theirs)

    return our_sarsa, theirs, compare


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


SARSA = "SARSA", "mountain car, 8 tilings, per step"
JOBS = [
    Race(*SARSA, "MushroomRL", mushroom, 30),
    Race(*SARSA, "Gymnasium's bare step", gymnasium_step, 1, counted=False),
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
