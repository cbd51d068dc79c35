"""A sum of stumps with numbers in their leaves, and what can be asked of one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

from minirl.numerics.checks import check_integer, check_vector
from minirl.numerics.linear import Matrix, Vector
from minirl.numerics.records import cached, short_repr
from minirl.supervised import scoring
from minirl.supervised.losses import chance, logistic_loss
from minirl.supervised.tables import Names, check_table


@dataclass(frozen=True)
class RegressionStump:
    """The function h(x) = above if x[column] > threshold, and below otherwise.

    Examples:
        >>> RegressionStump(column=0, threshold=2.5, below=-1.0, above=4.0)([3])
        4.0
    """

    column: int
    threshold: float
    below: float
    above: float

    __repr__ = short_repr

    def __call__(self, x: Vector) -> float:
        return self.above if x[self.column] > self.threshold else self.below


@dataclass(frozen=True)
class AdditiveModel:
    """What `gradient_boost` returns: f(x) = constant + sum_t h_t(x).

    Attributes:
        constant: The score before the first round.
        stumps: The stump h_t of each round, with the shrinkage already applied.
        labels: The two labels in sorted order, or None for a numeric target.
        width: How many numbers a row has.
        names: As in `Ensemble`. As there, a method that takes a row also takes many.

    Examples:
        >>> from minirl import gradient_boost
        >>> model = gradient_boost([[1], [2], [3]], [1, 1, 7], 2, shrinkage=0.5)
        >>> model.staged_scores([3]), model.first(1).rules(["dose"])
        ([3.0, 5.0, 6.0], ['if dose > 2.5 then +2, else -1'])
    """

    constant: float
    stumps: list[RegressionStump] = field(repr=False)
    labels: tuple[Any, ...] | None
    width: int = field(repr=False)
    names: Names = field(default=None, repr=False)

    __repr__ = short_repr

    def score(self, x: Any) -> Any:
        """Return f(x): the prediction itself, or the log odds of `labels[1]`."""
        return scoring.answer(self, x, float)

    def predict(self, x: Any) -> Any:
        """Return the number f(x), or else the likelier label (`labels[0]` on a tie)."""
        labels = self.labels
        return scoring.answer(self, x, lambda f: labels[f > 0] if labels else f)

    def probability(self, x: Any) -> Any:
        """Return the chance of `labels[1]`, which is 1 / (1 + exp(-f(x)))."""
        if not self.labels:
            raise ValueError("this model predicts numbers: fit with loss=logistic_loss")
        return scoring.answer(self, x, partial(chance, logistic_loss))

    def staged_scores(self, x: Any) -> Any:
        """Return f(x) after 0, 1, 2, ... rounds, in one pass over the stumps."""
        return scoring.answer(self, x, list, scoring.stages)

    def staged_errors(self, X: Matrix, y: Sequence[Any]) -> list[float]:
        """Return the mean squared error, or the share wrong, after 0, 1, ... rounds."""
        if self.labels:
            return scoring.shares_wrong(self, X, y)
        rows = check_table(X, self.names, self.width)
        runs = map(partial(scoring.stages, self._sum), rows)
        pairs = zip(check_vector(y, "y", len(rows)), runs)
        return scoring.means([(v - f) ** 2 for f in run] for v, run in pairs)

    def first(self, rounds: int) -> Self:
        """Return the model as it stood after that many rounds."""
        return replace(self, stumps=self.stumps[: check_integer(rounds, "rounds")])

    def rules(self, names: Sequence[str] | None = None) -> list[str]:
        """Return what each stump adds, in words, with the columns' `names` if given."""
        answers = [(f"{h.below:+.4g}", f"{h.above:+.4g}") for h in self.stumps]
        return scoring.rules(self, names, answers)

    @property
    def _sum(self) -> scoring.StumpSum:
        return cached(self, partial(sum_of_leaves, self.constant), self.stumps)


def sum_of_leaves(constant: float, stumps: list[RegressionStump]) -> scoring.StumpSum:
    steps = [(h.column, h.threshold, h.below, h.above) for h in stumps]
    return scoring.stump_sum(constant, steps)
