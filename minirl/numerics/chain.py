"""The linear system x = R + P x of a Markov chain, solved without filling in P.

Row P[s] maps each successor to its probability, and END to the probability of ending,
which includes the discount. So equation s says: sum_t P[s][t] (x[s] - x[t]) = R[s].
In that form a row may have any sum, as the rows of a graph's Laplacian do.
"""

import heapq
import math

from minirl.numerics.linear import Vector
from minirl.numerics.multigrid import END, solve_iteratively

Rows = list[dict[int, float]]
Step = tuple[int, float, list[tuple[int, float]]]  # state, pivot, each row's multiple


def solve_chain(P: Rows, R: Vector) -> list[float]:
    """Solve the equations to rounding error, overwriting P.

    Chains, and grids of up to 10,000 states, are solved by elimination alone. Elsewhere
    that would fill the matrix in, so the states that are left are solved iteratively.
    """
    room = min(10 * len(P) + 5_000, 4 * len(P) + 70_000)
    return substitute(P, eliminate(P, room), R)


def eliminate(P: Rows, room: float) -> list[Step]:
    """Substitute states away, least fill first (Markowitz), changing P as it goes.

    It stops early if the rows that are left would need over `room` entries in all.
    """
    sources: list[set[int]] = [set() for _ in range(len(P) + 1)]
    for s, row in enumerate(P):
        for t in row:
            sources[t].add(s)
    queue, steps = [(0, s) for s in range(len(P))], []
    while queue and len(queue) * math.sqrt(queue[0][0]) <= room:
        expected, s = heapq.heappop(queue)
        if (fill := len(P[s]) * len(sources[s])) > expected:
            heapq.heappush(queue, (fill, s))
            continue
        pivot = leaving(P, s)
        multiples = [(u, P[u].pop(s) / pivot) for u in sources[s] - {s}]
        for u, multiple in multiples:
            row = P[u]
            for t, p in P[s].items():
                row[t] = row.get(t, 0.0) + multiple * p
        for t in P[s]:
            sources[t] |= sources[s]
            sources[t].discard(s)
        steps.append((s, pivot, multiples))
    return steps


def leaving(P: Rows, s: int) -> float:
    """Remove the move from s to itself, which cancels, and add up the others.

    Unlike 1 - P[s][s], that sum loses no digits (Grassmann, Taksar and Heyman).
    """
    P[s].pop(s, None)
    return _check_can_leave(sum(P[s].values()))


def _check_can_leave(probability: float) -> float:
    if probability == 0:
        raise ValueError("episodes last too long for their values to fit in a float")
    return probability


def substitute(P: Rows, steps: list[Step], R: Vector) -> list[float]:
    """Do to R what the steps did to P, and then solve for the states in reverse."""
    x = [*R, 0.0]
    for s, _, multiples in steps:
        for u, multiple in multiples:
            x[u] += multiple * x[s]
    if len(steps) < len(P):
        solve_rest(P, x, sorted(set(range(len(P))) - {s for s, _, _ in steps}))
    for s, pivot, _ in reversed(steps):
        x[s] = (x[s] + sum([p * x[t] for t, p in P[s].items()])) / pivot
    return x[:END]


def solve_rest(P: Rows, x: list[float], states: list[int]) -> None:
    """Solve these states' equations by iteration. x holds their right sides so far."""
    place = {s: i for i, s in enumerate(states)} | {END: END}
    totals = {s: leaving(P, s) for s in states}
    rows = [[(place[t], p / totals[s]) for t, p in P[s].items()] for s in states]
    solution = solve_iteratively(rows, [x[s] / totals[s] for s in states])
    for s, value in zip(states, solution):
        x[s] = value
