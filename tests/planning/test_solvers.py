"""Value and policy iteration, held against exact answers and brute force."""

import copy
import itertools
import math
import pickle
import tracemalloc
from fractions import Fraction
from random import Random

import pytest

from minirl import (
    MDP,
    ConvergenceError,
    bellman_update,
    best_actions,
    evaluate_policy,
    forest,
    frozen_lake,
    gambler,
    greedy_from_q,
    greedy_policy,
    grid_world,
    jump_grid,
    modified_policy_iteration,
    policy_iteration,
    q_value_iteration,
    value_iteration,
)
from tests.examples import EXACT, SWAP, brute_force, random_mdp, scaled, stay_or_end

SWEEPERS = [value_iteration, q_value_iteration, modified_policy_iteration]
SOLVERS = [*SWEEPERS, policy_iteration]
every_sweeper = pytest.mark.parametrize("solve", SWEEPERS)
every_solver = pytest.mark.parametrize("solve", SOLVERS)
matrices = MDP.from_matrices


@every_solver
@pytest.mark.parametrize("name", EXACT)
def test_exact_answers_and_the_policy_earns_them(solve, name):
    mdp, expected = EXACT[name]
    before = copy.deepcopy(mdp.outcomes)
    solution = solve(mdp)
    assert solution.values == pytest.approx(expected, abs=1e-8, rel=0)
    assert [max(row) for row in solution.q] == pytest.approx(expected, abs=1e-8, rel=0)
    assert evaluate_policy(mdp, solution.policy) == pytest.approx(
        expected, abs=1e-8, rel=0
    )
    assert mdp.outcomes == before


@pytest.mark.parametrize("name", EXACT)
def test_the_greedy_policy_of_the_optimal_values_earns_them(name):
    mdp, expected = EXACT[name]
    assert evaluate_policy(mdp, greedy_policy(mdp, expected)) == pytest.approx(expected)


@every_solver
def test_published_figures(solve):
    values = solve(jump_grid()).values
    assert values[1] == pytest.approx(10 / (1 - 0.9**5), abs=1e-8)
    assert values[20:] == pytest.approx(
        [14.4194, 16.0216, 14.4194, 12.9775, 11.6797], abs=5e-5
    )
    for gamma, value in [(0.99, 0.542026), (0.9, 0.068891), (1, 14 / 17)]:
        assert solve(frozen_lake(gamma)).values[0] == pytest.approx(value, abs=5e-7)
    odds = solve(gambler())
    assert [odds.values[s] for s in (1, 10, 25, 50, 51, 75, 99)] == pytest.approx(
        [0.0020656, 0.0434635, 0.16, 0.4, 0.4030984, 0.64, 0.9643330], abs=5e-8
    )
    tied = best_actions(odds.q, tol=1e-12)
    assert sum(len(actions) > 1 for actions in tied) == 72
    assert [a + 1 for a in tied[64]] == [11, 14, 36]


@pytest.mark.parametrize(
    ("solve", "gamma"),
    [
        *itertools.product(SOLVERS, [0.99, 0.994, 0.999]),
        *itertools.product([policy_iteration], [0.99999, 1 - 1e-7]),
    ],
)
def test_the_error_is_within_tol_as_gamma_nears_one(solve, gamma):
    mdp = matrices([[[0.75, 0.25], [0.25, 0.75]]], [[1], [3]], gamma)
    mean, gap = 2 / (1 - Fraction(gamma)), 1 / (1 - Fraction(gamma) / 2)
    assert solve(mdp).values == pytest.approx([mean - gap, mean + gap], abs=1e-8, rel=0)


@every_sweeper
@pytest.mark.parametrize("gamma", [0.99999, 1 - 1e-7, 1 - 1e-15])
def test_a_discount_too_near_one_is_refused_quickly(solve, gamma):
    mdp, sweeps = matrices([[[0.75, 0.25], [0.25, 0.75]]], [[1], [3]], gamma), []
    with pytest.raises(ConvergenceError, match="use policy_iteration"):
        solve(mdp, progress=sweeps.append)
    assert len(sweeps) < 300


@every_sweeper
def test_episodes_that_end_need_few_sweeps_however_near_one_the_discount(solve):
    lake = frozen_lake(0.99999)
    assert solve(lake).values == pytest.approx(policy_iteration(lake).values, abs=1e-8)


@pytest.mark.parametrize("gamma", [0.9, 0.993, 0.994])
def test_iterations_are_sweeps(gamma):
    # Sweep k adds gamma^(k - 1), which leaves an error of gamma^k / (1 - gamma).
    sweeps = math.ceil(math.log(1e-3 * (1 - gamma) / 2, gamma))
    loop = MDP([[[(1, 0, 1, False)]]], gamma)
    assert value_iteration(loop, 1e-3).iterations == sweeps
    assert q_value_iteration(loop, 1e-3).iterations == sweeps
    rounds = modified_policy_iteration(loop, 1e-3, sweeps=4).iterations
    assert rounds == 1 + math.ceil((sweeps - 1) / 5)


