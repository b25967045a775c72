"""The tree and linear methods read a model's insides. Here that reading is held against the model itself."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from shapwidget.games.game import Orders
from shapwidget.models import linear, trees
from shapwidget.models.hybrids import Positions
from shapwidget.models.predictor import Predictor
from shapwidget.models.scales import Floats


class Shortcut:
    """An exact method that needs no model calls, and takes any number of players."""

    def __init__(
        self, name: str, method: Any, reading: Any, tolerance: float, arrange: Callable[..., Any]
    ) -> None:
        self.name = name
        self._method, self._reading, self._tolerance, self._arrange = method, reading, tolerance, arrange

    def agrees(self, rows: pd.DataFrame, predictions: Floats, largest: float) -> bool:
        """Does the reading give the model's own predictions for these rows?"""
        try:
            return self.close(self._reading.predict(self._arrange(rows)), predictions, largest)
        except Exception:  # such as a category that the reader has no place for
            return False

    def close(self, ours: Floats, predictions: Floats, largest: float) -> bool:
        return bool(
            np.abs(ours - predictions).max() <= self._tolerance * max(largest, np.abs(predictions).max())
        )

    def shares(self, rows: pd.DataFrame) -> Floats:
        return np.asarray(self._method.shares(self._arrange(rows)))

    def table(self, row: pd.DataFrame) -> Floats:
        return np.asarray(self._method.table(self._arrange(row)))

    def values_along(self, row: pd.DataFrame, orders: Orders) -> Floats:
        return np.asarray(self._method.values_along(self._arrange(row), orders))


def find(predictor: Predictor, base_value: float, owners: Positions, n_jobs: int | None) -> Shortcut | None:
    """A reading of the model, still to be checked, or None."""
    background = predictor.background
    try:
        if not predictor.additive:
            return None
        if terms := linear.read(predictor):
            method = linear.LinearMethod(terms, background.frame, base_value, owners)
            tolerance = 1e-5 if predictor.single_precision else 1e-9
            return Shortcut("linear", method, method, tolerance, lambda rows: rows)
        ordered = background.in_model_order(background.frame)
        if (ensemble := trees.read(predictor.model, ordered, predictor.position)) is None:
            return None
        by_leaves = trees.TreeMethod(ensemble, ordered, owners[background.model_order], n_jobs)
        return Shortcut("tree", by_leaves, ensemble, ensemble.tolerance, background.in_model_order)
    except Exception:  # a variant or a version that no reader knows is still a model that can be asked
        return None
