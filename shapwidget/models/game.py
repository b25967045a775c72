"""One prediction as a game. v(S) is the mean prediction with the features in S set in every background row."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from shapwidget.board import Board
from shapwidget.engine.values import shapley_of_table
from shapwidget.games.coalitions import Coalition, group
from shapwidget.games.game import Game, Orders
from shapwidget.models import enumerate as enumeration
from shapwidget.models import sample
from shapwidget.models.explanation import Explanation
from shapwidget.models.frames import row_of
from shapwidget.models.hybrids import Hybrids
from shapwidget.models.scales import Floats, caption

if TYPE_CHECKING:
    from shapwidget.models.explainer import Explainer


class PredictionGame(Game):
    """Made by `explainer.game(row)`. Each payoff opens up into the hybrid rows that it is the mean of."""

    def __init__(self, explainer: "Explainer", hybrids: Hybrids, title: str) -> None:
        self._setup(explainer.players, title, explainer.units)
        self._explainer, self._hybrids = explainer, hybrids
        self._prediction, self._shortcut = explainer._check(hybrids)
        self._remembered: dict[int, float] = {}
        self.groups, self.target = explainer.groups, explainer.target
        self.scale, self.scale_label = explainer.scale, explainer.scale_label

    @property
    def row(self) -> "pd.Series[Any]":
        """The row being explained, one entry a column."""
        return row_of(self._hybrids.rows)

    @property
    def background(self) -> pd.DataFrame:
        return self._explainer.background

    def hybrid_rows(self, coalition: Coalition) -> pd.DataFrame:
        """The background, with the coalition's features set to the row's values."""
        return self._hybrid_rows(self.mask(coalition))

    def predictions(self, coalition: Coalition) -> "pd.Series[Any]":
        """The model's prediction for each hybrid row. Their mean is the coalition's value."""
        return self._predictions(self.mask(coalition))

    def explanation(self) -> Explanation:
        """The Shapley values of this game, as the explainer gives them."""
        return self._explanation

    def merge(self, groups: Mapping[str, Coalition]) -> "PredictionGame":
        """The same prediction, with each group joining as one player."""
        columns = {
            name: [column for player in members for column in self.groups[player]]
            for name, members in group(self.players, groups).items()
        }
        return self._explainer._regrouped(columns).game(self._hybrids.rows, self.title)

    @cached_property
    def _explanation(self) -> Explanation:
        explainer, hybrids = self._explainer, self._hybrids
        if self._shortcut is None and explainer._fallback() == "enumerate":  # the table serves both
            made = explainer._explanation(hybrids, shapley_of_table(self._table)[None], None, "enumerate")
            made._predictions = self._prediction
        else:
            explainer._require_same_model()
            made = explainer._explain(hybrids, self._prediction, self._shortcut)
        made.title = self.title
        return made[0]

    def _hybrid_rows(self, mask: int) -> pd.DataFrame:
        fixed = np.array([[bool(mask >> i & 1)] for i in range(len(self.players))])
        frame = self._hybrids.frame(0, np.arange(self._hybrids.n_background), fixed)
        return frame.set_axis(self._hybrids.predictor.background.frame.index)

    def _predictions(self, mask: int) -> "pd.Series[Any]":
        rows = self._hybrid_rows(mask)
        return pd.Series(self._explainer._predict(self._hybrids, rows), rows.index, name=self.scale)

    def _payoff(self, mask: int) -> float:
        if "_table" in vars(self) or (self._shortcut and len(self.players) <= enumeration.MAX_PLAYERS):
            return float(self._table[mask])
        if mask not in self._remembered:
            self._remembered[mask] = float(self._predictions(mask).mean())
        return self._remembered[mask]

    def _tabulate(self) -> Floats:
        if self._shortcut:
            return self._shortcut.table(self._hybrids.rows)
        self._explainer._require_same_model()
        (table,) = enumeration.tables(self._hybrids, self._explainer._n_jobs)
        return table.ravel()

    def _payoffs_along(self, orders: Orders) -> Floats:
        n = len(self.players)
        if n <= enumeration.MAX_PLAYERS and (self._shortcut or orders.size >= 2**n):
            self.to_array()  # cheaper than playing the orders
        if "_table" in vars(self):
            return super()._payoffs_along(orders)
        if self._shortcut:
            return self._shortcut.values_along(self._hybrids.rows, orders)
        self._explainer._require_same_model()
        (totals,) = sample.values_along(self._hybrids, orders, self._explainer._n_jobs)
        return totals

    def _board(self, whole: bool) -> Board:
        return super()._board(whole)._replace(caption=caption(self.title, self.scale_label))
