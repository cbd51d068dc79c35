"""Three or more classes, by one ensemble for each class against the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import starmap
from typing import Any, Self

from minirl.numerics.linear import Matrix, Vector, argmax
from minirl.numerics.records import short_repr
from minirl.supervised import scoring
from minirl.supervised.ensemble import Ensemble
from minirl.supervised.losses import chance
from minirl.supervised.tables import Names


@dataclass(frozen=True)
class OneAgainstRest:
    """What `boost` returns for three or more classes. The highest score wins.

    Attributes:
        members: For each label, an `Ensemble` that says True for it, and False for
            the rest. A round gives a stump to each member that has not stopped.
        labels: The labels, in sorted order.
        names: As in `Ensemble`, whose methods these follow.

    Examples:
        >>> from minirl import boost
        >>> model = boost([[1], [2], [3]], ["low", "mid", "top"], rounds=3)
        >>> model.predict([[0], [2.2]]), model.rules(["x"])[0]
        (['low', 'mid'], 'if x > 1.5 then not low, else low')
    """

    members: list[Ensemble] = field(repr=False)
    labels: tuple[Any, ...]
    width: int = field(repr=False)
    names: Names = field(default=None, repr=False)

    __repr__ = short_repr

    @property
    def votes(self) -> list[float]:
        """The vote of each of the `rules`."""
        return [vote for member in self.members for vote in member.votes]

    def score(self, x: Any) -> Any:
        """Return each member's f(x), in the order of `labels`."""
        return scoring.answer(self, x, list, scores)

    def predict(self, x: Any) -> Any:
        """Return the label with the highest score; a tie goes to the first."""
        return scoring.answer(self, x, lambda fs: self.labels[argmax(fs)], scores)

    def probability(self, x: Any) -> Any:
        """Return each member's `probability`, rescaled so that they sum to 1."""

        def rescaled(fs: Vector) -> list[float]:
            raw = [chance(member.loss, f) for member, f in zip(self.members, fs)]
            return [p / sum(raw) if any(raw) else 1 / len(raw) for p in raw]

        return scoring.answer(self, x, rescaled, scores)

    def staged_errors(self, X: Matrix, y: Sequence[Any]) -> list[float]:
        """Return the share of examples that is wrong after 0, 1, 2, ... rounds."""
        sums = self._sum
        length = max(len(f.steps) for f in sums)

        def mistakes(x: Vector, c: int) -> list[bool]:
            runs = [scoring.stages(f, x) for f in sums]
            padded = [run + run[-1:] * (length - len(run)) for run in runs]
            return [fs.index(max(fs)) != c for fs in zip(*padded)]

        return scoring.means(starmap(mistakes, scoring.check_examples(self, X, y)))

    def first(self, rounds: int) -> Self:
        """Return the classifier as it stood after that many rounds."""
        return replace(self, members=[member.first(rounds) for member in self.members])

    def merged(self) -> Self:
        """Return the same classifier, with each member's repeated rules merged."""
        return replace(self, members=[member.merged() for member in self.members])

    def rules(self, names: Sequence[str] | None = None) -> list[str]:
        """Return each member's stumps in words, one member after another."""
        return [rule for member in members(self) for rule in member.rules(names)]

    @property
    def _sum(self) -> list[scoring.StumpSum]:
        return [member._sum for member in self.members]


def members(fit: Ensemble | OneAgainstRest) -> list[Ensemble]:
    """Return a classifier's ensembles, each labelled with what it decides."""
    if isinstance(fit, Ensemble):
        return [fit]
    pairs = zip(fit.members, fit.labels)
    return [replace(member, labels=(f"not {c}", c)) for member, c in pairs]


def scores(sums: list[scoring.StumpSum], x: Vector) -> list[float]:
    return [scoring.score(f, x) for f in sums]
