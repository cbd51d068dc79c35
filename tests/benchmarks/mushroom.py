"""MushroomRL's learners on minirl's simulators, so that only the learners differ."""

from random import Random

import numpy
import torch
from mushroom_rl.algorithms import value
from mushroom_rl.approximators.parametric import LinearApproximator, TorchApproximator
from mushroom_rl.core import Core, Environment, MDPInfo
from mushroom_rl.features import Features
from mushroom_rl.features.basis import FourierBasis
from mushroom_rl.features.tiles import Tiles
from mushroom_rl.policy import EpsGreedy
from mushroom_rl.utils.parameters import Parameter
from mushroom_rl.utils.spaces import Box, Discrete

import minirl


class Adapter(Environment):
    """A simulator as an environment. `observe` turns a state into a list of numbers."""

    def __init__(self, simulator, max_steps, observe=None):
        self.simulator, self.rng = simulator, Random(0)
        if isinstance(simulator, minirl.MDP):
            states, self.observe = (
                Discrete(simulator.n_states),
                observe or (lambda s: [s]),
            )
        else:
            states = Box(numpy.array(simulator.LOW), numpy.array(simulator.HIGH))
            self.observe = observe or tuple
        actions = Discrete(simulator.n_actions(simulator.start(Random(0))))
        super().__init__(MDPInfo(states, actions, simulator.gamma, max_steps))

    def reset(self, state=None):
        self.s = self.simulator.start(self.rng)
        return numpy.array(self.observe(self.s))

    def step(self, action):
        self.s, reward, done = self.simulator.step(self.s, int(action[0]), self.rng)
        return numpy.array(self.observe(self.s)), reward, done, {}


def learn(agent, environment, **budget):
    """Train an agent, and return the length of each episode."""
    steps = [0]

    def count(sample):
        steps[-1] += 1
        if sample[-1]:
            steps.append(0)

    numpy.random.seed(0)
    core = Core(agent, environment, callback_step=count)
    core.learn(**budget, n_steps_per_fit=1, quiet=True)
    return [n for n in steps if n]


def on_a_table(name, mdp, steps, max_steps, alpha, epsilon, **more):
    """Return the steps that a tabular learner took, and its greedy policy."""
    environment, policy = Adapter(mdp, max_steps), EpsGreedy(Parameter(epsilon))
    agent = getattr(value, name)(environment.info, policy, Parameter(alpha), **more)
    taken = learn(agent, environment, n_steps=steps)
    return taken, lambda s: int(agent.Q.predict(numpy.array([s])).argmax())


def with_features(car, basis, episodes, alpha, lam):
    """Return the episodes' lengths under linear SARSA(lambda)."""
    low, high = numpy.array(car.LOW), numpy.array(car.HIGH)
    if basis == "tiles":
        features = Features(tilings=Tiles.generate(8, [9, 9], low, high + 1e-9))
    else:
        features = Features(basis_list=FourierBasis.generate(low, high, 3))
    shape = {"input_shape": (features.size,), "output_shape": (3,), "n_actions": 3}
    environment, policy = Adapter(car, 10_000), EpsGreedy(Parameter(0.0))
    agent = value.SARSALambdaContinuous(
        environment.info,
        policy,
        LinearApproximator,
        Parameter(alpha),
        lam,
        features,
        shape,
    )
    return learn(agent, environment, n_episodes=episodes)


class Network(torch.nn.Module):
    """The shape of `neural_model`: the features hold the constant."""

    def __init__(self, input_shape, output_shape, hidden, **_):
        super().__init__()
        self.inner = torch.nn.Linear(input_shape[0], hidden, bias=False)
        self.outer = torch.nn.Linear(hidden, output_shape[0], bias=False)
        torch.nn.init.uniform_(self.inner.weight, -3, 3)
        torch.nn.init.zeros_(self.outer.weight)

    def forward(self, state, action=None):
        q = self.outer(torch.tanh(self.inner(state.float())))
        return q if action is None else q.gather(1, action.long()).squeeze(1)


def dqn(mdp, features, hidden, batch, steps, max_steps, alpha, epsilon):
    """Return the steps that DQN took, and its greedy policy."""
    torch.manual_seed(0)
    environment, n = Adapter(mdp, max_steps, features.dense), mdp.n_actions(0)
    network = {
        "network": Network,
        "hidden": hidden,
        "input_shape": (features.size,),
        "output_shape": (n,),
        "n_actions": n,
        "optimizer": {"class": torch.optim.SGD, "params": {"lr": alpha * batch / 2}},
        "loss": torch.nn.functional.mse_loss,
    }
    policy = EpsGreedy(Parameter(epsilon))
    agent = value.DQN(
        environment.info, policy, TorchApproximator, network, batch, 20, None, batch
    )
    taken, q = learn(agent, environment, n_steps=steps), agent.approximator
    return taken, lambda s: int(q.predict(numpy.array(features.dense(s))).argmax())
