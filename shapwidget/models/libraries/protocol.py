"""What we need to know about a library of models. A library's file has a subclass of `Library`.

Comparing predictions can't prove that a model was read correctly: a setting may act only on rows that
nobody tried. So a reader takes a model only if its class, its methods and its settings are all known.
When a library adds a setting, tests/trees/test_known_settings.py fails. If the setting changes how a
fitted model predicts, read it or decline it in the reader. Then add its name to the library's list.

In order, this file has: the reasons to decline, `Library` and its answers, the checks for unknown classes
and settings, and `Encoding`.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from inspect import getattr_static
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from shapwidget.display import quoted
from shapwidget.models.frames import Floats, to_frame
from shapwidget.trees import Array, Ensemble

Predict = Callable[[Any], Any]  # from a table to a model's answer for its rows
Call = Callable[..., Any]  # call(method_name, table, **options) goes through the user's pipeline or search

MAX_DENSE_CELLS = 2**28  # that a sparse table is filled out to
# Methods that a subclass may replace, as they have no part in a prediction.
SET_UP_METHODS = ("__", "set_", "fit", "partial_fit", "score", "get_params")
NOT_FITTED = "The model is not fitted yet. Call model.fit(X, y) first."
GIVE_A_TABLE = "Give the row as a table that keeps its dtypes, as in X.iloc[[0]]."


class Declined(Exception):
    """A method can't handle this model or these rows. The message is a whole sentence that says why."""


class NotApplicable(Declined):
    """The method is not meant for such a model or output, so nobody is surprised that it declines."""


class Outputs(NamedTuple):
    """What a model can be asked for: its predictions, and the raw scores that they are made from."""

    predicted: Predict  # a classifier's probabilities; with `votes`, 1 for its class and 0 for the others
    raw: Predict | None = None  # the model's additive scale, if that may differ
    classes: list[Any] | None = None
    votes: bool = False


class Slopes(NamedTuple):
    """A linear model, as a reader gives it."""

    values: Floats  # outputs × columns
    encoding: "Encoding"
    has_link: bool  # its prediction is a function of the sum, and not the sum itself


class Library:
    """The answers for any model with scikit-learn's interface. `model` is never a pipeline or a search."""

    # By class name. A reader gets the model, its `known_class` and, for trees, the position of an output.
    # A tree reader returns trees.Ensemble(Nodes, Encoding).
    tree_readers: ClassVar[Mapping[str, Callable[[Any, Any, int], Ensemble]]] = {}
    linear_readers: ClassVar[Mapping[str, Callable[[Any, Any], Slopes]]] = {}

    def require_usable(self, model: Any) -> None:
        """Raise an error that says what to do, if this object of the library can't be explained."""

    def column_names(self, model: Any, given: list[str]) -> Any:
        """The columns that it was fitted on, spelled as in `given`. None if they had no names."""
        return getattr(model, "feature_names_in_", None)

    def n_features(self, model: Any) -> int:
        """How many columns it was fitted on, or 0 if that is not known."""
        return int(getattr(model, "n_features_in_", 0) or 0)

    def classes(self, model: Any) -> list[Any] | None:
        """The labels that its predict chooses among."""
        if (classes := getattr(model, "classes_", None)) is None or not len(classes):
            return None
        if np.ndim(classes[0]):
            raise ValueError(
                f"This {type(model).__name__} classifies {len(classes)} targets at once. Explain one of them "
                "through a function, such as lambda X: model.predict_proba(X)[0][:, 1]."
            )
        return list(np.asarray(classes).tolist())

    def raw_scorer(self, model: Any, call: Call) -> Predict | None:
        """A function from a table to the raw scores: those on the scale on which its terms add up."""
        return partial(call, "decision_function") if hasattr(model, "decision_function") else None

    def outputs(self, model: Any, call: Call, votes: bool) -> Outputs:
        """With `votes`, a classifier is explained by its labels even if it has probabilities."""
        classes, raw = self.classes(model), self.raw_scorer(model, call)
        has_probabilities = hasattr(model, "predict_proba")
        if classes and (votes or not has_probabilities):
            return Outputs(partial(as_votes, partial(call, "predict"), classes), raw, classes, votes=True)
        return Outputs(partial(call, "predict_proba" if has_probabilities else "predict"), raw, classes)


def as_votes(predict: Predict, classes: list[Any], X: Any) -> Any:
    labels = np.asarray(predict(X))
    several = labels.ndim == 2 and labels.shape[1] > 1  # several labels at once, a column each
    return labels if several else labels.reshape(-1, 1) == np.array(classes)


def converted(predict: Predict, convert: Predict, X: Any) -> Any:
    """The model's answer on another scale. It is no lambda, so that an explainer can be pickled."""
    return convert(predict(X))


