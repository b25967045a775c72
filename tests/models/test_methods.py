"""Each method gives the Shapley values of the game that brute force plays."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lightgbm import LGBMRegressor
from sklearn import linear_model as lm
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor
from xgboost import XGBRegressor

import shapwidget as sw
from shapwidget.models import hybrids, libraries
from shapwidget.models.methods import enumerate as enumeration
from tests.models.helpers import assert_exact, numbers
from tests.oracle import brute_force

X, y = numbers()
ROWS, BACKGROUND = X[:2], X[1:12]


def tangled(frame):
    values = np.nan_to_num(np.asarray(frame, dtype=float), nan=-1.5)
    return np.sin(values @ np.arange(1, values.shape[1] + 1)) + values.max(axis=1)


@pytest.mark.parametrize(
    ("model", "method"),
    [
        (lm.LinearRegression(), "linear"),
        (lm.Lasso(0.1), "linear"),
        (SVR(kernel="linear"), "linear"),
        (make_pipeline(StandardScaler(), lm.Ridge()), "linear"),
        (make_pipeline(PolynomialFeatures(), lm.Ridge()), "enumerate"),
        (make_pipeline(PCA(2), KNeighborsRegressor()), "enumerate"),
        (SVR(), "enumerate"),
        (RandomForestRegressor(3, random_state=0), "tree"),
        (make_pipeline(DecisionTreeRegressor(random_state=0)), "tree"),
        (GridSearchCV(DecisionTreeRegressor(random_state=0), {"max_depth": [2, 3]}, cv=2), "tree"),
        (GradientBoostingRegressor(n_estimators=3, init=KNeighborsRegressor()), "enumerate"),
        (
            LGBMRegressor(n_estimators=3, linear_tree=True, min_child_samples=5, verbose=-1, n_jobs=1),
            "enumerate",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else type(value).__name__,
)
def test_auto_takes_the_fastest_exact_method_and_says_which(model, method):
    explainer = sw.Explainer(model.fit(X, y), BACKGROUND)
    assert assert_exact(explainer, model.predict, ROWS, BACKGROUND).method == explainer.method == method


def test_a_linear_booster_is_linear():
    model = XGBRegressor(booster="gblinear", n_estimators=5, n_jobs=1).fit(X, y)
    explainer = sw.Explainer(model, BACKGROUND)
    assert assert_exact(explainer, model.predict, ROWS, BACKGROUND, tolerance=1e-5).method == "linear"


def test_a_linear_share_is_the_slope_times_the_distance_from_the_mean_at_any_width():
    wide = np.random.default_rng(0).normal(size=(50, 200))
    model = lm.Ridge().fit(wide, wide.sum(axis=1))
    explainer = sw.Explainer(model, wide)
    expected = model.coef_ * (wide - wide.mean(axis=0))
    np.testing.assert_allclose(explainer(wide).values, expected, atol=1e-12)
    np.testing.assert_allclose(sw.by_sampling(explainer.game(wide[0]), 2).values, expected[0], atol=1e-12)


@pytest.mark.parametrize(("last", "method"), [(lm.Ridge(), "linear"), (SVR(), "enumerate")])
def test_a_pipeline_that_encodes_text_by_name_gets_one_value_per_original_column(last, method):
    data = pd.DataFrame({"town": np.tile(["x", "y", "z"], 20), "a": X.a.mask(X.b > 0.5), "n": np.arange(60)})
    steps = make_column_transformer(
        (OneHotEncoder(), ["town"]), (SimpleImputer(), ["a"]), remainder="passthrough"
    )
    model = make_pipeline(steps, last).fit(data, y)
    explanation = assert_exact(sw.Explainer(model, data[:12]), model.predict, data[20:23], data[:12])
    assert (list(explanation.values), explanation.method) == (["town", "a", "n"], method)


def test_the_whole_background_is_used():
    assert sw.Explainer(lambda rows: rows[:, 0], np.arange(101)[:, None])([7]).base_value == 50


@given(st.integers(1, 5), st.integers(1, 7), st.integers(1, 3), st.integers(0, 10**6), st.booleans())
def test_enumeration_equals_brute_force_with_ties_gaps_and_groups_in_any_batches(n, size, many, seed, mixed):
    random = np.random.default_rng(seed)
    data = pd.DataFrame(random.choice([0, 1, 2.5, np.nan], (size + many, n)), columns=list("abcde"[:n]))
    data = data.astype({"a": "category"}) if mixed else data
    owners = random.integers(n, size=n)
    groups = {f"group {owner}": list(data.columns[owners == owner]) for owner in owners}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(enumeration, "BATCH", int(random.choice([2**5, 2**7, 2**17])))
        patch.setattr(hybrids, "ROWS_AT_ONCE", int(random.choice([13, 8192])))
        explainer = sw.Explainer(tangled, data[:size], groups=groups)
        assert_exact(explainer, tangled, data[size:], data[:size], list(groups.values()))


@pytest.mark.parametrize("model", [RandomForestRegressor(3, random_state=0), lm.Ridge(), SVR()], ids=type)
def test_a_group_is_one_player_and_the_other_columns_stay_alone(model):
    explainer = sw.Explainer(model.fit(X, y), BACKGROUND, groups={"a and c": ["c", "a"]})
    assert explainer.groups == {"a and c": ("a", "c"), "b": ("b",), "d": ("d",)}
    assert_exact(explainer, model.predict, ROWS, BACKGROUND, [["a", "c"], ["b"], ["d"]])


def test_a_feature_that_the_model_ignores_gets_exactly_zero():
    for method in ("enumerate", "sample"):
        assert not sw.Explainer(lambda d: d.a * d.b, X, method=method)(ROWS).values[["c", "d"]].any(axis=None)


def test_sixteen_players_are_enumerated_in_bounded_memory():
    wide = np.random.default_rng(0).normal(size=(41, 16))
    tracemalloc.start()
    explanation = sw.Explainer(lambda rows: rows.sum(axis=1), wide[1:])(wide[0])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert explanation.method == "enumerate"
    np.testing.assert_allclose(explanation.values, wide[0] - wide[1:].mean(axis=0))
    assert peak < 40e6  # all the hybrid rows together take 335 MB


def test_past_sixteen_players_a_black_box_is_sampled_and_still_adds_up():
    wide, _ = numbers(6, 17)
    explanation = sw.Explainer(tangled, wide)(wide[:2])
    assert (explanation.method, explanation.exact) == ("sample", False)
    np.testing.assert_allclose(explanation.base_value + explanation.values.sum(axis=1), tangled(wide[:2]))
    assert "Estimates" in repr(explanation) and "Standard error" in explanation[0]._repr_html_()
    with pytest.raises(ValueError, match=r"17 players form 131,072 coalitions.*method='sample'"):
        sw.Explainer(tangled, wide, method="enumerate")
    with pytest.raises(ValueError, match=r"17 players.*by_sampling"):
        sw.shapley(sw.Explainer(tangled, wide).game(wide.iloc[0]))


@pytest.mark.parametrize("cells", [10, 200, 2**15])
def test_a_black_boxs_payoffs_along_orders_equal_brute_force_in_any_batches(cells, monkeypatch):
    monkeypatch.setattr(enumeration, "BATCH", cells)
    row, background, orders = ROWS[:1].round(), BACKGROUND.round(), [[2, 0, 3, 1], [0, 1, 2, 3], [3, 1, 0, 2]]
    expected = sw.Game.from_array(brute_force(tangled, row, background)[0]).values_along(orders)
    game = sw.Explainer(tangled, background, method="sample").game(row)
    np.testing.assert_allclose(game.values_along(orders), expected, atol=1e-12)


def test_standard_errors_are_honest_for_a_smooth_model():
    data = numbers(6, 8)[0]
    _, truth = brute_force(tangled, data[:1], data[1:])
    estimates = [sw.Explainer(tangled, data[1:], method="sample", seed=s)(data.iloc[0]) for s in range(40)]
    errors, stderr = np.array([(abs(e.values - truth), e.stderr) for e in estimates]).swapaxes(0, 1)
    assert (errors < 2 * stderr).mean() >= 0.92 and (errors > 4 * stderr).mean() <= 0.01
    assert np.linalg.norm(stderr) <= 2 * np.linalg.norm(errors)


def misread_as(other, monkeypatch):
    read = libraries.read_trees
    monkeypatch.setattr(libraries, "read_trees", lambda model, output: read(other, output))


def stump(values):
    return DecisionTreeRegressor().fit(pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]}), values)


@pytest.mark.parametrize(
    ("misread", "background", "row", "noticed_at_once"),
    [
        ([9, 1, 2, 3], [[0, 0]], [1, 1], True),  # wrong on the background
        ([0, 9, 2, 3], [[0, 0], [1, 1]], [1, 1], True),  # wrong only on a mix of background rows
        ([0, 1, 2, 9], [[0, 0]], [1, 1], False),  # wrong only on the row
        ([0, 9, 2, 3], [[0, 0]], [1, 1], False),  # wrong only on a mix of the row and the background
    ],
)
def test_a_misread_tree_falls_to_enumeration(misread, background, row, noticed_at_once, monkeypatch):
    misread_as(stump(misread), monkeypatch)
    model = stump([0, 1, 2, 3])
    background, rows = (pd.DataFrame(data, columns=["a", "b"]) for data in (background, [row]))
    explainer = sw.Explainer(model, background)
    assert explainer.method == ("enumerate" if noticed_at_once else "tree")
    assert assert_exact(explainer, model.predict, rows, background).method == "enumerate"
    with pytest.raises(ValueError, match="The tree method can't reproduce"):
        sw.Explainer(model, background, method="tree")(rows)


def test_one_misread_row_in_a_long_table_is_noticed(monkeypatch):
    misread_as(stump([0, 1, 2, 9]), monkeypatch)
    rows = pd.DataFrame([[1, 1]] + [[0, 0]] * 5000, columns=["a", "b"])
    explanation = sw.Explainer(stump([0, 1, 2, 3]), rows.tail(1))(rows)
    assert (explanation.method, list(explanation[0].values)) == ("enumerate", [2, 1])


def test_a_reader_that_fails_leaves_a_model_that_can_be_asked(monkeypatch):
    monkeypatch.setattr(libraries, "read_trees", lambda *_, **__: {}["a field that a new version renamed"])
    model = DecisionTreeRegressor().fit(X, y)
    assert (
        assert_exact(sw.Explainer(model, BACKGROUND), model.predict, ROWS, BACKGROUND).method == "enumerate"
    )


def test_a_subclass_with_slopes_is_not_taken_for_linear():
    class Capped(lm.LinearRegression):
        def predict(self, X):
            return super().predict(X).clip(max=100)

    assert sw.Explainer(Capped().fit(X, y), X).method == "enumerate"


def test_lstat_and_rm_lift_the_first_boston_tract_most(boston, boston_forest):
    explanation = sw.Explainer(boston_forest, boston[0])(boston[0].iloc[0])
    assert explanation.base_value == pytest.approx(boston_forest.predict(boston[0]).mean())
    assert explanation.predictions == pytest.approx(boston_forest.predict(boston[0][:1])[0])
    assert list(explanation.values.nlargest(2).index) == ["LSTAT", "RM"]
