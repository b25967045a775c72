"""A model that changes, predicts at random or mixes its rows is named. No other model is accused."""

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor
from xgboost import XGBRegressor

import shapwidget as sw
from shapwidget.models.methods import enumerate as enumeration
from tests.models.helpers import labels, numbers

X, y = numbers()
CHANGED = "If you refitted or changed the model, make a new explainer"


@pytest.mark.parametrize(
    "wrap",
    [
        lambda search: search,
        lambda search: make_pipeline(StandardScaler(), search),
        lambda search: make_pipeline(make_pipeline(search)),
    ],
)
@pytest.mark.parametrize("as_method", [False, True])
@pytest.mark.parametrize(
    "inner", [DecisionTreeRegressor(), Ridge(), SVR(), XGBRegressor(n_estimators=2)], ids=type
)
def test_a_refitted_search_is_noticed(inner, wrap, as_method):
    model = wrap(GridSearchCV(inner, {}, cv=2)).fit(X, y)
    explainer = sw.Explainer(model.predict if as_method else model, X[:9])
    model.fit(X, -y)
    with pytest.raises(ValueError, match=CHANGED):
        explainer(X[:1])


def test_a_swapped_inner_model_is_noticed():
    model = FrozenEstimator(Ridge().fit(X, y))
    explainer = sw.Explainer(model, X)
    model.estimator = Ridge().fit(X, -y)
    with pytest.raises(ValueError, match=CHANGED):
        explainer(X[:1])


@pytest.mark.parametrize("moved", [slice(1, 11), slice(2501, 2502)])
@pytest.mark.parametrize("offset", [0, 1e8])
def test_a_refit_that_moves_few_background_rows_is_noticed(moved, offset):
    data, target = pd.DataFrame({"a": np.arange(5000.0), "b": 0}), np.arange(5000) // 1000 + offset
    model = DecisionTreeRegressor().fit(data, target)
    explainer = sw.Explainer(model, data)
    target[moved] += 50
    model.fit(data, target)
    with pytest.raises(ValueError, match=CHANGED):
        explainer(data[-1:])


def test_a_refit_on_other_classes_is_noticed():
    model = LogisticRegression().fit(X, labels(y, (0, 1, 2)))
    explainer = sw.Explainer(model, X, target=2)
    model.fit(X, labels(y, (0, 1)))
    with pytest.raises(ValueError, match=CHANGED):
        explainer(X[:1])


def test_a_refit_that_gives_the_same_model_is_no_change():
    model = GridSearchCV(RandomForestRegressor(3, random_state=0), {}, cv=2).fit(X, y)
    explainer = sw.Explainer(model, X)
    before = explainer(X).values
    model.fit(X, y)
    pd.testing.assert_frame_equal(explainer(X).values, before)


@pytest.mark.filterwarnings("ignore:Stochastic")
@pytest.mark.parametrize("model", [MLPRegressor(max_iter=5, random_state=0), LinearRegression()], ids=type)
def test_float32_rounding_from_batch_to_batch_is_no_change(model):
    data = X.assign(year=2000 + X.a.round() + X.index % 7).astype(np.float32)
    model.fit(data, (y + 5 * (data.year - 2000)).astype(np.float32))
    explanation = sw.Explainer(lambda d: model.predict(d).astype(float), data[:37])(data[:5])
    np.testing.assert_allclose(explanation.predictions, model.predict(data[:5]), atol=1e-2)


TOWNS = X.assign(town=np.tile(list("xyz"), 20), a=X.a.mask(X.index == 7))


def with_dummies(d):
    hot = pd.get_dummies(d.town, drop_first=True).reindex(columns=["y", "z"], fill_value=False)
    return d.b + 3.0 * hot.y - 2.0 * hot.z


