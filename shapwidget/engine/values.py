"""The fast way: all Shapley values from a table of payoffs, in two passes over it."""

from collections.abc import Iterable
from fractions import Fraction
from math import factorial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shapwidget.games.game import Game
from shapwidget.games.payoffs import Number, Table, as_float, over_one_denominator


def weight(size: int, n: int) -> Fraction:
    """The share of all n! orders in which a player finds one given coalition of this size on arrival."""
    return Fraction(factorial(size) * factorial(n - size - 1), factorial(n))


def shapley(game: Game, *, fractions: bool = False) -> "pd.Series[Any]":
    """Each player's Shapley value, for up to 25 players. `fractions=True` gives exact Fractions."""
    return by_player(game, _shares(require_game(game).to_array(), fractions), fractions)


def shapley_of_table(table: Table) -> NDArray[np.float64]:
    return np.array([as_float(share) for share in _shares(table, exactly=False)])


def interactions(game: Game, *, fractions: bool = False) -> pd.DataFrame:
    """What each pair adds by being together, half to each. The diagonal holds the rest of a player's value.

    So each row adds up to a Shapley value, as in shap's interaction values.
    """
    table, denominator = require_game(game).to_array(), 1
    if fractions or table.dtype != np.float64:
        table, denominator = over_one_denominator(table)
    rows = []
    for i, value in enumerate(_shares(table, fractions)):
        # What i adds is itself a game among the others, and j's Shapley value in it is their interaction.
        pairs = [share / 2 for share in _shares(contributions(table, i), fractions)]
        row = [*pairs[:i], value - sum(pairs), *pairs[i:]]
        rows.append(by_player(game, (share / denominator for share in row), fractions))
    return pd.DataFrame(rows, index=list(game.players))


def contributions(table: Table, i: int) -> Table:
    """v(S ∪ {i}) − v(S) for every S without player i, along the first axis of a table."""
    halves = table.reshape(-1, 2, 2**i, *table.shape[1:])
    return np.reshape(halves[:, 1] - halves[:, 0], (-1, *table.shape[1:]))


def sizes(n: int) -> NDArray[np.uint8]:
    """The size of every coalition of n players, by bit mask."""
    counts: NDArray[np.uint8] = np.bitwise_count(np.arange(2**n))
    return counts


def _shares(table: Table, exactly: bool) -> list[Fraction]:
    n = len(table).bit_length() - 1
    if table.dtype == np.float64 and not exactly:
        with np.errstate(over="ignore", invalid="ignore"):
            totals = _totals_by_size(table)
        if np.isfinite(totals).all():
            return _weighted(totals, n)
    # Floats add whole numbers exactly below 2**53. Shapley values are additive, so larger numbers
    # can go through in slices of a few bits, like the digits of a long addition.
    whole, denominator = over_one_denominator(table)
    base, pieces = 2 ** (52 - n), []
    while whole.max() > base or whole.min() < -base:
        pieces.append(whole % base)
        whole = whole // base
    totals = np.zeros((n, n), dtype=object)
    for piece in [whole, *reversed(pieces)]:
        totals = totals * base + _totals_by_size(piece.astype(np.float64)).astype(np.int64).astype(object)
    return [share / denominator for share in _weighted(totals, n)]


def _totals_by_size(table: NDArray[np.float64]) -> NDArray[np.float64]:
    """Entry (i, k): the sum of what player i adds to the coalitions of k others.

    A weight depends only on a coalition's size. So for the players of one half, the members of the
    other half need only be counted, and one matrix product shrinks the table to about its square root.
    """
    n = len(table).bit_length() - 1
    low, high = n // 2, n - n // 2
    grid = table.reshape(2**high, 2**low)
    totals = []
    for own, others, view in [(low, high, grid.T), (high, low, grid)]:
        by_count = view @ np.eye(others + 1)[sizes(others)]
        size = (sizes(max(own - 1, 0))[:, None] + np.arange(others + 1)).ravel()
        totals += [np.bincount(size, contributions(by_count, i).ravel()) for i in range(own)]
    return np.array(totals)


def _weighted(totals: Table, n: int) -> list[Fraction]:
    # In Fractions, so that a result such as 23/2 or 3 comes out with no rounding error.
    weights = [weight(size, n) for size in range(n)]
    return [sum(map(Fraction.__mul__, weights, map(Fraction, row)), Fraction(0)) for row in totals.tolist()]


def by_player(game: Game, shares: Iterable[Number], fractions: bool) -> "pd.Series[Any]":
    numbers = np.array(list(shares if fractions else map(as_float, shares)), object if fractions else float)
    return pd.Series(numbers, index=list(game.players))


def require_game(game: Any) -> Game:
    if not isinstance(game, Game):
        raise TypeError(
            f"Expected a Game, but got a {type(game).__name__}. Make one with Game({{...}}), "
            "games.part_time_job() or explainer.game(row)."
        )
    return game
