"""A prediction is a game."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.svm import SVR

import shapwidget as sw
from shapwidget.engine.sampling import random_orders
from shapwidget.models import PredictionGame
from tests.models.helpers import numbers
from tests.oracle import brute_force

X, y = numbers()
COINS = pd.DataFrame({"x1": [0, 0, 1, 1], "x2": [0, 1, 0, 1]})
ONE_COIN_TWICE = pd.DataFrame({"x1": [0, 1], "x2": [0, 1]})
each_method = pytest.mark.parametrize(
    "model", [RandomForestRegressor(3, random_state=0), Ridge(), SVR()], ids=type
)


def test_or_of_fair_coins():
    explanation = sw.Explainer(lambda d: d.x1 | d.x2, COINS)([1, 0])
    assert (explanation.base_value, list(explanation.values)) == (0.75, [0.375, -0.125])


def test_an_unused_copy_gets_nothing_in_the_marginal_game_and_half_in_the_conditional():
    explainer = sw.Explainer(lambda d: d.x1, ONE_COIN_TWICE)
    assert list(sw.shapley(explainer.game([1, 1]))) == [1 / 2, 0]
    assert list(sw.shapley(explainer.game([1, 1], conditional=True))) == [1 / 4, 1 / 4]


def test_the_two_games_agree_on_independent_features():
    explainer = sw.Explainer(lambda d: d.x1 | d.x2, COINS)
    assert list(explainer.game([1, 0], conditional=True).to_array()) == list(
        explainer.game([1, 0]).to_array()
    )


def test_a_conditional_game_matches_gaps_and_labels_and_whole_groups():
    data = pd.DataFrame({"a": [np.nan, np.nan, 1, np.nan], "b": list("xyxx"), "c": [1, 2, 4, 8]})
    game = sw.Explainer(lambda d: d.c, data, groups={"ab": ["a", "b"]}).game(data.iloc[0], conditional=True)
    assert list(game.to_array()) == [15 / 4, 9 / 2, 1, 1]


def test_a_conditional_game_names_the_features_that_nothing_matches():
    with pytest.raises(ValueError, match=r"equals this row on \{x1, x2\},"):
        sw.Explainer(lambda d: d.x1, ONE_COIN_TWICE.assign(x3=1, x4=1)).game([1, 0, 1, 1], conditional=True)


@each_method
def test_a_payoff_is_the_mean_prediction_of_its_hybrid_rows(model):
    background = X[10:20]
    game = sw.Explainer(model.fit(X, y), background).game(X.iloc[3], title="Row 3")
    expected = background.assign(a=X.a[3], d=X.d[3])
    pd.testing.assert_frame_equal(game.hybrid_rows({"d", "a"}), expected)
    pd.testing.assert_series_equal(
        game.predictions({"a", "d"}), pd.Series(model.predict(expected), background.index, name="prediction")
    )
    assert game.value({"a", "d"}) == pytest.approx(model.predict(expected).mean())
    assert (game.row.name, game.title, game.explanation().title) == (3, "Row 3", "Row 3")
    np.testing.assert_allclose(game.explanation().values, brute_force(model.predict, X[3:4], background)[1])


@each_method
def test_merged_features_are_again_a_prediction(model):
    game = sw.Explainer(model.fit(X, y), X[:9], groups={"cd": ["c", "d"]}).game(X.iloc[9])
    merged = game.merge({"rest": ["b", "cd"]})
    assert isinstance(merged, PredictionGame)
    assert merged.groups == {"a": ("a",), "rest": ("b", "c", "d")}
    table, _ = brute_force(model.predict, X[9:10], X[:9], [["a"], ["b", "c", "d"]])
    np.testing.assert_allclose(merged.to_array(), table)


@each_method
def test_a_game_too_wide_to_tabulate_plays_orders(model):
    wide, target = numbers(40, 26)
    game = sw.Explainer(model.fit(wide, target), wide[:5]).game(wide.iloc[9])
    orders = random_orders(26, 2, seed=0)
    expected = [
        [model.predict(wide[:5].assign(**wide.iloc[9, order[:k]])).mean() for k in range(27)]
        for order in orders
    ]
    np.testing.assert_allclose(game.values_along(orders), expected, atol=1e-12)
    assert game.value(wide.columns[orders[0, :7]]) == pytest.approx(expected[0][7])
    assert game.explanation().exact == (not isinstance(model, SVR))
