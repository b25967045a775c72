"""SHAP values need a model that gives each row one prediction: now and later, alone or among other rows."""

from contextlib import suppress
from itertools import chain
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from shapwidget.display import number, quoted
from shapwidget.models import dtypes
from shapwidget.models.frames import Floats
from shapwidget.models.predictor import IF_REFITTED, Predictor

FEW_BACKGROUND_ROWS = 8
ROUNDING = 1e-12  # of the largest prediction: a change below this needs no second look
ROW_AFFECTS_ROW = (
    "The model lets one row affect another: its prediction for a row depends on the rows that come with it. "
    "A function may be preparing each batch anew, as get_dummies, fillna(X.mean()) or X - X.mean() do. "
    "Fit those steps once, as a scikit-learn Pipeline does, and explain that. With a step such as PCA "
    "before trees, a last digit may also differ from batch to batch, just where a tree splits. If a Pipeline "
    "does that, explain rows, and take a background, that it was not fitted on."
)


class ModelChecker:
    """Reads rows and asks the model again. It raises an error only on the evidence of those predictions."""

    def __init__(self, predictor: Predictor) -> None:
        self._predictor, self._background = predictor, predictor.background
        self._at_first = predictor.background_predictions  # before any refit
        self._first_calls = {"background": (self._background.frame, self._at_first)}
        single = predictor.single_precision or np.dtype(np.float32) in set(self._background.frame.dtypes)
        self._of_spread, self._of_size = (1e-4, 2e-6) if single else (1e-5, 1e-9)
        # Any model may work in float32 inside. A few rows may have no spread to measure that against.
        if len(self._at_first) < FEW_BACKGROUND_ROWS:
            self._of_spread, self._of_size = 1e-4, 1e-5

    def agree(self, first: Any, second: Any, terms: Any = ()) -> bool:
        """Equal, up to the rounding that a model's sums may show from one batch to another."""
        everything = np.concatenate([self._at_first, *map(np.ravel, (first, second, terms))])
        allowed = self._of_spread * np.ptp(everything) + self._of_size * np.abs(everything).max()
        return bool(np.abs(first - second).max() <= allowed < np.inf)

    def predict(self, rows: pd.DataFrame) -> Floats:
        """Predictions, from a model that still gives every background row the one that it gave at first."""
        now, predictions = self._background_and(rows)
        if not _is_same(now, self._at_first):
            self.require_unchanged()
            if not self.agree(now, self._at_first, predictions):
                raise ValueError(ROW_AFFECTS_ROW)
        return predictions

    def remember(self, hybrids: pd.DataFrame) -> Floats:
        """Predict them now and after a suspected refit, which may keep every training row's prediction."""
        self._first_calls["hybrids"] = hybrids, (predictions := self._predictor(hybrids))
        return predictions

    def require_unchanged(self) -> None:
        """Repeat the very first calls, in which neither another batch nor another dtype can be the cause."""
        for rows, first in self._first_calls.values():
            if _is_same(now := self._predictor(rows), first):
                continue
            if np.array_equal(again := self._predictor(rows), now):
                raise ValueError(
                    f"The model's predictions have moved by up to {number(np.abs(now - first).max())} since "
                    f"this explainer was made. {IF_REFITTED}"
                )
            if not (self.agree(now, first) and self.agree(again, now)):  # threads may add in any order
                raise ValueError(
                    "The model predicts at random: the same rows gave different predictions twice in a row. "
                    "Switch its noise off, as model.eval() does for dropout, and make a new explainer."
                )

    def require_rows_independent(self, rows: pd.DataFrame, predictions: Floats) -> None:
        """The rows that would show it most must get the same predictions with no other row beside them."""
        missing = rows.isna().to_numpy().sum(axis=1)
        for i in {predictions.argmin(), predictions.argmax(), *([missing.argmax()] if missing.any() else [])}:
            try:  # twice, as a function may squeeze a single row
                alone = self._predictor.unchecked(self._background.for_model(rows.take([i, i])))
            except Exception:  # It needs a fuller batch. The sums of its SHAP values are still checked.
                continue
            if not self.agree(alone, predictions[i], predictions):
                self.raise_inconsistent()

    def raise_inconsistent(self) -> NoReturn:
        """For a model that gave one row two predictions."""
        self.require_unchanged()
        raise ValueError(ROW_AFFECTS_ROW) from None

    def read_rows(self, data: Any) -> tuple[pd.DataFrame, bool]:
        """The user's rows, and whether they were given as one row.

        A hybrid row needs one dtype for each column. We choose dtypes that change no prediction, for the rows
        or for the background.
        """
        background = self._background
        given, one_row = background.read(data)
        usual = dtypes.in_dtypes_of(given, background.frame)
        has_dtypes = hasattr(data, "columns") or (background.as_array and getattr(data, "ndim", 0) == 2)
        chosen = dtypes.deliberate_dtypes(given, background.frame, has_dtypes)
        own = dtypes.with_columns(usual, {name: given[name] for name in chosen})
        expected = None
        if chosen or background.lacks_blanks_of(data):
            # If the model refuses the table as it is, any form that it accepts is good enough.
            with suppress(Exception):
                as_given = data if background.lacks_blanks_of(data) else background.for_model(own)
                expected = self._predictor.unchecked(as_given)
        if expected is None and not dtypes.differing_dtypes(usual, background.frame):
            return usual, one_row

        for rows in chain([usual], dtypes.other_dtypes(usual, background.frame, own)):
            try:
                now, predictions = self._background_and(rows)
            except Exception:
                if rows is usual:  # Any other dtypes were our own guess, so their error is not the user's.
                    raise
                continue
            if self.agree(now, self._at_first) and (expected is None or self.agree(predictions, expected)):
                return rows, one_row
        self._refuse_form(data, own)

    def _refuse_form(self, data: Any, own: pd.DataFrame) -> NoReturn:
        self.require_unchanged()
        if self._background.lacks_blanks_of(data):
            raise ValueError(
                "The model reads a sparse matrix's blanks as gaps, but the background is dense and has none. "
                "Give the background as a sparse matrix too."
            )
        differing = dtypes.differing_dtypes(own, self._background.frame)
        has, wanted = next(iter(differing.values()))
        raise ValueError(
            f"The model's predictions depend on the dtype of {quoted(differing, 3)}, which is {has} in the "
            f"rows and {wanted} in the background. Give both the dtypes that the model was fitted on, as in "
            "rows.astype(background.dtypes)."
        )

    def _background_and(self, rows: pd.DataFrame) -> list[Floats]:
        return np.split(self._predictor(self._background.followed_by(rows)), [len(self._at_first)])


def _is_same(now: Floats, first: Floats) -> bool:
    return bool(np.abs(now - first).max() <= ROUNDING * np.abs(first).max())
