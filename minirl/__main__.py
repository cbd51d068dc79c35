"""Lets `python -m minirl` stand for the `minirl` command."""

from minirl.cli.main import run

if __name__ == "__main__":
    run()
