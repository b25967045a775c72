"""A model as the one thing that a game needs: a function from rows to one finite number each."""

from collections.abc import Hashable
from contextlib import nullcontext, suppress
from functools import partial
from inspect import getclosurevars, isfunction, ismethod
from typing import Any

import numpy as np
import pandas as pd
from joblib import parallel_config
from scipy.sparse import issparse
from scipy.special import expit, softmax

from shapwidget.display import cell, quoted
from shapwidget.models.background import Background
from shapwidget.models.frames import Floats, package_of, row_of
from shapwidget.models.libraries import library_of
from shapwidget.models.libraries.meta_estimators import call_model, is_pipeline, last_step, unwrap
from shapwidget.models.libraries.protocol import NOT_FITTED, Outputs, Predict, as_votes

TRIAL_ROWS = 64  # the output that is not explained is asked about this many, to name the scale
FEW_ROWS = 2000  # below this, a forest takes longer to start its threads than to predict
BLOCK = 48  # rows: a multiple of the 8, 12 or 16 that a matrix product takes at a time
IF_REFITTED = "If you refitted or changed the model, make a new explainer."


class Predictor:
    """One output of a model (`target`, at `position`) on one `scale`. `baseline` is the background's."""

    def __init__(self, model: Any, background: Any, output: str, target: Any, names: Any = None) -> None:
        if not isinstance(output, str) or output not in ("raw", "prediction"):
            raise ValueError(f"output must be 'raw' or 'prediction', not {output!r}.")
        model, output = _model_of_method(model, output)
        self.model = unwrap(model)
        outputs = _outputs_of(model, votes=output == "votes")
        self.background = Background(background, self.model, names)
        table = self._choose_output(outputs, output == "raw", target)
        self._width = table.shape[1]
        self.baseline = _finite(self._explained(table), self.background.frame)
        self.base_value = float(self.baseline.mean())

    def _choose_output(self, outputs: Outputs, wants_raw: bool, target: Any) -> Floats:
        """Learn what the model puts out and on which scale, and give that output for the background."""
        predicted, raw, classes, votes = outputs
        whole, for_model = self.background.frame, self.background.for_model
        trial = whole.head(TRIAL_ROWS)
        # The whole background goes to the output that is likely to be explained, which saves a call.
        for_predicted, for_raw = (trial, whole) if raw and wants_raw and classes else (whole, trial)
        answer = self._answer(predicted, for_model(for_predicted))
        table = _as_floats(answer, len(for_predicted))
        if not classes and (by_class := _votes_behind(self.model, np.asarray(answer))):
            return self._choose_output(by_class, wants_raw, target)
        self.single_precision = np.asarray(answer).dtype == np.float32
        if classes and table.shape[1] not in (1, len(classes)):  # several labels at once, a column each
            classes = list(range(table.shape[1]))

        # Two labels at once have two columns too, but their probabilities don't add up to 1.
        two_labels = table.shape[1] == 2 and table.min() >= 0 and np.abs(table.sum(axis=1) - 1).max() > 1e-3

        self._predict, self.scale, self.additive = predicted, "prediction", not votes
        if raw:
            scores = _as_floats(self._answer(raw, for_model(for_raw)), len(for_raw))
            raw_scale = "score" if votes else _name_of_scale(scores[:TRIAL_ROWS], table[:TRIAL_ROWS])
            self.additive = wants_raw or not raw_scale
            if raw_scale in ("log-odds", "logit") and not hasattr(self.model, "fit"):
                classes = classes or list(range(max(2, table.shape[1])))  # a native booster keeps no list
        if not votes and (classes or hasattr(self.model, "predict_proba")):
            self.scale = "probability" if ((table >= 0) & (table <= 1 + 1e-6)).all() else "score"
        if raw and wants_raw and raw_scale:
            self._predict, self.scale, table, votes = raw, raw_scale, scores, False
        if len(table) < len(whole):
            table = _as_floats(self._answer(self._predict, for_model(whole)), len(whole))

        choices = classes or list(getattr(answer, "columns", range(table.shape[1])))
        binary = len(classes or ()) == 2 and not two_labels
        self.target, self.position = choose_target(target, choices, binary, votes)
        # A binary model may give one number, for its second class. The first class has the opposite.
        self.mirrored = table.shape[1] == 1 and len(choices) == 2 and self.position == 0
        self.column = min(self.position, table.shape[1] - 1)
        return table

    def __call__(self, rows: pd.DataFrame) -> Floats:
        """Predictions for rows that have the background's columns."""
        return _finite(self.unchecked(self.background.for_model(rows)), rows)

    def unchecked(self, given: Any) -> Floats:
        """Predictions, finite or not, for a table that goes to the model as it is."""
        table = _as_floats(self._answer(self._predict, given), given.shape[0])
        if table.shape[1] != self._width:
            raise ValueError(
                f"The model gave {self._width} outputs at first, and now {table.shape[1]}. {IF_REFITTED}"
            )
        return self._explained(table)

    def _explained(self, table: Floats) -> Floats:
        predictions = table[:, self.column].copy()
        if self.mirrored:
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


