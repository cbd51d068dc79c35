"""A course in which every algorithm is a short function on plain Python lists.

Figures are in `minirl.plot`, and data sets and file readers in `minirl.data`.
"""

from typing import TYPE_CHECKING

from minirl.lazy import lazy_exports

if TYPE_CHECKING:
    from minirl.approximation.features import (
        Features,
        aggregation,
        concatenate_features,
        function_features,
        matrix_features,
        partitioning,
        with_constant,
    )
    from minirl.approximation.indicators import (
        discretisation,
        hashed_tile_coding,
        lookup_table,
        tile_coding,
        variable_discretisation,
    )
    from minirl.approximation.kernels import (
        delta_kernel,
        gaussian_kernel,
        linear_kernel,
        polynomial_kernel,
    )
    from minirl.approximation.models import Model, linear_model
    from minirl.approximation.network import LOGISTIC, TANH, Activation, neural_model
    from minirl.approximation.pairs import pair_model
    from minirl.approximation.perceptron import perceptron_model
    from minirl.approximation.proto_values import proto_value_functions, state_graph
    from minirl.approximation.regressors import table_regressor
    from minirl.approximation.smooth import (
        cubic_splines,
        fourier_basis,
        kernel_features,
        polynomials,
        radial_basis,
    )
    from minirl.approximation.trees import extra_trees, random_cut
    from minirl.approximation.value_function import ValueFunction
    from minirl.batch.adaptive_basis import AdaptedBasis, adapt_radial_basis
    from minirl.batch.bellman_features import bellman_error, bellman_error_features
    from minirl.batch.equations import (
        BellmanEquations,
        model_equations,
        model_q_equations,
        sample_equations,
        sample_q_equations,
    )
    from minirl.batch.fitted_q import FittedQ, fitted_q_iteration
    from minirl.batch.linear_programming import approximate_lp, exact_lp, sample_states
    from minirl.batch.lspi import LSPIResult, lspi
    from minirl.batch.lstd import LSPEResult, lspe, lstd
    from minirl.batch.normal_equations import normal_equations
    from minirl.batch.regression import least_squares, solve_system
    from minirl.batch.residual import (
        bellman_residual,
        blended_system,
        double_sample_equations,
        hybrid_fixed_point,
        hybrid_least_squares,
    )
    from minirl.batch.rollouts import (
        regress_on_rollouts,
        regress_q_on_rollouts,
        rollout_value,
    )
    from minirl.concepts.bounds import (
        class_union_bound,
        log_size_bound,
        pac_sample_size,
        s_fold_bound,
        sauer_bound,
        stump_dimension_bound,
        stump_labelings_bound,
        vote_labelings_bound,
    )
    from minirl.concepts.closure import (
        class_union,
        complements,
        intersections_of,
        unions_of,
    )
    from minirl.concepts.concept_class import ConceptClass, find_concept
    from minirl.concepts.half_spaces import (
        half_spaces,
        half_spaces_through_origin,
        linear_classifiers,
        radon_partition,
        separating_weights,
    )
    from minirl.concepts.labelings import (
        growth_function,
        labelings,
        shatters,
        vc_dimension,
    )
    from minirl.concepts.simple_classes import (
        boxes,
        find_box,
        finite_class,
        intervals,
        monomials,
        monotone_monomials,
    )
    from minirl.concepts.stump_classes import (
        points_shattered_by_stumps,
        stump_votes,
        stumps,
    )
    from minirl.concepts.version_space import candidate_elimination, specialise
    from minirl.conformance.check import Verdict, check
    from minirl.conformance.homework import check_cases, load_submission
    from minirl.conformance.vector_files import Case
    from minirl.data.saving import load, save
    from minirl.hmm.counting import count_hmm
    from minirl.hmm.decoding import ViterbiPath, viterbi, viterbi_step, viterbi_trellis
    from minirl.hmm.estimation import (
        LearnedHMM,
        baum_welch,
        baum_welch_step,
        random_hmm,
    )
    from minirl.hmm.model import HMM, sample_hmm
    from minirl.hmm.smoothing import StateProbabilities, forward_backward, sum_paths
    from minirl.kernel.bre_iteration import BREResult, bre_policy_iteration
    from minirl.kernel.dictionary import KernelDictionary, admit, sparse_dictionary
    from minirl.kernel.gp_dynamics import Forecast, gp_dynamics
    from minirl.kernel.gp_planning import GPPlan, expected_kernel, gp_policy_iteration
    from minirl.kernel.gpsarsa import GPSarsaResult, exploration_bonus, gpsarsa
    from minirl.kernel.gptd import decorrelate, gptd
    from minirl.kernel.kernel_lstd import klspi, klstd
    from minirl.kernel.posterior import (
        GPValueFunction,
        Posterior,
        bayesian_regression,
        observe,
    )
    from minirl.kernel.residual_elimination import (
        GPEvaluation,
        SVREvaluation,
        bellman_kernel,
        bre_gp,
        bre_svr,
    )
    from minirl.learning.control import epsilon_greedy, q_learning, sarsa
    from minirl.learning.control_variants import (
        double_q_learning,
        epsilon_greedy_value,
        expected_sarsa,
        monte_carlo_control,
    )
    from minirl.learning.deep_q import dqn
    from minirl.learning.dyna import SampleModel, dyna_q
    from minirl.learning.expected import expected_td_update
    from minirl.learning.gradient import (
        gradient_step,
        log_gradient,
        normalised,
        softmax,
    )
    from minirl.learning.policy_gradient import LearnedPolicy, actor_critic, reinforce
    from minirl.learning.prediction import (
        importance_ratio,
        monte_carlo,
        policy_value,
        td,
    )
    from minirl.learning.replay import replay_q_learning, replay_sarsa, replay_td
    from minirl.learning.schedules import (
        PolynomialDecay,
        decaying,
        default_alpha,
        default_epsilon,
    )
    from minirl.learning.traces import accumulate, n_step_td, sarsa_lambda, td_lambda
    from minirl.learning.training import Learned
    from minirl.numerics.elimination import solve_linear
    from minirl.numerics.errors import ConvergenceError, DivergenceError
    from minirl.numerics.grid import Grid, lattice
    from minirl.numerics.sampling import normal
    from minirl.numerics.simplex import simplex
    from minirl.planning.discretising import cell_outcomes, discretise, tally_outcomes
    from minirl.planning.evaluation import (
        evaluate_policy,
        evaluate_q,
        iterative_policy_evaluation,
        lookahead,
        policy_matrices,
        q_from_values,
        values_from_q,
    )
    from minirl.planning.experience import Score, collect_samples, score_policy
    from minirl.planning.improvement import best_actions, greedy_from_q, greedy_policy
    from minirl.planning.iteration import iterate_policies
    from minirl.planning.mdp import MDP
    from minirl.planning.policy_iteration import (
        Solution,
        improve_policy,
        policy_iteration,
    )
    from minirl.planning.simulator import (
        Sample,
        Simulator,
        Truncated,
        discounted_return,
        episode,
        returns_to_go,
        uniform_policy,
    )
    from minirl.planning.value_iteration import (
        bellman_update,
        modified_policy_iteration,
        q_value_iteration,
        value_iteration,
    )
    from minirl.problems.bandits import Bandit, maximisation_bias, random_bandit
    from minirl.problems.blackjack import blackjack
    from minirl.problems.car_rental import car_rental
    from minirl.problems.chains import boyan_chain, chain_walk, random_walk
    from minirl.problems.corridor import short_corridor
    from minirl.problems.counterexamples import (
        Counterexample,
        baird,
        tsitsiklis_van_roy,
    )
    from minirl.problems.decisions import forest, gambler, workshop
    from minirl.problems.grids import (
        cliff,
        corner_grid,
        dyna_maze,
        frozen_lake,
        grid_world,
        jump_grid,
        three_rooms,
        windy_grid,
    )
    from minirl.problems.gymnasium_adapter import GymnasiumSimulator
    from minirl.problems.mountain_car import MountainCar
    from minirl.problems.pendulum import Pendulum
    from minirl.problems.queue import service_queue
    from minirl.problems.regression import sparse_regression
    from minirl.supervised.additive_model import AdditiveModel, RegressionStump
    from minirl.supervised.boosting import boost
    from minirl.supervised.coordinate_descent import (
        coordinate_descent,
        soft_threshold,
        sweep,
    )
    from minirl.supervised.elastic_net import elastic_net, ridge, solve_elastic_net
    from minirl.supervised.ensemble import Ensemble
    from minirl.supervised.gradient_boosting import (
        backtrack,
        gradient_boost,
        least_squares_split,
    )
    from minirl.supervised.lasso import active_set_descent, lasso
    from minirl.supervised.lasso_selection import (
        lasso_cv,
        lasso_path,
        lasso_within_error,
        lasso_within_norm,
    )
    from minirl.supervised.linear_fit import (
        CrossValidatedFit,
        ElasticNetFit,
        LassoFit,
        mean_squared_errors,
    )
    from minirl.supervised.losses import (
        Loss,
        adaboost_vote,
        bisection_vote,
        boosting_weights,
        exponential_loss,
        logistic_loss,
    )
    from minirl.supervised.multiclass import OneAgainstRest
    from minirl.supervised.splits import k_folds, train_test_split
    from minirl.supervised.stumps import Stump, best_stump, search_stumps
