"""scikit-learn's models that hold other models, of any library: searches, pipelines, voting and bagging.

Some steps never mix two columns, as scalers and encoders. Setting a feature before them is the same as
setting all that they make of it afterwards. So the linear and the tree method work behind them too.
"""

import sys
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from shapwidget.models.frames import Positions, package_of
from shapwidget.models.libraries.protocol import Declined, known_class, require_settings, words
from shapwidget.models.libraries.sklearn import is_tree

AVERAGES = words("BaggingRegressor VotingRegressor")
STEPS = words("""
    Binarizer ColumnTransformer FeatureUnion FrozenEstimator FunctionTransformer GenericUnivariateSelect
    KBinsDiscretizer MaxAbsScaler MinMaxScaler MissingIndicator OneHotEncoder OrdinalEncoder Pipeline
    PowerTransformer QuantileTransformer RFE RFECV RobustScaler SelectFdr SelectFpr SelectFromModel SelectFwe
    SelectKBest SelectPercentile SequentialFeatureSelector SimpleImputer SplineTransformer StandardScaler
    TargetEncoder VarianceThreshold
""")
SETTINGS = words("""
    accept_sparse add_indicator alpha bootstrap bootstrap_features categories check_inverse clip copy cv
    degree direction drop dtype encode encoded_missing_value error_on_new estimator estimators extrapolation
    feature_name_combiner feature_names_out feature_range features fill_value force_int_remainder_cols func
    handle_missing handle_unknown ignore_implicit_zeros importance_getter include_bias inv_kw_args
    inverse_func k keep_empty_features knots kw_args max_categories max_features max_samples memory method
    min_features_to_select min_frequency missing_values mode n_bins n_estimators n_features_to_select n_jobs
    n_knots n_quantiles norm_order oob_score order output_distribution param percentile prefit quantile_method
    quantile_range random_state remainder score_func scoring shuffle smooth sparse sparse_output
    sparse_threshold standardize step steps strategy subsample target_type threshold tol transform_input
    transformer_list transformer_weights transformers unit_variance unknown_value validate verbose
    verbose_feature_names_out warm_start weights with_centering with_mean with_scaling with_std
""")


def is_pipeline(model: Any) -> bool:
    return any(cls.__name__ == "Pipeline" for cls in type(model).__mro__) and hasattr(model, "steps")


def _steps_of(pipeline: Any) -> list[Any]:
    return [step for _, step in pipeline.steps if step not in (None, "passthrough")]


def first_step(model: Any) -> Any:
    """The part of a model that gets the user's columns."""
    return first_step(_steps_of(model)[0]) if is_pipeline(model) else model


def last_step(model: Any) -> Any:
    return last_step(model.steps[-1][1]) if is_pipeline(model) else model


def unwrap(model: Any) -> Any:
    """The model inside a parameter search or a frozen estimator, also at the end of a pipeline."""
    if package_of(model) != "sklearn":
        return model
    if type(model).__name__ == "FrozenEstimator":
        return unwrap(model.estimator)
    if not hasattr(model, "steps"):
        return unwrap(model.best_estimator_) if hasattr(model, "best_estimator_") else model
    *steps, (_, last) = model.steps
    inner = unwrap(last)
    if not steps:
        return inner
    if inner is last and not hasattr(last, "steps"):
        return model
    steps += getattr(inner, "steps", [("", inner)])
    return type(model)([(str(i), step) for i, (_, step) in enumerate(steps)])


def call_model(given: Any, name: str, X: Any, **options: Any) -> Any:
    """Go through `given`, the user's own object, so as to follow any change to it."""
    model = unwrap(given)
    # Under metadata routing, a pipeline would keep the options from its last step.
    routed = options and is_pipeline(model)
    with sys.modules["sklearn"].config_context(enable_metadata_routing=False) if routed else nullcontext():
        return getattr(model, name)(X, **options)


def split(model: Any) -> tuple[list[Any], Any]:
    """A pipeline's steps and the model at its end. Any other model has no steps."""
    if (cls := known_class(model, {"sklearn": ["Pipeline"]})) is None:
        return [], model
    require_settings(model, SETTINGS, cls)
    later_steps, last = split(model.steps[-1][1])
    return [*_steps_of(model)[:-1], *later_steps], last


