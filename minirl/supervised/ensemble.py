"""A weighted vote of stumps, and what can be asked of one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

from minirl.numerics.checks import check_integer
from minirl.numerics.linear import Matrix
from minirl.numerics.records import cached, short_repr
from minirl.supervised import scoring
from minirl.supervised.losses import Loss, chance
from minirl.supervised.stumps import Stump
from minirl.supervised.tables import Names


@dataclass(frozen=True)
class Ensemble:
    """The classifier that `boost` returns: the sign of f(x) = sum_t alpha_t h_t(x).

    Attributes:
        stumps: The stump h_t of each round.
        votes: Its vote alpha_t.
        errors: Its weighted error e_t, under the weights that chose it.
        labels: The two labels, in sorted order. They stand for -1 and +1.
        stopped: Why boosting ended early, or None if it ran every round.
        loss: The loss that was minimised.
        width: How many numbers a row has.
        names: The columns' names, by which later rows are matched, as in `LassoFit`.

    A method that takes a row x also takes many rows, and then lists its answers.

    Examples:
        >>> from minirl import boost
        >>> model = boost([[1], [2], [3]], ["no", "yes", "no"], rounds=3)
        >>> model.predict([[1], [2]]), round(model.probability([2]), 2)
        (['no', 'yes'], 0.88)
        >>> model.first(2).rules(["dose"])
        ['always no', 'if dose > 1.5 then yes, else no']
    """

    stumps: list[Stump] = field(repr=False)
    votes: list[float]
    errors: list[float] = field(repr=False)
    labels: tuple[Any, Any]
    stopped: str | None
    loss: Loss = field(repr=False)
    width: int = field(repr=False)
    names: Names = field(default=None, repr=False)

    __repr__ = short_repr

    def score(self, x: Any) -> Any:
        """Return f(x). It is above 0 where the vote favours `labels[1]`."""
        return scoring.answer(self, x, float)

    def predict(self, x: Any) -> Any:
        """Return the label that wins the vote; a dead heat goes to `labels[0]`."""
        return scoring.answer(self, x, lambda f: self.labels[f > 0])

    def probability(self, x: Any) -> Any:
        """Return the chance of `labels[1]` for which f(x) would be the best score.

        That is L'(-f) / (L'(f) + L'(-f)): 1 / (1 + exp(-f)) for the logistic loss,
        and 1 / (1 + exp(-2 f)) for the exponential one.
        """
        return scoring.answer(self, x, partial(chance, self.loss))

    def staged_scores(self, x: Any) -> Any:
        """Return f(x) after 0, 1, 2, ... rounds, in one pass over the stumps."""
        return scoring.answer(self, x, list, scoring.stages)

    def margins(self, X: Matrix, y: Sequence[Any]) -> list[float]:
        """Return y f(x) for each example, with the labels counted as -1 and +1."""
        examples, f = scoring.check_examples(self, X, y), self._sum
        return [(1 if c else -1) * scoring.score(f, x) for x, c in examples]

    def staged_errors(self, X: Matrix, y: Sequence[Any]) -> list[float]:
        """Return the share of examples that is wrong after 0, 1, 2, ... rounds."""
        return scoring.shares_wrong(self, X, y)

    def first(self, rounds: int) -> Self:
        """Return the ensemble as it stood after that many rounds."""
        t = check_integer(rounds, "rounds")
        return replace(
            self,
            stumps=self.stumps[:t],
            votes=self.votes[:t],
            errors=self.errors[:t],
            stopped=self.stopped if t >= len(self.stumps) else None,
        )

    def merged(self) -> Self:
        """Return the same vote with each rule once, the largest vote first.

        A stump's votes add up, and those of its opposite count against it. The
        stumps of the result are not rounds, so it has no `errors`.
        """
        totals: dict[tuple[int, float], float] = defaultdict(float)
        for h, vote in zip(self.stumps, self.votes):
            totals[h.column, h.threshold] += h.sign * vote
        cuts = sorted(filter(totals.get, totals), key=lambda cut: -abs(totals[cut]))
        stumps = [Stump(*cut, 1 if totals[cut] > 0 else -1) for cut in cuts]
        votes = [abs(totals[cut]) for cut in cuts]
        return replace(self, stumps=stumps, votes=votes, errors=[])

    def rules(self, names: Sequence[str] | None = None) -> list[str]:
        """Return each stump in words, with the columns' `names` if they are given."""
        return scoring.rules(self, names, [self.labels[:: h.sign] for h in self.stumps])

    @property
    def _sum(self) -> scoring.StumpSum:
        return cached(self, sum_of_votes, self.stumps, self.votes)


def sum_of_votes(stumps: list[Stump], votes: list[float]) -> scoring.StumpSum:
    pairs = [(h, h.sign * vote) for h, vote in zip(stumps, votes)]
    return scoring.stump_sum(0.0, [(h.column, h.threshold, -v, v) for h, v in pairs])
