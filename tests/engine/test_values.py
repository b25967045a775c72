from fractions import Fraction as F
from itertools import combinations, islice, permutations
from math import factorial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shapwidget as sw
from tests.oracle import shapley_by_definition
from tests.strategies import games

CASES = {
    "job": (sw.games.part_time_job(), [F(23, 2), 8, F(9, 2)]),
    "gloves": (sw.games.gloves(), [F(1, 6), F(1, 6), F(2, 3)]),
    "airport": (sw.games.airport(), [2, 3, 4, 9]),
    "council": (sw.games.security_council(), [F(421, 2145)] * 5 + [F(4, 2145)] * 10),
    "or": (sw.Game.from_array([0.75, 1, 0.5, 1]), [F(3, 8), F(-1, 8)]),
    "coin, marginal": (sw.Game.from_array([0.5, 1, 0.5, 1]), [F(1, 2), 0]),
    "coin, conditional": (sw.Game.from_array([0.5, 1, 1, 1]), [F(1, 4), F(1, 4)]),
    "eight planes": (
        sw.games.airport(range(1, 9)),
        [sum(F(1, 8 - k) for k in range(i + 1)) for i in range(8)],
    ),
}


def exactly(game):
    return list(sw.shapley(game, fractions=True))


@pytest.mark.parametrize(("game", "expected"), CASES.values(), ids=CASES)
def test_every_method_finds_the_textbook_values(game, expected):
    traces = [sw.by_subsets] + [sw.by_orders] * (len(game.players) <= 8)
    assert exactly(game) == expected
    assert sw.shapley(game).to_dict() == dict(zip(game.players, map(float, expected), strict=True))
    for trace in traces:
        assert list(trace(game, fractions=True).values) == expected
        assert list(trace(game).values) == list(map(float, expected))


@given(games())
def test_all_methods_and_their_last_steps_equal_the_mean_over_orders(game):
    table, n = game.to_array(fractions=True), len(game.players)
    expected = [F(0)] * n
    for order in permutations(range(n)):
        mask = 0
        for i in order:
            expected[i] += (table[mask | 1 << i] - table[mask]) / factorial(n)
            mask |= 1 << i
    assert exactly(game) == expected
    assert np.allclose(
        sw.shapley(game), np.array(expected, float), rtol=0, atol=1e-12 * float(max(abs(table)))
    )
    for trace in sw.by_orders(game, fractions=True), sw.by_subsets(game, fractions=True):
        assert list(trace.values) == expected
        assert {step.player: step.running for step in trace.steps()} == trace.values.to_dict()
    assert list(sw.by_orders(game, fractions=True).to_frame().sum() / factorial(n)) == expected


@given(games())
def test_efficiency(game):
    table = game.to_array(fractions=True)
    assert sum(exactly(game)) == table[-1] - table[0]


@given(games(least=2))
def test_symmetry(game):
    twins = sw.Game.from_function(game.players, lambda S: game.value(S - {"x1"} | {"x0"} if "x1" in S else S))
    assert exactly(twins)[0] == exactly(twins)[1]


@given(games(), st.integers(0, 5))
def test_a_null_player_gets_exactly_zero_even_in_floats(game, place):
    players = [*game.players[:place], "idle", *game.players[place:]]
    larger = sw.Game.from_function(players, lambda S: game.value(S - {"idle"}))
    assert sw.shapley(larger)["idle"] == 0
    assert list(sw.shapley(larger, fractions=True).drop("idle")) == exactly(game)


@given(games(n=4), games(n=4))
def test_additivity(one, other):
    assert exactly(one + other) == [a + b for a, b in zip(exactly(one), exactly(other), strict=True)]


@pytest.mark.parametrize("n", [1, 2, 7, 12])
def test_the_fast_path_equals_the_formula(n):
    table = np.random.default_rng(n).normal(size=2**n)
    assert np.allclose(
        sw.shapley(sw.Game.from_array(table)), shapley_by_definition(table), rtol=0, atol=1e-13
    )