def terms_of(model: Any) -> Iterator[tuple[list[Any], Any, float]]:
    """A model as a sum of terms: steps, a last model and a weight. Only voting and bagging have several."""
    steps, last = split(unwrap(model))
    if cls := known_class(last, {"sklearn": AVERAGES}):
        require_settings(last, SETTINGS, cls)
    bags = getattr(last, "estimators_features_", None)
    if not cls or (bags and all(map(is_tree, last.estimators_))):  # bagged trees are read as a forest
        yield steps, last, 1.0
        return
    weights = np.array(getattr(last, "_weights_not_none", None) or [1] * len(last.estimators_))
    for i, (member, share) in enumerate(zip(last.estimators_, weights / weights.sum(), strict=True)):
        before = [*steps, Bag(bags[i])] if bags else steps
        yield from ((before + own, inner, share * weight) for own, inner, weight in terms_of(member))


class Bag(NamedTuple):
    """The step that gives one member of a bagging model its columns."""

    columns: Positions

    def transform(self, table: Any) -> Any:
        return (table.tocsr() if issparse(table) else np.asarray(table))[:, self.columns]


class Steps:
    """Steps for `width` columns. `sources` holds, for each column that they make, the one it comes from.

    `labels` holds the columns that a step was fitted on as objects, such as text.
    """

    def __init__(self, steps: list[Any], width: int) -> None:
        self.labels: set[int] = set()
        self.sources = self._follow_all(steps, np.arange(width))
        self._steps = deepcopy(steps)  # so that refitting the pipeline can't change a game

    def __bool__(self) -> bool:
        """Whether any step changes a value."""
        return not all(isinstance(step, Bag) for step in self._steps)

    def name(self, position: int) -> str | None:
        """What the steps call a column that they make, if they know the names of their own."""
        with suppress(AttributeError):  # a step, or one inside it, has no names
            names = self._steps[0].feature_names_in_
            for step in self._steps:
                names = step.get_feature_names_out(names)
            return str(names[position]).rpartition("__")[2]
        return None

    def __call__(self, table: Any) -> Any:
        for step in self._steps:
            # A ColumnTransformer would find its columns by name, but `sources` goes by position.
            names = list(getattr(step, "feature_names_in_", []))
            if names and list(getattr(table, "columns", names)) != names:
                raise Declined(f"The step {type(step).__name__} was fitted on columns in another order.")
            table = step.transform(table)
        if table.shape[1] != len(self.sources):
            raise Declined(f"The steps make {table.shape[1]:,} columns, and not {len(self.sources):,}.")
        return table

    def _follow_all(self, steps: list[Any], sources: Positions) -> Positions:
        for step in steps:
            sources = self._follow(step, sources)
        return sources

    def _follow(self, step: Any, sources: Positions) -> Any:
        """From the sources of a step's input to those of its output."""
        if step is None or isinstance(step, str):
            return sources[:0] if step == "drop" else sources
        if isinstance(step, Bag):
            return sources[step.columns]
        if (cls := known_class(step, {"sklearn": STEPS})) is None:
            raise Declined(f"The pipeline's step {type(step).__name__} may mix columns.")
        require_settings(step, SETTINGS, cls)
        learned = getattr(step, "categories_", [getattr(step, "statistics_", np.empty(0))] * len(sources))
        self.labels.update(sources[[values.dtype.kind in "OU" for values in learned]].tolist())
        match cls.__name__:
            case "Pipeline":
                return self._follow_all(_steps_of(step), sources)
            case "FrozenEstimator":
                return self._follow(step.estimator, sources)
            case "FeatureUnion":
                return np.concatenate([self._follow(part, sources) for _, part in step.transformer_list])
            case "ColumnTransformer":
                inputs = step._transformer_to_input_indices
                given = [(part, sources[inputs[name]]) for name, part, _ in step.transformers_]
                return np.concatenate([self._follow(part, some) for part, some in given if len(some)])
            case "FunctionTransformer" if step.func is not None:
                if not (isinstance(step.func, np.ufunc) and step.func.nin == 1) or step.kw_args:
                    raise Declined("A FunctionTransformer may mix columns, unless it is like np.log1p.")
            case "OneHotEncoder":
                return sources.repeat(step._n_features_outs)
            case "KBinsDiscretizer" if step.encode != "ordinal":
                return sources.repeat(step.n_bins_)
            case "SplineTransformer":
                return sources.repeat(step.n_features_out_ // len(sources))
            case "TargetEncoder":
                return sources.repeat(len(step.encodings_) // len(sources))
            case "MissingIndicator":
                return sources[step.features_]
            case "SimpleImputer":
                kept = sources if step.keep_empty_features else sources[pd.notna(step.statistics_)]
                return np.concatenate([kept, self._follow(step.indicator_ or "drop", sources)])
        return sources[step.get_support()] if hasattr(step, "get_support") else sources
