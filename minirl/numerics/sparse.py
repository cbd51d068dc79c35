"""The linear system x = R + P x of a Markov chain, solved without filling in P.

Row P[s] maps each successor to its probability, and END to the probability of ending,
which includes the discount. So every row sums to 1.
"""

import heapq
import math

from minirl.numerics.multigrid import END, solve_iteratively

Rows = list[dict[int, float]]


def solve_chain(P: Rows, R: list[float]) -> list[float]:
    """Solve the equations to rounding error, overwriting P and R.

    Chains, and grids of up to 10,000 states, are solved by elimination alone. Elsewhere
    that would fill the matrix in, so the states that are left are solved iteratively.
    """
    order = eliminate(P, R)
    x = [0.0] * (len(R) + 1) if len(order) == len(R) else solve_rest(P, R, order)
    for s in reversed(order):
        x[s] = R[s] + sum(p * x[t] for t, p in P[s].items())
    return x[:END]


def remove_self_loop(P: Rows, R: list[float], s: int) -> None:
    """Solve equation s for x[s]."""
    # Adding up 1 - P[s][s] loses no digits (Grassmann, Taksar and Heyman).
    P[s].pop(s, None)
    leaving = _check_can_leave(sum(P[s].values()))
    P[s], R[s] = {t: p / leaving for t, p in P[s].items()}, R[s] / leaving


def _check_can_leave(probability: float) -> float:
    if probability == 0:
        raise ValueError("episodes last too long for their values to fit in a float")
    return probability


def eliminate(P: Rows, R: list[float]) -> list[int]:
    """Substitute states away, least fill first (Markowitz), and return their order."""
    sources: list[set[int]] = [set() for _ in range(len(R) + 1)]
    for s, row in enumerate(P):
        for t in row:
            sources[t].add(s)
    queue, order = [(0, s) for s in range(len(R))], []
    room = min(10 * len(R) + 5_000, 4 * len(R) + 70_000)  # for the rows that are left
    while queue and len(queue) * math.sqrt(queue[0][0]) <= room:
        expected, s = heapq.heappop(queue)
        if (fill := len(P[s]) * len(sources[s])) > expected:
            heapq.heappush(queue, (fill, s))
            continue
        remove_self_loop(P, R, s)
        for u in sources[s] - {s}:
            row, share = P[u], P[u].pop(s)
            R[u] += share * R[s]
            for t, p in P[s].items():
                row[t] = row.get(t, 0.0) + share * p
        for t in P[s]:
            sources[t] |= sources[s]
            sources[t].discard(s)
        order.append(s)
    return order


def solve_rest(P: Rows, R: list[float], eliminated: list[int]) -> list[float]:
    """Solve the other states' equations by iteration, leaving these at 0."""
    states = sorted(set(range(len(R))) - set(eliminated))
    place = {s: i for i, s in enumerate(states)} | {END: END}
    for s in states:
        remove_self_loop(P, R, s)
    rows = [[(place[t], p) for t, p in P[s].items()] for s in states]
    x = solve_iteratively(rows, [R[s] for s in states])
    return [x[place[s]] if s in place else 0.0 for s in range(len(R) + 1)]