else:  # those imports run when any of their names is first used
    __getattr__, __dir__ = lazy_exports(__name__)

__all__ = [
    "HMM",
    "LOGISTIC",
    "MDP",
    "TANH",
    "Activation",
    "AdaptedBasis",
    "AdditiveModel",
    "BREResult",
    "Bandit",
    "BellmanEquations",
    "Case",
    "ConceptClass",
    "ConvergenceError",
    "Counterexample",
    "CrossValidatedFit",
    "DivergenceError",
    "ElasticNetFit",
    "Ensemble",
    "Features",
    "FittedQ",
    "Forecast",
    "GPEvaluation",
    "GPPlan",
    "GPSarsaResult",
    "GPValueFunction",
    "Grid",
    "GymnasiumSimulator",
    "KernelDictionary",
    "LSPEResult",
    "LSPIResult",
    "LassoFit",
    "Learned",
    "LearnedHMM",
    "LearnedPolicy",
    "Loss",
    "Model",
    "MountainCar",
    "OneAgainstRest",
    "Pendulum",
    "PolynomialDecay",
    "Posterior",
    "RegressionStump",
    "SVREvaluation",
    "Sample",
    "SampleModel",
    "Score",
    "Simulator",
    "Solution",
    "StateProbabilities",
    "Stump",
    "Truncated",
    "ValueFunction",
    "Verdict",
    "ViterbiPath",
    "accumulate",
    "active_set_descent",
    "actor_critic",
    "adaboost_vote",
    "adapt_radial_basis",
    "admit",
    "aggregation",
    "approximate_lp",
    "backtrack",
    "baird",
    "baum_welch",
    "baum_welch_step",
    "bayesian_regression",
    "bellman_error",
    "bellman_error_features",
    "bellman_kernel",
    "bellman_residual",
    "bellman_update",
    "best_actions",
    "best_stump",
    "bisection_vote",
    "blackjack",
    "blended_system",
    "boost",
    "boosting_weights",
    "boxes",
    "boyan_chain",
    "bre_gp",
    "bre_policy_iteration",
    "bre_svr",
    "candidate_elimination",
    "car_rental",
    "cell_outcomes",
    "chain_walk",
    "check",
    "check_cases",
    "class_union",
    "class_union_bound",
    "cliff",
    "collect_samples",
    "complements",
    "concatenate_features",
    "coordinate_descent",
    "corner_grid",
    "count_hmm",
    "cubic_splines",
    "decaying",
    "decorrelate",
    "default_alpha",
    "default_epsilon",
    "delta_kernel",
    "discounted_return",
    "discretisation",
    "discretise",
    "double_q_learning",
    "double_sample_equations",
    "dqn",
    "dyna_maze",
    "dyna_q",
    "elastic_net",
    "episode",
    "epsilon_greedy",
    "epsilon_greedy_value",
    "evaluate_policy",
    "evaluate_q",
    "exact_lp",
    "expected_kernel",
    "expected_sarsa",
    "expected_td_update",
    "exploration_bonus",
    "exponential_loss",
    "extra_trees",
    "find_box",
    "find_concept",
    "finite_class",
    "fitted_q_iteration",
    "forest",
    "forward_backward",
    "fourier_basis",
    "frozen_lake",
    "function_features",
    "gambler",
    "gaussian_kernel",
    "gp_dynamics",
    "gp_policy_iteration",
    "gpsarsa",
    "gptd",
    "gradient_boost",
    "gradient_step",
    "greedy_from_q",
    "greedy_policy",
    "grid_world",
    "growth_function",
    "half_spaces",
    "half_spaces_through_origin",
    "hashed_tile_coding",
    "hybrid_fixed_point",
    "hybrid_least_squares",
    "importance_ratio",
    "improve_policy",
    "intersections_of",
    "intervals",
    "iterate_policies",
    "iterative_policy_evaluation",
    "jump_grid",
    "k_folds",
    "kernel_features",
    "klspi",
    "klstd",
    "labelings",
    "lasso",
    "lasso_cv",
    "lasso_path",
    "lasso_within_error",
    "lasso_within_norm",
    "lattice",
    "least_squares",
    "least_squares_split",
    "linear_classifiers",
    "linear_kernel",
    "linear_model",
    "load",
    "load_submission",
    "log_gradient",
    "log_size_bound",
    "logistic_loss",
    "lookahead",
    "lookup_table",
    "lspe",
    "lspi",
    "lstd",
    "matrix_features",
    "maximisation_bias",
    "mean_squared_errors",
    "model_equations",
    "model_q_equations",
    "modified_policy_iteration",
    "monomials",
    "monotone_monomials",
    "monte_carlo",
    "monte_carlo_control",
    "n_step_td",
    "neural_model",
    "normal",
    "normal_equations",
    "normalised",
    "observe",
    "pac_sample_size",
    "pair_model",
    "partitioning",
    "perceptron_model",
    "points_shattered_by_stumps",
    "policy_iteration",
    "policy_matrices",
    "policy_value",
    "polynomial_kernel",
    "polynomials",
    "proto_value_functions",
    "q_from_values",
    "q_learning",
    "q_value_iteration",
    "radial_basis",
    "radon_partition",
    "random_bandit",
    "random_cut",
    "random_hmm",
    "random_walk",
    "regress_on_rollouts",
    "regress_q_on_rollouts",
    "reinforce",
    "replay_q_learning",
    "replay_sarsa",
    "replay_td",
    "returns_to_go",
    "ridge",
    "rollout_value",
    "s_fold_bound",
    "sample_equations",
    "sample_hmm",
    "sample_q_equations",
    "sample_states",
    "sarsa",
    "sarsa_lambda",
    "sauer_bound",
    "save",
    "score_policy",
    "search_stumps",
    "separating_weights",
    "service_queue",
    "shatters",
    "short_corridor",
    "simplex",
    "soft_threshold",
    "softmax",
    "solve_elastic_net",
    "solve_linear",
    "solve_system",
    "sparse_dictionary",
    "sparse_regression",
    "specialise",
    "state_graph",
    "stump_dimension_bound",
    "stump_labelings_bound",
    "stump_votes",
    "stumps",
    "sum_paths",
    "sweep",
    "table_regressor",
    "tally_outcomes",
    "td",
    "td_lambda",
    "three_rooms",
    "tile_coding",
    "train_test_split",
    "tsitsiklis_van_roy",
    "uniform_policy",
    "unions_of",
    "value_iteration",
    "values_from_q",
    "variable_discretisation",
    "vc_dimension",
    "viterbi",
    "viterbi_step",
    "viterbi_trellis",
    "vote_labelings_bound",
    "windy_grid",
    "with_constant",
    "workshop",
]
