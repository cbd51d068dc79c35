import copy
import math
from pickle import dumps, loads
from random import Random
from types import SimpleNamespace

import pytest

from minirl import MDP, episode, forest, grid_world, value_iteration
from minirl.numerics.sampling import weighted_index


def one_row(*probabilities):
    listed = [(p, 0, 1.0, False) for p in probabilities]
    return MDP([[listed]], 0.9, state_names=["home"], action_names=["rest"])


@pytest.mark.parametrize(
    "row",
    [[0.7, 0.2, 0.1], [0.333333333333] * 3, [0.333] * 3, [0.1667] * 6, [0.063, 0.938]],
)
def test_rounded_probabilities_are_accepted_and_mended(row):
    assert sum(o[0] for o in one_row(*row).outcomes[0][0]) == pytest.approx(
        1, abs=1e-15
    )


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ([0.33] * 3, "sum to 0.99,"),
        ([0.999], "sum to 0.999"),
        ([0.999, 0, 0, 0], "sum to 0.999"),
        ([0.333, 0.333, 0.332], "sum to 0.998"),
        ([0.3333, 0.3333, 0.333], "sum to 0.9996"),
        ([1.5, -0.5], "-0.5.*sum"),
        ([math.nan], "sum.*nan"),
    ],
)
def test_bad_probabilities_name_the_state_the_action_and_the_sum(row, message):
    with pytest.raises(ValueError, match=f"state home, action rest.*{message}"):
        one_row(*row)


END = [(1.0, 0, 0.0, True)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([], 0.9), "outcomes is empty"),
        (([[]], 0.9), "actions of state 0 is empty"),
        (([[[]]], 0.9), "state 0, action 0.*empty"),
        (([[END, [(1.0, 1, 0.0, False)]]], 0.9), "state 0, action 1: the next state"),
        (([[[(1.0, -1, 0.0, False)]]], 0.9), "next state must be between 0 and 0"),
        (([[[(1.0, 0, math.inf, False)]]], 0.9), "the reward must be finite"),
        (([[[(1.0, 0, 0.0)]]], 0.9), "3 entries, but needs 4"),
        (([[[(1.0, 0, 0.0, "no")]]], 0.9), "done must be True or False"),
        (([[END]], 1.1), "gamma"),
        (([[END]], math.nan), "gamma"),
        (([[END]], 0.9, 1), "start"),
        (([[END]], 0.9, [0.5]), "start.*sum"),
        (([[END]], 0.9, 0, ["a", "b"]), "state_names"),
        (([[END]], 0.9, 0, None, [["a", "b"]]), r"action_names\[0\]"),
    ],
)
def test_bad_input_names_the_place(arguments, message):
    with pytest.raises(ValueError, match=message):
        MDP(*arguments)


@pytest.mark.parametrize(
    ("P", "R", "message"),
    [
        ([[[1, 0], [1]]], [[0], [0]], r"P\[0\]\[1\] has 1 entry"),
        ([[[1, 0], [0, 0]]], [[0], [0]], "state 1, action 0.*sum to 0"),
        ([[[1, 0], [0, math.nan]]], [[0], [0]], "state 1, action 0.*nan"),
        ([[[1, 0], [0, 1]]], [[0, 0]], "R has 1 entry, but needs 2"),
    ],
)
def test_bad_matrices_name_the_place(P, R, message):
    with pytest.raises(ValueError, match=message):
        MDP.from_matrices(P, R, 0.9)


def test_a_gymnasium_table_must_be_numbered_from_zero():
    with pytest.raises(ValueError, match=r"P\[0\] has no entry 0"):
        MDP.from_gymnasium({0: {1: END}}, 0.9)


def test_moves_into_an_idle_state_end_the_episode_and_the_input_is_untouched():
    outcomes = [[[(1.0, 1, 5.0, False)]], [[(1.0, 1, 0.0, False)]]]
    before = copy.deepcopy(outcomes)
    assert episode(MDP(outcomes, 1), [0, 0], Random(0)) == [(0, 0, 5, 1, True)]
    assert outcomes == before


