"""The stored test vectors: one JSON file for each contract."""

import json
from dataclasses import dataclass
from importlib import resources

from minirl.conformance.contract import Json

FORMAT = 1


@dataclass(frozen=True)
class Case:
    """One call: its arguments by name, and its answer unless it must be refused.

    The textbook algorithm passes a case whose level is "core". One whose level is
    "hardening" needs an input check, or care over rounding, overflow or a rare branch.
    """

    label: str
    inputs: dict[str, Json]
    expected: Json = None
    refused: bool = False
    level: str = "core"


def load_cases(name: str) -> list[Case]:
    """Read a contract's cases: the core ones first, and then the smallest first.

    Examples:
        >>> list(load_cases("discounted_return")[0].inputs)
        ['rewards', 'gamma']
    """
    path = resources.files("minirl.conformance") / "vectors" / f"{name}.json"
    cases = [Case(**case) for case in json.loads(path.read_bytes())["cases"]]
    return sorted(cases, key=lambda case: case.level != "core")
