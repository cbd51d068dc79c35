"""Boosting, trees and fitted Q-iteration."""

from dataclasses import replace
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


def circle(n):
    """Lesson 25's problem."""
    rng = Random(0)
    X = [[2 * rng.random() - 1 for _ in range(2)] for _ in range(n)]
    return X, ["in" if a * a + b * b < 0.6 else "out" for a, b in X]


def signs(n, width):
    X, y = minirl.sparse_regression([3, -2, 1.5] + [0] * (width - 3), n, Random(0))
    return X, [target > 0 for target in y]


def peer_stumps(rounds, loss):
    from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier

    if loss is minirl.exponential_loss:
        return AdaBoostClassifier(n_estimators=rounds, random_state=0)
    # Full steps, since ours has no shrinkage.
    return GradientBoostingClassifier(n_estimators=rounds, max_depth=1, learning_rate=1)


def boosted(problem, rounds, loss):
    (X, y), peer = problem(), peer_stumps(rounds, loss)

    def compare(ours, theirs):
        # The peer chooses its stumps by another rule, so only the accuracy can agree.
        assert len(ours.stumps) == len(theirs.estimators_) == rounds
        assert abs(ours.staged_errors(X, y)[-1] - (1 - theirs.score(X, y))) < 0.02

    return partial(minirl.boost, X, y, rounds, loss), partial(peer.fit, X, y), compare


def predicting(problem, seen, rounds, loss):
    X, y = problem()
    model = minirl.boost(X[:seen], y[:seen], rounds, loss)
    peer = peer_stumps(rounds, loss).fit(X[:seen], y[:seen])

    def compare(ours, theirs):
        assert (theirs == ours).mean() > 0.9

    def ours():  # on a copy, so that merging the stumps is timed too
        return replace(model).predict(X[seen:])

    return ours, partial(peer.predict, X[seen:]), compare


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


def swings(episodes):
    """The pendulum's states, as in lesson 17, with the next angle as the target."""
    pendulum = minirl.Pendulum()
    policy = minirl.uniform_policy(pendulum)
    samples = minirl.collect_samples(pendulum, policy, Random(0), episodes=episodes)
    return [s for s, *_ in samples], [s2[0] for _, _, _, s2, _ in samples]


def forests(problem, tolerance):
    from sklearn.ensemble import ExtraTreesRegressor

    xs, ys = problem()
    peer = ExtraTreesRegressor(10, min_samples_split=5, random_state=0)

    def compare(ours, theirs):
        assert abs(theirs - ours).max() < tolerance  # the thresholds are random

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


def races(method, prepare, inputs, target=None):
    return [
        Race(method, name, "scikit-learn", partial(prepare, *arguments), target)
        for name, arguments in inputs.items()
    ]


EXPONENTIAL, LOGISTIC = minirl.exponential_loss, minirl.logistic_loss
ADABOOST = {
    "breast cancer, 50 rounds": (cancer, 50, EXPONENTIAL),
    "Hastie 10.2, 400 rounds": (partial(spheres, 2000), 400, EXPONENTIAL),
    "circle, 120 points, 200 rounds": (partial(circle, 120), 200, EXPONENTIAL),
}
LOGISTIC_BOOSTING = {
    "500 x 12, 100 rounds": (partial(signs, 500, 12), 100, LOGISTIC),
    "breast cancer, 50 rounds": (cancer, 50, LOGISTIC),
    "circle, 120 points, 200 rounds": (partial(circle, 120), 200, LOGISTIC),
}
PREDICTING = {
    "5,000 x 12, 100 logistic stumps": (partial(signs, 5500, 12), 500, 100, LOGISTIC),
    "breast cancer, 169 rows, 50 logistic stumps": (cancer, 400, 50, LOGISTIC),
    "circle, 1,000 rows, 200 of AdaBoost's": (
        partial(circle, 1120),
        120,
        200,
        EXPONENTIAL,
    ),
}
GRADIENT_BOOSTING = {
    "diabetes, 100 rounds": (real, 100, None),
    "Hastie 10.2, 100 rounds": (partial(spheres, 2000), 100, LOGISTIC),
    "circle, 120 points, 200 rounds": (partial(circle, 120), 200, LOGISTIC),
}
FORESTS = {
    "1,000 points, fit and predict": (partial(surface, 1000), 0.1),
    "diabetes, fit and predict": (real, 60),
    "pendulum, 30 episodes, fit and predict": (partial(swings, 30), 0.3),
}

JOBS = [
    *races("AdaBoost", boosted, ADABOOST, 3),
    *races("Logistic boosting", boosted, LOGISTIC_BOOSTING),
    *races("Predicting with stumps", predicting, PREDICTING),
    *races("Gradient boosting", gradient_boosting, GRADIENT_BOOSTING),
    *races("Extra trees", forests, FORESTS),
    Growth(
        "gradient_boost, 50 rounds",
        500,
        "rows",
        lambda n: partial(minirl.gradient_boost, *spheres(n), 50),
    ),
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
