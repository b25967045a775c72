"""Too many orders to play them all? Play some at random, and say how far off their mean may be."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from shapwidget.display import WorkedTable, game_tables
from shapwidget.engine.fast import added_by_player, by_player, shapley
from shapwidget.engine.orders import OrderTrace
from shapwidget.games.game import MAX_PLAYERS_IN_A_TABLE, Game, Orders
from shapwidget.games.payoffs import Table

MAX_STEPS = 10_000_000  # orders × players
ENOUGH_EVENTS = 10  # the textbook condition for treating a count as normally distributed
MAX_PLAYERS_ALWAYS_EXACT = 16  # Their table is quick to make, unless their model is sampled.


def random_orders(n_players: int, count: int, seed: int) -> Orders:
    """`count` shuffles of the players' positions, one in each row."""
    if not isinstance(seed, Integral) or seed < 0:
        raise ValueError(f"seed must be a whole number, 0 or more, not {seed!r}.")
    if not isinstance(count, Integral) or count < 2:
        raise ValueError(f"orders must be a whole number, 2 or more, not {count!r}.")
    if count * n_players > MAX_STEPS:
        raise ValueError(
            f"{count:,} orders of {n_players} players are past the limit of {MAX_STEPS:,} steps. "
            f"Ask for at most {MAX_STEPS // n_players:,} orders."
        )
    return np.random.default_rng(seed).permuted(np.tile(np.arange(n_players), (count, 1)), axis=1)


def standard_error(draws: Table) -> Table:
    """Of each column's mean: the standard deviation of its draws, over the square root of their number."""
    deviations = (draws - draws[0]).astype(float)  # exactly 0 if all the draws agree
    # Squares of numbers near 1e200 or 1e-200 don't fit a float. Scaling by a power of 2 changes no digit.
    _, power = np.frexp(np.abs(deviations).max(axis=0))
    error: Table = np.ldexp(np.ldexp(deviations, -power).std(axis=0, ddof=1), power) / np.sqrt(len(draws))
    return error


def by_sampling(game: Game, orders: int = 1000, seed: int = 0) -> "SampledTrace":
    """Estimate the Shapley values from random orders. Four times the orders halve the error.

    Parameters
    ----------
    game : Game
        Any number of players.
    orders : int, default 1000
        How many random orders to play.
    seed : int, default 0
        The same seed gives the same orders.

    Returns
    -------
    SampledTrace
        `.values` holds the estimates, and `.stderr` their standard errors. `.steps()` and `.to_frame()`
        are those of `by_orders`, for the orders that were drawn.

    Examples
    --------
    >>> trace = sw.by_sampling(sw.games.part_time_job(), orders=1000)
    >>> bool(abs(trace.values["A"] - 11.5) < 2 * trace.stderr["A"])
    True
    """
    return SampledTrace(game, orders, seed)


class SampledTrace(OrderTrace):
    """The work of `by_sampling`. `orders` holds the orders, as rows of the players' positions."""

    def __init__(self, game: Game, orders: int, seed: int) -> None:
        super().__init__(game, fractions=False)
        self.orders = random_orders(len(game.players), orders, seed)

    @cached_property
    def totals(self) -> Table:
        """v after 0, 1, …, n players have joined, for each of `orders`."""
        return self.game.values_along(self.orders)

    @property
    def stderr(self) -> "pd.Series[Any]":
        """An estimate lies within two standard errors of the Shapley value about 95% of the time."""
        added = self._added()
        errors, first = standard_error(added), np.sort(added[: 2 * ENOUGH_EVENTS], axis=0)
        # Where nearly all of a player's draws agree, their spread says little about the rare others. Such a
        # player counts one more draw, as far off as the farthest of any player.
        if (is_rare := (added != first[len(first) // 2]).sum(axis=0) < ENOUGH_EVENTS).any():
            shifted = (added - added[0]).astype(float)
            errors = np.hypot(errors, is_rare * np.abs(shifted - shifted.mean(axis=0)).max() / len(added))
        return by_player(self.game, errors, fractions=False)

    @property
    def _count(self) -> int:
        return len(self.orders)

    def _orders(self) -> Iterable[tuple[str, ...]]:
        return (tuple(self.game.players[i] for i in order.tolist()) for order in self.orders)

    def _added(self) -> Table:
        return added_by_player(self.totals, self.orders)

    def _exact_values(self) -> list[Fraction]:
        return [Fraction(sum(column.tolist())) / self._count for column in self._added().T]

    def _worked_table(self, whole: bool) -> WorkedTable:
        return game_tables.of_estimates(self.game, self.values, self.stderr, self._count, whole)


class Values(NamedTuple):
    """Exact values, or estimates from `orders` random orders (for each of `background_rows`, if set)."""

    values: "pd.Series[Any]"
    stderr: "pd.Series[Any] | None" = None
    orders: int | None = None
    background_rows: int | None = None


def exact_or_estimated(game: Game, orders: int, seed: int, *, fractions: bool = False) -> Values:
    """The exact Shapley values if they are quick to get, and otherwise estimates."""
    n = len(game.players)
    if n <= MAX_PLAYERS_ALWAYS_EXACT and not game.is_sampled:
        return Values(shapley(game, fractions=fractions))
    if (own := game.own_values()) is not None:
        return Values(own.values, None if own.exact else own.stderr, own.orders, own.background_rows)
    if n <= MAX_PLAYERS_IN_A_TABLE and game.table_is_cheap:
        return Values(shapley(game))
    estimate = by_sampling(game, orders, seed)
    return Values(estimate.values, estimate.stderr, orders)
