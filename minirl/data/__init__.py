"""Two classic data sets, and the way from your own CSV files to an answer."""

from typing import TYPE_CHECKING

from minirl.lazy import lazy_exports

if TYPE_CHECKING:
    from minirl.data.datasets import Dataset, breast_cancer, diabetes, read_csv
    from minirl.data.example_tables import examples_from_table
    from minirl.data.inputs import Input, Reading
    from minirl.data.prediction import Predictions, predict_csv
    from minirl.data.preparation import read_table
    from minirl.data.solved_table import SolvedTable, solve_csv
    from minirl.data.table_model import (
        BoostReport,
        LassoReport,
        TableModel,
        boost_table,
        lasso_table,
    )
    from minirl.data.transitions import read_mdp
else:
    __getattr__, __dir__ = lazy_exports(__name__)

__all__ = [
    "BoostReport",
    "Dataset",
    "Input",
    "LassoReport",
    "Predictions",
    "Reading",
    "SolvedTable",
    "TableModel",
    "boost_table",
    "breast_cancer",
    "diabetes",
    "examples_from_table",
    "lasso_table",
    "predict_csv",
    "read_csv",
    "read_mdp",
    "read_table",
    "solve_csv",
]