def test_modified_policy_iteration_without_evaluation_is_value_iteration():
    lake = frozen_lake()
    assert modified_policy_iteration(lake, sweeps=0) == value_iteration(lake)


@every_solver
@pytest.mark.parametrize("gamma", [0.99, 1])
@pytest.mark.parametrize("factor", [1e-12, 1e-200, 1e12])
def test_the_units_of_the_rewards_do_not_matter(solve, gamma, factor):
    lake = frozen_lake(gamma)
    best, solution = policy_iteration(lake).values, solve(scaled(lake, factor))
    assert [v / factor for v in solution.values] == pytest.approx(best, abs=1e-8)
    assert evaluate_policy(lake, solution.policy) == pytest.approx(best, abs=1e-8)


@every_sweeper
def test_huge_rewards_settle_to_rounding(solve):
    rng = Random(2)
    for _ in range(100):
        mdp = random_mdp(rng, 0.9)
        values = [v / 1.1e13 for v in solve(scaled(mdp, 1.1e13)).values]
        assert values == pytest.approx(brute_force(mdp), abs=1e-12)


@every_solver
def test_a_solution_answers_as_a_learner_does(solve):
    best = pickle.loads(pickle.dumps(solve(stay_or_end(1, 5, 0.5))))
    assert (best.value(0), best.action_values(0), best.greedy(0)) == (5, [3.5, 5], 1)
    for ask in (best.value, best.action_values, best.greedy):
        with pytest.raises(ValueError, match="the state must be between 0 and 0"):
            ask(-1)


def test_a_new_gamma_is_heeded():
    mdp = stay_or_end(1, 5, 0.5)
    mdp.gamma = 0.9
    assert value_iteration(mdp).values == pytest.approx([10])


@pytest.mark.parametrize(
    "call", [policy_iteration, evaluate_policy, greedy_policy, bellman_update]
)
def test_arguments_in_the_wrong_order_are_named(call):
    with pytest.raises(ValueError, match=f"wrong order: call {call.__name__}"):
        call([0, 0, 0], forest())


@every_solver
def test_a_cap_that_is_hit_raises(solve):
    with pytest.raises(ConvergenceError, match="max_iterations"):
        solve(frozen_lake(), max_iterations=1)


@every_solver
@pytest.mark.parametrize(
    "mdp",
    [
        stay_or_end(1, -3),
        stay_or_end(1e-9, 5),
        matrices(SWAP, [[-1], [-1]], 1),
        MDP([[[(1, 1, 3, False)]], [[(1, 0, -2, False)], [(1, 1, 9, True)]]], 1),
    ],
)
def test_an_unbounded_value_is_an_error(solve, mdp):
    with pytest.raises(ValueError, match="state 0 is unbounded"):
        solve(mdp)


@every_solver
def test_values_beyond_a_float_are_an_error(solve):
    with pytest.raises(ValueError, match="too large"):
        solve(stay_or_end(1e308, 0, 0.9))


@every_solver
@pytest.mark.parametrize("gamma", [0.9, 1])
def test_a_huge_penalty_elsewhere_does_not_blur_a_close_choice(solve, gamma):
    now, later, trap = [(1, 0, 1, True)], [(1, 1, 0, False)], [(1, 2, 0, False)]
    prize, ruin = [(1, 1, 1.000001 / gamma, True)], [(1, 2, -1e12, True)]
    solution = solve(MDP([[now, later, trap], [prize], [ruin]], gamma))
    assert solution.values[0] == pytest.approx(1.000001, abs=1e-8)
    assert solution.policy[0] == 1


def test_ties_stop_policy_iteration_at_once():
    tied = matrices([[[0.1, 0.9]] * 2, [[0.2, 0.8]] * 2], [[1, 1]] * 2, 0.9)
    solution = policy_iteration(tied)
    assert solution.values == pytest.approx([10, 10])
    assert (solution.iterations, solution.policy) == (1, [0, 0])
    assert policy_iteration(tied, [1, 0]).policy == [1, 0]
    assert value_iteration(tied).policy == [0, 0]
    assert greedy_from_q([[0.3, 0.1 + 0.2]]) == [0]


