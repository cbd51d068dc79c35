"""Turning results into the plain data of JSON, and back."""

import math
from collections.abc import Sequence
from typing import Any

from minirl.approximation.network import Activation
from minirl.data.saving_functions import check_given, fingerprint
from minirl.data.saving_objects import build, describe
from minirl.numerics.checks import check_integer, check_list
from minirl.planning.mdp_checks import ReadOnlyList

FEWEST_REPEATS, MOST_REPEATS = 20, 100_000_000


class Writer:
    """Writes each object once. Where it turns up again, it gets a reference."""

    def __init__(self, states: Sequence[Any] | None) -> None:
        self.states = None if states is None else check_list(states, "states")
        # Holding an object keeps its id from passing to another.
        self.seen: dict[int, tuple[Any, dict[str, Any]]] = {}
        self.shared = 0
        self.points: list[Any] = []  # where the kernel being written is known to work

    def write(self, x: Any, place: str) -> Any:
        """Return x as plain data. `place` names it in errors."""
        if x is None or type(x) in (bool, int, str):
            return x
        if type(x) is float:
            return x if math.isfinite(x) else {"@float": str(x)}
        if type(x) in (list, ReadOnlyList, range):
            items = [self.write(item, place) for item in x]
            alike = set(map(type, items)) in ({int}, {float})
            repeated = alike and len(x) >= FEWEST_REPEATS and min(items) == max(items)
            return {"@repeat": [items[0], len(x)]} if repeated else items
        if isinstance(x, tuple) and not isinstance(x, Activation):
            return {"@tuple": [self.write(item, place) for item in x]}
        if type(x) is frozenset:
            return {"@frozenset": self.write(sorted(x, key=repr), place)}
        if type(x) is dict:
            pairs = [[self.write(y, place) for y in pair] for pair in x.items()]
            return {"@dict": pairs}
        if hasattr(x, "tolist"):  # NumPy's arrays and numbers
            return self.write(x.tolist(), place)
        if id(x) not in self.seen:
            self.seen[id(x)] = x, self.write_object(x, place)
            return self.seen[id(x)][1]
        first = self.seen[id(x)][1]
        if len(first) == 1:
            return first  # a name is as short as a reference
        if "@id" not in first:
            self.shared += 1
            first["@id"] = self.shared
        return {"@ref": first["@id"]}

    def write_object(self, x: Any, place: str) -> dict[str, Any]:
        """Return an object's kind and fields, or else a few of its answers."""
        if described := describe(x):
            kind, fields = described
            if kind == "KernelDictionary":
                self.points = fields["points"]
            written = {k: self.write(v, f"{place}.{k}") for k, v in fields.items()}
            return {"@type": kind, **written}
        role, answers = fingerprint(x, place, self.states, self.points)
        return {"@own": role, "answers": self.write(answers, place)}


class Reader:
    """Builds each object once, from the table of kinds and the caller's functions."""

    def __init__(self, own: dict[str, Any], check: bool) -> None:
        self.own, self.check = own, check
        self.used: set[str] = set()
        self.shared: dict[Any, Any] = {}
        self.built: dict[int, Any] = {}

    def note(self, data: dict[str, Any]) -> dict[str, Any]:
        """Remember an object that others refer to, as the JSON is parsed."""
        if type(data.get("@id")) is int:
            self.shared[data["@id"]] = data
        return data

    def read(self, data: Any) -> Any:
        """Return what some plain data stand for."""
        if isinstance(data, list):
            return [self.read(item) for item in data]
        if not isinstance(data, dict):
            return data
        match data:
            case {"@float": "inf" | "-inf" | "nan" as name}:
                return float(name)
            case {"@repeat": [int() | float() as item, count]}:
                return [item] * check_integer(count, "a count", 0, MOST_REPEATS)
            case {"@tuple": list(items)}:
                return tuple(self.read(items))
            case {"@frozenset": items}:
                return frozenset(self.read(items))
            case {"@dict": list(pairs)}:
                return dict(self.read(pairs))
            case {"@ref": number} if number in self.shared:
                data = self.shared[number]
        if id(data) not in self.built:
            self.built[id(data)] = self.read_object(data)
        return self.built[id(data)]

    def read_object(self, data: dict[str, Any]) -> Any:
        """Build an object of a known kind, or take it from the caller."""
        fields = {k: self.read(v) for k, v in data.items() if not k.startswith("@")}
        if "@own" in data:
            role, answers = data["@own"], fields["answers"] if self.check else []
            self.used.add(role)
            return check_given(role, self.own, answers)
        if "@type" not in data:
            raise ValueError(f"the entry with the keys {list(data)} has no type")
        return build(data["@type"], fields)
