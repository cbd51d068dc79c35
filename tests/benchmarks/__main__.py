"""Time minirl, and print the results as Markdown tables."""

import argparse
import importlib
import os
from pathlib import Path

from tests.benchmarks.harness import Growth, Race
from tests.benchmarks.report import print_growth, print_means, print_races


def chosen_jobs(words):
    """Yield the jobs that match all the words, each with the subject of its file."""
    for path in sorted(Path(__file__).parent.glob("bench_*.py")):
        subject = path.stem.removeprefix("bench_")
        for job in importlib.import_module(f"tests.benchmarks.{path.stem}").JOBS:
            text = f"{subject} {type(job).__name__} {job.name}".lower()
            if all(word.lower() in text for word in words):
                yield subject, job


def main():
    parser = argparse.ArgumentParser(prog="python dev.py bench", description=__doc__)
    parser.add_argument(
        "words", nargs="*", help="run only jobs that match all, such as: race lasso"
    )
    for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    jobs = list(chosen_jobs(parser.parse_args().words))
    if not jobs:
        parser.error("no job matches")
    if growth := [job for _, job in jobs if isinstance(job, Growth)]:
        print_growth(growth)
    if races := [(subject, job) for subject, job in jobs if isinstance(job, Race)]:
        print_means(print_races(races))


if __name__ == "__main__":
    main()
