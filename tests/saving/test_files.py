"""Files that are damaged, saves that fail, and functions that are given again."""

import dataclasses
import json
import math
import os
import pickle
from random import Random

import pytest

import minirl as m
from tests.saving.cases import CASES, CHAIN, FILES, LINE, LOG, RIGHT, SHORT, fitted_q

FIT = m.LassoFit([2.0, 0.0], 1.0, 0.1)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "result.json"


def test_infinities_are_written_in_strict_json(path):
    data = {"a": [math.inf, -math.inf, "inf"], (1, True): [0.0] * 50, "@type": "MDP"}
    data[frozenset("ab")] = None
    m.save(data, path)
    json.loads(path.read_text(), parse_constant=pytest.fail)
    assert m.load(path) == data


def test_a_file_written_by_hand_needs_no_checksum(path):
    fields = '"weights": [2, 3], "intercept": 1, "lam": 0'
    path.write_text('{"minirl": 1, "result": {"@type": "LassoFit", ' + fields + "}}")
    assert m.load(path).predict([1, 1]) == 6


def test_the_layout_and_the_order_of_keys_do_not_matter(path):
    whole = json.loads((FILES / "lspi-gaps.json").read_text())
    path.write_text(json.dumps(whole, sort_keys=True, indent=8))
    assert m.load(path).action_values(1) == pytest.approx([-100, -math.inf])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"minirl": 1', '"minirl": 2', "format 2.*upgrade minirl"),
        ('"minirl": 1', '"version": 1', "not written by minirl.save"),
        ('"result"', '"answer"', "damaged"),
        ("2.0", "7.0", "damaged: its checksum"),
        ("}", "", "damaged, or is not JSON"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(path, old, new, message):
    m.save(FIT, path)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(ValueError, match=f"result.json .*{message}"):
        m.load(path)


@pytest.mark.parametrize(
    "content", [b"", b"[1]", b"[" * 10**5, pickle.dumps(FIT)], ids=len
)
def test_other_files_are_refused(path, content):
    path.write_bytes(content)
    with pytest.raises(ValueError, match=r"not JSON|not written by"):
        m.load(path)


@pytest.mark.parametrize(
    "result",
    [
        {"@type": "math.sqrt", "x": 4},
        {"@type": "value_iteration"},
        {"@type": "LassoFit", "weights": [1]},
        {"@type": "lookup_table", "size": 3},
        {"@type": "value_of", "result": 3},
        {"@type": "Stump", "@id": 1, "column": {"@ref": 1}},
        {"@repeat": [0, 10**12]},
        {"@ref": 7},
        {"@own": "eval", "answers": []},
    ],
)
def test_only_known_kinds_with_their_own_fields_are_built(path, result):
    path.write_text(json.dumps({"minirl": 1, "result": result}))
    with pytest.raises(ValueError, match="damaged, or from a later release"):
        m.load(path)


def test_a_failed_save_leaves_the_old_file_whole(path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    m.save(FIT, path)
    with pytest.raises(ValueError, match=r"result\.names is of the type set"):
        m.save(dataclasses.replace(FIT, names={"a"}), path)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*result\.json"):
        m.save([FIT, FIT], path)
    assert m.load(path) == FIT
    assert list(path.parent.iterdir()) == [path]


def test_slips_in_the_path_are_named(path):
    with pytest.raises(ValueError, match="the result comes first"):
        m.save(path, FIT)
    with pytest.raises(ValueError, match="not a file"):
        m.save(FIT, path.parent)
    with pytest.raises(FileNotFoundError, match=r"result\.json"):
        m.save(FIT, path.parent / "absent" / path.name)


OTHERS = {
    "loss": m.logistic_loss,
    "features": m.polynomials(2),
    "model": m.linear_model(m.function_features([lambda s: s * s])),
    "activation": m.TANH,
    "n_actions": 2,
    "kernel": m.gaussian_kernel(1),
    "dynamics": lambda s, a: m.Forecast(0.0, []),
}


@pytest.mark.parametrize("name", [name for name in CASES if CASES[name].own])
def test_your_own_function_is_asked_for_and_checked(name):
    [role], file = CASES[name].own, FILES / f"{name}.json"
    with pytest.raises(ValueError, match=f"pass {role}= to load"):
        m.load(file)
    with pytest.raises(ValueError, match=f"{role}= is not what was saved"):
        m.load(file, **{role: OTHERS[role]})
    with pytest.raises(ValueError, match=role):
        m.load(file, **{role: "something"})


def test_the_check_can_be_waived_but_the_weights_must_fit():
    file = FILES / "td-own-features.json"
    assert m.load(file, features=m.polynomials(2), check=False).value(0) > 0
    with pytest.raises(ValueError, match="3 weights don't fit a model of 2"):
        m.load(file, features=LINE, check=False)


def test_a_function_that_the_file_does_not_need_is_refused():
    with pytest.raises(ValueError, match="no use for features="):
        m.load(FILES / "td.json", features=LINE)


def test_features_of_tuples_are_told_apart_without_being_given_states(path):
    def terms(k):
        return m.function_features([lambda s: s[0], lambda s: s[1] * s[k]])

    m.save(m.least_squares([(1, 2, 3), (2, 1, 1)], [7, 3], terms(2)), path)
    assert m.load(path, features=terms(2)).value((1, 1, 5)) == pytest.approx(6)
    with pytest.raises(ValueError, match="not what was saved"):
        m.load(path, features=terms(1))


def test_features_of_named_states_need_states(path):
    named = m.aggregation(["a", "b"].index, 2)
    v = m.least_squares(["a", "b"], [1, 2], named)
    with pytest.raises(ValueError, match="pass states="):
        m.save(v, path)
    m.save(v, path, states=["a", "b"])
    assert m.load(path, features=named).value("b") == v.value("b")
    with pytest.raises(ValueError, match="at 'a' it answers"):
        m.load(path, features=m.aggregation(["b", "a"].index, 2))


def test_your_own_regressor_is_refused_with_advice(path):
    with pytest.raises(ValueError, match=r"own regressor.*pickle"):
        m.save(fitted_q(LOG, lambda xs, ys: lambda s: max(ys)), path)


def test_no_simulator_is_saved():
    assert "outcomes" not in (FILES / "q_learning.json").read_text()


def test_a_changed_model_is_not_saved_as_the_one_it_came_from(path):
    net = m.neural_model(LINE, 2, Random(0))
    heavier = dataclasses.replace(net, weights=[1.0] * 6)
    assert pickle.loads(pickle.dumps(heavier)).weights == [1.0] * 6
    doubled = dataclasses.replace(net, value=lambda *given: 2 * net.value(*given))
    m.save(m.td(CHAIN, RIGHT, doubled, Random(0), **SHORT), path)
    with pytest.raises(ValueError, match="pass model="):
        m.load(path)


@pytest.mark.parametrize("part", ["encode", "value", "gradient"])
def test_a_linear_model_with_a_part_of_your_own_is_your_own(path, part):
    line = m.linear_model(LINE)
    own = dataclasses.replace(line, **{part: lambda *x: getattr(line, part)(*x)})
    m.save(m.td(CHAIN, RIGHT, own, Random(0), **SHORT), path)
    with pytest.raises(ValueError, match="pass model="):
        m.load(path)


def test_changing_a_list_afterwards_does_not_change_what_is_saved(path):
    centres = [[0.0], [3.0]]
    v = m.least_squares([0, 3], [1, 2], m.radial_basis(centres, 1))
    centres[0][0] = 9.0
    m.save(v, path)
    assert m.load(path).value(1) == v.value(1)


def test_numpy_and_gymnasium_are_left_behind(path):
    numpy, gymnasium = pytest.importorskip("numpy"), pytest.importorskip("gymnasium")
    simulator = m.GymnasiumSimulator(gymnasium.make("MountainCar-v0"), 0.99)
    s = numpy.array([-0.5, 0.01], dtype=numpy.float32)
    for q in (
        m.sarsa(simulator, m.radial_basis(numpy.eye(2), 1), Random(0), **SHORT),
        m.gpsarsa(simulator, m.gaussian_kernel(0.1), Random(0), episodes=1),
    ):
        m.save(q, path)
        assert m.load(path).action_values(s) == q.action_values(s)
