"""Planning: each side builds its model from lists of outcomes, and solves it."""

import math
import warnings
from functools import partial
from random import Random

import minirl
from minirl.numerics.linear import max_distance
from tests.benchmarks.harness import Growth, Race

GAMMA, TOL = 0.99, 1e-6


def slippery_grid(states):
    side = round(math.sqrt(states))
    rows = ["." * side] * (side - 1) + ["." * (side - 1) + "G"]
    return minirl.grid_world(rows, GAMMA, slip=0.2)


def tangle(states):
    """Return an MDP whose successors are drawn at random, which defeats elimination."""
    rng = Random(0)

    def outcomes():
        return [(0.25, rng.randrange(states), rng.random(), False) for _ in range(4)]

    return minirl.MDP([[outcomes(), outcomes()] for _ in range(states)], GAMMA)


def grid(side):
    return slippery_grid(side * side).outcomes


def toy_text(*names):
    """Return the table of the first of these environments that Gymnasium has."""
    import gymnasium

    name = next(name for name in names if name in gymnasium.registry)
    return [list(row.values()) for row in gymnasium.make(name).unwrapped.P.values()]


def dense(states):
    rng = Random(0)

    def outcomes():
        weights, r = [rng.random() for _ in range(states)], rng.random()
        return [(w / sum(weights), s2, r, False) for s2, w in enumerate(weights)]

    return [[outcomes() for _ in range(4)] for _ in range(states)]


INPUTS = {
    "50 by 50 slippery grid": partial(grid, 50),
    "20 by 20 slippery grid": partial(grid, 20),
    "8 by 8 frozen lake": partial(toy_text, "FrozenLake8x8-v1"),
    "Taxi": partial(toy_text, "Taxi-v4", "Taxi-v3"),
    "cliff": partial(toy_text, "CliffWalking-v1"),
    "60 states, dense": partial(dense, 60),
}


def arrays(outcomes, sparse):
    """Return P[a][s][s2] and R[s][a], with one more state for episodes to end in."""
    import numpy
    from scipy.sparse import csr_matrix

    n, P, R = len(outcomes), [], []
    for a in range(len(outcomes[0])):
        rows = [(s, *o) for s in range(n) for o in outcomes[s][a]]
        s, p, s2, r, done = map(numpy.array, zip(*rows, (n, 1.0, n, 0.0, True)))
        places = s, numpy.where(done, n, s2)
        R.append(numpy.bincount(s, p * r))
        if sparse:
            P.append(csr_matrix((p, places), shape=(n + 1, n + 1)))
        else:
            P.append(numpy.zeros((n + 1, n + 1)))
            numpy.add.at(P[-1], places, p)
    return P, numpy.transpose(R)


def toolbox(method, outcomes, sparse=False):
    from mdptoolbox import mdp

    P, R = arrays(outcomes, sparse)
    with warnings.catch_warnings(action="ignore"):
        if method == "value_iteration":
            solver = mdp.ValueIteration(P, R, GAMMA, TOL)
        else:
            solver = mdp.PolicyIteration(P, R, GAMMA)
    solver.run()
    return solver.V


def quantecon(method, outcomes):
    import numpy
    import scipy.sparse
    from quantecon.markov import DiscreteDP

    P, R = arrays(outcomes, sparse := len(outcomes) > 100)
    if sparse:
        actions, states = numpy.divmod(numpy.arange(R.size), len(R))
        model = DiscreteDP(R.T.ravel(), scipy.sparse.vstack(P), GAMMA, states, actions)
    else:
        model = DiscreteDP(R, numpy.stack(P, axis=1), GAMMA)
    if method == "evaluate_policy":
        return model.evaluate_policy(numpy.zeros(len(R), int))
    # On Taxi its policy iteration cycles among ties, until its default cap of 250.
    cap = None if method == "policy_iteration" else 10_000
    return model.solve(method, epsilon=2 * TOL, max_iter=cap).v