def test_twenty_five_planes_share_a_runway_by_the_closed_form():
    expected = [sum(F(1, 25 - k) for k in range(i + 1)) for i in range(25)]
    assert exactly(sw.games.airport(range(1, 26))) == expected


def test_a_typed_decimal_is_the_decimal():
    game = sw.Game({"A": 0.1, "B": 0.2, ("A", "B"): 0.3})
    assert exactly(game) == [F(1, 10), F(1, 5)]
    assert list(sw.by_orders(game).to_frame()["B"]) == [0.2, 0.2]


@pytest.mark.parametrize("huge", [2**52, 2**59, 2**63, 10**40])
def test_a_small_share_survives_beside_a_huge_integer(huge):
    game = sw.Game({"A": huge + 1, "B": 1, ("A", "B"): huge + 3})
    assert sw.shapley(game)["B"] == sw.by_orders(game).values["B"] == sw.by_subsets(game).values["B"] == 1.5
    assert sw.by_sampling(game).values["B"] == pytest.approx(1.5, abs=0.1)
    assert exactly(game)[0] == huge + F(3, 2)


def test_payoffs_at_the_edge_of_floats_do_not_overflow():
    assert list(sw.shapley(sw.Game.from_array([0, 1.5e308, 0, 1.5e308] * 4))) == [1.5e308, 0, 0, 0]
    with pytest.raises(ValueError, match="fractions=True"):
        sw.shapley(sw.Game({"A": 10**400}))


@given(games())
def test_interactions_follow_their_definition_and_add_up(game):
    pairs, n = sw.interactions(game, fractions=True), len(game.players)
    table = game.to_array(fractions=True)
    assert list(pairs.sum(axis=1)) == exactly(game)
    for i, j in combinations(range(n), 2):
        expected = sum(
            F(factorial(S.bit_count()) * factorial(n - S.bit_count() - 2), 2 * factorial(n - 1))
            * (table[S | 1 << i | 1 << j] - table[S | 1 << i] - table[S | 1 << j] + table[S])
            for S in range(2**n)
            if not S & (1 << i | 1 << j)
        )
        assert pairs.iloc[i, j] == pairs.iloc[j, i] == expected
    assert np.allclose(
        sw.interactions(game), pairs.astype(float), rtol=0, atol=1e-12 * float(max(abs(table)))
    )


def test_merged_players_get_more_than_the_sum_of_their_values():
    merged = sw.games.part_time_job().merge({"AB": ["A", "B"]})
    assert sw.shapley(merged).to_dict() == {"AB": 21, "C": 3}


def never(_):
    raise AssertionError("a refusal must come before any work")


@pytest.mark.parametrize(
    ("n", "work", "size"),
    [
        (26, sw.shapley, "67,108,864"),
        (26, sw.interactions, "67,108,864"),
        (13, lambda game: sw.by_orders(game).to_frame(), "6,227,020,800"),
        (13, lambda game: sw.by_orders(game).values, "6,227,020,800"),
        (13, lambda game: sw.by_orders(game).to_markdown(), "6,227,020,800"),
        (21, lambda game: sw.by_subsets(game).values, "22,020,096"),
        (16, lambda game: sw.by_subsets(game).to_frame(), "524,288"),
        (5000, lambda game: sw.by_orders(game).values, "about 4.2e16325"),
    ],
)
def test_work_past_a_limit_is_refused_with_the_size_and_the_way_out(n, work, size):
    with pytest.raises(ValueError, match=f"{size}.*by_sampling"):
        work(sw.Game.from_function([f"p{i}" for i in range(n)], never))


def test_steps_are_lazy():
    game = sw.Game.from_function([f"p{i}" for i in range(100)], len)
    for trace in sw.by_orders(game), sw.by_subsets(game):
        assert [step.contribution for step in islice(trace.steps(), 3)] == [1, 1, 1]
        assert "p0" in repr(trace)


@pytest.mark.parametrize("method", [sw.shapley, sw.by_orders, sw.by_subsets, sw.by_sampling, sw.interactions])
def test_a_dict_in_place_of_a_game_is_pointed_to_game(method):
    with pytest.raises(TypeError, match=r"got a dict.*Game\("):
        method({"A": 1})