def test_steps_follow_the_probabilities():
    mdp, rng = forest(), Random(0)
    fires = sum(mdp.step(2, 0, rng)[0] == 0 for _ in range(5000))
    assert fires / 5000 == pytest.approx(0.1, abs=0.02)


@pytest.mark.parametrize(("s", "a"), [(-1, 0), (3, 0), (0, 2), (0, -1)])
def test_a_step_outside_the_model_is_refused(s, a):
    with pytest.raises(ValueError, match="state"):
        forest().step(s, a, Random(0))


def test_walls_block_and_traps_send_you_back():
    world = grid_world(["#.G", "ST."], 1, traps={"T": -100})
    assert world.outcomes[3][0] == [(1, 3, -1, False)]
    assert world.outcomes[1][2] == [(1, 3, -100, False)]
    assert world.outcomes[1][1] == [(1, 2, -1, True)]
    with pytest.raises(ValueError, match="row 1, column 1: 'T'"):
        grid_world(["#.G", "ST."], 1)


def test_starts_and_steps_are_the_draws_of_weighted_index():
    chances = [0, 0.1, 0, 0.2, 0.7, 0]
    listed = [(p, s2, 1, False) for s2, p in enumerate(chances)]
    mdp = MDP([[listed]] * 6, 0.9, chances)
    for u in [0, 0.05, 0.1, 0.3, 0.1 + 0.2, 0.9, 1 - 2**-53]:
        rng = SimpleNamespace(random=lambda u=u: u)
        assert mdp.start(rng) == mdp.step(0, 0, rng)[0] == weighted_index(chances, rng)


def test_an_environment_brings_its_start_and_a_bare_table_has_none():
    P = {0: {0: END}, 1: {0: [(1.0, 0, 2.0, True)]}}
    env = SimpleNamespace(unwrapped=SimpleNamespace(P=P, initial_state_distrib=[0, 1]))
    assert MDP.from_gymnasium(env, 0.9).start(Random(0)) == 1
    assert MDP.from_gymnasium(env, 0.9, start=0).start(Random(0)) == 0
    assert value_iteration(MDP.from_gymnasium(P, 0.9)).values == [0, 2]
    with pytest.raises(ValueError, match=r"no start.*start=.*environment itself"):
        MDP.from_gymnasium(P, 0.9).start(Random(0))


@pytest.mark.parametrize(
    "twin", [lambda x: x, copy.copy, copy.deepcopy, lambda x: loads(dumps(x))]
)
@pytest.mark.parametrize(
    "change",
    [
        "mdp.outcomes[0][0] = [(1.0, 0, 5.0, True)]",
        "mdp.outcomes[0][0][0] = (1.0, 0, 5.0, True)",
        "mdp.outcomes[0].append([(1.0, 0, 5.0, True)])",
        "mdp.outcomes[0] += [[(1.0, 0, 5.0, True)]]",
        "del mdp.outcomes[0]",
        "mdp.outcomes = [[[(1.0, 0, 5.0, True)]]]",
        "mdp.start_probabilities.reverse()",
        "mdp.states[0] = 'home'",
    ],
)
def test_a_change_in_place_is_refused_and_changes_nothing(twin, change):
    mdp = twin(MDP([[[(1, 0, 1, True)]]], 0.9))
    with pytest.raises(TypeError, match="build a new MDP"):
        exec(change, {"mdp": mdp})
    assert mdp.outcomes == [[[(1.0, 0, 1.0, True)]]]
    assert value_iteration(mdp).values == [1.0]


def test_a_copy_of_the_outcomes_can_be_changed():
    outcomes = copy.deepcopy(MDP([[[(1, 0, 1, True)]]], 0.9).outcomes)
    outcomes[0][0][0] = (1.0, 0, 5.0, True)
    assert value_iteration(MDP(outcomes, 0.9)).values == [5.0]
