"""LightGBM's boosters and their scikit-learn wrappers. Trees are read from the model's text form."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from shapwidget.display import quoted
from shapwidget.models.libraries import protocol
from shapwidget.models.libraries.protocol import Declined, category_columns, known_class, require_known, words
from shapwidget.trees import NONE, Array, CategorySets, Ensemble, Nodes

WRAPPERS = words("LGBMModel LGBMRegressor LGBMClassifier LGBMRanker")
# By their main names. The wrappers pass every keyword on to `predict`.
SETTINGS = words("""
    alpha auc_mu_weights bagging_by_query bagging_fraction bagging_freq bagging_seed bin_construct_sample_cnt
    boost_from_average boosting cat_l2 cat_smooth categorical_feature cegb_penalty_feature_coupled
    cegb_penalty_feature_lazy cegb_penalty_split cegb_tradeoff class_weight config convert_model
    convert_model_language data data_random_seed data_sample_strategy deterministic device_type drop_rate
    drop_seed early_stopping_min_delta early_stopping_round enable_bundle eval_at extra_seed extra_trees
    fair_c feature_contri feature_fraction feature_fraction_bynode feature_fraction_seed feature_pre_filter
    first_metric_only force_col_wise force_row_wise forcedbins_filename forcedsplits_filename gpu_device_id
    gpu_device_id_list gpu_platform_id gpu_use_dp group_column header histogram_pool_size ignore_column
    importance_type input_model interaction_constraints is_enable_sparse is_provide_training_metric
    is_unbalance label_column label_gain lambda_l1 lambda_l2 lambdarank_norm
    lambdarank_position_bias_regularization lambdarank_truncation_level learning_rate linear_lambda
    linear_tree local_listen_port machine_list_filename machines max_bin max_bin_by_feature max_cat_threshold
    max_cat_to_onehot max_delta_step max_depth max_drop metric metric_freq min_data_in_bin min_data_in_leaf
    min_data_per_group min_gain_to_split min_sum_hessian_in_leaf monotone_constraints
    monotone_constraints_method monotone_penalty multi_error_top_k neg_bagging_fraction num_class num_gpu
    num_grad_quant_bins num_iteration_predict num_iterations num_leaves num_machines num_threads objective
    objective_seed other_rate output_model output_result parser_config_file path_smooth poisson_max_delta_step
    pos_bagging_fraction pre_partition precise_float_parser pred_early_stop pred_early_stop_freq
    pred_early_stop_margin predict_contrib predict_disable_shape_check predict_leaf_index predict_raw_score
    quant_train_renew_leaf refit_decay_rate reg_sqrt save_binary saved_feature_importance_type
    scale_pos_weight seed sigmoid skip_drop snapshot_freq start_iteration_predict stochastic_rounding task
    time_out top_k top_rate tree_learner tweedie_variance_power two_round uniform_drop use_missing
    use_quantized_grad valid verbosity weight_column xgboost_dart_mode zero_as_missing
""")
FIELDS = words("""
    tree version num_class num_tree_per_iteration label_index max_feature_idx objective average_output
    feature_names monotone_constraints feature_infos tree_sizes
    Tree num_leaves num_cat split_feature split_gain threshold decision_type left_child right_child leaf_value
    leaf_weight leaf_count internal_value internal_weight internal_count cat_boundaries cat_threshold
    is_linear shrinkage
