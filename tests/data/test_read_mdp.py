from itertools import pairwise

import pytest

import minirl
from minirl.data import read_mdp, solve_csv

HEADER = "State,Action,Next state,Probability,Reward"


def test_fractions_percentages_and_endings(saved):
    rows = "\n1,go,1.0,1/3,3\n1,Go,End,2/3,3\n2,go,1,50%,0\n2,go,END,50%,0"
    mdp = read_mdp(saved(HEADER + rows), 1)
    assert mdp.state_names == ["1", "2", "End"]
    assert minirl.policy_iteration(mdp).values == pytest.approx([4.5, 2.25, 0])


def test_an_ending_need_not_name_a_next_state(saved):
    mdp = read_mdp(saved(HEADER + ",Done\na,stay,a,1,1,\na,stop,,1,5,yes"), 0.5)
    assert minirl.policy_iteration(mdp).q == [[3.5, 5]]


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("\na,go,a,0.5,1", "state a, action go: the probabilities sum to 0.5"),
        ("\na,go,a,80,1", "line 2, column 'Probability': 80 is not between"),
        ("\na,go,a,1/0,1", "'1/0' is not a finite"),
        ("\na,go,,1,1", "column 'Next state': the value is missing"),
        ("\na,go,a,1,1\nA,stop,a,1,1", "line 3, column 'State': 'A' looks like 'a'"),
        (",done\na,go,b,1,1,no", "'b' has no rows of its own"),
        (",done\na,go,a,1,1,maybe", "'maybe' is not true or false"),
        (",terminal\na,go,a,1,1,0\na,stop,a,1,1,1", "call it 'done'"),
    ],
)
def test_a_bad_model_is_refused_by_its_cause(saved, rest, message):
    with pytest.raises(ValueError, match=message):
        read_mdp(saved(HEADER + rest), 0.9)


def chain(*names):
    rows = [f"\n{s},go,{s2},1,1" for s, s2 in pairwise(names)]
    return HEADER + "".join(rows)


@pytest.mark.parametrize("slip", ["borken", "brokn", "brokenn", "Brocen", "broken."])
def test_a_misspelt_next_state_is_not_taken_for_an_ending(saved, slip):
    with pytest.raises(ValueError, match=f"line 3.*'{slip}'.*looks like 'broken'"):
        read_mdp(saved(chain("broken", "working", slip)), 0.9)
    marked = read_mdp(saved(f"{HEADER},done\nbroken,go,{slip},1,1,yes"), 0.9)
    assert marked.state_names == ["broken", slip]


@pytest.mark.parametrize(
    "names",
    [
        ["level 1", "level 10"],
        ["1000", "1001"],
        ["x = 1", "x = -1"],
        ["room A", "room B", "room C"],
        ["H", "HH", "HHH", "HHHH", "HHHHH"],
        ["hold", "sold"],
        ["win", "won"],
        ["active", "inactive"],
    ],
)
def test_endings_that_are_alike_by_design_are_kept(saved, names):
    assert read_mdp(saved(chain(*names)), 0.9).state_names == names


def ring(names, row, column, slip):
    """Each state can go on or go back. One cell is then mistyped."""
    rows = [
        [name, action, names[(k + step) % len(names)], "1", "1"]
        for k, name in enumerate(names)
        for action, step in [("on", 1), ("back", -1)]
    ]
    rows[row][column] = slip
    return "\n".join([HEADER, *map(",".join, rows)])


WORDS = ["working", "worn", "broken"]


@pytest.mark.parametrize(("row", "column"), [(4, 0), (2, 2)])
@pytest.mark.parametrize(
    ("names", "slip"),
    [
        *[(WORDS, slip) for slip in ["borken", "roken", "vroken", "bro ken"]],
        *[(["s1", "s2", "s3"], slip) for slip in ["s33", "s03", "s 3", "ss3", "3s"]],
        *[(["0", "1", "2"], slip) for slip in ["02", "22"]],
        (["on", "idle", "off"], "of"),
        (["room A", "room B", "room C"], "rom C"),
        (["stock 1", "stock 2", "stock 3"], "stok 3"),
        (["(0 0)", "(0 1)", "(1 1)"], "(1 11)"),
    ],
)
def test_a_slip_in_either_column_is_refused(saved, names, slip, row, column):
    path = saved(ring(names, row, column, slip))
    with pytest.raises(ValueError, match=f"line {row + 2}") as caught:
        read_mdp(path, 0.9)
    assert f"{slip!r}" in str(caught.value)
    assert f"looks like {names[2]!r}" in str(caught.value)
    assert slip in read_mdp(path, 0.9, exact_names=True).state_names


@pytest.mark.parametrize(
    ("states", "arrivals"),
    [
        (["1", "02", "3"], ["2", "3", "1"]),
        (["s1", "s2", "s33", "s4"], ["s2", "s3", "s4", "s1"]),
        (["day 1", "dya 2", "day 3"], ["day 2", "day 3", "day 1"]),
        (["working", "borken"], ["broken", "working"]),
    ],
)
def test_a_slip_in_a_states_only_row_is_refused(saved, states, arrivals):
    rows = "".join(f"\n{s},go,{s2},1,1" for s, s2 in zip(states, arrivals))
    with pytest.raises(ValueError, match="looks like") as caught:
        read_mdp(saved(HEADER + rows), 0.9)
    assert "\n" not in str(caught.value)


def test_a_slip_that_looks_like_no_state_is_named(saved):
    solved = solve_csv(saved(ring(WORDS, 4, 0, "kaput")), 0.9)
    assert solved.notes == ["No other state leads to: kaput (line 6)"]
    solved = solve_csv(saved(ring(WORDS, 2, 2, "kaput")), 0.9)
    assert solved.notes == ["Has no rows, so it ends the episode: kaput (line 4)"]


@pytest.mark.parametrize(
    "names",
    [
        ["start", "s1", "s2", "s3", "s4"],
        ["1", "2", "4", "8", "16"],
        ["0", "10", "11", "12", "-1"],
        ["0", "00", "01", "001"],
        ["3 cards", "2 cards", "1 card"],
        ["employed", "unemployed"],
        ["A1", "A2", "B1", "B2", "C1"],
    ],
)
def test_series_are_not_slips(saved, names):
    assert read_mdp(saved(chain(*names)), 0.9).state_names == names


def test_terminated_means_done(saved):
    solved = solve_csv(saved(f"{HEADER},terminated,note\na,go,a,1,5,True,hi"), 0.9)
    assert (solved.values, solved.notes[-1]) == ([5], "Columns not used: note")
    with pytest.raises(ValueError, match="'is_terminal' marks endings"):
        read_mdp(saved(f"{HEADER},is_terminal\na,go,a,1,5,x"), 0.9)


def test_all_faults_are_listed_at_once(saved):
    rows = "\nbroken,go,borken,1,1\nbroken,fix,new,0.5,1\nnew,go,new,0.2,x"
    with pytest.raises(ValueError, match="borken") as caught:
        read_mdp(saved(HEADER + rows), 0.9)
    for fault in ["sum to 0.5", "sum to 0.2", "'x' is not"]:
        assert fault in str(caught.value)


def test_an_accent_may_be_stored_either_way(saved):
    rows = "\ncaf\u00e9,go,out,0.5,1\ncafe\u0301,go,out,0.5,3"
    assert solve_csv(saved(HEADER + rows), 0.9).values == [2, 0]
