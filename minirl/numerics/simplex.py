"""Linear programs, solved exactly on Fractions and with a checked answer on floats."""

import math
from collections.abc import Sequence
from contextlib import suppress
from decimal import Context, Decimal, localcontext
from fractions import Fraction

from minirl.numerics.checks import check_list, check_number, check_vector
from minirl.numerics.pivoting import Number, Numbers, Row, SimplexResult, dual_simplex

ZERO_TOLERANCE = 1e-11  # a sum of floats this small beside its terms is taken for zero
ONE_PART_IN = 10**6  # the duality gap that a rounded objective may have
MOST_UNKNOWNS = 1000  # the table has a square of them, and the time goes as the cube


def simplex(c: Numbers, A: Sequence[Numbers], b: Numbers) -> SimplexResult:
    """Minimise c . x subject to A x >= b. Entries of x may have either sign.

    If any input is a `Fraction`, the arithmetic and the answer are exact. Otherwise
    the answer is in floats. There may be up to 1,000 unknowns.

    Examples:
        >>> best = simplex([1, 1], [[2, 1], [1, 3]], [4, 7])
        >>> best.status, [round(value, 9) for value in best.x]
        ('optimal', [1.0, 2.0])
    """
    c, b = check_list(c, "c"), check_list(b, "b")
    A = [check_list(row, f"A[{j}]") for j, row in enumerate(check_list(A, "A"))]
    exact = any(Fraction in map(type, row) for row in [c, b, *A])
    kind, check = (Fraction, check_exact) if exact else (float, check_vector)
    c, b = list(map(kind, check(c, "c"))), check(b, "b", len(A))
    A = [check(row, f"A[{j}]", len(c)) for j, row in enumerate(A)]
    return sparse_simplex(c, [[(i, a) for i, a in enumerate(row) if a] for row in A], b)


def sparse_simplex(c: Numbers, rows: Sequence[Row], b: Numbers) -> SimplexResult:
    """Run `simplex` on checked input, each row of A given as (index, value) pairs.

    An answer in floats is returned only if its certificate holds. Nearly parallel
    constraints can spoil it, and then the work is done again: to 80 digits and, if
    need be, exactly. Each attempt starts from the last one's constraints, so even an
    exact answer is sought in floats first.
    """
    if len(c) > MOST_UNKNOWNS:
        raise ValueError(
            f"{len(c):,} unknowns are too many: the simplex method's time grows with "
            f"their cube, and the limit is {MOST_UNKNOWNS:,}"
        )
    kind, basis = Fraction if type(c[0]) is Fraction else float, list[int]()
    attempts: list[tuple[Number, Number, float]] = [  # a type, its zero, the most steps
        (float, ZERO_TOLERANCE, 50 * len(c) + 50),
        (Decimal, Decimal("1e-50"), 50 * (len(c) + len(b))),
        (Fraction, 0, math.inf),
    ]
    for number, tol, max_steps in attempts if kind is float else attempts[::2]:
        with localcontext(Context(prec=80)), suppress(OverflowError):
            costs = list(map(number, c))
            A: list[Row] = [[*row, (len(c), -bound)] for row, bound in zip(rows, b)]
            if tol and number is not kind:  # exact sums take numbers of any type
                A = [[(i, number(a)) for i, a in row] for row in A]
            result, basis = dual_simplex(costs, A, tol, max_steps, basis)
            if not result or (tol and kind is Fraction):
                continue
            if not tol or _holds(result, costs, A, tol):
                return _converted(result, kind)
    raise ValueError("the linear program's answer is too large for a float")


def check_exact(values: Numbers, name: str, length: int | None = None) -> Numbers:
    """Return finite numbers, each in a type that holds its exact value.

    A float that prints in 12 digits or fewer stands for that decimal, so 0.1 is
    one tenth. Any other float stands for its own binary value.
    """
    exact = check_list(values, name, length)
    for i, value in enumerate(exact):
        if not hasattr(value, "denominator"):
            number = check_number(value, f"{name}[{i}]")
            typed = f"{number:.12g}"
            exact[i] = Decimal(typed) if float(typed) == number else number
        elif type(value) is not Fraction:
            exact[i] = int(value)  # a whole number, perhaps NumPy's
    return exact


def _holds(result: SimplexResult, c: Numbers, A: Sequence[Row], tol: Number) -> bool:
    """Hold a result's certificate against the problem, which x is known to obey."""
    x, y = result.x, result.multipliers
    if not all(map(math.isfinite, [*x, *y, *result.ray])):
        return False
    if result.status == "unbounded":
        changes = [cost * step for cost, step in zip(c, result.ray)]
        return bool(sum(changes) < -100 * tol * sum(map(abs, changes)))
    # The terms of A'y - c, or of A'y for a contradiction, and last those of -b . y.
    terms = [[-cost] if result.x else [] for cost in [*c, 0]]
    for row, weight in zip(A, y):
        for i, a in row if weight else ():
            terms[i].append(weight * a)
    *columns, bounds = terms
    if min(y) < 0 or any(abs(sum(t)) > 100 * tol * sum(map(abs, t)) for t in columns):
        return False
    if result.status == "infeasible":
        return bool(sum(bounds) < 0)
    # Huge terms that cancel can hide a broken constraint, so they count as doubt.
    size = sum(w * abs(a * x[i]) for row, w in zip(A, y) if w for i, a in row[:-1])
    doubt = abs(result.objective + sum(bounds)) + tol * size
    return bool(doubt * ONE_PART_IN <= (sum(map(abs, bounds)) or size))


def _converted(result: SimplexResult, number: type) -> SimplexResult:
    x, y, ray = (
        [number(value) + 0 for value in values]  # adding zero turns -0.0 into 0.0
        for values in (result.x, result.multipliers, result.ray)
    )
    finite = result.status == "optimal"
    objective = number(result.objective) + 0 if finite else result.objective
    return SimplexResult(result.status, x, objective, y, ray)
