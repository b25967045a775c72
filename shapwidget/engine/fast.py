"""The formulas of definitions.py, on whole arrays.

A table holds every payoff by bit mask, as `Game.to_array()` gives it.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, permutations
from math import comb
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shapwidget.engine.definitions import weight
from shapwidget.games.game import Game, Orders, require_game
from shapwidget.games.payoffs import Number, Table, as_float, over_one_denominator


def shapley(game: Game, *, fractions: bool = False) -> "pd.Series[Any]":
    """Compute each player's Shapley value. To see the work, use `by_orders` or `by_subsets`.

    Parameters
    ----------
    game : Game
        Up to 25 players.
    fractions : bool, default False
        Give exact Fractions, not floats.

    Returns
    -------
    Series
        A value for each player. They add up to v(everybody) − v(∅).

    Examples
    --------
    >>> sw.shapley(sw.games.part_time_job()).to_dict()
    {'A': 11.5, 'B': 8.0, 'C': 4.5}
    >>> sw.shapley(sw.games.gloves(), fractions=True)["R1"]
    Fraction(2, 3)
    """
    return by_player(game, shapley_values(require_game(game).to_array(), fractions), fractions)


def interactions(game: Game, *, fractions: bool = False) -> pd.DataFrame:
    """Compute what each pair of players adds by being together, and give half to each.

    Parameters
    ----------
    game : Game
        Up to 25 players.
    fractions : bool, default False
        Give exact Fractions, not floats.

    Returns
    -------
    DataFrame
        A row and a column for each player. The diagonal holds the rest of a player's value, so each row
        adds up to a Shapley value, as in shap's interaction values.

    Examples
    --------
    >>> sw.interactions(sw.games.part_time_job()).loc["A"].to_dict()
    {'A': 7.5, 'B': 2.75, 'C': 1.25}
    """
    table, denominator = require_game(game).to_array(), 1
    if fractions or table.dtype != np.float64:
        table, denominator = over_one_denominator(table)
    rows = []
    for i, value in enumerate(shapley_values(table, fractions)):
        # What i adds is itself a game among the others, and j's Shapley value in it is their interaction.
        pairs = [both / 2 for both in shapley_values(contributions(table, i), fractions)]
        row = [*pairs[:i], value - sum(pairs), *pairs[i:]]
        rows.append(by_player(game, (x / denominator for x in row), fractions))
    return pd.DataFrame(rows, index=list(game.players))


def by_player(game: Game, values: Iterable[Number], fractions: bool) -> "pd.Series[Any]":
    numbers = np.array(list(values if fractions else map(as_float, values)), object if fractions else float)
    return pd.Series(numbers, index=list(game.players))


def contributions(table: Table, i: int) -> Table:
    """v(S ∪ {i}) − v(S) for every S without player i, along the first axis of a table."""
    halves = table.reshape(-1, 2, 2**i, *table.shape[1:])
    return np.reshape(halves[:, 1] - halves[:, 0], (-1, *table.shape[1:]))


def coalition_sizes(n: int) -> NDArray[np.uint8]:
    """The size of every coalition of n players, by bit mask."""
    counts: NDArray[np.uint8] = np.bitwise_count(np.arange(2**n))
    return counts


def shapley_values(table: Table, exactly: bool) -> list[Fraction]:
    """The subset formula, in two passes over the table. Unless `exactly`, floats are added as floats."""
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
    return [value / denominator for value in _weighted(totals, n)]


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
        by_count = view @ np.eye(others + 1)[coalition_sizes(others)]
        size = (coalition_sizes(max(own - 1, 0))[:, None] + np.arange(others + 1)).ravel()
        totals += [np.bincount(size, contributions(by_count, i).ravel()) for i in range(own)]
    return np.array(totals)


def _weighted(totals: Table, n: int) -> list[Fraction]:
    # In Fractions, so that a result such as 23/2 or 3 comes out with no rounding error.
    weights = [Fraction(1, n * comb(n - 1, size)) for size in range(n)]  # definitions.weight, in lowest terms
    return [sum(map(Fraction.__mul__, weights, map(Fraction, row)), Fraction(0)) for row in totals.tolist()]


def shapley_of_table(table: Table) -> NDArray[np.float64]:
    """The Shapley values as floats."""
    return np.array([as_float(value) for value in shapley_values(table, exactly=False)])


def shapley_of_tables(tables: NDArray[np.float64]) -> NDArray[np.float64]:
    """The subset formula for many games at once: from coalitions × games to games × players."""
    n = len(tables).bit_length() - 1
    sizes = coalition_sizes(n)[: len(tables) // 2]  # of the coalitions that lack one player
    weights = np.array([float(weight(size, n)) for size in range(n)])[sizes]
    return np.reshape([weights @ contributions(tables, i) for i in range(n)], (n, tables.shape[1])).T


def added_by_player(totals: Table, orders: Orders) -> Table:
    """Turn the running totals along each order into what each player added, in the players' own order."""
    added = np.empty(orders.shape, totals.dtype)
    np.put_along_axis(added, orders, np.diff(totals, axis=1), axis=1)
    return added


def added_in_every_order(table: Table, fractions: bool) -> Table:
    """What each player adds in each of the n! orders, subtracted in whole numbers so that it is exact."""
    n = len(table).bit_length() - 1
    orders = np.fromiter(chain.from_iterable(permutations(range(n))), np.int64).reshape(-1, n)
    whole, denominator = over_one_denominator(table)
    added = added_by_player(Game.from_array(whole).values_along(orders), orders)
    if denominator == 1 and not fractions:
        return added
    codes, distinct = pd.factorize(added.ravel())  # Most numbers repeat, and each is divided only once.
    quotients = [Fraction(int(x), denominator) for x in distinct]
    return np.take(np.array(quotients if fractions else [*map(as_float, quotients)]), codes.reshape(-1, n))


def products_by_size(table: Table) -> Iterator[Table]:
    """For the coalitions of each size, XᵀX with Xᵀy as one more column, exactly. See regression.py."""
    n = len(table).bit_length() - 1
    whole, denominator = over_one_denominator(table)
    size = coalition_sizes(n)
    for masks in (np.flatnonzero(size == k) for k in range(n + 1)):
        X = (2 * masks + 1) >> np.arange(n + 1)[:, None] & 1 == 1  # transposed; bit 0 is the intercept's
        y, ones = whole[masks], X.astype(float)  # Floats multiply fastest, and counts are exact in them.
        sums = [Fraction(sum(y[column].tolist()), denominator) for column in X]
        yield np.column_stack([(ones @ ones.T).astype(int).astype(object), np.array(sums)])
