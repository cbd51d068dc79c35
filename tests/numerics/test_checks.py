import pytest

from minirl.numerics.checks import check_matrix


def test_a_data_frame_gives_its_rows_and_not_its_column_names():
    class Frame:
        columns = (0, 1)

        def __iter__(self):
            return iter(self.columns)

        def to_numpy(self):
            return [[5, 6], [7, 8]]

    assert check_matrix(Frame(), "X") == [[5, 6], [7, 8]]


@pytest.mark.parametrize("rows", [{0: [1]}, "12", 3, [["1"]], [[None]], [[10**400]]])
def test_what_only_looks_like_a_matrix_is_refused(rows):
    with pytest.raises(ValueError, match="X"):
        check_matrix(rows, "X")


@pytest.mark.parametrize("rows", [[(1, True), [2.0, 3]], [[1.5e308, 1.5e308]] * 2])
def test_any_finite_numbers_come_back_as_new_lists_of_floats(rows):
    matrix = check_matrix(rows, "X")
    assert matrix == list(map(list, rows))
    assert matrix[1] is not rows[1]
    assert {type(entry) for row in matrix for entry in row} == {float}
