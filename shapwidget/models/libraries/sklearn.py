"""scikit-learn: its outputs, its linear models, and its trees, forests and both kinds of boosting."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from shapwidget.models.frames import package_of
from shapwidget.models.libraries import protocol
from shapwidget.models.libraries.protocol import Declined, Encoding, known_class, require_known, words
from shapwidget.trees import NONE, Array, CategorySets, Ensemble, Nodes, slices

LINEAR_MODELS = words("""
    ARDRegression BayesianRidge CCA ElasticNet ElasticNetCV GammaRegressor HuberRegressor Lars LarsCV
    Lasso LassoCV LassoLars LassoLarsCV LassoLarsIC LinearDiscriminantAnalysis LinearRegression LinearSVC
    LinearSVR LogisticRegression LogisticRegressionCV MultiTaskElasticNet MultiTaskElasticNetCV
    MultiTaskLasso MultiTaskLassoCV NuSVC NuSVR OneClassSVM OrthogonalMatchingPursuit
    OrthogonalMatchingPursuitCV PLSCanonical PLSRegression PassiveAggressiveClassifier
    PassiveAggressiveRegressor Perceptron PoissonRegressor QuantileRegressor Ridge RidgeCV RidgeClassifier
    RidgeClassifierCV SGDClassifier SGDOneClassSVM SGDRegressor SVC SVR TheilSenRegressor TweedieRegressor
""")
LINEAR_SETTINGS = words("""
    C Cs algorithm alpha alpha_1 alpha_2 alpha_init alpha_per_target alphas average break_ties cache_size
    class_weight coef0 compute_score copy copy_X covariance_estimator criterion cv decision_function_shape
    degree dual early_stopping eps epsilon eta0 fit_intercept fit_path gamma gcv_mode intercept_scaling jitter
    kernel l1_ratio l1_ratios lambda_1 lambda_2 lambda_init learning_rate link loss max_iter max_n_alphas
    max_subpopulation multi_class n_alphas n_components n_iter_no_change n_jobs n_nonzero_coefs n_subsamples
    noise_variance nu penalty positive power power_t precompute priors probability quantile random_state refit
    scale scoring selection shrinkage shrinking shuffle solver solver_options store_covariance
    store_cv_results store_cv_values threshold_lambda tol use_legacy_attributes validation_fraction verbose
    warm_start
""")
TREE_SETTINGS = words("""
    alpha bootstrap categorical_features ccp_alpha class_weight criterion early_stopping init interaction_cst
    l2_regularization learning_rate loss max_bins max_depth max_features max_iter max_leaf_nodes max_samples
    min_impurity_decrease min_samples_leaf min_samples_split min_weight_fraction_leaf monotonic_cst
    n_estimators n_iter_no_change n_jobs oob_score quantile random_state scoring splitter subsample tol
    validation_fraction verbose warm_start bootstrap_features estimator
