"""A hybrid row mixes a row with a background row, so each column needs a dtype that holds both.

`in_dtypes_of` is the usual choice. If a model notices it, checks.py tries `other_dtypes`.
"""

from collections.abc import Iterator
from contextlib import suppress
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from shapwidget.display import quoted


def differing_dtypes(rows: pd.DataFrame, background: pd.DataFrame) -> dict[str, tuple[Any, Any]]:
    """The columns whose dtypes differ, each with the rows' dtype and the background's."""
    return {
        name: (has, wanted)
        for name, has, wanted in zip(rows.columns.tolist(), rows.dtypes, background.dtypes, strict=True)
        # Unordered categories count as equal in any order, though their codes differ.
        if has != wanted
        or (isinstance(has, pd.CategoricalDtype) and not has.categories.equals(wanted.categories))
    }


def in_dtypes_of(rows: pd.DataFrame, background: pd.DataFrame) -> pd.DataFrame:
    """Where a value doesn't fit, such as 2.5 in a column of integers, the dtype widens to hold it."""
    differing = differing_dtypes(rows, background).items()
    return with_columns(rows, {name: cast_column(rows[name], wanted) for name, (_, wanted) in differing})


def with_columns(frame: pd.DataFrame, columns: dict[str, Any]) -> pd.DataFrame:
    """As `assign`, in time that is in proportion to the number of columns."""
    if not columns:
        return frame
    return pd.DataFrame(dict(frame.items()) | columns, frame.index)


def cast_column(column: "pd.Series[Any]", dtype: Any) -> Any:
    """The column's values in `dtype`, or failing that in the nearest dtype that changes none of them."""
    # The common case, kept quick: X.iloc[0] has turned the integers into floats.
    if column.dtype == np.float64 and isinstance(dtype, np.dtype) and dtype.kind == "i":
        with np.errstate(invalid="ignore"):
            if ((whole := column.to_numpy().astype(dtype)) == column.to_numpy()).all():
                return whole
    if dtype.kind == "M" and column.isna().all():
        return pd.Series(pd.NaT, column.index, dtype=dtype)
    if dtype.kind == "M" and column.dtype.kind == "O":
        column = _as_dates(column, getattr(dtype, "tz", None))
    values, missing = column.to_numpy(dtype=object, copy=True), column.isna().to_numpy()
    present = values[~missing]
    if isinstance(dtype, pd.CategoricalDtype):
        unseen = pd.unique(present[dtype.categories.get_indexer(pd.Index(present, dtype=object)) < 0])
        labels = pd.Index([*dtype.categories, *unseen]) if len(unseen) else dtype.categories
        codes = labels.get_indexer(pd.Index(values, dtype=object))
        return pd.Categorical.from_codes(codes, labels, dtype.ordered)

    candidates = [dtype]
    if pd.api.types.is_numeric_dtype(dtype):
        objects: Any = present if column.dtype.kind == "O" else []
        if text := [x for x in objects if not isinstance(x, Number | np.bool_)]:
            raise ValueError(
                f"The column {column.name!r} holds numbers, but got {quoted(text, 3)}. "
                "Give numbers, or NaN for a gap."
            )
        wider = ["int64", "float64"] if isinstance(dtype, np.dtype) else ["Int64", "Float64"]
        candidates += wider if dtype.kind in "biu" else wider[1:]
    if not pd.api.types.is_object_dtype(dtype):
        values[missing] = [
            x if isinstance(x, float) else np.nan for x in values[missing]
        ]  # any dtype takes NaN
    for candidate in candidates:
        with suppress(TypeError, ValueError, OverflowError), np.errstate(all="ignore"):
            cast = pd.Series(values, column.index, dtype=object).astype(candidate)
            if (cast.isna() == missing).all() and (cast.to_numpy(dtype=object)[~missing] == present).all():
                return cast
    return column.astype(object)


def _as_dates(column: "pd.Series[Any]", zone: Any) -> "pd.Series[Any]":
    """Dates typed as text. Only the ISO form is taken, as 03/04 is another day in another country."""
    try:
        dates = pd.to_datetime(column, format="ISO8601")
    except (TypeError, ValueError):
        raise ValueError(
            f"The column {column.name!r} holds dates, but got {quoted(column, 3)}. "
            "Give dates, or text such as '2020-03-31'."
        ) from None
    return dates if dates.dt.tz else dates.dt.tz_localize(zone)


def deliberate_dtypes(rows: pd.DataFrame, background: pd.DataFrame, is_table: bool) -> list[str]:
    """The columns whose dtype the user chose, and the model may notice. A dict or a list has none."""

    def matters(name: str, has: Any, wanted: Any) -> bool:
        if isinstance(wanted, pd.CategoricalDtype):  # categories go by label
            return False
        if pd.api.types.is_object_dtype(has):
            return is_table and isinstance(wanted, pd.StringDtype) and bool(rows[name].isna().any())
        return is_table or (has.kind == "f" and has.itemsize < 8)

    return [name for name, dtypes in differing_dtypes(rows, background).items() if matters(name, *dtypes)]


def other_dtypes(rows: pd.DataFrame, background: pd.DataFrame, own: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """For a model that notices the dtypes of `in_dtypes_of`: the rows in other dtypes to try."""
    widened, dtypes = differing_dtypes(rows, background), background.dtypes
    floats = [name for name, (has, _) in widened.items() if has == np.float64]
    if floats:
        yield rows.astype({name: dtypes[name] if dtypes[name].kind == "f" else np.float32 for name in floats})
    if whole := [name for name in floats if background[name].dtype.kind in "biu"]:
        yield with_columns(rows, {name: _with_whole_numbers(rows[name], dtypes[name]) for name in whole})
    # The background takes on the rows' own dtypes, if no more than its floats' last digits are lost.
    theirs = differing_dtypes(own, background).items()
    fits = (has.kind == "f" or cast_column(background[name], has).dtype == has for name, (has, _) in theirs)
    if theirs and all(fits):
        yield own


def _with_whole_numbers(column: "pd.Series[Any]", dtype: Any) -> "pd.Series[Any]":
    values = [dtype.type(x).item() if x.is_integer() else x for x in column.tolist()]
    return pd.Series(values, column.index, dtype=object)
