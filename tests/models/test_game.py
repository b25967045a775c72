"""A prediction is a game."""

import re
from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.svm import SVR
from xgboost import XGBRegressor

import shapwidget as sw
from shapwidget.engine.sampling import random_orders
from shapwidget.models import PredictionGame
from shapwidget.models.prediction_games import why_no_conditional_game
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


@pytest.mark.parametrize(
    "background",
    [
        numbers(1000, 3)[0],
        numbers(1000, 3)[0].round(1),
        (numbers(1000, 3)[0] * 1000).astype(int),
        numbers(1000, 3)[0].assign(b=lambda d: d.b > 0, c=0),
        pd.concat([numbers(100, 3)[0]] * 2),
        numbers(4, 3)[0],
    ],
    ids=["normals", "rounded", "whole", "one of three", "each row twice", "four rows"],
)
@pytest.mark.parametrize("shift", [0, 1e-3], ids=["in the background", "outside it"])
def test_a_conditional_game_on_continuous_data_is_refused_with_a_cure_that_works(background, shift):
    row = background[:1].assign(a=lambda d: d.a + shift)
    with pytest.raises(ValueError, match=r"'a' is continuous.*pd\.qcut\(X\['a'\], 4, labels=False\)"):
        sw.Explainer(lambda d: 3 * d.a, background).game(row, conditional=True)
    binned = background.astype(float).apply(pd.qcut, q=4, labels=False, duplicates="drop")
    assert sw.shapley(sw.Explainer(lambda d: 3 * d.a, binned).game(binned[:1], conditional=True)).a != 0


def test_a_conditional_game_takes_many_values_that_repeat():
    dice = pd.MultiIndex.from_product([range(30), range(30)], names=["a", "b"]).to_frame(index=False)
    game = sw.Explainer(lambda d: d.a, dice).game([0, 7], conditional=True)
    assert list(sw.shapley(game)) == [-14.5, 0]


def test_a_conditional_game_is_a_prediction_whose_rows_are_the_matching_ones():
    data = pd.DataFrame({"x1": [0, 0, 1, 1], "x2": [0, 1, 0, 0], "x3": 1}, index=list("pqrs"))
    game = sw.Explainer(lambda d: d.x1 + 10 * d.x2, data).game([1, 0, 1], conditional=True)
    assert (game.is_prediction, game.kind, game.explanation().game) == (True, "conditional", "conditional")
    assert game.predictions({"x2"}).to_dict() == {"p": 0, "r": 1, "s": 1}
    pd.testing.assert_frame_equal(game.rows_behind({"x2"}), data.drop("q"))
    assert game.value({"x2"}) == 2 / 3
    merged = game.merge({"rest": ["x2", "x3"]})
    assert (merged.kind, merged.value({"rest"})) == ("conditional", 2 / 3)
    assert not sw.games.part_time_job().is_prediction


def test_a_game_ends_on_the_models_own_numbers_and_a_null_player_adds_nothing():
    data = X.assign(d=0.0)
    model = XGBRegressor(n_estimators=30, n_jobs=1).fit(data, y)
    explainer = sw.Explainer(model, X)
    for i in range(5):
        game = explainer.game(X.iloc[i])
        assert (game.value(()), game.value(game.players)) == (explainer.base_value, model.predict(X)[i])
        assert np.array_equal(*game.to_array().reshape(2, -1))


def test_the_rule_for_a_conditional_game_is_the_one_that_the_game_follows():
    random = np.random.default_rng(0)
    data = pd.DataFrame({"age": random.binomial(60, 0.5, 400), "children": random.integers(3, size=400)})
    explainer, refused = sw.Explainer(lambda d: d.age, data), set()
    for row in ({"age": age, "children": children} for age in range(18, 32, 2) for children in (0, 5)):
        reasons = [why_no_conditional_game(data[[name]], (data[name] == x).sum()) for name, x in row.items()]
        refused.add(reason := next(filter(None, reasons), ""))
        with pytest.raises(ValueError, match=re.escape(reason)) if reason else nullcontext():
            explainer.game(row, conditional=True)
    assert len(refused) == 3  # none, too few matches, and no match
