"""`minirl conform`: hold a port to the test vectors."""

import json
import random
import re
from argparse import Namespace
from collections.abc import Iterator

from minirl.cli.main import FAILED, Parser, Subparsers
from minirl.conformance import reports
from minirl.conformance.check import Verdict, find_contract
from minirl.conformance.conform import conform
from minirl.conformance.contract import Contract, Json, all_contracts
from minirl.conformance.port import REPLIES, Port
from minirl.conformance.random_cases import random_cases
from minirl.conformance.vector_files import Case, load_cases
from minirl.numerics.checks import check_integer, check_number


def add_parser(subparsers: Subparsers) -> None:
    """Add this command and its options."""
    parser = subparsers.add_parser(
        "conform",
        help="check a port, in any language, against the test vectors",
        usage="minirl conform [OPTION...] -- COMMAND...",
        description="Start COMMAND and write test cases to its standard input, each a "
        'line of JSON: {"name": ..., "inputs": {...}}. It must reply to each with one '
        f"line: {REPLIES}.",
        epilog="Example: minirl conform --only value_iteration -- node port.mjs",
    )
    parser.add_argument("command", nargs="+", metavar="COMMAND", help="starts the port")
    parser.add_argument(
        "--timeout",
        type=float,
        default=20,
        metavar="SECONDS",
        help="how long to wait for one reply (default: 20)",
    )
    _add_choice_of_cases(parser)
    add = parser.add_argument_group("output").add_argument
    add("--full", action="store_true", help="show every failing case in full")
    add("--json", action="store_true", help="print one JSON object in place of text")
    parser.set_defaults(run=_run)


def _add_choice_of_cases(parser: Parser) -> None:
    add = parser.add_argument_group("what to check").add_argument
    for option, effect in [
        ("--only", "check just these functions, which must be implemented"),
        ("--require", "check everything, and fail unless these functions pass"),
    ]:
        add(
            option,
            action="extend",
            type=lambda names: names.replace(",", " ").split() or [names],
            default=[],
            metavar="NAMES",
            help=f"{effect}; part them by commas, or repeat the option",
        )
    add("--core", action="store_true", help="leave out the hardening cases")
    add("--case", metavar="LABEL", help="replay one case of the --only function")
    add(
        "--random",
        type=int,
        default=0,
        metavar="N",
        help="also compare with minirl on N larger random cases of each function",
    )
    add("--seed", type=int, help="of the random cases (default: a new one each run)")


def _run(arguments: Namespace) -> int:
    """Print a verdict on each function, and a summary."""
    _check_options(arguments)
    required = [*map(find_contract, dict.fromkeys(arguments.only + arguments.require))]
    verdicts: reports.Verdicts = {}
    with Port(arguments.command, arguments.timeout) as port:
        for contract in required if arguments.only else all_contracts().values():
            verdict, replies = conform(contract, port, _cases(contract, arguments))
            verdicts[contract] = verdict
            if verdict is not None and not arguments.json:
                print(_verdict_text(verdict, replies, arguments), flush=True)
    states = [reports.status(verdict) for verdict in verdicts.values()]
    counts = {s: states.count(s) for s in ("passed", "failed", "unimplemented")}
    missing = [contract.name for contract in required if verdicts[contract] is None]
    ok = counts["passed"] > 0 and not counts["failed"] and not missing
    if arguments.json:
        functions = [reports.as_json(*pair) for pair in verdicts.items()]
        print(
            json.dumps({"ok": ok, **counts, "missing": missing, "functions": functions})
        )
    else:
        if not arguments.only:
            print(reports.progress_text(verdicts))
        if missing:
            print(f"Asked for, but not implemented: {', '.join(missing)}")
        print("{} passed, {} failed, {} not implemented".format(*counts.values()))
    if counts["unimplemented"] == len(states):
        raise ValueError("the port implements none of these functions")
    return 0 if ok else FAILED


def _check_options(arguments: Namespace) -> None:
    check_number(arguments.timeout, "--timeout", 0.001, 86_400)
    check_integer(arguments.random, "--random", 0, 10_000)
    if arguments.seed is None:
        arguments.seed = random.randrange(1_000_000)
    check_integer(arguments.seed, "--seed", 0)
    if arguments.case is not None and len({*arguments.only}) != 1:
        raise ValueError("--case needs --only, with the name of one function")


def _cases(contract: Contract, arguments: Namespace) -> Iterator[Case]:
    """Yield cases one by one, so that none is made for a function that isn't ported."""
    if arguments.case is not None and contract.name in arguments.only:
        yield _find_case(contract, arguments.case)
        return
    stored = load_cases(contract.name)
    yield from (case for case in stored if case.level == "core")
    yield from random_cases(contract, arguments.random, arguments.seed)
    if not arguments.core:
        yield from (case for case in stored if case.level != "core")


def _find_case(contract: Contract, label: str) -> Case:
    stored, drawn = load_cases(contract.name), re.fullmatch(r"random (\d+)", label)
    for case in random_cases(contract, 1, int(drawn[1])) if drawn else stored:
        if case.label == label:
            return case
    labels = ", ".join(json.dumps(case.label) for case in stored)
    raise ValueError(f"{contract.name} has no case {json.dumps(label)}: try {labels}")


def _verdict_text(
    verdict: Verdict, replies: dict[str, Json], arguments: Namespace
) -> str:
    name, label = verdict.contract.name, arguments.case
    replayed = label is not None and name in arguments.only
    if not verdict:
        in_full = arguments.full or replayed
        return f"FAIL {reports.failure_text(verdict, replies, in_full)}"
    if replayed:
        case = _find_case(verdict.contract, label)
        return f"pass {name}\n{reports.case_text(name, case, replies[label], None)}"
    line = f"pass {name}: every {'core ' * arguments.core}case passes"
    if arguments.random:
        drawn = sum(bool(re.fullmatch(r"random \d+", label)) for label in replies)
        line += f", {drawn} of them random" if drawn else " (it has no random ones)"
    return line