@pytest.mark.parametrize("method", ["enumerate", "sample"])
@pytest.mark.parametrize("background", [TOWNS[:9], TOWNS[:1]], ids=len)
@pytest.mark.parametrize(
    "model",
    [
        with_dummies,
        lambda d: d.b + d.a.fillna(d.a.mean()),
        lambda d: d.b - d.b.mean(),
        lambda d: d.b.rank(),
        lambda d: d.town.astype("category").cat.codes,
        lambda d: d.b / d.b.abs().max(),
    ],
)
def test_a_function_that_prepares_its_own_batch_is_named(model, background, method):
    with pytest.raises(ValueError, match=r"lets one row affect another.*get_dummies"):
        sw.Explainer(model, background, method=method)(TOWNS[7:8])


@pytest.mark.parametrize(
    "use",
    [
        lambda e: e(X[:1]),
        lambda e: e.game(X[:1]).to_array(),
        lambda e: sw.by_sampling(e.game(X[:1]), 2).values,
    ],
)
@pytest.mark.parametrize("method", ["enumerate", "sample"])
def test_a_sum_that_misses_the_prediction_is_never_returned(method, use):
    explainer = sw.Explainer(lambda d: d.a * (1 + (len(d) > 70)), X[30:], method=method)
    with pytest.raises(ValueError, match="lets one row affect another"):
        use(explainer)


def test_a_model_that_predicts_at_random_is_named():
    random = np.random.default_rng(0)
    with pytest.raises(ValueError, match="predicts at random"):
        sw.Explainer(lambda d: d.a + random.normal(size=len(d)), X)


def test_a_function_may_squeeze_its_answer_or_need_a_full_batch():
    def needs_every_town(d):
        return pd.get_dummies(d.town)[["x", "y", "z"]].to_numpy() @ [1, 2, 6]

    assert sw.Explainer(lambda d: d[["b"]].to_numpy().squeeze(), X)(X.iloc[0]).predictions == X.b[0]
    assert sw.Explainer(needs_every_town, TOWNS)(TOWNS.iloc[0]).values["town"] == -2


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_pca_before_trees_is_not_accused_on_the_rows_that_it_was_fitted_on(dtype):
    homes, prices = sw.datasets.boston()
    homes = homes.astype(dtype)
    model = make_pipeline(StandardScaler(), PCA(10), HistGradientBoostingRegressor(max_iter=30))
    explainer = sw.Explainer(model.fit(homes, prices), homes[:101], method="sample", orders=4)
    for i in range(0, 35, 7):
        explanation = explainer(homes.iloc[i])
        total = explanation.base_value + explanation.values.sum()
        assert total == pytest.approx(model.predict(homes[:96])[i], rel=1e-9)


@pytest.mark.parametrize("size", [1, 2, 30])
def test_a_float32_network_that_returns_float64_is_not_accused(size):
    for seed in range(8):
        random = np.random.default_rng(seed)
        first, second = (random.normal(size=shape).astype(np.float32) for shape in [(4, 32), 32])

        def network(rows, first=first, second=second):
            return (np.tanh(rows.astype(np.float32) @ first) @ second).astype(float) * 1.1 + 0.3

        rows = random.normal(size=(size + 1, 4))
        explainer = sw.Explainer(network, rows[1:])
        for i in 0, 1:  # the second is in the background, so its prediction adds no spread
            assert explainer(rows[i]).predictions == pytest.approx(network(rows)[i], abs=1e-4)


@pytest.mark.parametrize("dtype", ["float64", "float32"])
@pytest.mark.parametrize("size", [1, 30])
def test_a_row_that_moves_another_by_a_thousandth_is_noticed(size, dtype):
    data = X.astype(dtype)
    with pytest.raises(ValueError, match="lets one row affect another"):
        sw.Explainer(lambda d: d.a + 0.002 * (d.a - d.a.mean()), data[:size])(data[-9:])


@pytest.mark.parametrize("error", [0.1, np.nan])
def test_a_fault_in_our_own_sums_is_not_laid_on_the_model(error, monkeypatch):
    right = enumeration.shapley_of_tables
    monkeypatch.setattr(enumeration, "shapley_of_tables", lambda payoffs: right(payoffs) + error)
    with pytest.raises(ArithmeticError, match="fault in shapwidget"):
        sw.Explainer(lambda d: d.a * d.b, X)(X[:1])
