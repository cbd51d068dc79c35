"""Commands and scripts: from a cold start against a peer's script, and their growth."""

import compileall
import contextlib
import io
import json
import subprocess
import sys
import tempfile
import time
from functools import partial
from importlib import import_module
from operator import add
from pathlib import Path
from random import Random

import minirl
from minirl.cli.main import main
from minirl.data import lasso_table, read_table
from minirl.numerics.sampling import normal
from tests.benchmarks.harness import Growth, Race

DATA = Path(minirl.__file__).parent / "data"


def data_table(n):
    rng = Random(0)
    X = [[normal(rng) for _ in range(10)] for _ in range(n)]
    rows = [[*x, int(x[0] + x[1] ** 2 > 1)] for x in X]
    return [[*"abcdefghij", "y"], *rows]


def mixed_table(n):
    """Numbers, categories, names, row numbers and gaps, as real tables have."""
    header, *rows = data_table(n)
    text = [
        [i, f"person {i}", f"town {i % 7}", "TF"[i % 2] if i % 50 else "NA"]
        for i in range(n)
    ]
    return [["id", "name", "town", "member", *header], *map(add, text, rows)]


def predict_command(n):
    folder = tempfile.TemporaryDirectory()  # removed when the job is dropped
    model, path = Path(folder.name, "model.json"), Path(folder.name, "table.csv")
    path.write_text(as_csv(mixed_table(n)))
    minirl.save(lasso_table(read_table(path, "y"), Random(0)).model, model)

    def run(_=folder):
        with (
            contextlib.redirect_stdout(io.StringIO()),
            contextlib.redirect_stderr(io.StringIO()),
        ):
            assert main(["predict", str(model), str(path)]) == 0

    return run


def model_table(n):
    rng = Random(0)
    rows = [
        [s, a, rng.randrange(n), 0.5, rng.random()] for s in range(n) for a in "aabb"
    ]
    return [["state", "action", "next_state", "probability", "reward"], *rows]


def command(name, option, table, size):
    text = as_csv(table(size))

    def run():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "table.csv")
            path.write_text(text)
            with contextlib.redirect_stdout(io.StringIO()):
                assert main([name, str(path), option]) == 0

    return run


def as_csv(rows):
    return "\n".join(",".join(map(str, row)) for row in rows)


# What a learner would write instead of each command. The target is the last column.
LASSO = """
import sys, numpy
from sklearn.linear_model import LassoCV
from sklearn.preprocessing import scale
table = numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
print(LassoCV().fit(scale(table[:, :-1]), table[:, -1]).mse_path_.mean(axis=1).min())
"""
BOOST = """
import sys, numpy
from sklearn.ensemble import AdaBoostClassifier
from sklearn.model_selection import train_test_split
table = numpy.loadtxt(sys.argv[1], str, delimiter=",", skiprows=1)
X, y = table[:, :-1].astype(float), table[:, -1]
X, X_test, y, y_test = train_test_split(X, y, random_state=0)
print(1 - AdaBoostClassifier().fit(X, y).score(X_test, y_test))
"""
SOLVE = """
import csv, sys, numpy
from mdptoolbox.mdp import PolicyIteration
_, *rows = csv.reader(open(sys.argv[1]))
n = 1 + max(int(row[0]) for row in rows)
P, R = numpy.zeros((2, n, n)), numpy.zeros((n, 2))
for s, a, s2, p, r in rows:
    P["ab".index(a), int(s), int(s2)] += float(p)
    R[int(s), "ab".index(a)] += float(p) * float(r)
solver = PolicyIteration(P, R, 0.95)
solver.run()
print(solver.V[0])
"""
PEERS = {
    "lasso": ("scikit-learn", "sklearn", LASSO),
    "boost": ("scikit-learn", "sklearn", BOOST),
    "solve": ("pymdptoolbox", "mdptoolbox", SOLVE),
}


def python(*arguments):
    return json.loads(subprocess.check_output([sys.executable, *arguments]))


def agree(name, ours, theirs):
    """The two sides hold out different rows, so their errors differ a little."""
    if name == "lasso":
        assert abs(ours["cross_validated_error"] / theirs - 1) < 0.1
    elif name == "boost":
        assert abs(ours["held_out_error"] - theirs) < 0.06
    else:
        assert abs(ours["states"][0]["value"] - theirs) < 1e-6


def cold_start(name, title, table):
    """Race two whole processes, by the clock on the wall."""
    peer, module, script = PEERS[name]

    def prepare():
        import_module(module)  # so that a missing peer skips the job
        compileall.compile_dir(DATA.parent, quiet=1)  # as installing does
        folder, text = tempfile.TemporaryDirectory(), table()
        path, target = Path(folder.name, "table.csv"), text.split()[0].split(",")[-1]
        path.write_text(text)
        option = "--gamma=0.95" if name == "solve" else f"--target={target}"
        ours = partial(python, "-m", "minirl", name, path, option, "--json")
        return ours, lambda _=folder: python("-c", script, path), partial(agree, name)

    method = f"minirl {name}, cold start"
    return Race(method, title, peer, prepare, clock=time.perf_counter)


def drawn(table, size):
    return lambda: as_csv(table(size))


JOBS = [
    cold_start("lasso", "diabetes", (DATA / "diabetes.csv").read_text),
    cold_start("boost", "breast cancer", (DATA / "breast_cancer.csv").read_text),
    *(
        cold_start(name, f"{rows:,} by 10", drawn(data_table, rows))
        for name in ("lasso", "boost")
        for rows in (1000, 10_000)
    ),
    *(
        cold_start("solve", f"{states:,} states", drawn(model_table, states))
        for states in (10, 100, 1000)
    ),
    Growth(
        "minirl lasso", 500, "rows", partial(command, "lasso", "--target=y", data_table)
    ),
    Growth(
        "minirl boost", 500, "rows", partial(command, "boost", "--target=y", data_table)
    ),
    Growth(
        "minirl lasso, text and gaps",
        500,
        "rows",
        partial(command, "lasso", "--target=y", mixed_table),
    ),
    Growth("minirl predict", 500, "rows", predict_command),
    Growth(
        "minirl solve",
        500,
        "states",
        partial(command, "solve", "--gamma=0.95", model_table),
    ),
]
