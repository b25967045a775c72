"""To and from the shap library's Explanation. Only `to_shap` imports shap."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from shapwidget.display import cell, number, say_count
from shapwidget.display.model_labels import OutputPosition
from shapwidget.models.frames import column_names, package_of, to_frame
from shapwidget.models.outputs import choose_target

KEEP_THE_SUM = ("__getitem__", "sample", "mean", "sum", "__add__", "__sub__", "__mul__", "__truediv__")


def to_shap(values: pd.DataFrame, base_value: float, data: Any, groups: Mapping[str, Any]) -> Any:
    """shap colours by floats, so a label becomes its code. What is no number is also given as text."""
    import shap

    given = {}
    if data is not None:
        columns = [_numbers_and_texts(data[list(names)]) for names in groups.values()]
        given["data"] = np.column_stack([numbers for numbers, _ in columns])
        shown = np.array([texts for _, texts in columns], dtype=object).T
        if any(isinstance(text, str) for text in shown.flat):
            given["display_data"] = shown
    base_values = np.full(len(values), base_value)
    return shap.Explanation(values.to_numpy(copy=True), base_values, feature_names=list(groups), **given)


def _numbers_and_texts(columns: pd.DataFrame) -> tuple[Any, list[Any]]:
    if (width := columns.shape[1]) > 1:
        return np.full(len(columns), np.nan), [say_count("{n} column", "{n} columns", width)] * len(columns)
    column = columns.iloc[:, 0].infer_objects()
    if column.dtype.kind in "iuf":
        numbers = column.to_numpy(dtype=float, na_value=np.nan)
        return numbers, [cell(None) if np.isnan(x) else x for x in numbers]
    texts = [cell(x) for x in column]
    sortable = column.mask(column.notna(), texts) if pd.api.types.is_object_dtype(column) else column
    codes = column if column.dtype.kind == "b" else sortable.astype("category").cat.codes
    return np.where(column.isna(), np.nan, codes.to_numpy(dtype=float, na_value=np.nan)), texts


def from_shap(explanation: Any, target: Any) -> tuple[Any, float, Any, Any]:
    """The values, the base value, the data and the target, as `Explanation` takes them."""
    if package_of(explanation) != "shap" or not hasattr(explanation, "base_values"):
        raise TypeError(
            f"from_shap takes what a shap explainer returns when it is called, as in explainer(X), not a "
            f"{type(explanation).__name__}. For plain numbers, use Explanation(values, base_value, data)."
        )
    if explanation.base_values is None:
        raise ValueError("This shap Explanation has no base_values. Give the whole result of explainer(X).")
    if callable(np.ravel(explanation.base_values)[0]):
        raise ValueError(
            "These values split a loss, as with model_output='log_loss', so each label has a base value "
            "of its own. from_shap takes the SHAP values of predictions."
        )
    values, base = np.asarray(explanation.values), np.asarray(explanation.base_values, dtype=float)
    names = explanation.feature_names
    data = explanation.data if explanation.display_data is None else explanation.display_data
    if values.dtype == object or values.ndim not in (1, 2, 3) or isinstance(names, str):
        raise ValueError(
            "from_shap takes the SHAP values of a table's rows, with all their features. These are of text, "
            "images, interactions or one feature."
        )

    one_row = _is_one_row(values, base, data, names, explanation.output_names)
    values = values[None] if one_row else values
    if values.ndim > 3 or (values.ndim == 3 and not _is_by_output(values, base)):
        raise ValueError("These are interaction values. Call shap's explainer without interactions=True.")
    values = np.atleast_3d(values)
    _require_whole(explanation.op_history, values.shape[1])
    outputs = values.shape[2]
    labels = np.ravel(explanation.output_names).tolist()[:outputs] if outputs > 1 else []
    by_position = len(labels) < outputs or (isinstance(target, int | np.integer) and target not in labels)
    choices = [*map(OutputPosition, range(outputs))] if by_position else labels
    target, position = choose_target(target, choices, False, False)

    base = base.reshape(-1, outputs)[:, position]
    if np.ptp(base) > 1e-6 * np.abs([*base, np.abs(values).max()]).max():
        raise ValueError(
            f"The rows have different base values, from {number(base.min())} to {number(base.max())}, so "
            "they are of different games. Convert the rows of one explainer at a time."
        )
    index = data.index if isinstance(data, pd.DataFrame) else None
    table = pd.DataFrame(values[:, :, position], index)
    table.columns = column_names(table.columns if names is None else names)
    if data is not None:
        data = to_frame(data, "data")[0].set_axis(table.columns, axis=1).set_axis(table.index)
        # Where shap holds a missing value as a number, the text shown for it is no label.
        if explanation.display_data is not None and np.asarray(explanation.data).dtype.kind == "f":
            data = data.mask((data == cell(None)) & np.isnan(np.reshape(explanation.data, data.shape)))
        data = data.infer_objects()
    return table.iloc[0] if one_row else table, float(base[0]), data, target


def _require_whole(history: list[Any], width: int) -> None:
    """shap records what was done to its values. Some steps leave values that add up to no prediction."""
    before = history[0].prev_shape[:2][-1] if history else width
    changes = [step.name for step in history if step.name not in KEEP_THE_SUM]
    if changes or before != width:
        cause = f"has been through {changes[0]}" if changes else f"has {width} of its {before} features"
        raise ValueError(
            f"This shap Explanation {cause}, so its values no longer add up to a prediction. Convert the "
            "whole result of explainer(X). Its .values is then a DataFrame, from which you can pick."
        )


def _is_one_row(values: Any, base: Any, data: Any, names: Any, outputs: Any) -> bool:
    """A flat table may be rows × features, or one row's features × outputs."""
    if values.ndim == 1:
        return True
    if data is not None:
        return np.ndim(data) == 1
    if values.ndim == 2 and values.shape[0] != values.shape[1]:
        names_each_line = names is not None and len(names) == len(values)
        return names_each_line or bool(base.shape == values.shape[1:] and np.ptp(base) > 0)
    return values.ndim == 2 and np.ndim(outputs) == 1 and len(outputs) == values.shape[1] > 1


def _is_by_output(values: Any, base: Any) -> bool:
    """Interaction values are square and symmetric, which several outputs' values hardly are."""
    symmetric = values.shape[1] == values.shape[2] > 1 and np.allclose(values, values.mT, atol=1e-5)
    return base.size % values.shape[2] == 0 and not symmetric
