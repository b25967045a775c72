"""A model as the one thing that a game needs: a function from rows to one finite number each."""

from contextlib import nullcontext
from typing import Any

import numpy as np
import pandas as pd
from joblib import parallel_config
from scipy.sparse import issparse

from shapwidget.display import cell, quoted
from shapwidget.models.background import Background
from shapwidget.models.frames import Floats, package_of, row_of
from shapwidget.models.libraries.meta_estimators import is_pipeline, unwrap
from shapwidget.models.libraries.protocol import NOT_FITTED, Outputs, Predict
from shapwidget.models.outputs import choose_target, model_of_method, name_of_scale, outputs_of, votes_behind

TRIAL_ROWS = 64  # enough to compare a model's raw scores with its predictions, and so name their scale
FEW_ROWS = 2000  # below this, a forest takes longer to start its threads than to predict
BLOCK = 48  # rows: a multiple of the 8, 12 or 16 that a matrix product takes at a time
IF_REFITTED = "If you refitted or changed the model, make a new explainer."


class Predictor:
    """One output of a model, on one `scale`.

    `target` is the label of that class or output, and `target_index` is its position. `additive` is False if
    the scale is not the one on which the model's trees or terms add up.
    """

    def __init__(self, model: Any, background: Any, output: str, target: Any, names: Any = None) -> None:
        if not isinstance(output, str) or output not in ("raw", "prediction"):
            raise ValueError(f"output must be 'raw' or 'prediction', not {output!r}.")
        model, output = model_of_method(model, output)
        self.model, self._wants_raw = unwrap(model), output == "raw"
        outputs = outputs_of(model, votes=output == "votes")
        self.background = Background(background, self.model, names)
        outputs_by_row = self._choose_output(outputs, target)
        self._width = outputs_by_row.shape[1]
        self.background_predictions = _finite(self._explained(outputs_by_row), self.background.frame)
        self.base_value = float(self.background_predictions.mean())

    def _choose_output(self, outputs: Outputs, target: Any) -> Floats:
        """Ask the model about the background, to find the scale and the target. Returns rows × outputs.

        A plain function has no raw scores and no classes. It is called once, and its scale is "prediction".
        """
        whole, for_model = self.background.frame, self.background.for_model
        # The whole background goes to the output that is likely to be explained, which saves a call.
        trial, likely_raw = whole.head(TRIAL_ROWS), outputs.raw and self._wants_raw and outputs.classes
        for_predicted, for_raw = (trial, whole) if likely_raw else (whole, trial)
        answer = self._answer(outputs.predicted, for_model(for_predicted))
        predictions = _as_floats(answer, len(for_predicted))
        if not outputs.classes and (by_class := votes_behind(self.model, np.asarray(answer))):
            return self._choose_output(by_class, target)
        self.single_precision = np.asarray(answer).dtype == np.float32

        chosen, outputs_by_row = self._find_scale(outputs, predictions, for_raw)
        self._predict = chosen.predicted
        if len(outputs_by_row) < len(whole):
            outputs_by_row = _as_floats(self._answer(self._predict, for_model(whole)), len(whole))
        self._find_target(target, chosen, answer, outputs_by_row.shape[1])
        return outputs_by_row

    def _find_scale(self, outputs: Outputs, predictions: Floats, rows: Any) -> tuple[Outputs, Floats]:
        """Choose the `predictions` or the raw scores of `rows`. Returns that output, and its numbers."""
        predicted, raw, classes, votes = outputs
        if classes and predictions.shape[1] not in (1, len(classes)):  # several labels at once, a column each
            classes = list(range(predictions.shape[1]))
        self.scale, self.additive = "prediction", not votes
        if raw:
            scores = _as_floats(self._answer(raw, self.background.for_model(rows)), len(rows))
            raw_scale = "score" if votes else name_of_scale(scores[:TRIAL_ROWS], predictions[:TRIAL_ROWS])
            self.additive = self._wants_raw or not raw_scale
            if raw_scale in ("log-odds", "logit") and not hasattr(self.model, "fit"):
                classes = classes or list(range(max(2, predictions.shape[1])))  # a bare booster lists none
            if self._wants_raw and raw_scale:
                self.scale = raw_scale
                return Outputs(raw, classes=classes), scores
        if not votes and (classes or hasattr(self.model, "predict_proba")):
            self.scale = "probability" if ((predictions >= 0) & (predictions <= 1 + 1e-6)).all() else "score"
        return Outputs(predicted, classes=classes, votes=votes), predictions

    def _find_target(self, target: Any, chosen: Outputs, answer: Any, n_outputs: int) -> None:
        """Find the `target` among the classes, or else among the columns of the model's `answer`."""
        choices = chosen.classes or list(getattr(answer, "columns", range(n_outputs)))
        # Two labels at once have two columns too, but their probabilities don't add up to 1.
        p = np.asarray(answer, dtype=float)
        two_labels = p.shape[1:] == (2,) and p.min() >= 0 and np.abs(p.sum(axis=1) - 1).max() > 1e-3
        binary = len(chosen.classes or ()) == 2 and not two_labels
        self.target, self.target_index = choose_target(target, choices, binary, chosen.votes)
        # A binary model may give one number, for its second class. The first class has the opposite.
        self.is_opposite_class = n_outputs == 1 and len(choices) == 2 and self.target_index == 0
        self.output_column = min(self.target_index, n_outputs - 1)

    def __call__(self, rows: pd.DataFrame) -> Floats:
        """Predictions for rows that have the background's columns."""
        return _finite(self.unchecked(self.background.for_model(rows)), rows)

    def unchecked(self, given: Any) -> Floats:
        """Predictions, finite or not, for a table that goes to the model as it is."""
        outputs_by_row = _as_floats(self._answer(self._predict, given), given.shape[0])
        if (now := outputs_by_row.shape[1]) != self._width:
            raise ValueError(f"The model gave {self._width} outputs at first, and now {now}. {IF_REFITTED}")
        return self._explained(outputs_by_row)

    def _explained(self, outputs_by_row: Floats) -> Floats:
        predictions = outputs_by_row[:, self.output_column].copy()
        if self.is_opposite_class:
            return 1 - predictions if self.scale == "probability" else -predictions
        return predictions

    def _answer(self, predict: Predict, given: Any) -> Any:
        try:
            with parallel_config(backend="sequential") if given.shape[0] < FEW_ROWS else nullcontext():
                in_blocks = is_pipeline(self.model) and not issparse(given)
                return _in_whole_blocks(predict, given) if in_blocks else _in_row_order(predict(given))
        except Exception as error:
            if type(error).__name__ == "NotFittedError":
                raise ValueError(NOT_FITTED) from None
            error.add_note(
                f"The model raised this on a {package_of(given)} table of shape {given.shape}. It gets many "
                "rows at once, in the form of the background, and must take any mix of a row with a "
                "background row. If it needs its input prepared, explain a pipeline or function that does so."
            )
            raise


