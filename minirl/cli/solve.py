"""`minirl solve`: the optimal values and actions of an MDP written as a table."""

from argparse import Namespace
from functools import partial
from pathlib import Path

from minirl.cli.files import aligned, check_outputs, file_command, report
from minirl.cli.main import Subparsers
from minirl.cli.progress import progress_line
from minirl.data.solved_table import solve_csv

MOST_BARS = 30
DETAILS = """\
Find each state's optimal value and best actions. FILE has one row for each
outcome of each action, and states and actions may have any names:

  state,action,next_state,probability,reward
  working,run,working,0.9,10
  working,run,broken,0.1,0
  broken,repair,working,1,-20
  broken,scrap,gone,1,5

A next state without rows of its own ends the episode, and so does a row that
has true in an optional column, done or terminated. Where actions tie, all are
listed, and always taking the first earns the values shown.

example:
  minirl solve machine.csv --gamma 0.9"""


def add_parser(subparsers: Subparsers) -> None:
    """Add this command and its options."""
    summary = "find the values and best actions of an MDP in a CSV file"
    parser = file_command(subparsers, "solve", summary, DETAILS, "each state's value")
    parser.add_argument(
        "--gamma",
        metavar="G",
        type=float,
        required=True,
        help="the discount factor, from 0 to 1",
    )
    parser.add_argument(
        "--exact-names",
        action="store_true",
        help="accept states whose names look like slips, such as s33 beside s3",
    )
    parser.set_defaults(run=_run)


def _run(arguments: Namespace) -> None:
    check_outputs(arguments)
    with progress_line("Solving") as progress:
        solved = solve_csv(
            arguments.file,
            arguments.gamma,
            exact_names=arguments.exact_names,
            decimal=arguments.decimal,
            encoding=arguments.encoding,
            progress=progress,
        )
    rows = list(zip(solved.states, solved.values, solved.best_actions))
    states = [{"state": s, "value": v, "best_actions": a} for s, v, a in rows]
    table = [[s, f"{v + 0.0:.8g}", ", ".join(a)] for s, v, a in rows]
    lines = aligned([["state", "value", "best actions"], *table], "<><")
    report(
        arguments,
        solved,
        {"gamma": solved.gamma, "states": states, "notes": solved.notes},
        [*lines, "", *solved.notes] if solved.notes else lines,
        partial(_draw, solved.states, solved.values),
    )


def _draw(names: list[str], values: list[float], path: Path) -> None:
    from minirl import plot  # only when asked for: it is slow to import

    if len(names) <= MOST_BARS:
        plot.bars(names, values, horizontal=True, xlabel="optimal value").save(path)
    else:
        order = "state, in file order"
        plot.line(None, values, xlabel=order, ylabel="optimal value").save(path)
