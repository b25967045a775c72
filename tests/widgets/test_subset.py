import numpy as np
import pandas as pd
import pytest
import traitlets
from sklearn.linear_model import LinearRegression

import shapwidget as sw
from tests.widgets.typecheck import traits_of, type_errors

JOB = sw.games.part_time_job()


def squares(n):
    """Player k brings k, and a coalition earns the square of its sum, so k's Shapley value is k × the sum."""
    return sw.Game.from_function([str(k) for k in range(1, n + 1)], lambda S: sum(map(int, S)) ** 2)


def linear_prediction(n):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(30, n))).add_prefix("x")
    model = LinearRegression().fit(X, X @ np.arange(n))
    return sw.Explainer(model, X).game(X.iloc[0]), np.arange(n) * (X.iloc[0] - X.mean())


def test_traits_match_the_front_end_types():
    games = [JOB, squares(6), squares(20), sw.Game.from_array(np.arange(2**17)), linear_prediction(18)[0]]
    widgets = [*map(sw.SubsetWidget, games), sw.SubsetWidget(squares(6), size=2)]
    assert type_errors("subset/traits", SubsetTraits=[traits_of(widget) for widget in widgets]) == ""


def test_repr_and_png_stand_in_for_the_widget():
    widget = sw.SubsetWidget(JOB)
    assert repr(widget) == "SubsetWidget('The part-time job', A = 11.5, B = 8, C = 4.5)"
    assert widget._repr_mimebundle_()[0]["image/png"].startswith("iVBOR")


@pytest.mark.parametrize(("n", "steps"), [(1, 1), (2, 2), (3, 4), (4, 8), (5, 5), (20, 20)])
def test_a_step_is_a_subset_up_to_four_players_and_then_a_size(n, steps):
    widget = sw.SubsetWidget(squares(n), step=steps)
    assert widget.last_step == steps
    with pytest.raises(ValueError, match=f"0 to {steps}, not {steps + 1}"):
        widget.step += 1


@pytest.mark.parametrize(
    ("n", "name", "value", "message"),
    [
        (3, "player", "Z", "Unknown player 'Z'. The players are '1', '2'"),
        (3, "player", 0, "player"),
        (3, "step", -1, "-1"),
        (3, "size", 1, "every subset has its own card"),
        (6, "size", 6, "0 to 5, not 6"),
        (6, "size", -1, "0 to 5, not -1"),
        (3, "speed", 0, "speed must be"),
    ],
)
def test_bad_state_is_refused_and_changes_nothing(n, name, value, message):
    with pytest.raises(ValueError, match=message):
        sw.SubsetWidget(squares(n), **{name: value})
    widget = sw.SubsetWidget(squares(n))
    before = traits_of(widget)
    with pytest.raises(ValueError, match=message):
        setattr(widget, name, value)
    assert traits_of(widget) == before


def test_bad_arguments_are_named():
    with pytest.raises(TypeError, match="Expected a Game, but got a dict"):
        sw.SubsetWidget({"A": 1})
    with pytest.raises(TypeError, match="no option 'players'"):
        sw.SubsetWidget(JOB, players="A")
    with pytest.raises(ValueError, match=r"seed must be .* not 'zz'"):
        sw.SubsetWidget(JOB, seed="zz")
    with pytest.raises(ValueError, match="2 to 50,000 for 20 players, not 50001"):
        sw.SubsetWidget(squares(20), orders=50_001)


def test_too_many_players_are_refused_before_any_payoff_is_asked_for():
    widget, asked = sw.SubsetWidget(JOB), []
    with pytest.raises(ValueError, match="up to 200 players, and this game has 201"):
        widget.game = sw.Game.from_function(map(str, range(201)), asked.append)
    assert (asked, widget.game, widget.last_step) == ([], JOB, 4)


def test_a_linked_game_keeps_the_place_unless_its_players_change():
    orders, subsets = sw.OrderWidget(JOB), sw.SubsetWidget(JOB, "B", step=3)
    traitlets.dlink((orders, "game"), (subsets, "game"))
    orders.game = JOB + JOB
    assert (subsets.player, subsets.step) == ("B", 3)
    assert "A = 23, B = 16, C = 9" in repr(subsets)
    orders.game = squares(2)
    assert (subsets.player, subsets.step, subsets.last_step) == ("1", 0, 2)


def test_an_estimate_is_marked_seeded_and_near_the_truth():
    game = squares(20)
    first, again, other = (sw.SubsetWidget(game, orders=2000, seed=seed) for seed in (0, 0, 1))
    assert "≈" in repr(first)
    assert repr(first) == repr(again) != repr(other)
    estimates = first._preview().values
    np.testing.assert_allclose(estimates, 210 * np.arange(1, 21), rtol=0.05)
    assert estimates.sum() == pytest.approx(210**2)


def test_a_large_game_with_a_table_gets_exact_means():
    sizes = np.bitwise_count(np.arange(2**17)).astype(int)
    widget = sw.SubsetWidget(sw.Game.from_array(sizes**2 + np.arange(2**17) % 2))
    means = traits_of(widget)["_data"]["sample"]["means"]
    assert means[:2] == [list(range(2, 36, 2)), list(range(1, 35, 2))]
    assert "x0 = 18, x1 = 17" in repr(widget)


def test_a_sampled_prediction_brings_its_exact_values():
    game, shares = linear_prediction(18)
    np.testing.assert_allclose(
        traits_of(sw.SubsetWidget(game))["_data"]["sample"]["values"], shares, atol=1e-9
    )
