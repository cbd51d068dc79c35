"""Planning, on slippery grids with the goal in the far corner."""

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


def solve_from_lists(outcomes):
    return minirl.value_iteration(minirl.MDP(outcomes, GAMMA), TOL).values


def sparse_arrays(outcomes):
    import numpy
    import scipy.sparse

    n, P = len(outcomes), []
    for a in range(4):
        entries = [(p, s, s2) for s in range(n) for p, s2, _, _ in outcomes[s][a]]
        chances, rows, columns = zip(*entries)
        P.append(scipy.sparse.csr_matrix((chances, (rows, columns)), shape=(n, n)))
    R = [[sum(o[0] * o[2] for o in listed) for listed in state] for state in outcomes]
    return P, numpy.array(R)


def agree(ours, theirs):
    assert max_distance(ours, theirs) < 2 * TOL


def toolbox(form):
    from mdptoolbox.mdp import ValueIteration

    outcomes = slippery_grid(2500).outcomes

    def theirs():
        P, R = sparse_arrays(outcomes)
        with warnings.catch_warnings(action="ignore"):
            solver = ValueIteration([form(matrix) for matrix in P], R, GAMMA, TOL)
        solver.run()
        return solver.V

    return partial(solve_from_lists, outcomes), theirs, agree


def quantecon():
    import numpy
    import scipy.sparse
    from quantecon.markov import DiscreteDP

    outcomes = slippery_grid(2500).outcomes

    def theirs():
        P, R = sparse_arrays(outcomes)
        actions, states = numpy.divmod(numpy.arange(R.size), len(R))
        model = DiscreteDP(R.T.ravel(), scipy.sparse.vstack(P), GAMMA, states, actions)
        return model.solve("value_iteration", epsilon=2 * TOL, max_iter=10_000).v

    return partial(solve_from_lists, outcomes), theirs, agree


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


GRID = "Value iteration", "50 by 50 slippery grid"
JOBS = [
    Race(*GRID, "pymdptoolbox, dense", partial(toolbox, lambda P: P.toarray()), 5),
    Race(*GRID, "pymdptoolbox, sparse", partial(toolbox, lambda P: P), 5),
    Race(*GRID, "QuantEcon", quantecon),
    Race(
        "Modified policy iteration",
        "100 by 100 slippery grid",
        "minirl's policy_iteration",
        own_policy_iteration,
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
