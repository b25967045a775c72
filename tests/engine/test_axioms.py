import pytest
from hypothesis import given, settings

import shapwidget as sw
from tests.strategies import games


def total(game):
    return game.value(game.players)


def equal(game):
    return [total(game) / len(game.players)] * len(game.players)


def alone(game):
    return {name: game.value(name) for name in game.players}


def proportional(game):
    return {name: total(game) * pay / sum(alone(game).values()) for name, pay in alone(game).items()}


def first_order(game):
    return sw.by_orders(game).to_frame().iloc[0]


@pytest.mark.parametrize("game", [None, sw.games.part_time_job(), sw.games.airport()])
@pytest.mark.parametrize(
    ("rule", "broken"),
    [(equal, "null player"), (alone, "efficiency"), (proportional, "additivity"), (first_order, "symmetry")],
)
def test_each_rival_breaks_just_its_own_axiom(rule, broken, game):
    assert [axiom for axiom, verdict in sw.check_axioms(rule, game).items() if not verdict.holds] == [broken]


@settings(max_examples=10)
@given(games())
def test_the_shapley_value_breaks_none(game):
    assert all(verdict.holds for verdict in sw.check_axioms(sw.shapley, game).values())


def test_counterexamples_are_games_that_really_break_the_axiom():
    assert "add up to 12, but there is 24" in repr(sw.check_axioms(alone))
    (idle,) = sw.check_axioms(equal)["null player"].games
    assert (sw.by_orders(idle).to_frame()["C"] == 0).all()
    one, other = sw.check_axioms(proportional)["additivity"].games
    assert proportional(one + other)["A"] != pytest.approx(proportional(one)["A"] + proportional(other)["A"])


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda game: [1], "one share for each of 'A', 'B', 'C'"),
        (lambda game: [float("nan")] * 3, "is nan"),
        (sw.games.gloves(), "A rule is a function"),
        (lambda game: 1 / 0, "It failed on the game"),
    ],
)
def test_a_faulty_rule_is_explained(rule, message):
    with pytest.raises((ValueError, TypeError, ZeroDivisionError), match=message):
        sw.check_axioms(rule)
