"""A fit together with the way its file was read, and how well it predicts."""

import math
from collections import Counter
from dataclasses import dataclass, field

from minirl.data.cells import value_of
from minirl.data.columns import CATEGORY, NUMBER
from minirl.data.datasets import Dataset
from minirl.data.inputs import Input, Reading
from minirl.numerics.records import Progress, short_repr
from minirl.numerics.sampling import Rng
from minirl.supervised.boosting import boost, check_classes
from minirl.supervised.ensemble import Ensemble
from minirl.supervised.lasso_selection import lasso_cv
from minirl.supervised.linear_fit import CrossValidatedFit, LassoFit
from minirl.supervised.losses import Loss, exponential_loss
from minirl.supervised.multiclass import OneAgainstRest, members
from minirl.supervised.splits import train_test_split

Classifier = Ensemble | OneAgainstRest
MOST_GRADES = 10  # a target of more numbers than this may be a measurement


@dataclass(frozen=True)
class TableModel:
    """A fit that knows how a file's columns become its inputs, for `predict_csv`.

    Attributes:
        fit: What `lasso`, `lasso_cv` or `boost` returned.
        target: The name of the column that it predicts.
        inputs: Where each of the fit's inputs comes from.
        reading: What was done to the file that it was fitted to.

    Examples:
        >>> from minirl import lasso
        >>> data = Dataset([[1], [2]], [3, 5], ["area"], "rent")
        >>> TableModel.of(lasso(data.X, data.y, 0), data).inputs[0].column
        'area'
    """

    fit: LassoFit | CrossValidatedFit | Classifier
    target: str
    inputs: list[Input] = field(repr=False)
    reading: Reading = field(repr=False)

    def __post_init__(self) -> None:
        fit = self.fit
        width = fit.width if isinstance(fit, Classifier) else len(fit.weights)
        if width != len(self.inputs):
            raise ValueError(f"the fit has {width} inputs, not {len(self.inputs)}")
        for x in self.inputs:
            if x.category not in self.reading.categories.get(x.column, [None]):
                raise ValueError(f"{x.name!r} is not among the categories")

    @staticmethod
    def of(
        fit: LassoFit | CrossValidatedFit | Classifier, data: Dataset
    ) -> "TableModel":
        """Join a fit to the data that it was made from."""
        inputs = data.inputs or [Input(name, NUMBER) for name in data.names]
        return TableModel(fit, data.target, inputs, data.reading)

    def used(self) -> list[int]:
        """Return the places of the inputs that can affect a prediction."""
        if not isinstance(self.fit, Classifier):
            return list(self.fit.selected)
        stumps = [h for member in members(self.fit) for h in member.stumps]
        return sorted({h.column for h in stumps if h.threshold > -math.inf})

    def rules(self) -> list[str]:
        """Return a boosted fit's rules, in the words of the file."""
        if not isinstance(self.fit, Classifier):
            raise ValueError("a lasso fit has weights, not rules")
        names, rules = [x.name for x in self.inputs], []
        for member in members(self.fit):
            for h, rule in zip(member.stumps, member.rules(names)):
                x = self.inputs[h.column]
                test = x.name if x.kind == CATEGORY else f"{x.name} is true"
                if x.kind != NUMBER:
                    rule = rule.replace(f"{x.name} > 0.5", test, 1)
                rules.append(rule)
        return rules


@dataclass(frozen=True)
class LassoReport:
    """What `lasso_table` returns.

    Attributes:
        model: The fit, ready for `save` and `predict_csv`.
        error: The cross-validated mean squared error.
        baseline: That of always guessing the mean.
    """

    model: TableModel = field(repr=False)
    error: float
    baseline: float

    __repr__ = short_repr


def lasso_table(
    data: Dataset, rng: Rng, *, folds: int = 5, progress: Progress | None = None
) -> LassoReport:
    """Fit `lasso_cv` to standardised columns, as `minirl lasso` does.

    Examples:
        >>> from random import Random
        >>> from minirl.data import diabetes
        >>> report = lasso_table(diabetes(), Random(0))
        >>> round(report.error), round(report.baseline)
        (3027, 5930)
    """
    fit = lasso_cv(
        data.X, data.y, rng, folds=folds, standardise=True, progress=progress
    )
    mean = math.fsum(data.y) / len(data.y)
    baseline = math.fsum([(y - mean) ** 2 for y in data.y]) / len(data.y)
    return LassoReport(TableModel.of(fit, data), fit.error, baseline)


@dataclass(frozen=True)
class BoostReport:
    """What `boost_table` returns.

    Attributes:
        model: The fit to the training rows, with repeated rules merged.
        training: The share of training rows that is wrong after 0, 1, 2, ... rounds.
        held_out: The same for the held-out rows.
        training_rows: How many rows the fit saw.
        held_out_rows: How many it didn't.
        commonest: The commonest label of the training rows.
        training_baseline: The share of those that is wrong if it is always guessed.
        held_out_baseline: The same for the held-out rows.
    """

    model: TableModel = field(repr=False)
    training: list[float]
    held_out: list[float]
    training_rows: int
    held_out_rows: int
    commonest: object
    training_baseline: float
    held_out_baseline: float

    __repr__ = short_repr


def boost_table(
    data: Dataset,
    rng: Rng,
    *,
    rounds: int = 50,
    loss: Loss = exponential_loss,
    test_fraction: float = 0.25,
    progress: Progress | None = None,
) -> BoostReport:
    """Hold out a share of each class and `boost` the rest, as `minirl boost` does.

    Examples:
        >>> from random import Random
        >>> from minirl.data import breast_cancer
        >>> report = boost_table(breast_cancer(), Random(0), rounds=10)
        >>> report.held_out[-1] < 0.1, round(report.held_out_baseline, 2)
        (True, 0.37)
    """
    data, name = data.alphabetical(), f"column {data.target!r}"
    _check_not_measurements(data.y, name)
    labels = check_classes(data.y, name)
    X, y, X_held, y_held = train_test_split(
        data.X, data.y, rng, test_fraction=test_fraction, stratify=True
    )
    if len(set(y)) < len(labels):
        raise ValueError(f"{name}, without its held-out rows, lacks a class")
    fit = boost(X, y, rounds, loss, progress=progress)
    commonest = max(labels, key=Counter(y).__getitem__)
    return BoostReport(
        TableModel.of(fit.merged(), data),
        fit.staged_errors(X, y),
        fit.staged_errors(X_held, y_held),
        len(y),
        len(y_held),
        commonest,
        1 - y.count(commonest) / len(y),
        1 - y_held.count(commonest) / len(y_held),
    )


def _check_not_measurements(y: list[object], name: str) -> None:
    """Refuse many numbers, if they have fractions or under ten rows each."""
    values = [value_of(str(label)) for label in set(y)]
    numbers = [x for x in values if isinstance(x, float)]
    measured = len(y) < 10 * len(numbers) or any(x % 1 for x in numbers)
    if measured and len(numbers) == len(values) > MOST_GRADES:
        found = f"{len(numbers)} different numbers, not classes"
        raise ValueError(f"{name} holds {found}: lasso predicts numbers")
