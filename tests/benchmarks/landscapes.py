"""Run `minirl landscape` at full size, and hold its cost against bare simulator steps.

    python -m tests.benchmarks.landscapes [PROBLEM ...] [--output FOLDER]

It takes minutes, and needs Linux: it reads every process's time and memory from /proc.
"""

import argparse
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from random import Random

import minirl
from minirl.cli.landscape import PROBLEMS
from minirl.numerics.sampling import uniform
from tests.benchmarks.report import print_row

POLL = 0.2  # seconds
PROBE = 400  # states from which bare steps are timed at each poll


def usage(group):
    """Return {pid: (CPU seconds, resident bytes)} for a group of processes."""
    found = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):  # it has just finished
            fields = path.read_text().rpartition(")")[2].split()
            if int(fields[2]) == group:
                seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
                resident = int(fields[21]) * os.sysconf("SC_PAGE_SIZE")
                found[int(path.parent.name)] = seconds, resident
    return found


def bare_step_seconds(simulator, states, rng):
    step, start = simulator.step, time.process_time()
    for a in range(3):
        for s in states:
            step(s, a, rng)
    return (time.process_time() - start) / (3 * len(states))


def measure(name, size, samples, output):
    """Bare steps are timed all through the run, so both meet the same conditions."""
    simulator, rng = PROBLEMS[name].simulator, Random(0)
    box = list(zip(simulator.LOW, simulator.HIGH))
    states = [tuple(uniform(*span, rng) for span in box) for _ in range(PROBE)]
    command = [sys.executable, "-m", "minirl", "landscape", name, "--output", output]
    command += ["--size", str(size), "--samples", str(samples)]
    cpu, peak, probes, began = {}, 0, [], time.monotonic()
    with subprocess.Popen(command, stdout=sys.stderr, process_group=0) as run:
        try:
            while run.poll() is None:
                now = usage(run.pid)
                cpu.update({pid: seconds for pid, (seconds, _) in now.items()})
                peak = max(peak, sum(resident for _, resident in now.values()))
                probes.append(bare_step_seconds(simulator, states, rng))
                time.sleep(POLL)
        except KeyboardInterrupt:
            os.killpg(run.pid, signal.SIGINT)
            raise
    if run.returncode:
        sys.exit(run.returncode)
    bare = statistics.median(probes) * 3 * size * size * samples
    total = sum(cpu.values())
    times = [time.monotonic() - began, total, cpu[run.pid], bare]
    cells = [f"{seconds:.0f} s" for seconds in times]
    return [name, *cells, f"{total / bare:.2f}x", f"{peak / 1e6:.0f} MB"]


def sarsa_steps(practice, rng):
    """Return the mean steps, in the noisy car, of lesson 10's SARSA policy."""
    car = minirl.MountainCar()
    model = minirl.linear_model(minirl.tile_coding(car.LOW, car.HIGH, 8, 8), 3)
    q = minirl.sarsa(practice, model, rng, episodes=500, alpha=0.5 / 8, epsilon=0)
    runs = [minirl.episode(car, q.greedy, rng, max_steps=3000) for _ in range(100)]
    return statistics.fmean(map(len, runs))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("problems", nargs="*", default=list(PROBLEMS))
    parser.add_argument("--size", type=int, default=250)
    parser.add_argument("--samples", type=int, default=500)
    parser.add_argument("--output", help="a folder in which to keep the results")
    options = parser.parse_args()
    if unknown := set(options.problems) - set(PROBLEMS):
        parser.error(f"no problem is called {unknown.pop()}")
    with tempfile.TemporaryDirectory() as scratch:
        rows = [
            measure(name, options.size, options.samples, options.output or scratch)
            for name in options.problems
        ]
    print("| Problem | Elapsed | CPU | Main process | Bare steps | Ratio | Memory |")
    print("| --- |" + " --: |" * 6)
    for row in rows:
        print_row(*row)
    if "mountain-car" in options.problems:
        quiet = minirl.MountainCar(noise_variance=0, gamma=1, goal_reward=-1)
        for practice in quiet, minirl.MountainCar():
            steps = sarsa_steps(practice, Random(0))
            print(f"\nSARSA takes {steps:.1f} steps, after practice on {practice}")


if __name__ == "__main__":
    main()
