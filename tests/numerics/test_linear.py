import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minirl.numerics.bisection import bisect
from minirl.numerics.factorisation import back_substitute, forward_substitute
from minirl.numerics.linear import matmul, matvec, transpose
from tests.numerics.examples import cholesky

vectors = st.lists(st.floats(-3, 3), min_size=4, max_size=4)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(vectors, min_size=4, max_size=4), vectors)
def test_cholesky_solves_what_was_multiplied(B, x):
    A = matmul(B, transpose(B))
    for i in range(4):
        A[i][i] += 1
    L = cholesky(A)
    solved = back_substitute(L, forward_substitute(L, matvec(A, x)))
    assert solved == pytest.approx(x, abs=1e-9)


def test_bisection_stops_where_floats_run_out():
    assert bisect(lambda x: x - 1e20, 0, 1e21, tol=0) == pytest.approx(1e20, rel=1e-15)
