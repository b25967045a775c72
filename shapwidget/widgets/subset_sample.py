"""Random subsets of every size, for a game with too many subsets to list."""

from typing import Any

import numpy as np
import pandas as pd

from shapwidget.engine.orders import added_by_player
from shapwidget.engine.sampling import random_orders
from shapwidget.games import Game
from shapwidget.widgets.encoding import encode_floats

MAX_PLAYERS = 200
MAX_PAYOFFS = 1_000_000  # all of them go to the browser


class SizeSample:
    """Each random order is played from each of its n starting points, as if round a table.

    That puts every player in every place once, so all sizes get the same number of draws.
    """

    def __init__(self, game: Game, orders: int, seed: int) -> None:
        n = len(game.players)
        if n > MAX_PLAYERS:
            raise ValueError(
                f"SubsetWidget draws a column for each subset size, for up to {MAX_PLAYERS} players, "
                f"not {n}. Merge some players into groups, or use by_sampling(game)."
            )
        if not isinstance(orders, int | np.integer) or not 2 <= orders <= MAX_PAYOFFS // n:
            raise ValueError(
                f"orders must be a whole number from 2 to {MAX_PAYOFFS // n:,} for {n} players, "
                f"not {orders!r}."
            )
        self.circles = random_orders(n, max(2, -(-orders // n)), seed)
        turns = (np.arange(n)[:, None] + np.arange(n)) % n
        played = self.circles[:, turns].reshape(-1, n)
        self.totals = game.values_along(played).astype(float)
        self.values = pd.Series(added_by_player(self.totals, played).mean(axis=0), list(game.players))

    def encode(self) -> dict[str, Any]:
        return {"circles": self.circles.tolist(), "totals": encode_floats(self.totals)}
