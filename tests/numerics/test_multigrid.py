import pytest

from minirl import ConvergenceError
from minirl.numerics import multigrid
from minirl.numerics.multigrid import END, solve_iteratively


def strip(length, width, forwards=1.0):
    """A walk on a grid, which ends beyond the last column. The rest is walled."""

    def row(i, j):
        moves = [(i, j - 1, 1.0), (i - 1, j, 1.0), (i + 1, j, 1.0)]
        inside = [(a * length + b, w) for a, b, w in moves if 0 <= a < width and b >= 0]
        return [*inside, (i * length + j + 1 if j + 1 < length else END, forwards)]

    return [row(i, j) for i in range(width) for j in range(length)]


def test_the_work_for_each_state_hardly_grows_with_the_grid(monkeypatch):
    multiply, work = multigrid.multiply, {}

    def counted(rows, x):
        work[side] = work.get(side, 0) + len(rows) / side**2
        return multiply(rows, x)

    monkeypatch.setattr(multigrid, "multiply", counted)
    for side in 20, 80:
        # Across column j flows what the j + 1 columns up to it are paid.
        exact = [sum(range(j + 1, side + 1)) for j in range(side)] * side
        x = solve_iteratively(strip(side, side), [1.0] * side**2)
        assert x == pytest.approx(exact, rel=1e-12)
    assert work[80] < 2 * work[20]


def test_episodes_too_long_for_a_residual_to_mean_anything_are_refused():
    with pytest.raises(ConvergenceError, match="too long"):
        solve_iteratively(strip(30, 3, forwards=0.1), [1.0] * 90)
