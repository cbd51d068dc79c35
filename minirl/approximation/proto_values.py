"""Proto-value functions: the smoothest features that a graph of states allows."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from minirl.approximation.features import Features
from minirl.numerics.checks import check_hashable, check_integer, check_list
from minirl.numerics.eigen import SparseRows, lowest_eigenvectors
from minirl.numerics.linear import transpose
from minirl.planning.mdp import MDP
from minirl.planning.simulator import Sample

Graph = Mapping[Any, Iterable[Any]]  # the neighbours of each state
MOST_STATES, MOST_FUNCTIONS = 100_000, 500


def state_graph(source: MDP | Sequence[Sample]) -> dict[Any, list[Any]]:
    """Return the states that each state can move to, from a model or from samples.

    A move that ends the episode leads nowhere. The absorbing states of a model that
    pay nothing, such as a grid's walls and exits, are left out.

    Examples:
        >>> from minirl import grid_world
        >>> state_graph(grid_world(["...#"], gamma=0.9))
        {0: [1], 1: [2, 0], 2: [1]}
    """
    if isinstance(source, MDP):
        source = [
            Sample(s, a, r, s2, done)
            for s, actions in enumerate(source.outcomes)
            for a, outcomes in enumerate(actions)
            for _, s2, r, done in outcomes
            if not (done and s2 == s and r == 0)
        ]
    graph: dict[Any, dict[Any, None]] = {}  # a dict's keys keep their order
    for i, sample in enumerate(check_list(source, "the list of moves")):
        s, _, _, s2, done = check_list(sample, f"samples[{i}]", 5)
        neighbours = graph.setdefault(_check_state(s), {})
        if not done and _check_state(s2) != s:
            neighbours[s2] = None
    return {s: list(neighbours) for s, neighbours in graph.items()}


def laplacian(graph: Graph) -> tuple[list[Any], SparseRows]:
    """Return the states in the order first named, and L = degree - adjacency."""
    number = {s: i for i, s in enumerate(graph)}
    adjacent: dict[int, set[int]] = defaultdict(set)
    for s in graph:
        for s2 in graph[s]:
            i, j = number[s], number.setdefault(_check_state(s2), len(number))
            if i != j:  # two states are adjacent if either lists the other
                adjacent[i].add(j)
                adjacent[j].add(i)
    return list(number), [
        [(i, float(len(adjacent[i]))), *[(j, -1.0) for j in sorted(adjacent[i])]]
        for i in range(len(number))
    ]


def proto_value_functions(graph: Graph, count: int) -> Features:
    """Return the `count` lowest eigenvectors of a graph's Laplacian as features.

    `graph[s]` lists the neighbours of s, as `state_graph` does. Each feature has
    length 1 over the states, and is 0 at a state that the graph does not have. The
    limits are 100,000 states and 500 features. A map of 10,000 cells takes seconds.
    A graph with edges at random is far slower for its size.

    Examples:
        >>> corridor = proto_value_functions({0: [1], 1: [2]}, 2)
        >>> [round(f, 3) for f in corridor.dense(2)]
        [0.577, -0.707]
    """
    states, L = laplacian(_check_graph(graph))
    check_integer(len(states), "the number of states in the graph", 1, MOST_STATES)
    count = check_integer(count, "count", 1, min(len(states), MOST_FUNCTIONS))
    vectors = lowest_eigenvectors(L, count)
    return table_features(count, dict(zip(states, transpose(vectors))))


def table_features(size: int, rows: Mapping[Any, Sequence[float]]) -> Features:
    """Return the features that a table lists for each state."""
    features = Features(size, lambda s: list(enumerate(rows.get(_check_state(s), []))))
    return features.made_by(table_features, size, rows)


def _check_graph(graph: Any) -> Graph:
    if not isinstance(graph, Mapping):
        raise ValueError("graph must be a dict of neighbours, as from state_graph")
    for s, neighbours in graph.items():
        if not isinstance(neighbours, Iterable):
            raise ValueError(f"graph[{s!r}] must be a list, not {neighbours!r}")
    return graph


def _check_state(s: Any) -> Any:
    if check_hashable(s, "a graph's state") != s:
        raise ValueError(f"a graph's state must be a value that equals itself, not {s}")
    return s