""")
OBJECTIVES_WITHOUT_LINK = words(
    "regression regression_l1 huber fair quantile mape lambdarank rank_xendcg custom"
)
OBJECTIVES = OBJECTIVES_WITHOUT_LINK | words(
    "poisson gamma tweedie binary multiclass multiclassova cross_entropy cross_entropy_lambda"
)
NEAR_ZERO = float(np.float32(1e-35))  # LightGBM takes anything smaller for 0
# A split's `decision_type` holds two flags, and above them what counts as missing.
CATEGORICAL, DEFAULT_LEFT = 1, 2
NOTHING_MISSING, ZERO_MISSING, NAN_MISSING = 0, 1, 2


def read_wrapper(model: Any, cls: Any, output: int) -> Ensemble:
    from lightgbm.basic import _ConfigAliases

    aliases = _ConfigAliases.aliases or _ConfigAliases._get_all_param_aliases()
    main_name = {alias: name for name, others in aliases.items() for alias in others}
    # LightGBM ignores a keyword that it doesn't know.
    known = {*cls._get_param_names(), *main_name}
    given = protocol.switched_on(model.get_params())
    settings = [main_name.get(name, name) for name in given if name in known]
    require_known(settings, SETTINGS, f"This {type(model).__name__} has the setting")
    if "pred_early_stop" in settings:
        raise Declined("With pred_early_stop, the number of trees that count depends on the row.")
    known_class(model.booster_, {"lightgbm": ["Booster"]})
    return read_booster(model.booster_, cls, output)


def read_booster(booster: Any, cls: type, output: int) -> Ensemble:
    # Like `predict`, the text stops at the best iteration.
    text = booster.model_to_string().partition("\nend of trees")[0]
    header, *trees = (_fields(block) for block in text.strip().split("\n\n") if block.strip())
    if not trees:
        raise Declined("This LightGBM model has no trees.")
    for tree in trees:  # older versions give no count for a tree of one leaf
        tree["leaf_count"] = tree["leaf_count"] or "0"
    if any(tree.get("is_linear") == "1" for tree in trees):
        raise Declined("With linear_tree, a leaf holds a linear model, and not one value.")
    require_known(set(header).union(*trees), FIELDS, "The LightGBM model stores the field")
    objective, *options = header.get("objective", "custom").split()
    require_known([objective], OBJECTIVES, "The LightGBM model has the objective")

    n_outputs = int(header["num_tree_per_iteration"])
    trees = trees[min(output, n_outputs - 1) :: n_outputs]
    return Ensemble(
        _nodes(trees),
        LightGBMEncoding(booster, header["feature_infos"].split(), is_wrapped=cls.__name__ != "Booster"),
        n_outputs=n_outputs,
        scale=1 / len(trees) if "average_output" in header else 1,
        link="" if objective in OBJECTIVES_WITHOUT_LINK and not options else header["objective"],
    )


class LightGBMEncoding(protocol.Encoding):
    def __init__(self, booster: Any, summaries: list[str], is_wrapped: bool) -> None:
        super().__init__()
        self._stored, self._summaries = booster.pandas_categorical, summaries
        # LightGBM rounds an array of any other kind to float32. It rounds no DataFrame.
        self._unrounded = "fO" if is_wrapped else "f"

    def categories(self, table: Any) -> Mapping[int, Any]:
        """A model with no record of the categories trusts the table's own codes."""
        given: dict[int, Any] = category_columns(table)
        return dict(zip(given, self._stored, strict=False)) if self._stored else given

    def fitted_dtypes(self, rows: pd.DataFrame) -> Mapping[int, Any]:
        """The model lists its categories in the order of their columns, but doesn't say which those are."""
        lists = self._stored or []
        possible = [[j for j in range(rows.shape[1]) if self._may_hold(j, rows.iloc[:, j], x)] for x in lists]
        for i in range(1, len(lists)):  # each column lies after the one before, and before the next
            possible[i] = [j for j in possible[i] if j > min(possible[i - 1], default=j)]
        for i in reversed(range(len(lists) - 1)):
            possible[i] = [j for j in possible[i] if j < max(possible[i + 1], default=j)]
        for labels, columns in zip(lists, possible, strict=True):
            # The choice makes no difference to NaN, or to a category that equals its own code.
            same = [code for code, label in enumerate(labels) if code == label]
            cells = rows.iloc[:, columns]
            if not columns or (columns[1:] and not (cells.isna() | cells.isin(same)).all(axis=None)):
                raise ValueError(
                    f"LightGBM doesn't store which column has the categories {quoted(labels, 3)}. "
                    f"{protocol.GIVE_A_TABLE}"
                )
        return {js[0]: pd.CategoricalDtype(labels) for js, labels in zip(possible, lists, strict=True)}

    def _may_hold(self, j: int, column: "pd.Series[Any]", labels: list[Any]) -> bool:
        is_number, summary = is_numeric_dtype(column), self._summaries[j]
        if column.notna().any() and is_number != is_numeric_dtype(pd.Index(labels)):
            return False
        # The summary lists a category's codes. It is "none" for a column that can't be split, and
        # "[least:most]" for numbers, which the codes of an ordered category count as.
        ends = summary[1:-1].split(":") if summary.startswith("[") else []
        may_be_new = not is_number or not (ends or summary == "none")
        is_listed = may_be_new or bool(column.dropna().isin(labels).all())
        return is_listed and all(float(end) in range(len(labels)) for end in ends)

    def __call__(self, table: Any, used: Array) -> Array:
        values = super().__call__(table, used)
        if not hasattr(table, "columns") and table.dtype.kind not in self._unrounded:
            values = values.astype(np.float32).astype(np.float64)
        return np.where(np.abs(values) <= NEAR_ZERO, 0, values)