""")
SINGLE_TREES = words("DecisionTreeRegressor DecisionTreeClassifier ExtraTreeRegressor ExtraTreeClassifier")
FORESTS = words("RandomForestRegressor RandomForestClassifier ExtraTreesRegressor ExtraTreesClassifier")
HISTOGRAM_BOOSTING = words("HistGradientBoostingRegressor HistGradientBoostingClassifier")
NODE_FIELDS = words("""left_child right_child feature threshold impurity n_node_samples
    weighted_n_node_samples missing_go_to_left left_cat_bitset split_kind""")
HISTOGRAM_NODE_FIELDS = words("""value count feature_idx num_threshold missing_go_to_left left right gain
    depth is_leaf bin_threshold is_categorical bitset_idx""")
LEAF, BY_NUMBER, BY_SET, BY_HASH = -1, 0, 1, 2  # the kinds of split
LOSSES_WITHOUT_LINK = words("squared_error absolute_error huber quantile")
LOSSES = LOSSES_WITHOUT_LINK | words("log_loss exponential poisson gamma")


def is_tree(model: Any) -> bool:
    return known_class(model, {"sklearn": SINGLE_TREES}) is not None


def read_linear(model: Any, cls: type) -> protocol.Slopes:
    protocol.require_settings(model, LINEAR_SETTINGS, cls)
    if getattr(model, "kernel", "linear") != "linear":
        raise Declined(f"This {type(model).__name__} has the kernel {model.kernel!r}, which is not linear.")
    if hasattr(model, "kernel") and len(getattr(model, "classes_", ())) > 2:
        raise Declined(f"This {type(model).__name__} lets pairs of classes vote, which is not linear.")
    slopes = np.atleast_2d(model.coef_.toarray() if issparse(model.coef_) else model.coef_)
    return protocol.Slopes(slopes, Encoding(), _has_log_link(model))


def _has_log_link(model: Any) -> bool:
    """A generalised linear model or a boosted one keeps the loss that it was fitted with."""
    loss = getattr(model, "_base_loss", None) or getattr(model, "_loss", None)
    return type(getattr(loss, "link", None)).__name__ == "LogLink"


def read_forest(model: Any, cls: type, output: int) -> Ensemble:
    """The mean of the trees: a number, or the probability of a class. A lone tree is a forest of one."""
    protocol.require_settings(model, TREE_SETTINGS, cls)
    if hasattr(model, "classes_") and model.n_outputs_ > 1:
        raise Declined(f"This {type(model).__name__} classifies several targets at once.")
    members = getattr(model, "estimators_", [model])
    nodes, n_outputs = _nodes(members, output), members[0].tree_.value[0].size
    if bags := getattr(model, "estimators_features_", None):  # in bagging, a tree has columns of its own
        nodes.column = np.array(bags)[np.arange(len(bags)).repeat(nodes.tree_sizes), nodes.column.clip(0)]
    weight_kind = "draws" if getattr(model, "bootstrap", False) else _weight_kind(members[0])
    encoding = _encoding(model, np.float32)
    return Ensemble(nodes, encoding, n_outputs=n_outputs, scale=1 / len(members), weight_kind=weight_kind)


def _weight_kind(member: Any) -> str:
    tree = member.tree_
    return "rows" if np.array_equal(tree.weighted_n_node_samples, tree.n_node_samples) else "weights"


def read_boosting(model: Any, cls: type, output: int) -> Ensemble:
    protocol.require_settings(model, TREE_SETTINGS, cls)
    is_dummy = known_class(model.init_, {"sklearn": ("DummyClassifier", "DummyRegressor")})
    if model.init_ != "zero" and not (is_dummy and model.init_.strategy != "stratified"):
        raise Declined("The trees correct a first guess (init=) that is not the same for every row.")
    n_outputs = model.estimators_.shape[1]
    output = min(output, n_outputs - 1)
    return Ensemble(
        _nodes(model.estimators_[:, output], 0),
        Encoding(np.float32),
        n_outputs=n_outputs,
        scale=model.learning_rate,
        offset=model._raw_predict_init(np.zeros((1, model.n_features_in_)))[0, output],
        link=_link(model),
        weight_kind=_weight_kind(model.estimators_[0, output]),
    )


def read_histogram_boosting(model: Any, cls: type, output: int) -> Ensemble:
    protocol.require_settings(model, TREE_SETTINGS, cls)
    n_outputs = model.n_trees_per_iteration_
    output = min(output, n_outputs - 1)
    trees = [predictors[output] for predictors in model._predictors]
    require_known(trees[0].nodes.dtype.names, HISTOGRAM_NODE_FIELDS, "The trees' nodes have the field")
    nodes = np.frombuffer(b"".join(tree.nodes.tobytes() for tree in trees), trees[0].nodes.dtype)
    sizes = np.array([len(tree.nodes) for tree in trees])

    by_set = np.flatnonzero(nodes["is_categorical"])
    first_set = np.cumsum([0, *(len(tree.raw_left_cat_bitsets) for tree in trees[:-1])]).repeat(sizes)
    bitsets = np.concatenate([tree.raw_left_cat_bitsets for tree in trees])
    column = nodes["feature_idx"]
    if model.is_categorical_ is not None:  # the model moves those columns to the front
        column = np.argsort(~model.is_categorical_, kind="stable")[column]
    read = Nodes(
        sizes,
        left=np.where(nodes["is_leaf"], NONE, nodes["left"].astype(int)),
        right=nodes["right"],
        value=nodes["value"],
        weight=nodes["count"],
        column=column,
        threshold=nodes["num_threshold"].copy(),
        missing_left=nodes["missing_go_to_left"],
        sets=_sets(by_set, bitsets[first_set[by_set] + nodes["bitset_idx"][by_set]].view(np.uint8)),
    )
    offset = model._baseline_prediction[0, output]
    return Ensemble(read, _encoding(model, np.float64), n_outputs=n_outputs, offset=offset, link=_link(model))


def _link(model: Any) -> str:
    require_known([model.loss], LOSSES, f"This {type(model).__name__} has the loss")
    return "" if model.loss in LOSSES_WITHOUT_LINK else str(model.loss)


def _nodes(members: Sequence[Any], output: int) -> Nodes:
    # Members that have the same class and attributes pass or fail alike, so one of each is checked.
    for member in {(type(member), *vars(member)): member for member in members}.values():
        if not is_tree(member):
            raise Declined(f"The ensemble holds a {type(member).__name__}, which is no scikit-learn tree.")
    states = [member.tree_.__getstate__() for member in members]
    fields, n_outputs = states[0]["nodes"].dtype, states[0]["values"][0].size
    require_known(fields.names, NODE_FIELDS, "The trees' nodes have the field")
    nodes = np.concatenate([state["nodes"].view(np.uint8) for state in states]).view(fields)

    # Rows are float32 and thresholds float64. Rounding a threshold down keeps every comparison.
    threshold = nodes["threshold"].astype(np.float32)
    threshold = np.where(threshold > nodes["threshold"], np.nextafter(threshold, -np.inf), threshold)
    return Nodes(
        np.array([state["node_count"] for state in states]),
        left=nodes["left_child"],
        right=nodes["right_child"],
        value=np.concatenate([member.tree_.value.reshape(-1, n_outputs)[:, output] for member in members]),
        weight=nodes["weighted_n_node_samples"],
        column=nodes["feature"],
        threshold=threshold,
        missing_left=nodes["missing_go_to_left"],
        sets=_category_sets(nodes, members[0].tree_) if "split_kind" in fields.names else CategorySets.of({}),
    )


def _category_sets(nodes: Array, tree: Any) -> CategorySets:
    """A best split lists the categories that go left. A random split keeps only a seed to hash them with."""
    kind = np.where(nodes["left_child"] == NONE, LEAF, nodes["split_kind"])
    by_set = np.flatnonzero((kind != LEAF) & (kind != BY_NUMBER))
    require_known(np.unique(kind[by_set]).tolist(), (BY_SET, BY_HASH), "The trees have splits of the kind")
    stored = nodes["left_cat_bitset"][by_set]
    n_bytes = max(32, -(-tree._n_categories.max() // 8))
    members = np.pad(stored.view(np.uint8), [(0, 0), (0, n_bytes - 32)])
    hashed = np.flatnonzero(kind[by_set] == BY_HASH)
    for part in slices(len(hashed), 2**14 // n_bytes):
        x = stored[hashed[part], :1] ^ np.arange(8 * n_bytes, dtype=np.uint32)
        for shift, factor in (16, 0x7FEB352D), (15, 0x846CA68B):  # the hash "lowbias32"
            x = (x ^ x >> shift) * np.uint32(factor)
        members[hashed[part]] = np.packbits((x ^ x >> 16) & 1, axis=1, bitorder="little")
    return _sets(by_set, members)


def _sets(nodes: Array, members: Array) -> CategorySets:
    lines, codes = np.arange(len(nodes)), np.arange(8 * members.shape[1])
    return CategorySets(nodes, lines, codes, np.pad(members, [(0, 0), (0, 1)]))


def _encoding(model: Any, dtype: type) -> Encoding:
    return Encoding(dtype) if getattr(model, "is_categorical_", None) is None else OwnEncoder(model, dtype)


class OwnEncoder(Encoding):
    """A copy of the encoder inside a model with categorical features. To it, None and NaN differ."""

    def __init__(self, model: Any, dtype: type) -> None:
        super().__init__(dtype)
        self._encoder, positions = deepcopy(model._preprocessor), np.flatnonzero(model.is_categorical_)
        self._labels = dict(zip(positions, self._encoder.transformers_[0][1].categories_, strict=True))
        self._place = np.argsort(np.argsort(~model.is_categorical_, kind="stable"))  # categories come first

    def categories(self, table: Any) -> Mapping[int, Any]:
        return {j: [np.nan if x is None else x for x in labels] for j, labels in self._labels.items()}

    def as_input(self, values: Array) -> Array:
        return np.array([[self._labels.get(j, [0.0])[0] for j in range(values.shape[1])]], dtype=object)

    def fitted_dtypes(self, rows: pd.DataFrame) -> Mapping[int, Any]:
        return {j: labels.dtype for j, labels in self._labels.items()}

    def __call__(self, table: Any, used: Array) -> Array:
        return np.asarray(self._encoder.transform(table), dtype=self.dtype)[:, self._place[used]]


TREE_READERS = (
    dict.fromkeys(SINGLE_TREES | FORESTS | {"BaggingRegressor"}, read_forest)
    | dict.fromkeys(["GradientBoostingRegressor", "GradientBoostingClassifier"], read_boosting)
    | dict.fromkeys(HISTOGRAM_BOOSTING, read_histogram_boosting)
)


class ScikitLearn(protocol.Library):
    tree_readers, linear_readers = TREE_READERS, dict.fromkeys(LINEAR_MODELS, read_linear)

    def classes(self, model: Any) -> list[Any] | None:
        """A clustering's labels are its clusters' numbers."""
        if package_of(model) != "sklearn" or not hasattr(model, "fit_predict"):
            return super().classes(model)
        centres = getattr(model, "cluster_centers_", getattr(model, "means_", ()))
        return [*range(len(centres))] or np.unique(getattr(model, "subcluster_labels_", ())).tolist() or None

    def raw_scorer(self, model: Any, call: protocol.Call) -> protocol.Predict | None:
        if _has_log_link(model):
            return partial(protocol.converted, partial(call, "predict"), np.log)
        # With "ovo", each score is for a pair of classes, so it belongs to no one class.
        if getattr(model, "decision_function_shape", "") == "ovo" and len(getattr(model, "classes_", ())) > 2:
            return None
        return super().raw_scorer(model, call)
