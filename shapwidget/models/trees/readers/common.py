"""What the readers share."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from shapwidget.models.trees.form import Array


def margin_of(output: int, n_margins: int, is_classifier: bool) -> tuple[int, int]:
    """Which margin explains `output`, and its sign. Two classes share one: that of the second."""
    if is_classifier and n_margins == 1:
        return 0, 1 if output else -1
    return output, 1


def floats(
    rows: pd.DataFrame, dtype: type = np.float64, categories: Mapping[int, Any] | None = None
) -> Array:
    """Rows as floats, with NaN for a missing value.

    `categories` lists, by column position, the values that the model was trained on. Such a column
    becomes positions in that list, and any other value counts as missing.
    """
    if categories:
        rows = rows.copy(deep=False)
        for j, seen in categories.items():
            codes = pd.Index(seen).get_indexer(pd.Index(rows.iloc[:, j].to_numpy()))
            rows.isetitem(j, np.where(codes < 0, np.nan, codes))
    if not all(isinstance(kind, np.dtype) and kind != object for kind in rows.dtypes):
        rows = rows.astype("Float64")  # pd.NA has no float of its own
    return rows.to_numpy(dtype=dtype, na_value=np.nan)


def category_columns(rows: pd.DataFrame) -> list[int]:
    return [j for j, kind in enumerate(rows.dtypes) if isinstance(kind, pd.CategoricalDtype)]
