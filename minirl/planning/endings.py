"""Where episodes can end. Without discounting, values are finite only if they do.

A policy is proper if its episodes are sure to end. An end component is a set of states
that some policy never leaves, and one that pays nothing is as good as an ending.
"""

from collections import defaultdict
from collections.abc import Sequence

from minirl.numerics.multigrid import END
from minirl.planning.mdp import Outcome

Outcomes = Sequence[Sequence[Sequence[Outcome]]]
Options = Sequence[Sequence[int]]  # for each state, the actions that may be used


def zero_reward_actions(outcomes: Outcomes, options: Options) -> dict[int, int]:
    """Find the states that can earn nothing from now on, and an action that does so."""
    sources, free = predecessors(outcomes, options), [list(row) for row in options]
    pairs = [(s, a) for s, row in enumerate(free) for a in row]
    paying = [(s, a) for s, a in pairs if sum(p * r for p, _, r, _ in outcomes[s][a])]
    for s, a in paying:
        if a in free[s]:
            free[s].remove(a)
            if not free[s]:  # then every way into s leads to a reward
                paying += sources[s]
    return {s: actions[0] for s, actions in enumerate(free) if actions}


def proper_actions(
    outcomes: Outcomes, options: Options, chosen: dict[int, int]
) -> dict[int, int]:
    """Add actions that lead to an ending or to `chosen`, by searching backwards.

    States that can get to neither are left out.
    """
    sources, chosen = predecessors(outcomes, options), dict(chosen)
    queue = [END, *chosen]
    for reached in queue:
        for s, a in sources[reached]:
            if s not in chosen:
                chosen[s] = a
                queue.append(s)
    return chosen


def predecessors(
    outcomes: Outcomes, options: Options
) -> dict[int, list[tuple[int, int]]]:
    """List, for each state and for END, the pairs (s, a) that can lead to it."""
    sources = defaultdict(list)
    for s, actions in enumerate(options):
        for a in actions:
            for _, s2, _, done in outcomes[s][a]:
                sources[END if done else s2].append((s, a))
    return sources
