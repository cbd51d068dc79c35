import math

from minirl.numerics.cholesky import cholesky_row


def cholesky(A):
    """Factor a positive definite A as L L', where row i of L stops at the diagonal."""
    L = []
    for i, row in enumerate(A):
        z, pivot = cholesky_row(L, enumerate(row[:i]), row[i])
        assert pivot > 1e-13 * row[i]
        L.append([*z, math.sqrt(pivot)])
    return L
