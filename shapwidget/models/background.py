"""The background: the rows that stand in for absent features, and the form that all input takes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from shapwidget.display import quoted
from shapwidget.models.dtypes import differing_dtypes, in_dtypes_of
from shapwidget.models.frames import column_names, package_of, stacked, to_frame, to_polars, to_sparse
from shapwidget.models.libraries import fitted_n_features, fitted_names

ROWS = "The data to explain"


class Background:
    """A private copy of the caller's background, and the way between their tables, ours and the model's."""

    def __init__(self, data: Any, model: Any, names: Sequence[str] | None = None) -> None:
        """`names` replace x0, x1, … as the columns of an array."""
        model = getattr(model, "__self__", model)  # model.predict knows its model
        self.frame, flat = to_frame(data, "The background")
        if self.frame.empty:
            raise ValueError(
                f"The background is empty ({len(self.frame)} rows, {self.frame.shape[1]} columns). "
                "Give it the rows that an average prediction is taken over, such as the training data."
            )
        if isinstance(data, list | tuple | Mapping):  # typed numbers are numbers, even beside a None
            numbers = self.frame.infer_objects().select_dtypes("number")
            self.frame = self.frame.astype(numbers.dtypes.to_dict())
        elif isinstance(data, np.ndarray) and data.dtype == object:  # an empty column may be for labels
            self.frame = self.frame.astype(dict.fromkeys(self.frame.columns[self.frame.isna().all()], object))
        self.columns = self.frame.columns.tolist()
        self.sparse_form = type(data)((1, 1), dtype=data.dtype) if issparse(data) else None
        array_kind = data.dtype.kind if isinstance(data, np.ndarray) else ""
        self._array_dtype = {"O": object, "U": str}.get(array_kind)
        self._polars = data.clone() if package_of(data) == "polars" else None
        labels = data.columns if isinstance(data, pd.DataFrame) else self.frame.columns
        unnamed = self.columns == column_names(range(len(self.columns)))
        if flat and unnamed and len(self.columns) not in (1, getattr(model, "n_features_in_", None)):
            raise ValueError(
                f"The background is a flat run of {len(self.columns):,} values, which may be one column or "
                "one row. Give a table: np.reshape(values, (-1, 1)) for a column, [values] for a row."
            )
        self.as_array = unnamed and (isinstance(data, np.ndarray | list | tuple) or issparse(data))
        if names and self.as_array:
            self.frame, self.columns = self.frame.set_axis(list(names), axis=1), list(names)
        self.model_order = _model_order(model, None if self.as_array else labels, len(self.columns))
        self._labels = labels[self.model_order]
        self._as_it_is = self._labels.tolist() == self.columns

    def __len__(self) -> int:
        return len(self.frame)

    def read(self, data: Any) -> tuple[pd.DataFrame, bool]:
        """`data` with the background's columns, and whether it was given as a single row."""
        frame, one_row = to_frame(data, ROWS, self.columns)
        require_rows(frame)
        if self.sparse_form is not None and isinstance(data, np.ndarray):
            frame = frame.astype(np.float32 if data.dtype == np.float32 else np.float64)
            frame = frame.mask(frame == 0, -0.0)  # a dense array has no blanks: its zeros are stored
        return frame.reindex(columns=self.frame.columns), one_row

    def in_same_form(self, frame: pd.DataFrame) -> Any:
        """Rows with the background's columns in order, as the model takes them."""
        return self.for_model(in_dtypes_of(frame.set_axis(self.columns, axis=1), self.frame))

    def lacks_blanks_of(self, data: Any) -> bool:
        """Whether `data` is sparse and the background is not."""
        return issparse(data) and self.sparse_form is None

    def followed_by(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The background and then `rows`, in the dtypes of `rows`, which must hold both."""
        widened = {name: wide for name, (wide, _) in differing_dtypes(rows, self.frame).items()}
        return stacked(self.frame.astype(widened) if widened else self.frame, rows)

    def for_model(self, frame: pd.DataFrame, copy: bool = True) -> Any:
        """The rows in the form that the caller gave the background in. The model is free to write on them."""
        if self.sparse_form is not None:
            return to_sparse(frame, like=self.sparse_form)
        if self.as_array:
            (array := frame.to_numpy(self._array_dtype, copy=copy)).flags.writeable = True
            return array
        if not self._as_it_is:
            frame = frame.take(self.model_order, axis=1).set_axis(self._labels, axis=1)
        if self._polars is not None:
            return to_polars(frame, like=self._polars)
        given = frame.copy(deep=copy)
        given.index = pd.RangeIndex(len(given))
        return given


def require_rows(frame: pd.DataFrame) -> None:
    if not len(frame):
        raise ValueError(f"{ROWS} has no rows. Give it at least one.")


def fitted_positions(model: Any, labels: Any, what: str) -> list[int] | None:
    """Where each column that the model was fitted on stands among `labels`. None if it has no names."""
    place = {str(label): i for i, label in enumerate(labels)}
    if (names := fitted_names(model, list(place))) is None:
        return None
    if missing := [name for name in names if name not in place]:
        raise KeyError(
            f"{what} lacks the column {quoted(missing)}, which the model was fitted on. "
            f"It has {quoted(place)}."
        )
    return [place[name] for name in names]


def _model_order(model: Any, labels: Any, width: int) -> list[int]:
    if labels is None or (order := fitted_positions(model, labels, "The background")) is None:
        if (fitted := fitted_n_features(model) or width) != width:
            raise ValueError(
                f"The model was fitted on {fitted} columns, but the background has {width}. "
                "Give it the same ones."
            )
        return list(range(width))
    if extra := [str(labels[i]) for i in sorted(set(range(width)) - set(order))]:
        raise ValueError(f"The model was not fitted on {quoted(extra)}. Drop that from the background.")
    return order
