"""The "linear" method: where a model adds up one term a feature, a SHAP value is that term less its mean."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, issparse

from shapwidget.games.game import Orders
from shapwidget.models.frames import Floats
from shapwidget.models.libraries import read_slopes
from shapwidget.models.libraries.meta_estimators import Steps, split
from shapwidget.models.methods.protocol import Method, Problem, ShapValues, require_additive

LOOSEST_TOLERANCE = 1e-2


class LinearMethod(Method):
    """φⱼ = βⱼ(xⱼ − E[Xⱼ]). A player adds that much whoever has joined before."""

    name, reads_model = "linear", True

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        predictor, background = problem.predictor, problem.predictor.background
        steps, model = split(predictor.model)
        by_output, self._encoding, has_link = read_slopes(model)
        require_additive(predictor, has_link)
        slopes = by_output[predictor.output_column] * np.float64(-1 if predictor.is_opposite_class else 1)
        self._steps = Steps(steps, len(background.columns))
        players = problem.player_of_column[background.model_order][self._steps.sources]
        shape = (len(slopes), problem.n_players)
        self._slopes = csr_array((slopes, players, np.arange(len(slopes) + 1)), shape)  # columns × players

        terms = self._terms(background.frame)
        # Measured from one row, so that a column that never varies gets exactly 0.
        self._means = terms[0] + (terms - terms[0]).mean(axis=0)
        # The model rounds its terms, and those may be far larger than their sum, as with a year.
        precision, usual = (np.finfo("f4"), 1e-5) if predictor.single_precision else (np.finfo("f8"), 1e-9)
        rounding = 16 * float(precision.eps) * np.abs(terms).sum(axis=1).max()
        largest = np.abs(predictor.background_predictions).max() or 1
        self.tolerance = np.clip(rounding / largest, usual, LOOSEST_TOLERANCE)

    def shap_values(self, rows: pd.DataFrame) -> ShapValues:
        return ShapValues(self._terms(rows) - self._means)

    def interactions(self, rows: pd.DataFrame) -> Floats:
        return self.shap_values(rows).values[:, :, None] * np.eye(self.problem.n_players) + 0.0  # no −0.0

    def payoff_table(self, row: pd.DataFrame) -> Floats:
        table = np.array([self.base_value])
        for value in self.shap_values(row).values[0]:
            table = np.concatenate([table, table + value])
        return table

    def values_along(self, row: pd.DataFrame, orders: Orders) -> Floats:
        added = self.shap_values(row).values[0][orders]
        return np.asarray(np.insert(added, 0, self.base_value, axis=1).cumsum(axis=1))

    def _terms(self, rows: pd.DataFrame) -> Floats:
        """Rows × players."""
        table = self._steps(self.problem.predictor.background.for_model(rows))
        if issparse(table):
            return np.asarray((table @ self._slopes).toarray())
        values = self._encoding(table, np.arange(table.shape[1]))
        return np.asarray(np.where(np.isnan(values), 0, values) @ self._slopes)  # a missing value adds 0
