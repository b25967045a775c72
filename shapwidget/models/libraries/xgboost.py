"""XGBoost's boosters and their scikit-learn wrappers. Trees and slopes are read from the JSON form."""

import json
from collections.abc import Mapping
from functools import partial
from itertools import chain, pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from shapwidget.models.libraries import protocol
from shapwidget.models.libraries.protocol import Declined, category_columns, known_class, require_known, words
from shapwidget.trees import NONE, Array, CategorySets, Ensemble, Nodes

MODELS = words("Booster XGBModel XGBRegressor XGBClassifier XGBRanker XGBRFRegressor XGBRFClassifier")
# The wrappers' own. Any other keyword only goes into training, and what that stores is checked too.
SETTINGS = words("""
    base_score booster callbacks colsample_bylevel colsample_bynode colsample_bytree device
    early_stopping_rounds enable_categorical eval_metric feature_types feature_weights gamma grow_policy
    importance_type interaction_constraints learning_rate max_bin max_cat_threshold max_cat_to_onehot
    max_delta_step max_depth max_leaves min_child_weight missing monotone_constraints multi_strategy
    n_estimators n_jobs num_parallel_tree objective random_state reg_alpha reg_lambda sampling_method
    scale_pos_weight subsample tree_method validate_parameters verbosity gpu_id predictor use_label_encoder
""")
FIELDS = words("""
    attributes feature_names feature_types gradient_booster learner_model_param objective
    base_score boost_from_average num_class num_feature num_target name model gbtree weight_drop
    cats gbtree_model_param iteration_indptr tree_info trees boosted_rounds weights
    base_weights categories categories_nodes categories_segments categories_sizes default_left id leaf_weights
    left_children loss_changes parents right_children split_conditions split_indices split_type sum_hessian
    tree_param
""")
OBJECTIVES_WITHOUT_LINK = words("""
    reg:squarederror reg:linear reg:squaredlogerror reg:pseudohubererror reg:absoluteerror reg:quantileerror
    reg:expectileerror binary:logitraw rank:map rank:ndcg rank:pairwise
""")
OBJECTIVES = OBJECTIVES_WITHOUT_LINK | words("""
    reg:logistic binary:logistic binary:hinge multi:softmax multi:softprob count:poisson reg:gamma reg:tweedie
    survival:aft survival:cox
""")


class Stored:
    """What a booster or its wrapper has stored, once every part of that is known to us."""

    def __init__(self, model: Any, cls: Any) -> None:
        import xgboost

        self.booster, self.rounds, missing = model, 0, np.nan  # 0 rounds stands for all
        if cls.__name__ != "Booster":
            classes = [base for base in cls.__mro__ if issubclass(base, xgboost.XGBModel)]
            protocol.require_settings(model, SETTINGS, *classes)
            self.booster, missing = model.get_booster(), np.nan if model.missing is None else model.missing
            known_class(self.booster, {"xgboost": ["Booster"]})
            # A wrapper stops at the best iteration, and a bare booster doesn't.
            self.rounds = getattr(self.booster, "best_iteration", -1) + 1

        learner = json.loads(self.booster.save_raw("json"))["learner"]
        outer, shape = learner["gradient_booster"], learner["learner_model_param"]
        self.model = outer.get("gbtree", outer)["model"]
        self.tree_scales = outer.get("weight_drop") or self.model.get("weight_drop")  # dart has them
        fields = chain(learner, shape, outer, self.model, *self.model.get("trees", [])[:1])
        require_known(fields, FIELDS, "The XGBoost model stores the field")
        self.n_outputs = max(int(shape["num_class"]), int(shape["num_target"]))
        self.encoding = XGBoostEncoding(missing, self.model.get("cats", {}).get("enc", []), self.booster)

        objective = learner["objective"]["name"]
        require_known([objective], OBJECTIVES, "The XGBoost model has the objective")
        self.link = "" if objective in OBJECTIVES_WITHOUT_LINK else objective
        is_ordered = _sorts_outputs(objective) and self.n_outputs > 1
        if is_ordered and tuple(map(int, xgboost.__version__.split(".")[:2])) >= (3, 3):
            self.link = objective


