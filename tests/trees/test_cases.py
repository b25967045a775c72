"""Models and data on which readers of trees are known to go wrong."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from lightgbm import LGBMClassifier, LGBMRegressor
from scipy.sparse import csr_matrix
from sklearn.base import clone
from sklearn.ensemble import (
    ExtraTreesRegressor,
    GradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.tree import DecisionTreeRegressor
from xgboost import XGBClassifier, XGBRegressor

import shapwidget as sw
from shapwidget.models.libraries import read_trees
from tests.oracle import brute_force
from tests.trees.checks import assert_exact, assert_paths_exact, numbers, raw_prediction

LIGHT = {"n_estimators": 6, "min_child_samples": 3, "verbose": -1, "n_jobs": 1}
XG = {"n_estimators": 6, "n_jobs": 1}
ROUTERS = {
    "forest": lambda: RandomForestRegressor(5, random_state=0),
    "extra trees": lambda: ExtraTreesRegressor(5, random_state=0),
    "histograms": lambda: HistGradientBoostingRegressor(max_iter=6, min_samples_leaf=3),
    "xgboost": lambda: XGBRegressor(**XG, enable_categorical=True),
    "lightgbm": lambda: LGBMRegressor(**LIGHT, min_data_per_group=3, cat_smooth=1),
}
every_router = pytest.mark.parametrize("make", ROUTERS.values(), ids=ROUTERS)
WITH_CATEGORIES = ["histograms", "xgboost", "lightgbm"]


def with_categories(names="abcdefg"):
    X, y = numbers(300, 2)
    random = np.random.default_rng(1)
    kind, grade = random.integers(len(names), size=300), random.integers(-1, 4, size=300)
    X.insert(1, "kind", pd.Categorical.from_codes(kind, list(names)))
    X["grade"] = pd.Categorical.from_codes(grade, [40, 10, 30, 20])
    return X, y + 3 * (kind % 3) + 2 * (grade % 2) * X.f0


@every_router
def test_a_value_on_or_beside_a_threshold_is_routed_as_the_model_routes_it(make):
    X, y = numbers(60, 2)
    model = make().fit(X, y)
    ensemble = read_trees(model, 0)
    on = ensemble.splits.threshold[~ensemble.is_leaf].astype(np.float32)
    above, below = np.nextafter(on, np.float32(np.inf)), np.nextafter(on, np.float32(-np.inf))
    near = [on, above, below, (on.astype(float) + above) / 2, ensemble.splits.threshold[~ensemble.is_leaf]]
    values = np.concatenate(near, dtype=float)
    values = np.concatenate([values, np.nextafter(values, np.inf), np.nextafter(values, -np.inf)])
    random = np.random.default_rng(0)
    edges = pd.DataFrame({name: random.permutation(values) for name in X})
    np.testing.assert_allclose(ensemble.predict(ensemble.columns(edges)), model.predict(edges), atol=1e-5)
    assert_exact(model, edges[:300], edges[-2:])


@every_router
@pytest.mark.parametrize("trained_with_gaps", [True, False])
def test_a_missing_value_goes_each_nodes_own_way(make, trained_with_gaps):
    X, y = numbers()
    X["f3"] = (X.f3 * 3).round().astype("Int64")
    gaps = np.random.default_rng(0).random(X.shape) < 0.3
    holed = X.mask(gaps)
    model = make().fit(holed if trained_with_gaps else X, y + 4 * gaps[:, 0] - 3 * gaps[:, 3])
    assert_exact(model, holed[:30], holed[holed.f3.isna()][:3])


@pytest.mark.parametrize("missing", [-999.0, 0.0, 0.1])
def test_xgboosts_own_mark_for_missing_counts_as_missing(missing):
    X, y = numbers()
    X = X.mask(X > 0.5, missing)
    model = XGBRegressor(**XG, missing=missing).fit(X, y)
    assert_exact(model, X.mask(X < -1)[:30], X[-3:])


@pytest.mark.parametrize("setting", [{"zero_as_missing": True}, {"use_missing": False}, {}])
def test_lightgbm_treats_zeros_and_gaps_as_each_node_says(setting):
    X, y = numbers()
    X = X.mask(X > 0.7, 0.0).mask(X < -1)
    model = LGBMRegressor(**LIGHT, **setting).fit(X, y)
    assert_exact(
        model, X[:30], pd.DataFrame([[0, np.nan, 1e-36, -1e-35], [-1e-36, 0, np.inf, 0]], columns=X.columns)
    )


@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame])
def test_lightgbm_rounds_large_integers_in_an_array_but_not_in_a_frame(form):
    X = 2**27 + np.random.default_rng(0).integers(60, size=(200, 3))
    model = LGBMRegressor(**LIGHT).fit(X.astype(float), (X % 60).prod(axis=1))
    if form is pd.DataFrame:
        X = pd.DataFrame(X, columns=model.feature_name_)
    assert_exact(model, X[:40], X[-3:])


@pytest.mark.parametrize("library", WITH_CATEGORIES)
@pytest.mark.parametrize(
    "names", ["gfedcba", ["café", "東京", "thé", "大阪府", "x"]], ids=["ascii", "accents"]
)
def test_category_columns_are_routed_by_set(library, names):
    X, y = with_categories(names)
    model = ROUTERS[library]().fit(X, y)
    assert len(read_trees(model, 0).splits.members)
    assert_exact(model, X[:30], X[-3:])


@pytest.mark.parametrize("library", ["histograms", "lightgbm"])
@pytest.mark.parametrize(
    "names", [[True, False], [0.5, 0.1, 7.0], ["", "nan", "1"], [-3, 10**12, 0]], ids=str
)
def test_a_category_may_be_any_kind_of_value(library, names):
    X, y = with_categories(names)
    X.loc[::9, "kind"] = np.nan
    assert_exact(ROUTERS[library]().fit(X, y), X[:30], X[-2:])


@pytest.mark.parametrize("library", WITH_CATEGORIES)
def test_categories_in_another_order_than_in_training_are_matched_by_name(library):
    X, y = with_categories()
    model = ROUTERS[library]().fit(X, y)
    X = X[X.kind != "b"].assign(kind=lambda X: X.kind.cat.set_categories(list("gcafde")))
    X["grade"] = X.grade.cat.reorder_categories([10, 20, 30, 40])
    assert_exact(model, X[:30], X[-3:])


@pytest.mark.parametrize("library", ["histograms", "lightgbm"])
def test_a_category_unseen_in_training_counts_as_missing(library):
    X, y = with_categories()
    model = ROUTERS[library]().fit(X, y)
    X["kind"] = X.kind.cat.rename_categories({"a": "new"})
    assert_exact(model, X[:30], X[X.kind == "new"][:2])


def test_xgboost_trained_on_codes_takes_a_new_categorys_code_as_it_comes():
    X, y = with_categories()
    X = X.drop(columns="grade")
    codes = X.assign(kind=X.kind.cat.codes).to_numpy()
    booster = xgboost.train({"nthread": 1}, xgboost.DMatrix(codes, y, feature_names=list(X)), 4)
    background = X[X.kind != "g"][:30].assign(kind=lambda X: X.kind.cat.remove_categories("g"))
    rows = X[X.kind == "g"][:2]
    explanation = sw.Explainer(booster, background, method="tree")(rows)
    expected = assert_exact(booster, background.astype(X.dtypes), rows)
    np.testing.assert_allclose(explanation.values, expected.values, atol=1e-12)


@pytest.mark.parametrize("library", WITH_CATEGORIES)
def test_categories_given_as_numbers_follow_the_library_even_when_odd(library):
    X, y = with_categories()
    X = X.assign(kind=X.kind.cat.codes * 9).drop(columns="grade").to_numpy()
    model = {
        "histograms": lambda: HistGradientBoostingRegressor(max_iter=6, categorical_features=[1]).fit(X, y),
        "xgboost": lambda: XGBRegressor(**XG, enable_categorical=True, feature_types=list("qcq")).fit(X, y),
        "lightgbm": lambda: ROUTERS["lightgbm"]().fit(X, y, categorical_feature=[1]),
    }[library]()
    X[:7, 1] = [-0.5, -3, 9.5, 5, 1000, np.nan, 0.5]
    assert_exact(model, X[:30], X[:3])


@pytest.mark.parametrize("make", [DecisionTreeRegressor, *ROUTERS.values()])
def test_trees_with_one_leaf_give_every_feature_zero(make):
    X, _ = numbers(30)
    explanation = assert_exact(make().fit(X, np.full(30, 7.0)), X, X[:2])
    assert (explanation.values == 0).all(axis=None)
    assert_paths_exact(make().fit(X, np.full(30, 7.0)), X[:2])


@pytest.mark.filterwarnings("ignore:.*dart")
@pytest.mark.parametrize(
    "setting",
    [
        {"booster": "dart", "rate_drop": 0.5},
        {"tree_method": "exact", "gamma": 3},
        {"num_parallel_tree": 3, "subsample": 0.7},
        {"objective": "reg:absoluteerror"},
        {"grow_policy": "lossguide", "max_depth": 0, "max_leaves": 20},
    ],
    ids=str,
)
def test_xgboost_variants_agree_with_their_own_prediction(setting):
    X, y = numbers()
    assert_exact(model := XGBRegressor(**XG, **setting).fit(X, y), X[:30], X[-2:])
    assert_paths_exact(model, X[-2:])


def test_xgboosts_wrapper_stops_at_the_best_iteration_and_its_booster_does_not():
    X, y = with_categories()
    model = XGBRegressor(n_estimators=50, early_stopping_rounds=3, eta=0.9, enable_categorical=True, n_jobs=1)
    model.fit(X[:100], y[:100], eval_set=[(X[100:], y[100:])], verbose=False)
    X["kind"] = X.kind.cat.reorder_categories(list("gcbafde"))
    stopped, whole = (assert_exact(each, X[:30], X[-2:]) for each in (model, model.get_booster()))
    assert np.abs(stopped.values - whole.values).max(axis=None) > 1e-3


def test_a_lightgbm_booster_stops_at_its_best_iteration():
    X, y = numbers()
    booster = lightgbm.train(
        {"verbose": -1, "learning_rate": 0.9, "min_data": 3, "early_stopping_round": 3, "num_threads": 1},
        lightgbm.Dataset(X[:100], y[:100]),
        valid_sets=[lightgbm.Dataset(X[100:], y[100:])],
        keep_training_booster=True,
    )
    assert booster.best_iteration < booster.num_trees()
    assert_exact(booster, X[:30], X[-2:])


@pytest.mark.parametrize(
    "model",
    [
        XGBRegressor(**XG, objective="reg:tweedie"),
        LGBMRegressor(**LIGHT, objective="tweedie"),
        HistGradientBoostingRegressor(max_iter=6, loss="poisson"),
    ],
    ids=lambda model: type(model).__name__,
)
def test_a_log_link_is_explained_on_the_log_scale(model):
    X, y = numbers()
    explanation = assert_exact(model.fit(X, np.exp(y)), X[:30], X[-2:])
    assert explanation.scale == "log"
    np.testing.assert_allclose(np.exp(explanation.predictions), model.predict(X[-2:]), rtol=1e-5)


@pytest.mark.parametrize(
    "model",
    [
        RandomForestRegressor(3, random_state=0),
        XGBRegressor(**XG),
        XGBRegressor(**XG, multi_strategy="multi_output_tree"),
    ],
    ids=["forest", "a tree an output", "vector leaves"],
)
def test_each_of_several_outputs_has_its_own_base_score(model):
    X, y = numbers()
    model.fit(X, np.c_[y, 50 - y * X.f2, X.f3 - 9])
    for target in range(3):
        assert_exact(model, X[:30], X[-1:], target=target)
    assert_paths_exact(model, X[-1:], target=2)


CLASSIFIERS = [
    RandomForestClassifier(4, random_state=0),
    GradientBoostingClassifier(n_estimators=4, random_state=0),
    XGBClassifier(**XG),
    LGBMClassifier(**LIGHT),
]


@pytest.mark.parametrize("model", CLASSIFIERS, ids=lambda model: type(model).__name__)
def test_a_multiclass_model_is_explained_for_the_class_in_target(model):
    X, y = numbers()
    model = clone(model).fit(X, np.digitize(y, [-0.5, 0.8]))
    for target in range(3):
        assert_exact(model, X[:30], X[-1:], target=target)
    assert_paths_exact(model, X[-1:], target=2)


def test_the_first_of_two_classes_gets_the_opposite_values():
    X, y = numbers()
    wrappers = [clone(model).fit(X, y > 0) for model in CLASSIFIERS[1:]]
    for model in [*wrappers, wrappers[1].get_booster(), wrappers[2].booster_]:
        second = raw_prediction(model)
        assert_exact(model, X[:30], X[-1:], target=0, predict=lambda X, second=second: -second(X))


def test_lightgbm_as_a_random_forest_is_explained_as_the_mean_that_it_predicts():
    X, y = numbers()
    model = LGBMRegressor(**LIGHT, boosting_type="rf", subsample=0.6, subsample_freq=1).fit(X, y)
    assert_exact(model, X[:30], X[-2:], predict=model.predict)


def test_a_booster_loaded_from_a_file_is_read(tmp_path):
    X, y = with_categories()
    ROUTERS["xgboost"]().fit(X, y).save_model(tmp_path / "x.json")
    ROUTERS["lightgbm"]().fit(X, y).booster_.save_model(tmp_path / "l.txt")
    assert_exact(xgboost.Booster(model_file=tmp_path / "x.json"), X[:20], X[-1:])
    assert_exact(lightgbm.Booster(model_file=tmp_path / "l.txt"), X[:20], X[-1:])


@every_router
def test_columns_in_another_order_than_the_models_are_matched_by_name(make):
    X, y = numbers()
    model = make().fit(X, y)
    shuffled = sw.Explainer(model, X[["f2", "f0", "f3", "f1"]][:30], method="tree")(X[-2:])
    expected = assert_exact(model, X[:30], X[-2:]).values
    pd.testing.assert_frame_equal(shuffled.values[X.columns], expected, atol=1e-12)


@every_router
def test_a_sparse_table_is_read_with_the_librarys_own_meaning_of_a_blank(make):
    X, y = numbers()
    dense = X.where(X > -0.3, 0).to_numpy(copy=True)
    dense[::5, 0] = -0.0  # stored as a zero, where the other zeros are blanks

    def sparse(table):
        stored = np.nonzero((table != 0) | np.signbit(table))
        return csr_matrix((table[stored], stored), shape=table.shape)

    if isinstance(model := make(), HistGradientBoostingRegressor):
        sparse = np.asarray  # it takes no sparse table
    model.fit(sparse(dense), y + np.signbit(dense[:, 0]))
    explanation = sw.Explainer(model, sparse(dense[:20]), method="tree")(sparse(dense[-5:]))
    for i, row in enumerate(dense[-5:]):
        _, values = brute_force(
            lambda rows: model.predict(sparse(rows.to_numpy())), pd.DataFrame([row]), pd.DataFrame(dense[:20])
        )
        np.testing.assert_allclose(explanation.values.iloc[i], values, atol=1e-5)