def _in_whole_blocks(predict: Predict, given: Any) -> Any:
    """Ask with the last row repeated, up to a multiple of `BLOCK` rows.

    A matrix product, as in PCA, rounds the rows that are left over after its last whole block in another way.
    A tree may split at just that digit, and then a row's prediction would depend on its place in the batch.
    """
    count = given.shape[0]
    if not (extra := -count % BLOCK):
        return _in_row_order(predict(given))
    rows = np.minimum(np.arange(count + extra), count - 1)
    filled = given.take(rows).reset_index(drop=True) if isinstance(given, pd.DataFrame) else given[rows]
    return _in_row_order(predict(filled))[:-extra]


def _finite(predictions: Floats, rows: pd.DataFrame) -> Floats:
    if not (finite := np.isfinite(predictions)).all():
        values = ", ".join(f"{name} = {cell(x)}" for name, x in row_of(rows[~finite]).head(20).items())
        raise ValueError(
            f"The model predicts {predictions[~finite][0]} for the row {values}. Shapley values need a "
            "finite prediction for every mix of a row with a background row. Make the model handle such "
            "rows, or keep the columns that belong together in one player with groups=."
        )
    return predictions


def _in_row_order(answer: Any) -> Any:
    """After a sort or a groupby, a pandas result still has its rows' numbers as labels."""
    if isinstance(answer, pd.Series | pd.DataFrame):
        labels = answer.index.get_level_values(-1)
        if labels.dtype.kind == "i" and np.array_equal(np.sort(labels), np.arange(len(labels))):
            return answer.iloc[np.argsort(labels)]
    return answer


def _as_floats(answer: Any, rows: int) -> Floats:
    """The model's answer as rows × outputs."""
    try:
        if (numbers := np.asarray(answer)).dtype.kind in "OUS" and isinstance(numbers.flat[0], str | bytes):
            raise TypeError  # NumPy would read the labels "0" and "1" as numbers
        numbers = np.asarray(answer, dtype=np.float64)
    except (TypeError, ValueError):
        given = quoted(np.ravel(np.asarray(answer, dtype=object)), 3)
        raise TypeError(
            f"The model must predict numbers, but gave {given}. For a classifier, give the model itself or "
            "its predict_proba."
        ) from None
    if numbers.ndim not in (1, 2) or len(numbers) != rows:
        raise ValueError(
            f"The model was given {rows:,} rows and must predict for each, but its result has the "
            f"shape {numbers.shape}. A function takes a whole table, as in lambda X: X['a'] * X['b']."
        )
    return numbers.reshape(rows, -1)