def _sorts_outputs(settings: str) -> bool:
    """After version 3.2, `predict` may put several quantiles or expectiles in rising order."""
    return "reg:quantileerror" in settings or "reg:expectileerror" in settings


def read_linear(model: Any, cls: type) -> protocol.Slopes:
    if getattr(model, "booster", "") != "gblinear":
        raise protocol.NotApplicable(f"This {type(model).__name__} is no wrapper with booster='gblinear'.")
    stored = Stored(model, cls)
    weights = np.array(stored.model["weights"], np.float32).reshape(-1, stored.n_outputs)
    return protocol.Slopes(weights[:-1].T.astype(float), stored.encoding, bool(stored.link))  # no intercept


def read_booster(model: Any, cls: type, output: int) -> Ensemble:
    stored = Stored(model, cls)
    if not stored.model.get("trees"):
        raise Declined("This XGBoost model has no trees.")
    output = min(output, stored.n_outputs - 1)
    # We cut the list of trees, as slicing the booster can lose its categories.
    trees = stored.model["trees"]
    if stored.rounds:  # Before version 2, the form has no list of rounds, and all are of one size.
        starts = range(0, len(trees) + 1, len(trees) // stored.booster.num_boosted_rounds())
        trees = trees[: stored.model.get("iteration_indptr", starts)[stored.rounds]]
    outputs = stored.model["tree_info"]
    ours = [k for k, tree in enumerate(trees) if outputs[k] == output or _leaf_size(tree) > 1]
    nodes = _nodes([trees[k] for k in ours], output)
    stored.encoding.split_by_set = nodes.column[nodes.sets.nodes]
    ensemble = Ensemble(
        nodes,
        stored.encoding,
        n_outputs=stored.n_outputs,
        scale=np.take(stored.tree_scales, ours) if stored.tree_scales else 1.0,
        link=stored.link,
        tolerance=1e-5,
        strict=True,
        weight_kind="hessians",
    )
    # How `base_score` becomes a margin differs by objective and by version. So we ask for the
    # margin of one row, and the offset is what our trees leave of it.
    blank = np.full((1, stored.booster.num_features()), np.nan, dtype=np.float32)
    margins = _predict(stored.booster, True, blank, iteration_range=(0, stored.rounds))
    ensemble.offset = float(margins.flat[output] - ensemble.predict(blank.T)[0])
    return ensemble


class XGBoostEncoding(protocol.Encoding):
    """What a sparse table leaves out is missing, and so is the wrapper's own mark for that."""

    def __init__(self, missing: float, categories: list[dict[str, Any]], booster: Any) -> None:
        super().__init__(np.float32, blank=np.nan)
        self._missing = np.float32(missing)
        self._stored = {j: column for j, column in enumerate(categories) if column["values"]}
        self._types = booster.feature_names and booster.feature_types  # as of a DataFrame
        self.split_by_set: Array = np.empty(0)

    def categories(self, table: Any) -> Mapping[int, Any]:
        """A model with no record of a column's categories trusts the table's own codes."""
        given = category_columns(table)
        return given | {j: _in_training_order(given[j], self._stored[j]) for j in given.keys() & self._stored}

    def fitted_dtypes(self, rows: pd.DataFrame) -> Mapping[int, Any]:
        if not self._stored and "c" in (self._types or ()):
            raise ValueError(f"Before version 3.1, XGBoost stores no categories. {protocol.GIVE_A_TABLE}")
        stored = {j: _stored_names(column) for j, column in self._stored.items()}
        # Of text, one name is enough to start from, and the later ones may be cut wrongly.
        return {j: pd.CategoricalDtype(x[:1] if isinstance(x[0], str) else x) for j, x in stored.items()}

    def __call__(self, table: Any, used: Array) -> Array:
        values = super().__call__(table, used)
        values = np.where(values == self._missing, np.nan, values)
        by_set = np.isin(used, self.split_by_set)
        values[:, by_set] = np.floor(values[:, by_set])  # so that −0.5 is no category
        return values


def _stored_names(stored: dict[str, Any]) -> list[Any]:
    if "offsets" not in stored:
        return list(stored["values"])
    text = np.array(stored["values"]).astype(np.uint8).tobytes()
    return [text[start:stop].decode(errors="surrogateescape") for start, stop in pairwise(stored["offsets"])]


def _in_training_order(given: "pd.Index[Any]", stored: dict[str, Any]) -> Any:
    names = _stored_names(stored)
    if len(set(names)) == len(names):
        if "offsets" not in stored or set(map(str, given)) <= set(names):
            return names
        # Some versions cut names outside ASCII in the wrong places. The same list, cut alike, still matches.
        text = "".join(names).encode(errors="surrogateescape")
        if len(given) == len(names) and "".join(map(str, given)).encode().startswith(text):
            return given
    raise Declined("A column's categories can't be matched to the XGBoost model's record of them.")


def _leaf_size(tree: dict[str, Any]) -> int:
    return int(tree["tree_param"]["size_leaf_vector"])


def _nodes(trees: list[dict[str, Any]], output: int) -> Nodes:
    def joined(key: str, dtype: type) -> Array:
        return np.fromiter(chain.from_iterable(tree[key] for tree in trees), dtype)

    sizes = np.array([len(tree["left_children"]) for tree in trees])
    left, right = joined("left_children", np.int32), joined("right_children", np.int32)
    condition = joined("split_conditions", np.float32)
    value, sets = condition.astype(float), {}  # a leaf keeps its value in place of a condition
    for tree, root, size in zip(trees, (np.cumsum(sizes) - sizes).tolist(), sizes.tolist(), strict=True):
        if (step := _leaf_size(tree)) > 1:
            # A leaf has a value for each output, and `right` numbers the leaves.
            leaves = root + np.flatnonzero(left[root : root + size] == NONE)
            value[leaves] = np.array(tree["leaf_weights"], np.float32)[output::step][right[leaves]]
        segments = pairwise([*tree["categories_segments"], None])
        for node, (start, stop) in zip(tree["categories_nodes"], segments, strict=True):
            sets[root + node] = tree["categories"][start:stop]

    kind = joined("split_type", np.uint8)
    require_known(np.unique(kind).tolist(), (0, 1), "The XGBoost model has splits of the kind")
    mirrored = (kind == 1) & (left != NONE)  # XGBoost sends the categories of a set to the right
    return Nodes(
        sizes,
        left=np.where(mirrored, right, left),
        right=np.where(mirrored, left, right),
        value=value,
        weight=joined("sum_hessian", np.float32),
        column=joined("split_indices", np.int64),
        threshold=condition,
        missing_left=joined("default_left", bool) ^ mirrored,
        sets=CategorySets.of({node: codes for node, codes in sets.items() if mirrored[node]}),
    )


def _predict(booster: Any, raw: bool, X: Any, **options: Any) -> Any:
    import xgboost

    # The columns are in the booster's order already, and an array has no names to check.
    table = xgboost.DMatrix(X, enable_categorical=True, nthread=1 if X.shape[0] == 1 else None)
    return booster.predict(table, output_margin=raw, validate_features=False, **options)


class XGBoost(protocol.Library):
    tree_readers, linear_readers = dict.fromkeys(MODELS, read_booster), dict.fromkeys(MODELS, read_linear)

    def column_names(self, model: Any, given: list[str]) -> Any:
        return getattr(model, "feature_names_in_" if hasattr(model, "fit") else "feature_names", None)

    def n_features(self, model: Any) -> int:
        return int(model.num_features()) if hasattr(model, "num_features") else super().n_features(model)

    def raw_scorer(self, model: Any, call: protocol.Call) -> protocol.Predict | None:
        return None if _sorts_outputs(str(model.objective)) else partial(call, "predict", output_margin=True)

    def outputs(self, model: Any, call: protocol.Call, votes: bool) -> protocol.Outputs:
        if hasattr(model, "fit"):
            return super().outputs(model, call, votes)
        margins, settings = partial(_predict, model, True), model.save_config()
        if '"multi:softmax"' in settings:  # its predict gives labels
            return protocol.Outputs(partial(protocol.converted, margins, partial(softmax, axis=1)), margins)
        predicted = partial(_predict, model, False)
        return protocol.Outputs(predicted, None if _sorts_outputs(settings) else margins)
