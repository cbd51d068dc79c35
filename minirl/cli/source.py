"""`minirl source`: print an algorithm as one self-contained file."""

from argparse import Namespace

from minirl.cli.main import Subparsers, print_file
from minirl.conformance.one_file import one_file


def add_parser(subparsers: Subparsers) -> None:
    """Add this command and its options."""
    parser = subparsers.add_parser(
        "source",
        help="print an algorithm, with all that it calls, as one Python file",
        description="Print an algorithm with everything that it calls, in reading "
        "order. The file imports only the standard library, and running it runs its "
        "examples.",
        epilog="Example: minirl source viterbi > viterbi.py",
    )
    parser.add_argument(
        "name", metavar="NAME", help="a name from minirl, or of a file of test vectors"
    )
    parser.add_argument(
        "--port",
        action="store_true",
        help="add the code that answers the test vectors, for 'minirl conform'",
    )
    parser.set_defaults(run=_run)


def _run(arguments: Namespace) -> None:
    print_file(one_file(arguments.name, port=arguments.port))
