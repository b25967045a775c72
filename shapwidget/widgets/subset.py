"""Orders gather into the subsets that a player can find on arrival, so the weights can be counted."""

from typing import Any

import pandas as pd
from traitlets import Bool, Dict, Int, Unicode, validate

from shapwidget.engine import shapley
from shapwidget.engine.values import require_game
from shapwidget.games import Game
from shapwidget.models import PredictionGame
from shapwidget.text import quoted
from shapwidget.widgets.base import PlayedWidget, Preview, StateError
from shapwidget.widgets.encoding import MAX_TABLE_PLAYERS, encode_game
from shapwidget.widgets.subset_sample import SizeSample

MAX_CARD_PLAYERS = 4  # a card for each of 8 subsets; more players are grouped by subset size


class SubsetWidget(PlayedWidget):
    """The subset formula for one player, a term at a time.

    `step` is the number of terms filled in: subsets for up to 4 players, and subset sizes for more.
    `size` is the size that is open, or None for the latest one. Above 16 players the terms are
    estimated from about `orders` random orders.
    """

    _kind = Unicode("subset").tag(sync=True)
    _data = Dict().tag(sync=True)
    player = Unicode().tag(sync=True)
    size = Int(None, allow_none=True).tag(sync=True)
    fractions = Bool(False).tag(sync=True)

    def __init__(
        self,
        game: Game,
        player: str | None = None,
        *,
        fractions: bool = False,
        speed: float = 1,
        orders: int = 500,
        seed: int = 0,
        **traits: Any,
    ) -> None:
        self._game = require_game(game)
        self._by_size = len(game.players) > MAX_CARD_PLAYERS
        self._sample = SizeSample(game, orders, seed) if len(game.players) > MAX_TABLE_PLAYERS else None
        self._label = game.scale_label if isinstance(game, PredictionGame) else game.units
        exact_values = self._exact_values()
        data = {
            "game": encode_game(game),
            "label": self._label,
            "features": isinstance(game, PredictionGame),
            "bySize": self._by_size,
            "sample": self._sample.encode() if self._sample else None,
            "exactValues": None if exact_values is None else exact_values.tolist(),
        }
        player = game.players[0] if player is None else player
        super().__init__(_data=data, player=player, fractions=fractions, speed=speed, **traits)

    @property
    def game(self) -> Game:
        return self._game

    @property
    def last_step(self) -> int:
        """The step at which the formula is complete."""
        n = len(self.game.players)
        return n if self._by_size else 1 << (n - 1)

    @validate("player")
    def _check_player(self, proposal: Any) -> str:
        if proposal.value not in self.game.players:
            raise StateError(
                f"Unknown player {proposal.value!r}. The players are {quoted(self.game.players)}."
            )
        return str(proposal.value)

    @validate("step")
    def _check_step(self, proposal: Any) -> int:
        if proposal.value > self.last_step:
            raise StateError(
                f"step counts the terms filled in, from 0 to {self.last_step}, not {proposal.value!r}."
            )
        return int(proposal.value)

    @validate("size")
    def _check_size(self, proposal: Any) -> int | None:
        size: int | None = proposal.value
        if size is not None and not self._by_size:
            raise StateError(
                f"size={size} has nothing to open: with up to {MAX_CARD_PLAYERS} players every subset "
                "has its own card. Set step instead."
            )
        if size is not None and not 0 <= size < self.last_step:
            raise StateError(f"size must be None or from 0 to {self.last_step - 1}, not {size!r}.")
        return size

    def _exact_values(self) -> "pd.Series[float] | None":
        """Trees and linear models give exact values to hold an estimate against."""
        if self._sample and isinstance(self.game, PredictionGame) and self.game.explanation().exact:
            return pd.Series(self.game.explanation().values)
        return None

    def _preview(self) -> Preview:
        values = self._sample.values if self._sample else shapley(self.game)
        title = self.game.title or "Why these weights?"
        return Preview(values, title, self._label, self._data["features"], exact=self._sample is None)