def _model_of_method(model: Any, output: str) -> tuple[Any, str]:
    """For a method such as forest.predict: its model, and the output that asks the model for the same.

    That is "raw", "prediction" or, for a classifier's labels, "votes".
    """
    if hasattr(owner := getattr(model, "__self__", None), "fit"):
        library = library_of(last := last_step(unwrap(owner)))
        if model == getattr(owner, "predict_proba", None):
            return owner, "prediction"
        if model == getattr(owner, "predict", None):
            return owner, "votes" if library.classes(last) else "prediction"
        if model == getattr(owner, "decision_function", None) and library.raw(last, call_model):
            return owner, "raw"
    return model, output


def _outputs_of(given: Any, votes: bool) -> Outputs:
    if isinstance(model := unwrap(given), type):
        raise TypeError(f"{model.__name__} is a class. Give a fitted model: {model.__name__}().fit(X, y).")
    library = library_of(last := last_step(model))
    library.require_usable(last)
    if hasattr(model, "predict") or hasattr(model, "predict_proba"):
        return library.outputs(last, partial(call_model, given), votes)
    if not callable(model):
        raise TypeError(
            "Explainer(model, background) needs a fitted model or a function first, "
            f"not a {type(model).__name__}."
        )
    by_class = getattr(model, "__name__", "") in ("predict_proba", "predict_log_proba")
    return Outputs(model, classes=library.classes(getattr(model, "__self__", None)) if by_class else None)


def _votes_behind(function: Any, answer: Any) -> Outputs | None:
    """A function such as lambda X: classifier.predict(X), known by what it names and what it answers."""
    named: list[Any] = [function.func] if isinstance(function, partial) else []
    if isfunction(function):
        with suppress(ValueError):  # a name that has no value yet
            outer = getclosurevars(function)
            named = [*outer.nonlocals.values(), *outer.globals.values(), *(function.__defaults__ or ())]
    for thing in named:
        owner = thing.__self__ if ismethod(thing) else thing
        classes = getattr(owner, "classes_", None) if hasattr(type(owner), "fit") else None
        if not isinstance(classes, np.ndarray) or len(classes) < 3 or classes.dtype.kind != answer.dtype.kind:
            continue
        is_a_flag = np.isin(answer, [0, 1]).all()  # whose mean is a proportion, and so means something
        if answer.size == len(answer) and np.isin(answer, classes).all() and not is_a_flag:
            return Outputs(partial(as_votes, function, classes.tolist()), None, classes.tolist(), votes=True)
    return None


def _name_of_scale(raw: Floats, predicted: Floats) -> str | None:
    """What a model's raw scores are, judged by how it turns them into predictions. None if it doesn't.

    Both have a column an output. Comparing the numbers works for every library and every objective.
    """
    if (raw.shape[1], predicted.shape[1]) == (1, 2):  # one score serves both classes
        raw = np.hstack([-raw, raw])
    with np.errstate(over="ignore"):
        candidates = {None: raw, "log-odds": expit(raw), "log": np.exp(raw)}
    if raw.shape[1] > 2:
        candidates["logit"] = softmax(raw, axis=1)
    if raw.shape != predicted.shape:
        return "score"
    misses = {name: np.abs(candidate - predicted).max() for name, candidate in candidates.items()}
    best = min(misses, key=misses.__getitem__)
    return best if misses[best] <= 1e-5 * np.abs(predicted).max() else "score"


def _in_row_order(answer: Any) -> Any:
    """After a sort or a groupby, a pandas result still has its rows' numbers as labels."""
    if isinstance(answer, pd.Series | pd.DataFrame):
        labels = answer.index.get_level_values(-1)
        if labels.dtype.kind == "i" and np.array_equal(np.sort(labels), np.arange(len(labels))):
            return answer.iloc[np.argsort(labels)]
    return answer


def _as_floats(answer: Any, rows: int) -> Floats:
    try:
        if (table := np.asarray(answer)).dtype.kind in "OUS" and isinstance(table.flat[0], str | bytes):
            raise TypeError  # NumPy would read the labels "0" and "1" as numbers
        table = np.asarray(answer, dtype=np.float64)
    except (TypeError, ValueError):
        given = quoted(np.ravel(np.asarray(answer, dtype=object)), 3)
        raise TypeError(
            f"The model must predict numbers, but gave {given}. For a classifier, give the model itself or "
            "its predict_proba."
        ) from None
    if table.ndim not in (1, 2) or len(table) != rows:
        raise ValueError(
            f"The model was given {rows:,} rows and must predict for each, but its result has the "
            f"shape {table.shape}. A function takes a whole table, as in lambda X: X['a'] * X['b']."
        )
    return table.reshape(rows, -1)


def choose_target(target: Any, choices: list[Any], binary: bool, labels: bool) -> tuple[Any, int]:
    """The label of the output to explain, and its position."""
    if len(choices) == 1 and target is None:
        return None, 0
    if binary and target is None:
        return choices[1], 1
    if target is None:
        kind = "classes, and a mean of their labels means nothing" if labels else "outputs"
        raise ValueError(
            f"The model has {len(choices)} {kind}. Choose one with target=: {quoted(choices, 50)}."
        )
    if not isinstance(target, Hashable) or target not in choices:
        if len(choices) == 1:
            raise ValueError(
                f"The model has one output, so there is no {target!r} to choose. Leave out target=."
            )
        raise ValueError(f"The model has no output {target!r}. target= takes one of {quoted(choices, 50)}.")
    return choices[choices.index(target)], choices.index(target)
