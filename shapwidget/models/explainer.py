"""The Explainer: a model and a background, ready to turn any row into a game or into its Shapley values."""

from collections.abc import Mapping
from copy import copy
from numbers import Integral
from typing import Any, Literal, overload

import numpy as np
import pandas as pd

from shapwidget.engine.sampling import random_orders
from shapwidget.games.coalitions import Coalition, group
from shapwidget.games.game import Game
from shapwidget.models import enumerate as enumeration
from shapwidget.models import sample, shortcut
from shapwidget.models.conditional import conditional_game
from shapwidget.models.explanation import Explanation
from shapwidget.models.frames import column_names
from shapwidget.models.game import PredictionGame
from shapwidget.models.hybrids import Hybrids
from shapwidget.models.predictor import Predictor
from shapwidget.models.scales import Floats, caption, scale_label
from shapwidget.models.shortcut import Shortcut
from shapwidget.text import number, quoted

METHODS = ("auto", "tree", "linear", "enumerate", "sample")
TRIAL_HYBRIDS = 64  # a reading of the model must predict these as the model does
WATCHED_ROWS = 512  # of the background, predicted again on each use to notice a refitted model


class Explainer:
    """Splits each prediction, less the mean prediction over `background`, into one share a feature.

    model       a fitted estimator, pipeline or booster, or a function from a table to predictions
    background  the rows that stand in for an absent feature; all of them are used
    output      "raw", the model's own additive scale, or "prediction", what predict or predict_proba gives
    target      the class or output to explain; a binary model's second class by default
    groups      {name: columns} that join as one player; any other column is a player of its own
    method      "auto" (the fastest exact one), "tree", "linear", "enumerate" or "sample"
    orders      how many random orders "sample" plays, drawn from `seed`
    n_jobs      joblib workers; the results are the same for any number
    """

    def __init__(
        self,
        model: Any,
        background: Any,
        *,
        output: str = "raw",
        target: Any = None,
        groups: Mapping[str, Coalition] | None = None,
        method: str = "auto",
        orders: int = 100,
        seed: int = 0,
        n_jobs: int | None = None,
        title: str = "",
        units: str = "",
    ) -> None:
        if method not in METHODS:
            raise ValueError(f"method must be one of {quoted(METHODS)}, not {method!r}.")
        if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
            raise ValueError(f"n_jobs must be a number of workers, or -1 for one a core, not {n_jobs!r}.")
        self._asked, self._order_count, self._seed, self._n_jobs = method, orders, seed, n_jobs
        self.title, self.units = str(title or ""), str(units or "")
        self._predictor = Predictor(model, background, output, target)
        self.scale, self.target = self._predictor.scale, self._predictor.target
        self._baseline = self._predictor(self._predictor.background.frame)
        self.base_value = float(self._baseline.mean())
        self._choose_players({} if groups is None else groups)

    @property
    def background(self) -> pd.DataFrame:
        return self._predictor.background.frame.copy()

    @property
    def scale_label(self) -> str:
        return scale_label(self.scale, self.target, self.units)

    def predict(self, rows: Any) -> Floats:
        """The model's predictions, on the scale that is explained."""
        hybrids, _ = self._mix(rows)
        return self._predict(hybrids, hybrids.rows)

    def __call__(self, rows: Any) -> Explanation:
        """Explain a table of rows, or a single row given as a Series, a dict or a list."""
        hybrids, one_row = self._mix(rows)
        explanation = self._explain(hybrids, *self._check(hybrids))
        return explanation[0] if one_row else explanation

    @overload
    def game(
        self, row: Any, title: str | None = None, *, conditional: Literal[False] = False
    ) -> PredictionGame: ...
    @overload
    def game(self, row: Any, title: str | None = None, *, conditional: bool) -> Game: ...
    def game(self, row: Any, title: str | None = None, *, conditional: bool = False) -> Game:
        """One row's prediction as a game whose players are the features.

        With `conditional=True`, v(S) averages only the background rows that already equal the row on S.
        """
        hybrids, _ = self._mix(row)
        if len(hybrids.rows) != 1:
            raise ValueError(
                f"A game is about one row, but got {len(hybrids.rows):,}. Pick one, as in X.iloc[0]."
            )
        title = self.title if title is None else title
        if conditional:
            self._require_same_model()
            return conditional_game(hybrids, self.players, title, self.units)
        return PredictionGame(self, hybrids, title)

    def __repr__(self) -> str:
        return (
            f"{caption(self.title, self.scale_label)}\n"
            f"Explainer by the {self.method} method: {len(self.players):,} players, "
            f"{len(self._baseline):,} background rows, base value {number(self.base_value)}"
        )

    def _choose_players(self, groups: Mapping[str, Coalition]) -> None:
        background = self._predictor.background
        if isinstance(groups, Mapping):
            groups = {
                name: column_names(
                    np.array(columns, dtype=object, ndmin=1) if isinstance(columns, str | int) else columns
                )
                for name, columns in groups.items()
            }
        self.groups = group(background.columns, groups)
        self.players = tuple(self.groups)
        owner = {column: i for i, columns in enumerate(self.groups.values()) for column in columns}
        self._owners = np.array([owner[column] for column in background.columns])
        self._orders = random_orders(len(self.players), self._order_count, self._seed)

        self._shortcut = None
        if self._asked not in ("enumerate", "sample"):
            self._shortcut = shortcut.find(self._predictor, self.base_value, self._owners, self._n_jobs)
        if self._shortcut and self._asked in ("auto", self._shortcut.name):
            trusted = self._shortcut.agrees(background.frame, self._baseline, 0)
            self._shortcut = self._check(self._hybrids(background.frame))[1] if trusted else None
        else:
            self._shortcut = None
        self.method = self._shortcut.name if self._shortcut else self._fallback()

    def _regrouped(self, groups: Mapping[str, Coalition]) -> "Explainer":
        other = copy(self)
        other._choose_players(groups)
        return other

    def _fallback(self) -> str:
        """The method that only asks the model."""
        if self._asked in ("tree", "linear"):
            raise ValueError(
                f"The {self._asked} method can't reproduce the {self.scale_label} that this "
                f"{type(self._predictor.model).__name__} gives on this data. Use method='auto'."
            )
        if self._asked == "auto":
            return "enumerate" if len(self.players) <= enumeration.MAX_PLAYERS else "sample"
        if self._asked == "enumerate":
            enumeration.refuse_too_many(len(self.players))
        return self._asked

    def _hybrids(self, rows: pd.DataFrame) -> Hybrids:
        return Hybrids(self._predictor, rows, self._owners)

    def _mix(self, data: Any) -> tuple[Hybrids, bool]:
        rows, one_row = self._predictor.background.rows(data)
        return self._hybrids(rows), one_row

    def _check(self, hybrids: Hybrids) -> tuple[Floats, Shortcut | None]:
        """The model's predictions for the rows, and the shortcut if it agrees on them and on some hybrids."""
        if self._shortcut is None:
            return self._predict(hybrids, hybrids.rows), None
        random = np.random.default_rng(0)
        row, donor = (
            random.integers(n, size=TRIAL_HYBRIDS) for n in (len(hybrids.rows), hybrids.n_background)
        )
        mixed = hybrids.frame(row, donor, random.random((len(self.players), TRIAL_HYBRIDS)) < 0.5)
        trial = pd.concat([hybrids.rows, mixed], ignore_index=True)
        predictions = self._predict(hybrids, trial)
        # In a long table, the other rows are checked later and for free: their shares must add up.
        last = slice(-2 * TRIAL_HYBRIDS, None)
        agrees = self._shortcut.agrees(trial.iloc[last], predictions[last], np.abs(self._baseline).max())
        if not agrees:
            self._fallback()
        return predictions[:-TRIAL_HYBRIDS], self._shortcut if agrees else None

    def _explain(self, hybrids: Hybrids, predictions: Floats, shortcut: Shortcut | None) -> Explanation:
        errors = None
        shares = shortcut.shares(hybrids.rows) if shortcut else np.zeros((1, 1))
        if shortcut and shortcut.close(
            self.base_value + shares.sum(axis=1), predictions, np.abs(self._baseline).max()
        ):
            method = shortcut.name
        elif (method := self._fallback()) == "enumerate":
            shares = enumeration.shares(hybrids, self._n_jobs)
        else:
            shares, errors = sample.shares(hybrids, self._orders, self._n_jobs)
        explanation = self._explanation(hybrids, shares, errors, method)
        explanation._predictions = predictions
        return explanation

    def _explanation(
        self, hybrids: Hybrids, shares: Floats, errors: Floats | None, method: str
    ) -> Explanation:
        return Explanation(
            pd.DataFrame(shares, hybrids.rows.index, self.players),
            self.base_value,
            hybrids.rows,
            stderr=errors,
            method=method,
            groups=self.groups,
            scale=self.scale,
            target=self.target,
            title=self.title,
            units=self.units,
        )

    def _predict(self, hybrids: Hybrids, rows: pd.DataFrame) -> Floats:
        """Predictions, from a model that still gives the background the ones that it gave at first."""
        watched = slice(0, hybrids.n_background, -(-hybrids.n_background // WATCHED_ROWS))
        before = self._baseline[watched]
        predictions = self._predictor(pd.concat([hybrids.pool.iloc[watched], rows], ignore_index=True))
        moved = np.abs(predictions[: len(before)] - before).max()
        if moved > 1e-5 * np.ptp(before) + 1e-6 * np.abs(before).max():
            raise ValueError(
                f"The model's predictions for the background have moved by up to {number(moved)} since this "
                "Explainer was made. If you refitted or changed the model, make a new Explainer. If the model "
                "predicts at random, or lets one row affect another, it can't be explained."
            )
        return predictions[len(before) :]

    def _require_same_model(self) -> None:
        frame = self._predictor.background.frame.head(1)
        self._predict(self._hybrids(frame), frame)