PEERS = {
    "pymdptoolbox": toolbox,
    "pymdptoolbox, sparse": partial(toolbox, sparse=True),
    "QuantEcon": quantecon,
}


def solve(method, outcomes):
    mdp = minirl.MDP(outcomes, GAMMA)
    if method == "evaluate_policy":
        return minirl.evaluate_policy(mdp, [0] * mdp.n_states)
    tol = [] if method == "policy_iteration" else [TOL]
    return getattr(minirl, method)(mdp, *tol).values


def agree(ours, theirs):
    assert max_distance(ours, theirs[: len(ours)]) < 2 * TOL


def race(method, name, peer, target=None, counted=True):
    def prepare():
        outcomes = INPUTS[name]()
        runs = [partial(run, method, outcomes) for run in (solve, PEERS[peer])]
        return *runs, agree

    title = method.replace("_", " ").capitalize()
    return Race(title, name, peer, prepare, target, counted)


def from_matrices():
    from mdptoolbox import example
    from quantecon.markov import DiscreteDP

    P, R = example.forest(200)

    def ours():
        return minirl.policy_iteration(minirl.MDP.from_matrices(P, R, 0.9)).values

    return ours, lambda: DiscreteDP(R, P.transpose(1, 0, 2), 0.9).solve().v, agree


def own_policy_iteration():
    grid = slippery_grid(10_000)
    return (
        lambda: minirl.modified_policy_iteration(grid).values,
        lambda: minirl.policy_iteration(grid).values,
        agree,
    )


def growth(name, build, run, size=250):
    return Growth(name, size, "states", lambda n: partial(run, build(n)))


def evaluate_uniform(mdp):
    return minirl.evaluate_policy(mdp, minirl.uniform_policy(mdp))


def sweep_uniform(mdp):
    return minirl.iterative_policy_evaluation(mdp, minirl.uniform_policy(mdp), TOL)


GRID, LAKE, BOTH = (
    "50 by 50 slippery grid",
    "8 by 8 frozen lake",
    ["pymdptoolbox", "QuantEcon"],
)
JOBS = [
    race("value_iteration", GRID, "pymdptoolbox", 5),
    race("value_iteration", GRID, "pymdptoolbox, sparse", 5, counted=False),
    race("value_iteration", GRID, "QuantEcon"),
    *(
        race("value_iteration", name, peer)
        for name in (LAKE, "Taxi", "cliff")
        for peer in BOTH
    ),
    *(
        race("policy_iteration", name, peer)
        for name in (LAKE, "Taxi", "60 states, dense")
        for peer in BOTH
    ),
    Race("Policy iteration", "forest of 200, as arrays", "QuantEcon", from_matrices),
    # The toolbox's modified policy iteration returns a policy, but not its values.
    *(
        race(method, name, "QuantEcon")
        for method in ("modified_policy_iteration", "evaluate_policy")
        for name in ("20 by 20 slippery grid", LAKE, "60 states, dense")
    ),
    Race(
        "Modified policy iteration",
        "100 by 100 slippery grid",
        "minirl's policy_iteration",
        own_policy_iteration,
        10,
        counted=False,
    ),
    growth("MDP", slippery_grid, lambda mdp: minirl.MDP(mdp.outcomes, GAMMA), 1000),
    growth(
        "bellman_update, one sweep",
        slippery_grid,
        lambda mdp: minirl.bellman_update(mdp, [0.0] * mdp.n_states),
        1000,
    ),
    growth("evaluate_policy, grid", slippery_grid, evaluate_uniform, 1000),
    growth("evaluate_policy, random graph", tangle, evaluate_uniform, 1000),
    growth("iterative_policy_evaluation, grid", slippery_grid, sweep_uniform),
    growth("value_iteration, grid", slippery_grid, minirl.value_iteration),
    growth("q_value_iteration, grid", slippery_grid, minirl.q_value_iteration),
    growth("policy_iteration, grid", slippery_grid, minirl.policy_iteration),
    growth(
        "modified_policy_iteration, grid",
        slippery_grid,
        minirl.modified_policy_iteration,
    ),
]
