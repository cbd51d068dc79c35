"""The benchmark's tables: every job as it finishes, and then the geometric means."""

from collections import defaultdict
from statistics import geometric_mean
from typing import NamedTuple


class Result(NamedTuple):
    subject: str
    method: str
    peer: str
    ratio: float


def print_growth(jobs):
    print_header(["Job"], ["Size", "Time", "At ten times the size", "Growth"])
    for job, small, large in timed(jobs):
        times = duration(small), duration(large), f"{large / small:.1f}x"
        print_row(job.name, f"{job.size:,} {job.unit}", *times)


def print_races(races):
    """Run pairs of a subject and a race, and return the results that count."""
    print_header(["Method", "Input", "Peer"], ["minirl", "Peer", "Ratio", "Target"])
    subjects, results = {job: subject for subject, job in races}, []
    for job, ours, theirs in timed(subjects):
        ratio, target = theirs / ours, ""
        if job.target:
            target = f"{job.target:g}x, {'met' if ratio >= job.target else 'MISSED'}"
        times = duration(ours), duration(theirs), f"{ratio:.3g}x"
        print_row(job.method, job.input, job.peer, *times, target)
        if job.counted:
            results.append(Result(subjects[job], job.method, job.peer, ratio))
    return results


def print_means(results):
    for field in ("method", "subject", "peer") if results else ():
        print_header([field.capitalize()], ["Races", "Mean", "Least", "Greatest"])
        for name, group in grouped(results, field).items():
            print_mean(name, group)
    if results:
        print_mean("All", results)


def print_mean(name, results):
    ratios = [result.ratio for result in results]
    figures = mean_ratio(results), min(ratios), max(ratios)
    print_row(name, str(len(results)), *[f"{ratio:.3g}x" for ratio in figures])


def mean_ratio(results):
    """Return the geometric mean in which every method has the same weight."""
    return geometric_mean(
        geometric_mean(result.ratio for result in group)
        for group in grouped(results, "method").values()
    )


def grouped(results, field):
    groups = defaultdict(list)
    for result in results:
        groups[getattr(result, field)].append(result)
    return groups


def timed(jobs):
    for job in jobs:
        try:
            yield job, *job.run()
        except ModuleNotFoundError as error:
            print_row(job.name, f"skipped: {error.name} is not installed")


def print_header(words, figures):
    print()
    print_row(*words, *figures)
    print_row(*["---"] * len(words), *["--:"] * len(figures))


def print_row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"
