"""Boosting, trees and fitted Q-iteration."""

from functools import partial
from random import Random

import minirl
from minirl.data import breast_cancer
from minirl.numerics.sampling import normal
from tests.benchmarks.bench_lasso import real
from tests.benchmarks.harness import Growth, Race


def spheres(n):
    """Hastie, Tibshirani and Friedman's example 10.2."""
    rng = Random(0)
    X = [[normal(rng) for _ in range(10)] for _ in range(n)]
    return X, [1 if sum(v * v for v in x) > 9.34 else -1 for x in X]


def cancer():
    data = breast_cancer()
    return data.X, data.y


def adaboost(problem, rounds):
    from sklearn.ensemble import AdaBoostClassifier

    X, y = problem()

    def compare(ours, theirs):
        # The peer's stumps minimise impurity, so only the accuracy can agree.
        assert len(ours.stumps) == len(theirs.estimators_) == rounds
        assert abs(ours.staged_errors(X, y)[-1] - (1 - theirs.score(X, y))) < 0.02

    peer = AdaBoostClassifier(n_estimators=rounds, random_state=0)
    return partial(minirl.boost, X, y, rounds), partial(peer.fit, X, y), compare


def gradient_boosting(problem, rounds, loss):
    from sklearn import ensemble

    X, y = problem()
    kind = "Classifier" if loss else "Regressor"
    peer = getattr(ensemble, f"GradientBoosting{kind}")(
        n_estimators=rounds, max_depth=1
    )

    def compare(ours, theirs):
        scores = theirs.decision_function(X) if loss else theirs.predict(X)
        assert abs(scores - ours.score(X)).max() < 1e-6

    ours = partial(minirl.gradient_boost, X, y, rounds, loss)
    return ours, partial(peer.fit, X, y), compare


def surface(n):
    rng = Random(0)
    xs = [(rng.random(), rng.random()) for _ in range(n)]
    return xs, [a * a - b for a, b in xs]


def forest(xs, ys):
    return list(map(minirl.extra_trees(Random(0))(xs, ys), xs))


def forests():
    from sklearn.ensemble import ExtraTreesRegressor

    xs, ys = surface(1000)
    peer = ExtraTreesRegressor(10, min_samples_split=5, random_state=0)

    def compare(ours, theirs):
        assert max(abs(a - b) for a, b in zip(ours, theirs)) < 0.1

    return partial(forest, xs, ys), lambda: peer.fit(xs, ys).predict(xs), compare


def fitted_q(episodes):
    pendulum, rng = minirl.Pendulum(), Random(0)
    policy = minirl.uniform_policy(pendulum)
    samples = minirl.collect_samples(pendulum, policy, rng, episodes=episodes)
    fit = minirl.extra_trees(rng, trees=5, min_split=10)
    return partial(minirl.fitted_q_iteration, samples, fit, 0.95, 3, iterations=4)


def staged_errors(n):
    return partial(minirl.boost(*spheres(200), 50).staged_errors, *spheres(n))


def predictions(n):
    return partial(minirl.boost(*spheres(200), 50).predict, spheres(n)[0])


def boosting(name, rounds, loss, size):
    return Growth(
        name, size, "rows", lambda n: partial(minirl.boost, *spheres(n), rounds, loss)
    )


JOBS = [
    Race(
        "AdaBoost",
        "breast cancer, 50 rounds",
        "scikit-learn",
        partial(adaboost, cancer, 50),
        3,
    ),
    Race(
        "AdaBoost",
        "Hastie 10.2, 400 rounds",
        "scikit-learn",
        partial(adaboost, partial(spheres, 2000), 400),
        3,
    ),
    Race(
        "Gradient boosting",
        "diabetes, 100 rounds",
        "scikit-learn",
        partial(gradient_boosting, real, 100, None),
    ),
    Race(
        "Gradient boosting",
        "Hastie 10.2, 100 rounds",
        "scikit-learn",
        partial(gradient_boosting, partial(spheres, 2000), 100, minirl.logistic_loss),
    ),
    Growth(
        "gradient_boost, 50 rounds",
        500,
        "rows",
        lambda n: partial(minirl.gradient_boost, *spheres(n), 50),
    ),
    Race("Extra trees", "1,000 points, fit and predict", "scikit-learn", forests),
    Growth(
        "best_stump", 2000, "rows", lambda n: partial(minirl.best_stump, *spheres(n))
    ),
    boosting("boost, exponential, 50 rounds", 50, minirl.exponential_loss, 500),
    boosting("boost, logistic, 20 rounds", 20, minirl.logistic_loss, 500),
    Growth("Ensemble.predict, 50 rounds", 500, "rows", predictions),
    Growth("Ensemble.staged_errors, 50 rounds", 500, "rows", staged_errors),
    Growth("extra_trees", 1000, "points", lambda n: partial(forest, *surface(n))),
    Growth("fitted_q_iteration, pendulum, 4 iterations", 200, "episodes", fitted_q),
]
