"""Any table (pandas, NumPy, Polars, SciPy, a dict, a list) as a DataFrame with named columns, and back."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype
from scipy.sparse import csc_array, issparse

from shapwidget.display import quoted

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Positions = NDArray[np.integer[Any]]

MAX_SPARSE_CELLS = 20_000_000  # rows × columns, as each cell gets a SHAP value


def package_of(thing: Any) -> str:
    """The package that an object's class comes from, found without importing that package."""
    return type(thing).__module__.partition(".")[0]


def to_frame(data: Any, what: str, columns: Sequence[str] | None = None) -> tuple[pd.DataFrame, bool]:
    """A copy of `data` as a DataFrame, and whether it was given as a single row.

    With `columns`, the frame has just those: matched by name, or by position if `data` has no names.
    """
    frame, one_row = read_table(data, what)
    labels: list[Any] = frame.columns.tolist()
    names = column_names(labels)
    # A pandas label such as 2 does name the column x2. An array's third column is only its third.
    by_label = isinstance(data, pd.DataFrame | pd.Series | Mapping) and set(columns or ()) <= set(names)
    if columns is not None and labels == list(range(len(labels))) and not by_label:
        if len(labels) != len(columns):
            raise ValueError(
                f"{what} has {len(labels):,} values a row, but needs {len(columns):,}: {quoted(columns)}."
            )
        names = list(columns)
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"{what} has more than one column named {quoted(twice)}. Rename or drop the extras.")
    if names != labels:
        frame.columns = pd.Index(names)
    if columns is None or set(columns) == set(names):
        return frame, one_row
    if missing := set(columns) - set(names):
        unnamed = list(columns) == column_names(range(len(columns)))
        advice = " To go with an array, whose columns have no names, give an array." if unnamed else ""
        raise KeyError(f"{what} lacks the column {quoted(sorted(missing))}. It has {quoted(names)}.{advice}")
    return frame.drop(columns=list(set(names) - set(columns))), one_row


def column_names(labels: Any) -> list[str]:
    """Players are strings. A column that is only numbered, or has a blank name, becomes x0, x1 and so on."""
    return [
        f"x{label}" if isinstance(label, int | np.integer) else str(label) or f"x{i}"
        for i, label in enumerate(labels)
    ]


def stacked(*frames: pd.DataFrame) -> pd.DataFrame:
    """Frames of the same dtypes, one below the other."""
    both = pd.concat(frames, ignore_index=True)
    if not pd.__version__.startswith("2."):
        return both
    # pandas 2 rewrites the missing values of a column that holds nothing else.
    for name in both.columns[np.any([pd.isna(frame.head(1).to_numpy()[0]) for frame in frames], axis=0)]:
        if isinstance(dtype := both[name].dtype, np.dtype):
            both[name] = pd.Series(np.concatenate([frame[name].to_numpy() for frame in frames]), dtype=dtype)
    return both


def row_of(frame: pd.DataFrame) -> "pd.Series[Any]":
    """The first row. Mixed columns stay as they are, where iloc alone would turn integers into floats."""
    first = frame.iloc[:1]
    return (first if len(set(first.dtypes)) == 1 else first.astype(object)).iloc[0].copy()


def read_table(data: Any, what: str) -> tuple[pd.DataFrame, bool]:
    """A copy of `data` with its own column labels, and whether it was given as a single row."""
    if isinstance(data, pd.DataFrame):
        return data.copy(), False
    if package_of(data) == "polars" and hasattr(data, "get_columns"):
        # Polars' own to_pandas needs pyarrow, and turns integers with nulls into floats.
        return pd.DataFrame({column.name: _column_from_polars(column) for column in data}), False
    if issparse(data):
        return _from_sparse(data, what), data.ndim == 1
    if isinstance(data, tuple) and hasattr(data, "_asdict"):  # a named tuple, as from X.itertuples()
        data = data._asdict()
    if isinstance(data, Mapping):
        if data and all(np.ndim(value) == 1 for value in data.values()):
            return pd.DataFrame({name: _column(values) for name, values in data.items()}), False
        data = pd.Series(dict(data), dtype=object)
    if isinstance(data, pd.Series):
        label = 0 if data.name is None else data.name
        return _typed(data.to_numpy()[None], [label], data.index), True
    if isinstance(data, list | tuple):
        if data and all(isinstance(row, Mapping | pd.Series) for row in data):
            rows = pd.DataFrame(list(data), dtype=object)
            return _typed(rows.to_numpy(), rows.index, rows.columns), False
        array = np.array(data, dtype=object)  # or NumPy would turn [1, "a"] into two strings
    elif hasattr(data, "__array__"):
        array = np.asarray(data.astype(float).filled(np.nan) if np.ma.is_masked(data) else data)
    else:
        raise TypeError(
            f"{what} must be a table or a row, not a {type(data).__name__}. Give a DataFrame or an array."
        )
    if array.ndim not in (1, 2):
        raise ValueError(f"{what} must be a table or a row, but has the shape {array.shape}.")
    if array.dtype.names:
        return pd.DataFrame(array, copy=True), False
    if array.dtype == object and any(isinstance(value, list | tuple) for value in array.flat):
        raise ValueError(f"{what} has rows of different lengths. Give each row one value a column.")
    return _typed(np.atleast_2d(array)), array.ndim == 1


