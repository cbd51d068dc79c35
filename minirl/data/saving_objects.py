"""Taking an object apart into a kind and some fields, and putting it together again."""

import dataclasses
import math
from functools import partial
from typing import Any

from minirl.approximation.features import Features, Recipe, check_phi
from minirl.approximation.models import Linear, Model, linear_model, recipe
from minirl.data.saving_kinds import CONSTANTS, FUNCTIONS, MAKERS, RECORDS, Calls
from minirl.hmm import HMM
from minirl.kernel.dictionary import KernelDictionary
from minirl.learning.coverage import Support
from minirl.learning.samples import action_count
from minirl.numerics.checks import check_integer
from minirl.planning.mdp import MDP
from minirl.planning.simulator import action_probabilities
from minirl.problems.gymnasium_adapter import GymnasiumSimulator
from minirl.problems.mountain_car import MountainCar
from minirl.problems.pendulum import Pendulum

Fields = dict[str, Any]
Described = tuple[str, Fields] | None

SAME_ACTIONS = (GymnasiumSimulator, MountainCar, Pendulum)  # in every state


class Counts(list[int]):
    """Each state's number of actions, as a function of the state."""

    def __call__(self, s: int) -> int:
        return self[check_integer(s, "the state", 0, len(self) - 1)]


def describe(x: Any) -> Described:
    """Return the kind and the fields of x, or None if it is the reader's own."""
    if described := _describe(x):
        kind, fields = described
        if fields.get("available"):
            fields["available"] = without_simulator(fields["available"])
        if kind == "residual_variance":  # a table stands for any policy
            mdp, policy = fields["mdp"], fields["policy"]
            fields["policy"] = [
                action_probabilities(policy, s, mdp.n_actions(s))
                for s in range(mdp.n_states)
            ]
        if isinstance(x, Model):
            fields |= {"initial": list(x.weights), "scales": list(x.scales)}
    return described


def _describe(x: Any) -> Described:
    for kind, constant in CONSTANTS.items():
        if type(x) is type(constant) and x == constant:
            return kind, {}
    for kind, record in RECORDS.items():
        if type(x) is record:
            names = [field.name for field in dataclasses.fields(record) if field.init]
            return kind, {name: getattr(x, name) for name in names}
    if isinstance(x, Features) and x._recipe:
        # Features are given again whole, if any part of them is the reader's own.
        return None if _has_own_part(x._recipe[1]) else _call(MAKERS, *x._recipe)
    if isinstance(x, Features) and (dictionary := _dictionary_of(x)):
        return "dictionary_features", {"dictionary": dictionary}
    if isinstance(x, Model) and (call := recipe(x) or _linear_recipe(x)):
        return _call(MAKERS, *call)
    if isinstance(x, partial) and not x.keywords:
        return _call(FUNCTIONS, x.func, x.args)
    if isinstance(x, MDP):
        return "MDP", _mdp_fields(x)
    if isinstance(x, Counts):
        return "count_table", {"counts": list(x)}
    if isinstance(x, Model) and (support := _support(x)):
        fields = support._asdict()
        return "batch_constrained", fields | {"left_out": sorted(support.left_out)}
    owner: Any = getattr(x, "__self__", None)
    if type(owner) in RECORDS.values() and x == getattr(owner, "value", None):
        return "value_of", {"result": owner}
    return None


def _call(calls: Calls, function: Any, arguments: tuple[Any, ...]) -> Described:
    for kind, (known, names) in calls.items():
        if function is known and len(arguments) == len(names.split()):
            return kind, dict(zip(names.split(), arguments))
    return None


def _has_own_part(x: Any) -> bool:
    if isinstance(x, list | tuple):
        return any(map(_has_own_part, x))
    return (isinstance(x, Features) or callable(x)) and not _describe(x)


def _dictionary_of(features: Features) -> KernelDictionary | None:
    owner = getattr(features.phi, "__self__", None)
    return (
        owner
        if isinstance(owner, KernelDictionary) and features == owner.features()
        else None
    )


