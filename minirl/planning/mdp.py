"""A finite Markov decision process, checked once when it is built."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, Self

from minirl.numerics.checks import check_integer, check_list, check_number
from minirl.numerics.linear import Vector
from minirl.numerics.sampling import Rng, index_from_totals
from minirl.planning.exploring import Actions, Outcomes, explore
from minirl.planning.matrices import read_matrices
from minirl.planning.mdp_checks import (
    UNCHANGEABLE,
    ReadOnlyList,
    check_action_names,
    check_named_action,
    check_names,
    check_numbered,
    check_outcomes,
    check_start,
    mark_endings,
)
from minirl.planning.mdp_checks import Outcome as Outcome


class MDP:
    """States 0 to n - 1, each with its own actions, and what those actions do.

    An absorbing state that pays nothing is an ending, so moves into one are marked
    `done`. Outcomes of probability zero are left out.

    Args:
        outcomes: `outcomes[s][a]` lists `(p, s2, r, done)`: with probability p,
            action a takes state s to s2 and pays r; `done` ends the episode.
        gamma: The discount factor, from 0 to 1.
        start: The first state, or a probability for each state. With None, the MDP
            can be solved, but can't begin an episode.
        state_names: One name for each state.
        action_names: One list of names for all states, or a list for each state.

    Attributes:
        states: `states[s]` is state s in your own terms, and `state_names[s]` is that
            as text. `number` goes the other way.
        actions: Likewise `actions[s][a]`, and `action_names[s][a]`.
        gamma: May be changed. For any other change, build a new MDP.
        steps: `steps[s][a]` holds the mean reward R(s, a), and a list that pairs each
            next state s2 with gamma P(s2 | s, a). Endings are not in that list.

    Examples:
        >>> stay, leave = [(1.0, 0, 1.0, False)], [(1.0, 0, 5.0, True)]
        >>> MDP([[stay, leave]], gamma=0.9, action_names=["stay", "leave"])
        MDP(states=1, actions=2, gamma=0.9)
    """

    def __init__(
        self,
        outcomes: Sequence[Sequence[Sequence[Outcome]]],
        gamma: float,
        start: int | Vector | None = 0,
        state_names: Sequence[Any] | None = None,
        action_names: Sequence[str] | Sequence[Sequence[Any]] | None = None,
    ) -> None:
        states = check_list(outcomes, "outcomes")
        n = self.n_states = len(states)
        self.start_probabilities = check_start(start, n)
        self._totals = list(accumulate(self.start_probabilities))
        self.states = check_names(state_names, "state_names", n)
        self.state_names = list(map(str, self.states))
        states = [
            check_list(actions, f"the list of actions of state {name}")
            for name, actions in zip(self.state_names, states)
        ]
        self._counts = list(map(len, states))
        self.actions = check_action_names(action_names, self._counts)
        checked = [
            [check_outcomes(listed, n, s, a) for a, listed in zip(names, actions)]
            for s, names, actions in zip(self.state_names, self.actions, states)
        ]
        mark_endings(checked)
        self.outcomes, self.gamma = checked, gamma

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("outcomes", "start_probabilities", "states"):
            if hasattr(self, name):  # other attributes were worked out from it
                raise TypeError(UNCHANGEABLE)
            if name == "outcomes":
                value = [ReadOnlyList(map(ReadOnlyList, row)) for row in value]
            value = ReadOnlyList(value)
        elif name == "gamma":
            value = check_number(value, "gamma", 0, 1)
            self.steps = [[expected_step(o, value) for o in r] for r in self.outcomes]
        object.__setattr__(self, name, value)

    def __setstate__(self, attributes: dict[str, Any]) -> None:  # locks a copy too
        for name, value in attributes.items():
            setattr(self, name, value)

    @cached_property
    def action_names(self) -> list[list[str]]:
        return [list(map(str, own)) for own in self.actions]

    @classmethod
    def from_function(
        cls,
        outcomes: Outcomes,
        actions: Actions,
        gamma: float,
        *,
        start: Any,
        max_states: int = 100_000,
        max_outcomes: int = 3_000_000,
    ) -> Self:
        """Build the MDP of all the states that can be reached from `start`.

        States and actions are any hashable values. Planners and learners see their
        numbers: `named_values` and `named_policy` put an answer in your own terms.

        Args:
            outcomes: `outcomes(state, action)` lists or yields (p, next state, r), or
                (p, next state, r, done). Nothing is explored beyond an ending.
            actions: A list, or a function that lists a state's actions. A state with
                none is an ending, whose one action is None.
            gamma: The discount factor.
            start: The first state, or a dict from states to their probabilities. Give
                a state the probability 0 to have it explored too.
            max_states: Exploring is refused past this many states (or kB of them).
            max_outcomes: And past this many outcomes in all.

        Examples:
            >>> from minirl import value_iteration
            >>> def bet(cash, stake):
            ...     yield 0.4, cash + stake, 1 if cash + stake == 4 else 0
            ...     yield 0.6, cash - stake, 0
            >>> def stakes(cash):
            ...     return range(1, min(cash, 4 - cash) + 1)
            >>> mdp = MDP.from_function(bet, stakes, 1.0, start=2)
            >>> mdp.named_policy(value_iteration(mdp).policy)
            {2: 2, 3: 1, 1: 1, 4: None, 0: None}
        """
        check_number(gamma, "gamma", 0, 1)
        found = explore(outcomes, actions, start, max_states, max_outcomes)
        return cls(found.outcomes, gamma, found.start, found.states, found.actions)

    @classmethod
    def from_matrices(cls, P: Any, R: Any, gamma: float, **details: Any) -> Self:
        """Build an MDP from `P[a][s][s2]`, and `R[s]`, `R[s][a]` or `R[a][s][s2]`.

        Any matrix may be one of SciPy's sparse ones. `details` go to `MDP`.

        A reward of -inf leaves that action out of that state, and the later actions
        move down a place. `named_policy` gives a policy back in the numbers of P.

        Examples:
            >>> mdp = MDP.from_matrices([[[0.75, 0.25], [0, 1]]], [[1], [3]], 0.9)
            >>> mdp.outcomes[0][0]
            [(0.75, 0, 1.0, False), (0.25, 1, 1.0, False)]
            >>> mdp = MDP.from_matrices([[[1]], [[1]]], [[float("-inf"), 2]], 0.9)
            >>> mdp.actions, mdp.named_policy([0])
            ([[1]], {0: 1})
        """
        matrices = check_list(P, "P")
        offers = read_matrices(matrices, R)
        counts = [len(matrices)] * len(offers)
        names = check_action_names(details.pop("action_names", None), counts)
        details["action_names"] = [
            [names[s][a] for a in own] for s, own in enumerate(offers)
        ]
        return cls([list(own.values()) for own in offers], gamma, **details)

    @classmethod
    def from_gymnasium(cls, P: Any, gamma: float, **details: Any) -> Self:
        """Build an MDP from a Gymnasium environment that has a table, such as Taxi.

        Episodes start as its `initial_state_distrib` says. The table alone,
        `env.unwrapped.P`, serves too, but has no start. `details` go to `MDP`.

        Examples:
            >>> MDP.from_gymnasium({0: {0: [(1.0, 0, 1.0, True)]}}, 0.9, start=0)
            MDP(states=1, actions=1, gamma=0.9)
        """
        env = getattr(P, "unwrapped", P)
        if hasattr(env, "step") and not hasattr(env, "P"):
            raise ValueError("this environment has no table P: use GymnasiumSimulator")
        details.setdefault("start", getattr(env, "initial_state_distrib", None))
        states = enumerate(check_numbered(getattr(env, "P", env), "P"))
        return cls(
            [check_numbered(row, f"P[{s}]") for s, row in states], gamma, **details
        )

    def number(self, state: Any) -> int:
        """Return the number of a state that is given in your own terms."""
        try:
            return self._numbers[state]
        except (KeyError, TypeError):
            raise ValueError(f"there is no state {state!r}") from None

    def named_values(self, values: Any) -> dict[Any, Any]:
        """Return {state: value} for a list or function of V, and for Q, dicts in it."""
        return {
            state: dict(zip(actions, v)) if hasattr(v, "__len__") else v
            for state, actions, v in self._listed(values, "values")
        }

    def named_policy(self, policy: Any) -> dict[Any, Any]:
        """Return {state: action}, or {state: {action: probability}}, for a policy."""
        return {
            state: dict(zip(actions, a))
            if hasattr(a, "__len__")
            else actions[
                check_integer(a, f"the action in {state}", 0, len(actions) - 1)
            ]
            for state, actions, a in self._listed(policy, "policy")
        }

    def numbered_policy(self, policy: Any) -> list[int]:
        """Return the policy for a dict or function from your states to your actions."""
        choose = policy if callable(policy) else policy.get
        return [
            0 if own == [None] else check_named_action(choose(state), own, state)
            for state, own in zip(self.states, self.actions)
        ]

    @cached_property
    def _numbers(self) -> dict[Any, int]:
        numbers = {state: s for s, state in enumerate(self.states)}
        if len(numbers) < self.n_states:
            raise ValueError("two states have the same name")
        return numbers

    def _listed(self, given: Any, name: str) -> Iterable[tuple[Any, list[Any], Any]]:
        entries = list(map(given, range(self.n_states))) if callable(given) else given
        return zip(
            self._numbers, self.actions, check_list(entries, name, self.n_states)
        )

    def n_actions(self, s: int) -> int:
        """Return how many actions state s offers."""
        if type(s) is not int or not 0 <= s < self.n_states:
            s = check_integer(s, "the state", 0, self.n_states - 1)
        return self._counts[s]

    def start(self, rng: Rng) -> int:
        """Draw a first state, as `weighted_index` would, with one uniform number."""
        if not self._totals:
            raise ValueError(
                "this MDP has no start: build it with start=, or give from_gymnasium "
                "the environment itself"
            )
        return index_from_totals(self._totals, rng)

    def step(self, s: int, a: int, rng: Rng) -> tuple[int, float, bool]:
        """Draw (next state, reward, done), with one uniform number."""
        if not 0 <= a < self.n_actions(s):
            raise ValueError(f"state {self.state_names[s]} has no action {a}")
        u, total = rng.random(), 0.0
        for p, s2, r, done in self.outcomes[s][a]:
            total += p
            if u < total:
                return s2, r, done
        return s2, r, done  # rounding left the total just under 1

    def __repr__(self) -> str:
        actions = max(map(len, self.outcomes))
        return f"MDP(states={self.n_states}, actions={actions}, gamma={self.gamma})"


def expected_step(
    outcomes: Iterable[Outcome], gamma: float
) -> tuple[float, list[tuple[int, float]]]:
    """Return R and pairs (s2, c), so that E[r + gamma V(s2)] = R + sum of c V(s2)."""
    reward, ahead = 0.0, []
    for p, s2, r, done in outcomes:
        reward += p * r
        if not done:
            ahead.append((s2, gamma * p))
    return reward, ahead