def _column(values: Any) -> Any:
    """Left to itself, pandas would turn a None among strings into NaN."""
    has_none = isinstance(values, list | tuple | np.ndarray) and any(value is None for value in values)
    return pd.Series(values, dtype=object) if has_none else values


def _typed(cells: Any, index: Any = None, columns: Any = None) -> pd.DataFrame:
    """Objects get a dtype only if it changes none of them: a model may tell None from NaN."""
    frame = pd.DataFrame(cells, index, columns, dtype=object if cells.dtype.kind in "OU" else None, copy=True)
    if cells.dtype.kind != "O":
        return frame
    alike = "integer", "floating", "boolean", "datetime", "datetime64", "timedelta"
    each = (pd.Series(values, dtype=object, copy=True) for values in cells.T)
    typed = {i: c.infer_objects() if infer_dtype(c, skipna=False) in alike else c for i, c in enumerate(each)}
    return pd.DataFrame(typed, range(len(cells))).set_axis(frame.columns, axis=1).set_axis(frame.index)


# Polars. In a float column, a null is NaN here, and Polars' own NaN is −NaN.


def _column_from_polars(column: Any) -> Any:
    kind = type(column.dtype).__name__
    if kind in ("Categorical", "Enum"):
        return pd.Categorical(column.to_list(), column.dtype.categories.to_list() if kind == "Enum" else None)
    if column.null_count() and (column.dtype.is_integer() or kind == "Boolean"):
        return pd.array(column.to_list(), dtype=kind if column.dtype.is_integer() else "boolean")
    if kind == "Datetime" and column.dtype.time_zone:  # NumPy has it in UTC
        return pd.DatetimeIndex(column.to_numpy(), tz="UTC").tz_convert(column.dtype.time_zone)
    if column.dtype.is_float():
        values = np.where(column.is_null().to_numpy(), np.nan, column.to_numpy())
        return np.where(column.is_nan().fill_null(False).to_numpy(), -np.nan, values)
    # pandas would hold a date in seconds, which Polars doesn't take back.
    return column.to_numpy().astype("M8[ms]") if kind == "Date" else column.to_numpy(writable=True)


def to_polars(frame: pd.DataFrame, like: Any) -> Any:
    """A Polars frame, with the dtypes of the Polars frame `like` wherever they hold the values."""
    import polars as pl

    columns = []
    for name, column in frame.items():
        original = like[name]
        dtype = original.dtype
        if column.dtype.kind == "M":
            # NumPy's NaT is a time out of all range, and Polars 1 fails on it even beneath a null.
            moments, missing = pd.to_datetime(column, utc=True).dt.tz_convert(None), column.isna()
            made = pl.Series(str(name), moments.fillna(pd.Timestamp(0)).to_numpy())
            made = made.scatter(np.flatnonzero(missing), None)
            made = made.dt.replace_time_zone("UTC") if column.dt.tz else made
        elif isinstance(column.dtype, np.dtype) and column.dtype.kind != "O":
            values = column.to_numpy()
            made = pl.Series(str(name), values)
            if values.dtype.kind == "f":
                made = made.clone().scatter(np.flatnonzero(np.isnan(values) & ~np.signbit(values)), None)
        else:
            made = pl.Series(str(name), column.astype(object).where(column.notna(), None).tolist())
        if isinstance(dtype, pl.Enum):
            dtype = pl.Enum(list(column.cat.categories))
        widened = column.dtype != pd.Series(_column_from_polars(original)).dtype and column.dtype.kind in "if"
        columns.append(made if widened else made.cast(dtype))
    return pl.DataFrame(columns)


# Sparse matrices. To XGBoost a blank is missing, and a stored 0 is a number. Here they are 0.0 and −0.0.


def _from_sparse(matrix: Any, what: str) -> pd.DataFrame:
    rows, columns = matrix.shape if matrix.ndim == 2 else (1, *matrix.shape)
    if rows * columns > MAX_SPARSE_CELLS:
        raise ValueError(
            f"{what} is a sparse matrix of {rows:,} rows × {columns:,} columns, and the limit is "
            f"{MAX_SPARSE_CELLS:,} cells. Give at most {MAX_SPARSE_CELLS // columns:,} rows at a time."
        )
    stored = matrix.reshape(rows, columns).tocoo(copy=True)
    stored.sum_duplicates()
    table = np.zeros((rows, columns), np.float32 if matrix.dtype == np.float32 else np.float64)
    table[stored.row, stored.col] = np.where(stored.data == 0, -0.0, stored.data)
    return pd.DataFrame(table, copy=False)


def to_sparse(frame: pd.DataFrame, like: Any) -> Any:
    by_column = frame.to_numpy().T
    stored = np.flatnonzero((by_column != 0) | np.signbit(by_column))
    columns, rows = np.divmod(stored, len(frame))
    starts = np.searchsorted(columns, np.arange(len(by_column) + 1))
    return sparse_like(csc_array((by_column[columns, rows] + 0.0, rows, starts), shape=frame.shape), like)


def sparse_like(matrix: Any, like: Any) -> Any:
    """`matrix` in the class of the matrix `like`, and in its dtype if that holds the values."""
    with np.errstate(invalid="ignore"):
        if like.dtype.kind != "f" and ((whole := matrix.data.astype(like.dtype)) == matrix.data).all():
            matrix.data = whole
    # scikit-learn's trees take only 32-bit positions.
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return type(like)(matrix)
