"""What the browser needs to fill in the subset formula: all the payoffs, or random subsets of each size."""

from typing import Any, cast

import numpy as np
import pandas as pd

from shapwidget.engine.fast import added_by_player, coalition_sizes, contributions, shapley
from shapwidget.engine.sampling import random_orders
from shapwidget.games import Game
from shapwidget.games.game import MAX_PLAYERS_IN_A_TABLE, Orders
from shapwidget.models import Floats, PredictionGame
from shapwidget.widgets.encoding import encode_floats, encode_game, encode_output, has_table, require_drawable

MAX_CARD_PLAYERS = 4  # a card for each of 8 subsets; more players are grouped by subset size
MAX_PAYOFFS = 1_000_000  # those along the random orders, which all go to the browser


class SubsetViewData:
    """`data` is the `SubsetData` of js/src/subset/traits.ts, and `values` has its formulas' results."""

    def __init__(self, game: Game, orders: int, seed: int) -> None:
        n = require_drawable(game, "SubsetWidget")
        if not isinstance(orders, int | np.integer) or not 2 <= orders <= MAX_PAYOFFS // n:
            raise ValueError(
                f"orders must be a whole number from 2 to {MAX_PAYOFFS // n:,} for {n} players, "
                f"not {orders!r}."
            )
        circles = random_orders(n, max(2, -(-orders // n)), seed)
        self.game = game
        self.by_size = n > MAX_CARD_PLAYERS
        self.terms = n if self.by_size else 1 << (n - 1)
        self.values: pd.Series[float]
        self.values, sample = (shapley(game), None) if has_table(game) else self._sample(circles)
        self.exact = sample is None or sample["means"] is not None
        self.data: dict[str, Any] = {
            "game": encode_game(game),
            "output": encode_output(cast(PredictionGame, game)) if game.is_prediction else None,
            "bySize": self.by_size,
            "sample": sample,
        }

    def _sample(self, circles: Orders) -> tuple["pd.Series[float]", dict[str, Any]]:
        """Play each random order in each of its n rotations.

        That puts every player in every place once, so all sizes get the same number of draws.
        """
        game, n = self.game, len(self.game.players)
        turns = (np.arange(n)[:, None] + np.arange(n)) % n
        played = circles[:, turns].reshape(-1, n)
        totals = game.values_along(played)
        values = added_by_player(totals, played).astype(float).mean(axis=0)
        sample = {"circles": circles.tolist(), "totals": encode_floats(totals), "means": None, "values": None}
        if (own := game.own_values()) is not None:
            sample["values"] = own.values.to_numpy().tolist() if own.exact else None
        elif n <= MAX_PLAYERS_IN_A_TABLE and game.table_is_cheap:
            means = _means_by_size(game)
            values, sample["means"] = means.mean(axis=1), means.tolist()
        return pd.Series(values, list(game.players)), sample


def _means_by_size(game: Game) -> Floats:
    """Entry (i, k): the mean of what player i adds to the subsets of k others."""
    n, table = len(game.players), game.to_array()
    size = coalition_sizes(n - 1).astype(np.intp)
    sums = [np.bincount(size, contributions(table, i).astype(float)) for i in range(n)]
    return np.divide(sums, np.bincount(size), dtype=np.float64)