def _linear_recipe(model: Model) -> Recipe | None:
    """Tell a linear model by its three functions, and what they were given."""
    encode, q = model.encode, getattr(model.value, "__self__", None)
    if not isinstance(encode, partial) or not isinstance(q, Linear):
        return None
    if (encode.func, model.value, model.gradient) != (check_phi, q.value, q.gradient):
        return None
    (features,), n = encode.args, model.n_actions
    fits = features.size == q.k and len(model.weights) == q.k * n
    return (linear_model, (features, n)) if fits else None


def _support(model: Model) -> Support | None:
    support = getattr(model.encode, "__self__", None)
    if isinstance(support, Support) and model.value == support.value:
        return support
    return None


def _mdp_fields(mdp: MDP) -> Fields:
    return {
        "outcomes": [[list(map(list, row)) for row in rows] for rows in mdp.outcomes],
        "gamma": mdp.gamma,
        "start": mdp.start_probabilities or None,
        "state_names": mdp.states,
        "action_names": mdp.actions,
    }


def without_simulator(available: Any) -> Any:
    """Return the same counts of actions from a number or a table, if possible."""
    counts, most = available, None
    if isinstance(counts, partial) and _is_ours(counts.func):
        # Each learner's own check takes the counts, and then perhaps a limit.
        counts, most = (*counts.args, None)[:2]
    simulator: Any = getattr(counts, "__self__", None)
    if isinstance(simulator, MDP):
        counts = Counts(map(counts, range(simulator.n_states)))
    elif type(simulator) in SAME_ACTIONS:
        counts = counts(None)
    if not callable(counts):
        return partial(action_count, counts, counts)
    return counts if most is None else partial(action_count, counts, most)


def _is_ours(function: Any) -> bool:
    return str(getattr(function, "__module__", "")).startswith("minirl.")


def build(kind: str, fields: Fields) -> Any:
    """Return the object that `describe` described."""
    if "initial" in fields and (kind in MAKERS or kind == "batch_constrained"):
        return _build_model(kind, fields)
    if kind in CONSTANTS:
        return CONSTANTS[kind]
    if kind in MAKERS:
        return MAKERS[kind][0](*_in_order(kind, MAKERS, fields))
    if kind in FUNCTIONS:
        return partial(FUNCTIONS[kind][0], *_in_order(kind, FUNCTIONS, fields))
    match kind:
        case "MDP":
            mdp = MDP(**fields)
            outcomes = as_saved(mdp.outcomes, fields["outcomes"])
            start = as_saved(mdp.start_probabilities, fields["start"])
            vars(mdp).update(outcomes=outcomes, start_probabilities=start)
            mdp.gamma = mdp.gamma  # this works out the expected steps again
            return mdp
        case "HMM":
            hmm = HMM(**fields)
            for name in "start", "transition", "emission":
                vars(hmm)[name] = as_saved(getattr(hmm, name), fields[name])
            return hmm
        case "count_table":
            return Counts(fields["counts"])
        case "batch_constrained":
            fields["left_out"] = set(fields["left_out"])
            support = Support(**fields)
            return support.constrain(support.model)
        case "value_of":
            return fields["result"].value
    if kind not in RECORDS:
        raise ValueError(f"there is no type {kind!r}")
    return RECORDS[kind](**fields)


def _build_model(kind: str, fields: Fields) -> Any:
    weights, scales = fields.pop("initial"), fields.pop("scales")
    model = build(kind, fields)
    if len(weights) != len(model.weights):
        raise ValueError(
            f"{len(weights)} weights don't fit a model of {len(model.weights)}"
        )
    return dataclasses.replace(model, weights=weights, scales=scales)


def _in_order(kind: str, calls: Calls, fields: Fields) -> list[Any]:
    names = calls[kind][1].split()
    if set(fields) != set(names):
        raise ValueError(f"{kind} has the fields {names}, not {list(fields)}")
    return [fields[name] for name in names]


def as_saved(checked: Any, saved: Any) -> Any:
    """Undo the rounding that comes of scaling probabilities to sum to 1 again."""
    if type(checked) is float:
        return float(saved) if math.isclose(checked, saved, rel_tol=1e-14) else checked
    if isinstance(checked, list | tuple) and checked and len(checked) == len(saved):
        return type(checked)(map(as_saved, checked, saved))
    return checked