@pytest.mark.parametrize("gamma", [0.5, 0.95, 1])
def test_random_problems_against_brute_force(gamma):
    rng = Random(0)
    for _ in range(250):
        mdp = random_mdp(rng, gamma)
        best = brute_force(mdp)
        # If even the best finite policy can be improved, some loop pays for ever.
        bounded = best and bellman_update(mdp, best) == pytest.approx(best, abs=1e-9)
        for solve in SOLVERS:
            if bounded:
                solution = solve(mdp)
                assert solution.values == pytest.approx(best, abs=1e-8)
                assert evaluate_policy(mdp, solution.policy) == pytest.approx(
                    best, abs=2e-8
                )
            else:
                with pytest.raises(ValueError, match="unbounded"):
                    solve(mdp)


@every_sweeper
@pytest.mark.parametrize("tol", [1, 1e-2, 1e-5])
def test_a_loose_tol_still_bounds_the_values_and_what_the_policy_earns(solve, tol):
    rng = Random(1)
    for _ in range(60):
        mdp = random_mdp(rng, 0.9)
        rough = solve(mdp, tol)
        assert rough.values == pytest.approx(brute_force(mdp), abs=tol)
        assert rough.values == pytest.approx(
            evaluate_policy(mdp, rough.policy), abs=tol
        )


@pytest.mark.parametrize("seed", range(4))
def test_undiscounted_lakes_whose_safe_plateaus_are_full_of_ties(seed):
    rng = Random(seed)
    cells = "S" + "".join(rng.choices(".H", [15, 1], k=194)) + "G"
    rows = [cells[i : i + 14] for i in range(0, 196, 14)]
    lake = grid_world(rows, 1, step_reward=0, exits={"G": 1, "H": 0}, slip=2 / 3)
    for solve in SOLVERS:
        solution = solve(lake)
        assert evaluate_policy(lake, solution.policy) == pytest.approx(solution.values)
        assert bellman_update(lake, solution.values) == pytest.approx(
            solution.values, abs=1e-12
        )


def test_the_greedy_policy_does_not_dawdle_where_each_step_loses_only_rounding():
    dawdle = [(1e-15, 0, 0, True), (1 - 1e-15, 0, 0, False)]
    assert greedy_policy(MDP([[dawdle, [(1, 0, 1, True)]]], 1), [1]) == [1]


def test_ten_thousand_states_take_memory_in_proportion_to_their_transitions():
    n = 10_000
    walk = [[(0.5, max(s - 1, 0), -1, False), (0.5, s, -1, s == 0)] for s in range(n)]
    mdp = MDP([[walk[s], [(1, 0, -10, True)]] for s in range(n)], 0.9)
    tracemalloc.start()
    by_policies = policy_iteration(mdp)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3000 * n  # one dense matrix would take 80,000 bytes a state
    assert value_iteration(mdp).values == pytest.approx(by_policies.values, abs=1e-8)
    assert by_policies.values[0] == pytest.approx(-1 / 0.55)


@every_solver
def test_progress_is_a_fraction(solve):
    reports = []
    solve(frozen_lake(), progress=reports.append)
    assert reports
    assert all(0 <= fraction <= 1 for fraction in reports)


@pytest.mark.parametrize("tol", [0, -1, math.nan, "small"])
def test_a_bad_tol_is_named(tol):
    with pytest.raises(ValueError, match="tol"):
        value_iteration(forest(), tol)


@pytest.mark.parametrize("gamma", [0.9, 1])
def test_policy_iteration_starts_well_however_far_off_the_goal(gamma):
    grid = grid_world(["." * 40] * 39 + ["." * 39 + "G"], gamma)
    assert policy_iteration(grid).iterations == 1


@pytest.mark.parametrize("slip", [0, 0.2])
def test_policy_iteration_needs_few_rounds_in_a_winding_corridor(slip):
    bends = ["." * 20, "#" * 19 + ".", "." * 20, "." + "#" * 19] * 6
    maze = grid_world([*bends, "G" * 20], 0.99, slip=slip)
    best = policy_iteration(maze)
    assert best.iterations <= 5
    assert best.values == pytest.approx(value_iteration(maze).values, abs=1e-7)


@pytest.mark.parametrize("gamma", [0.9, 0.99])
def test_policy_iteration_stops_on_ties_among_values_of_all_sizes(
    gamma,
):
    # Rewards that only shape by a potential make that potential every policy's value.
    rng, grid = Random(1), grid_world(["." * 30] * 30, gamma, slip=0.2)
    phi = [rng.uniform(-1, 1) * 10 ** rng.randrange(6) for _ in grid.outcomes]
    shaped = [
        [[(p, t, phi[s] - gamma * phi[t], False) for p, t, _, _ in o] for o in row]
        for s, row in enumerate(grid.outcomes)
    ]
    solution = policy_iteration(MDP(shaped, gamma), max_iterations=30)
    assert solution.values == pytest.approx(phi, abs=1e-7)
