"""Building MDPs, HMMs and examples from a user's own forms, and running experiments."""

from functools import partial
from random import Random

import minirl
from minirl import MDP, plot
from tests.benchmarks.harness import Growth


def explore(states):
    def outcomes(s, a):
        return [(0.8, (s + a) % states, 0), (0.2, (s - a) % states, s == 0)]

    return partial(MDP.from_function, outcomes, [-1, 1], 0.9, start=0)


def forest(states):
    from mdptoolbox import example

    return example.forest(states, is_sparse=True)


def score(episodes):
    lake = minirl.frozen_lake()
    policy = minirl.value_iteration(lake).policy
    return lambda: minirl.score_policy(lake, policy, Random(0), episodes=episodes)


def curves(episodes):
    rng = Random(0)
    runs = [[rng.random() for _ in range(episodes)] for _ in range(10)]
    return lambda: plot.learning_curves(runs).svg()


def animate(steps):
    car = minirl.MountainCar()
    samples = minirl.episode(car, lambda s: 1, Random(0), max_steps=steps)
    return lambda: plot.animation(samples, car).svg()


def tag(words):
    rng = Random(0)
    drawn = [int(words ** rng.random()) for _ in range(words)]  # Zipf's law
    text = [[(w, w % 40) for w in drawn[i : i + 20]] for i in range(0, words, 20)]

    def count_and_tag():
        hmm = minirl.count_hmm(text)
        return [minirl.viterbi(hmm, [w for w, _ in pairs]) for pairs in text[::10]]

    return count_and_tag


def eliminate(rows):
    rng = Random(0)
    cells = [rng.choices("xyz", k=6) for _ in range(rows)]
    lines = [",".join([*row, "Yes" if row[0] == "x" else "No"]) for row in cells]
    table = "\n".join(["a,b,c,d,e,f,label", *lines])
    return lambda: minirl.candidate_elimination(*minirl.data.examples_from_table(table))


def read_sparse(states):
    return partial(MDP.from_matrices, *forest(states), 0.9)


JOBS = [
    Growth("MDP.from_function", 2000, "states", explore),
    Growth("MDP.from_matrices, sparse", 2000, "states", read_sparse),
    Growth("score_policy, frozen lake", 100, "episodes", score),
    Growth("learning_curves, 10 runs", 10_000, "episodes", curves),
    Growth("animation, mountain car", 200, "steps", animate),
    Growth("count_hmm, then tag a tenth", 10_000, "words", tag),
    Growth("candidate_elimination, from text", 1000, "rows", eliminate),
]
