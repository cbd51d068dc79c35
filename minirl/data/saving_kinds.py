"""The kinds of object that a file may hold. Loading can build nothing else.

The names of the kinds and of their fields are the file format. Add to them freely, but
never change one: if a record's own field is renamed, translate it in `saving_objects`.
"""

from collections.abc import Callable
from typing import Any

from minirl.approximation import features, indicators, kernels, network, smooth
from minirl.approximation.models import linear_model
from minirl.approximation.pairs import pair_model
from minirl.approximation.perceptron import perceptron_model
from minirl.approximation.proto_values import table_features
from minirl.approximation.regressors import look_up
from minirl.approximation.trees import forest_mean
from minirl.approximation.value_function import ValueFunction
from minirl.batch.adaptive_basis import AdaptedBasis
from minirl.batch.fitted_q import FittedQ, check_predicted, predictor_model
from minirl.batch.linear_programming import LPResult
from minirl.batch.lspi import LSPIResult
from minirl.batch.lstd import LSPEResult
from minirl.data.inputs import Input, Reading
from minirl.data.solved_table import SolvedTable
from minirl.data.table_model import TableModel
from minirl.hmm import HMM, ViterbiPath
from minirl.hmm.estimation import LearnedHMM
from minirl.hmm.smoothing import StateProbabilities
from minirl.kernel.bre_iteration import BREResult
from minirl.kernel.dictionary import KernelDictionary
from minirl.kernel.gp_dynamics import forecast, gp_predict
from minirl.kernel.gp_planning import GPPlan, expected_steps, step_model
from minirl.kernel.gpsarsa import GPSarsaResult
from minirl.kernel.posterior import GPValueFunction
from minirl.kernel.residual_elimination import (
    GPEvaluation,
    SVREvaluation,
    residual_variance,
)
from minirl.learning.coverage import share_carried, share_reached
from minirl.learning.policy_gradient import LearnedPolicy
from minirl.learning.samples import action_count
from minirl.learning.training import Learned
from minirl.planning.policy_iteration import Solution
from minirl.supervised.additive_model import AdditiveModel, RegressionStump
from minirl.supervised.ensemble import Ensemble
from minirl.supervised.linear_fit import CrossValidatedFit, ElasticNetFit, LassoFit
from minirl.supervised.losses import exponential_loss, logistic_loss
from minirl.supervised.multiclass import OneAgainstRest
from minirl.supervised.stumps import Stump

# A function, and its arguments' names.
Calls = dict[str, tuple[Callable[..., Any], str]]

# Dataclasses, saved field by field.
RECORDS: dict[str, Any] = {
    "LassoFit": LassoFit,
    "CrossValidatedFit": CrossValidatedFit,
    "ElasticNetFit": ElasticNetFit,
    "RegressionStump": RegressionStump,
    "AdditiveModel": AdditiveModel,
    "Stump": Stump,
    "Ensemble": Ensemble,
    "OneAgainstRest": OneAgainstRest,
    "Input": Input,
    "Reading": Reading,
    "TableModel": TableModel,
    "SolvedTable": SolvedTable,
    "Solution": Solution,
    "HMM": HMM,
    "ViterbiPath": ViterbiPath,
    "StateProbabilities": StateProbabilities,
    "LearnedHMM": LearnedHMM,
    "ValueFunction": ValueFunction,
    "Learned": Learned,
    "LearnedPolicy": LearnedPolicy,
    "LSPEResult": LSPEResult,
    "LSPIResult": LSPIResult,
    "LPResult": LPResult,
    "FittedQ": FittedQ,
    "AdaptedBasis": AdaptedBasis,
    "KernelDictionary": KernelDictionary,
    "GPValueFunction": GPValueFunction,
    "GPSarsaResult": GPSarsaResult,
    "GPEvaluation": GPEvaluation,
    "SVREvaluation": SVREvaluation,
    "GPPlan": GPPlan,
    "BREResult": BREResult,
}
# Saved by name alone.
CONSTANTS: dict[str, Any] = {
    "exponential_loss": exponential_loss,
    "logistic_loss": logistic_loss,
    "linear_kernel": kernels.linear_kernel,
    "delta_kernel": kernels.delta_kernel,
    "TANH": network.TANH,
    "LOGISTIC": network.LOGISTIC,
}
# Features and models, saved as the call that makes them.
MAKERS: Calls = {
    "lookup_table": (indicators.lookup_table, "n_states"),
    "discretisation": (indicators.discretisation, "low high counts"),
    "variable_discretisation": (indicators.variable_discretisation, "cuts"),
    "tile_coding": (indicators.tile_coding, "low high tiles tilings"),
    "hashed_tile_coding": (
        indicators.hashed_tile_coding,
        "low high tiles tilings size",
    ),
    "polynomials": (smooth.polynomials, "degree low high"),
    "fourier_basis": (smooth.fourier_basis, "order low high"),
    "cubic_splines": (smooth.cubic_splines, "low high intervals"),
    "radial_basis": (smooth.radial_basis, "centres width"),
    "kernel_features": (smooth.kernel_features, "kernel points"),
    "matrix_features": (features.matrix_features, "rows"),
    "concatenate_features": (features.concatenate_features, "parts"),
    "with_constant": (features.with_constant, "features"),
    "table_features": (table_features, "size rows"),
    "dictionary_features": (KernelDictionary.features, "dictionary"),
    "linear_model": (linear_model, "features n_actions"),
    "pair_model": (pair_model, "model actions"),
    "perceptron_model": (perceptron_model, "features low high n_actions"),
    "neural_model": (network.rebuild_network, "features hidden n_actions activation"),
    "regression_model": (predictor_model, "predictors n_actions"),
    "lookahead_model": (step_model, "lookahead size n_actions"),
}
# Functions whose first arguments are fixed by `partial`, saved as those arguments.
FUNCTIONS: Calls = {
    "gaussian_kernel": (kernels.gaussian, "width"),
    "polynomial_kernel": (kernels.polynomial, "degree offset"),
    "action_counts": (action_count, "n_actions most"),
    "table_predictor": (look_up, "means"),
    "forest_predictor": (forest_mean, "trees width"),
    "finite_predictor": (check_predicted, "predictor"),
    "feature_coverage": (share_reached, "model reach"),
    "regressor_coverage": (share_carried, "predictors"),
    "gp_regression": (gp_predict, "dictionary fits"),
    "gp_dynamics": (forecast, "regressions least_reward most_reward"),
    "gp_lookahead": (expected_steps, "dynamics support widths gamma available"),
    "residual_variance": (residual_variance, "mdp policy posterior"),
}
