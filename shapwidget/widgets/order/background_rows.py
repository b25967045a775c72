"""The background rows that a prediction's payoff is the mean of, a page at a time."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile
from operator import eq
from typing import Any, cast

import numpy as np
import pandas as pd

from shapwidget.display import cell, without_noise
from shapwidget.models import Floats, MeanOverRowsGame, PredictionGame
from shapwidget.widgets.encoding import encode_output

PAGE_ROWS = 5
BINS = 22


def describe_prediction(game: PredictionGame) -> dict[str, Any]:
    """The `Prediction` of js/src/order/traits.ts."""
    owners = {column: i for i, player in enumerate(game.players) for column in game.groups[player]}
    background = cast(MeanOverRowsGame, game).background if game.has_rows else pd.DataFrame()
    first_page = background.head(PAGE_ROWS)  # a saved page must say nothing of the rows that it doesn't show
    return {
        "output": encode_output(game),
        "isSampled": game.is_sampled,
        "backgroundSize": len(background),
        "pageSize": len(first_page),
        "columns": [
            {
                "name": str(column),
                "player": owners[str(column)],
                "value": cell_text(value),
                "sharedLength": _shared_length(value, first_page.get(column, [])),
            }
            for column, value in game.row.items()
        ],
    }


def _shared_length(value: Any, others: Iterable[Any]) -> int | None:
    """The length of the longest start that `value` shares with another text. None if there are no texts."""
    texts = [text for text in (value, *others) if isinstance(text, str)]
    own = cell_text(value)
    lengths = (sum(takewhile(bool, map(eq, own[:-1], text))) for text in texts if text != own)
    return max(lengths, default=0) if texts else None


def cell_text(value: Any) -> str:
    """A text that could pass for a gap gets quotation marks, as in js/src/model/table.ts."""
    is_like_a_gap = isinstance(value, str) and value.strip().lower() in ("", cell(None))
    return f"“{value}”" if is_like_a_gap else cell(value)


class BackgroundRows:
    """Sends the `RowsPage` of js/src/order/traits.ts."""

    def __init__(self, game: MeanOverRowsGame) -> None:
        self.game = game
        # One step's "after" is the next one's "before", and a small game has at most 32 coalitions.
        self._predictions = lru_cache(maxsize=32)(self._predict)

    def page(self, fixed: list[int], joining: int | None, first: int) -> dict[str, Any]:
        """Background rows from `first` on, with their predictions before and after `joining` is fixed.

        A row is `counted` in a payoff or not. In the conditional game, the matching rows come first.
        """
        coalitions = frozenset(fixed), frozenset(fixed if joining is None else [*fixed, joining])
        before, after, plain = map(self._predictions, (*coalitions, frozenset()))
        counted = np.array([self.game.counted(self._names(coalition)) for coalition in coalitions])
        by_row = np.array([plain, plain])  # a row that is not counted keeps its own prediction
        for line, counts, predictions in zip(by_row, counted, (before, after), strict=True):
            line[counts] = predictions
        positions = np.argsort(-counted.sum(axis=0), kind="stable")[first : first + PAGE_ROWS]
        shown = self.game.background.iloc[positions].itertuples(name=None)
        # The plain background's predictions are in the range too, which keeps the axis still.
        edges = bin_edges(np.concatenate([before, after, plain]))
        return {
            "first": first,
            "counted": counted.sum(axis=1).tolist(),
            "rows": [
                {
                    "label": str(label),
                    "cells": list(map(cell_text, cells)),
                    "before": by_row[0, i],
                    "after": by_row[1, i],
                    "counted": counted[:, i].tolist(),
                }
                for i, (label, *cells) in zip(positions, shown, strict=True)
            ],
            "spread": {
                "low": edges[0],
                "high": edges[-1],
                "before": np.histogram(before, edges)[0].tolist(),
                "after": np.histogram(after, edges)[0].tolist(),
            },
        }

    def _names(self, fixed: frozenset[int]) -> list[str]:
        return [self.game.players[i] for i in fixed]

    def _predict(self, fixed: frozenset[int]) -> Floats:
        return self.game.predictions(self._names(fixed)).to_numpy(dtype=float)


def bin_edges(predictions: Floats) -> Floats:
    low, high = predictions.min(), predictions.max()
    margin = 0 if without_noise(high - low, abs(high)) else abs(low) or 1
    return np.linspace(low - margin, high + margin, BINS + 1)