def _fields(block: str) -> dict[str, str]:
    return {key: value for key, _, value in (line.partition("=") for line in block.strip().split("\n"))}


def _nodes(trees: list[dict[str, str]]) -> Nodes:
    """LightGBM numbers splits from 0 and leaves from −1 down. Here a tree's leaves follow its splits."""
    n_splits = np.array([int(tree["num_leaves"]) - 1 for tree in trees])
    sizes = 2 * n_splits + 1
    is_split = np.arange(sizes.sum()) < (np.cumsum(sizes) - n_splits - 1).repeat(sizes)

    def numbers(key: str, dtype: type = int, some: list[dict[str, str]] = trees) -> Array:
        return np.fromstring(" ".join(tree[key] for tree in some).strip(), dtype, sep=" ")

    def by_node(of_splits: Any, of_leaves: Any = 0) -> Array:
        values = np.empty(len(is_split), dtype=np.result_type(of_splits))
        values[is_split], values[~is_split] = of_splits, of_leaves
        return values

    def children(key: str) -> Array:
        child = numbers(key)
        return by_node(np.where(child < 0, n_splits.repeat(n_splits) + ~child, child), NONE)

    kind, threshold = by_node(numbers("decision_type")), by_node(numbers("threshold", float))
    by_set, missing = kind & CATEGORICAL > 0, kind >> 2
    known = (NOTHING_MISSING, ZERO_MISSING, NAN_MISSING)
    require_known(np.unique(missing).tolist(), known, "The LightGBM model has splits of the kind")
    bitsets = [
        bitset.view(np.uint8)
        for tree in trees
        if "cat_threshold" in tree
        for bitset in np.split(
            numbers("cat_threshold", np.uint32, [tree]), numbers("cat_boundaries", int, [tree])[1:-1]
        )
    ]
    first_set = np.cumsum([0, *(int(tree["num_cat"]) for tree in trees[:-1])]).repeat(sizes)
    own = {node: bitsets[first_set[node] + int(threshold[node])] for node in np.flatnonzero(by_set).tolist()}
    sets = {node: np.flatnonzero(np.unpackbits(bits, bitorder="little")) for node, bits in own.items()}
    return Nodes(
        sizes,
        left=children("left_child"),
        right=children("right_child"),
        value=by_node(np.float64(0), numbers("leaf_value", float)),
        weight=by_node(numbers("internal_count"), numbers("leaf_count")),
        column=by_node(numbers("split_feature")),
        threshold=threshold,
        # Where nothing counts as missing, NaN is read as 0. At a split by categories it goes right.
        missing_left=np.where(missing == NOTHING_MISSING, threshold >= 0, kind & DEFAULT_LEFT > 0) & ~by_set,
        sets=CategorySets.of(sets),
        zero_is_missing=(missing == ZERO_MISSING) & ~by_set,
    )


class LightGBM(protocol.Library):
    tree_readers = dict.fromkeys(["Booster"], read_booster) | dict.fromkeys(WRAPPERS, read_wrapper)

    def require_usable(self, model: Any) -> None:
        if type(model).__name__ == "CVBooster":
            raise TypeError(
                "A CVBooster holds one model for each fold. Explain one of them, such as cv.boosters[0], "
                "or their mean: lambda X: np.mean(cv.predict(X), axis=0)."
            )

    def column_names(self, model: Any, given: list[str]) -> Any:
        """LightGBM stores a space as an underscore, and makes up names for the columns of an array."""
        spelled = {name.replace(" ", "_"): name for name in given} | {name: name for name in given}
        names = _booster(model).feature_name()
        is_made_up = names == [f"Column_{i}" for i in range(len(names))] and names[0] not in spelled
        return None if is_made_up else [spelled.get(name, name) for name in names]

    def n_features(self, model: Any) -> int:
        return int(_booster(model).num_feature())

    def raw_scorer(self, model: Any, call: protocol.Call) -> protocol.Predict:
        booster, summed = _booster(model), partial(call, "predict", raw_score=True)
        if "\naverage_output\n" not in booster.model_to_string(num_iteration=1):
            return summed
        # In random-forest mode, raw_score is the sum of the trees, but the model predicts from their mean.
        trees = booster.best_iteration if booster.best_iteration > 0 else booster.current_iteration()
        return partial(protocol.converted, summed, partial(np.multiply, 1 / trees))


def _booster(model: Any) -> Any:
    if not hasattr(booster := getattr(model, "booster_", model), "model_to_string"):
        raise ValueError(protocol.NOT_FITTED)
    return booster