def words(text: str) -> frozenset[str]:
    """A set of names, written with spaces between them."""
    return frozenset(text.split())


def known_class(model: object, known: Mapping[str, Collection[str]]) -> type | None:
    """The class, of those `known` by library, that the model is or derives from and still predicts like."""
    for cls in type(model).__mro__:
        if cls.__name__ in known.get(cls.__module__.partition(".")[0], ()):
            own = [vars(model), *(vars(other) for other in type(model).__mro__ if other not in cls.__mro__)]
            for name in (name for names in own for name in names if not name.startswith(SET_UP_METHODS)):
                is_method = callable(found := getattr(cls, name, None)) or isinstance(found, property)
                if is_method and getattr_static(model, name) is not getattr_static(cls, name):
                    raise Declined(
                        f"This {type(model).__name__} replaces the method {name!r} of {cls.__name__}, "
                        "so it may compute something else."
                    )
            return cls
    return None


def switched_on(settings: Mapping[str, Any]) -> list[str]:
    return [name for name, value in settings.items() if value is not None and value is not False]


def require_known(found: Iterable[Any], known: Collection[Any], start_of_reason: str) -> None:
    if unknown := [name for name in found if name not in known]:
        raise Declined(f"{start_of_reason} {quoted(unknown)}, which this version of shapwidget doesn't know.")


def require_settings(model: Any, known: Collection[str], *classes: Any) -> None:
    """Decline a model if a setting of its scikit-learn `classes` is new to us, and is not switched off."""
    settings = {name: getattr(model, name, None) for cls in classes for name in cls._get_param_names()}
    require_known(switched_on(settings), known, f"This {type(model).__name__} has the setting")


@dataclass
class Encoding:
    """From a model's input to the floats that it computes with. A subclass adds a library's own rules."""

    dtype: type = np.float64
    blank: float = 0.0  # what an entry that a sparse table leaves out stands for

    def categories(self, table: Any) -> Mapping[int, Any]:
        """By column position, the categories that the model numbers 0, 1, 2 … Any other is missing.

        None stands for a label that is not known.
        """
        return {}

    def as_input(self, values: Array) -> Any:
        """A row of zeros, changed so that the model accepts it. PathExplainer asks about one such row."""
        return values

    def fitted_dtypes(self, rows: pd.DataFrame) -> Mapping[int, Any]:
        """By position, the dtypes that the model needs and that these rows (a Series, dict or list) lost."""
        return {}

    def __call__(self, table: Any, used: Array) -> Array:
        """Rows × the `used` columns, with NaN for a missing value."""
        if issparse(table):
            return self._filled_out(table.tocsc()[:, used].tocoo())
        if _is_plain(rows := as_frame(table)):
            return np.asarray(rows.to_numpy(dtype=self.dtype)[:, used])
        rows, categories = rows.take(used, axis=1), self.categories(table)
        for j in np.flatnonzero(np.isin(used, list(categories))).tolist():
            # A dict matches True with 1.0, as a model that turned its categories into floats does.
            position = {value: code for code, value in enumerate(categories[used[j]])}
            codes, values = pd.factorize(rows.iloc[:, j])  # a missing value gets −1, the last of the list
            rows.isetitem(j, np.array([*(position.get(value, np.nan) for value in values), np.nan])[codes])
        if not _is_plain(rows):
            rows = rows.astype(object).where(rows.notna(), np.nan)  # pd.NA has no float of its own
        return rows.to_numpy(dtype=self.dtype)

    def _filled_out(self, stored: Any) -> Array:
        if stored.shape[0] * stored.shape[1] > MAX_DENSE_CELLS:
            raise Declined(
                f"The model uses {stored.shape[1]:,} columns of a sparse table of {stored.shape[0]:,} rows. "
                f"That is over {MAX_DENSE_CELLS:,} cells: use fewer rows."
            )
        stored.sum_duplicates()
        values: Array = np.full(stored.shape, self.blank, dtype=self.dtype, order="F")
        values[stored.row, stored.col] = stored.data
        return values


def _is_plain(rows: pd.DataFrame) -> bool:
    return all(isinstance(dtype, np.dtype) and dtype.kind != "O" for dtype in rows.dtypes)


def as_frame(table: Any) -> pd.DataFrame:
    if isinstance(table, np.ndarray):
        return pd.DataFrame(table, copy=False)
    return table if isinstance(table, pd.DataFrame) else to_frame(table, "The model's input")[0]


def category_columns(table: Any) -> dict[int, "pd.Index[Any]"]:
    """The categories of each column of dtype "category", by its position."""
    dtypes: Any = [] if issparse(table) else as_frame(table).dtypes
    return {j: each.categories for j, each in enumerate(dtypes) if isinstance(each, pd.CategoricalDtype)}
