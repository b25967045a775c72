"""A model as the one thing that a game needs: a function from rows to one finite number each."""

from contextlib import nullcontext
from typing import Any

import numpy as np
import pandas as pd
from joblib import parallel_config

from shapwidget.models.background import Background
from shapwidget.models.frames import row_of
from shapwidget.models.outputs import Ask, outputs_of, unwrap
from shapwidget.models.scales import Floats, name_of_scale
from shapwidget.text import cell, quoted

FEW_ROWS = 2000  # below this, a forest takes longer to start its threads than to predict
TRIAL_ROWS = 64


class Predictor:
    """Settles which output is explained (`target`, at `position`), and on which `scale`."""

    def __init__(self, model: Any, background: Any, output: str, target: Any) -> None:
        if output not in ("raw", "prediction"):
            raise ValueError(f"output must be 'raw' or 'prediction', not {output!r}.")
        self.model = unwrap(model)
        predicted, raw, classes = outputs_of(self.model)
        self.background = Background(background, self.model)
        trial = self.background.frame.head(TRIAL_ROWS)

        self.scale, self.additive = "prediction", True
        self._ask = predicted or self._votes
        self._classes = classes
        answer = self._answer(self._ask, trial)
        table = _as_table(answer, len(trial))
        choices = classes or list(getattr(answer, "columns", range(table.shape[1])))
        if predicted and (classes or hasattr(self.model, "predict_proba")):
            self.scale = "probability" if ((table >= 0) & (table <= 1 + 1e-6)).all() else "score"

        if raw:
            scores = _as_table(self._answer(raw, trial), len(trial))
            scale = name_of_scale(_both_sides(scores, len(choices)), table) if predicted else "score"
            if not classes and not hasattr(self.model, "fit"):  # a native booster keeps no list of classes
                choices = self._classes_of_booster(scale, scores, table) or choices
            if scale and output == "raw":
                self._ask, self.scale, table = raw, scale, scores
            elif scale:
                self.additive = False

        self.target, self.position = _choose(target, choices, binary=len(self._classes or ()) == 2)
        # A binary model may give one number, for its second class. The first class has the opposite.
        self.mirrored = table.shape[1] == 1 and len(choices) == 2 and self.position == 0
        self.column = min(self.position, table.shape[1] - 1)
        self.single_precision = np.asarray(answer).dtype == np.float32

    def __call__(self, rows: pd.DataFrame) -> Floats:
        """Predictions for rows that have the background's columns."""
        predictions = _as_table(self._answer(self._ask, rows), len(rows))[:, self.column].copy()
        if not (finite := np.isfinite(predictions)).all():
            values = ", ".join(f"{name} = {cell(x)}" for name, x in row_of(rows[~finite]).head(20).items())
            raise ValueError(
                f"The model predicts {predictions[~finite][0]} for the row {values}. Shapley values need a "
                "finite prediction for every mix of a row with a background row. Make the model handle such "
                "rows, or keep the columns that belong together in one player with groups=."
            )
        if self.mirrored:
            return 1 - predictions if self.scale == "probability" else -predictions
        return predictions

    def _answer(self, ask: Ask, rows: pd.DataFrame) -> Any:
        with parallel_config(backend="sequential") if len(rows) < FEW_ROWS else nullcontext():
            try:
                return ask(self.background.for_model(rows))
            except ValueError as error:
                if type(error).__name__ != "NotFittedError":
                    raise
        raise ValueError(f"This {type(self.model).__name__} is not fitted yet. Call model.fit(X, y) first.")

    def _votes(self, X: Any) -> Any:
        """For a classifier with no probabilities: 1 for the class that it predicts, 0 for the others."""
        return np.asarray(self.model.predict(X)).reshape(-1, 1) == np.array(self._classes)

    def _classes_of_booster(self, scale: str | None, scores: Floats, predicted: Floats) -> list[int] | None:
        gives_labels = scores.shape[1] > predicted.shape[1]
        if scale not in ("log-odds", "logit") and not gives_labels:
            return None
        self._classes = list(range(max(2, scores.shape[1])))
        if gives_labels:
            raise ValueError(
                "This booster predicts labels, not probabilities. Train it with the objective 'multi:softprob'."
            )
        self.scale = "probability"
        return self._classes


def _as_table(answer: Any, rows: int) -> Floats:
    try:
        table = np.asarray(answer, dtype=np.float64)
    except (TypeError, ValueError):
        raise TypeError(
            f"The model must predict numbers, but gave {quoted(list(answer), 3)}. For a classifier, give the "
            "model itself or its predict_proba."
        ) from None
    if table.ndim not in (1, 2) or len(table) != rows:
        raise ValueError(
            f"The model was given {rows:,} rows and must return a prediction for each, but its result has the "
            f"shape {table.shape}. A function takes a whole table, as in lambda X: X['a'] * X['b']."
        )
    return table.reshape(rows, -1)


def _both_sides(scores: Floats, outputs: int) -> Floats:
    return np.hstack([-scores, scores]) if scores.shape[1] == 1 and outputs == 2 else scores


def _choose(target: Any, choices: list[Any], binary: bool) -> tuple[Any, int]:
    """The label of the output to explain, and its position."""
    if len(choices) == 1 and target is None:
        return None, 0
    if binary and target is None:
        return choices[1], 1
    if target is None:
        raise ValueError(
            f"The model has {len(choices)} outputs. Choose one with target=: {quoted(choices, 50)}."
        )
    if np.ndim(target) or target not in choices:
        if len(choices) == 1:
            raise ValueError(
                f"The model has one output, so there is no {target!r} to choose. Leave out target=."
            )
        raise ValueError(f"The model has no output {target!r}. target= takes one of {quoted(choices, 50)}.")
    return choices[choices.index(target)], choices.index(target)
