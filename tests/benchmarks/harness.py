"""The two kinds of benchmark. Each bench_*.py lists its own in JOBS.

A job imports its peer and builds its input inside `prepare`, which is not timed. So
listing the jobs costs nothing, and a missing peer skips only its own job.
"""

import gc
import time
from collections.abc import Callable
from dataclasses import dataclass

MOST_ROUNDS = 20
ENOUGH_SECONDS = 1.5


@dataclass(frozen=True)
class Race:
    """minirl against a peer, on the same input and to the same accuracy.

    `prepare()` returns `(ours, theirs, compare)`. The first two take no arguments.
    `compare(our_answer, their_answer)` asserts that the answers agree. If the two runs
    do different amounts of work, it returns both amounts, such as the steps taken.

    A race that repeats another, or whose peer does a different job, is not `counted`.
    """

    method: str
    input: str
    peer: str
    prepare: Callable
    target: float | None = None
    counted: bool = True
    clock: Callable = time.process_time

    @property
    def name(self):
        return f"{self.method}, {self.input}, {self.peer}"

    def run(self):
        """Return our time, and the peer's for the same amount of work."""
        ours, theirs, compare = self.prepare()
        (our_time, ours), (their_time, theirs) = best_times([ours, theirs], self.clock)
        our_work, their_work = compare(ours, theirs) or (1, 1)
        return our_time, their_time * our_work / their_work


@dataclass(frozen=True)
class Growth:
    """One function at lesson size and at ten times that.

    `prepare(size)` returns a function of no arguments. `unit` says what `size` counts.
    """

    name: str
    size: int
    unit: str
    prepare: Callable

    def run(self):
        """Return the two times."""
        runs = self.prepare(self.size), self.prepare(10 * self.size)
        return [seconds for seconds, _ in best_times(runs, time.process_time)]


def best_times(runs, clock):
    """Return each function's least time and its answer, running them in turn.

    There are at least two rounds, since a peer may compile itself in the first.
    """
    gc.collect()
    gc.freeze()  # or the collector would walk the peers' many objects on our time
    best, began = [(float("inf"), None)] * len(runs), clock()
    for finished in range(1, MOST_ROUNDS + 1):
        for i, run in enumerate(runs):
            gc.collect()
            start = clock()
            answer = run()
            best[i] = min(best[i][0], clock() - start), answer
        if finished > 1 and clock() - began > ENOUGH_SECONDS:
            break
    gc.unfreeze()
    return best
