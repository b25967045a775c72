"""SHAP values and their interactions, laid out as worked tables. Only estimates come with a `stderr`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from shapwidget.display.numbers import Notation, without_noise
from shapwidget.display.words import say, say_count
from shapwidget.display.worked_table import WorkedTable

SHOWN_ROWS, SHOWN_COLUMNS, SHOWN_FEATURES = 10, 6, 20


def one_row_table(
    values: "pd.Series[Any]",
    stderr: "pd.Series[Any] | None",
    cells: Mapping[str, str] | None,
    ends: tuple[float, float],
    notes: list[str],
    whole: bool,
) -> WorkedTable:
    """A sum from the base value to the prediction (the `ends`), with the largest SHAP values first."""
    errors = {} if stderr is None else stderr.to_dict()
    notation = Notation([*ends, *errors.values()], values)
    order = sorted(values.index, key=lambda player: -abs(notation.figure(values[player])))
    shown = order if whole or len(order) <= SHOWN_FEATURES else order[: SHOWN_FEATURES - 1]

    write, name = notation.write, say("SHAP value") if stderr is None else say("Estimate")
    rows = [[say("Feature"), say("Value"), name, say("Standard error")]]
    rows.append([say("Base value"), "", write(ends[0]), ""])
    for player in shown:
        cell = cells[player] if cells else ""
        rows.append([player, cell, write(values[player], signed=True), write(errors.get(player, 0))])
    if rest := order[len(shown) :]:
        rows.append([_others(len(rest)), "", write(values[rest].sum(), signed=True), ""])
    rows.append([say("Prediction"), "", write(ends[1]), ""])

    wanted = [True, cells is not None, True, stderr is not None]
    rows = [[text for text, keep in zip(row, wanted, strict=True) if keep] for row in rows]
    return WorkedTable(rows, footer=True, note=" ".join(notes + notation.notes))


def many_rows_table(
    values: pd.DataFrame,
    stderr: pd.DataFrame | None,
    base_value: float,
    predictions: "pd.Series[Any]",
    notes: list[str],
    whole: bool,
) -> WorkedTable:
    """A row a prediction. In a notebook, the players that matter least are added up in one column."""
    heading = list(values.columns)
    if not whole and len(heading) > SHOWN_COLUMNS:
        heading = list(values.abs().sum().nlargest(SHOWN_COLUMNS - 1).index)
        others = values.drop(columns=heading)
        values = values[heading].assign(**{"": others.sum(axis=1)})
        heading.append(_others(others.shape[1]))

    shown = len(values) if whole or len(values) <= SHOWN_ROWS else SHOWN_ROWS // 2
    head, predictions = values.head(shown), predictions.head(shown)
    notation = Notation([base_value, *predictions], head.to_numpy().ravel())
    write = notation.write
    rows = [[say("Row"), say("Base value"), *heading, say("Prediction")]]
    for (label, *of_row), prediction in zip(head.itertuples(name=None), predictions, strict=True):
        signed = [write(value, signed=True) for value in of_row]
        rows.append([str(label), write(base_value), *signed, write(prediction)])
    if shown < len(values):
        rows.append(["…"] * len(rows[0]))

    notes = [say_count("{n} row.", "{n} rows.", len(values)), *notes]
    if stderr is not None and len(values):
        notes.append(say("The largest standard error is {error}.", error=write(stderr.to_numpy().max())))
    return WorkedTable(rows, note=" ".join(notes + notation.notes))


def interactions_table(
    matrix: pd.DataFrame,
    shap_values: "pd.Series[Any] | None",
    n_rows: int,
    base_value: float,
    notes: list[str],
    whole: bool,
) -> WorkedTable:
    """The largest players first. One row comes with its `shap_values`, which the lines add up to."""
    order = matrix.abs().sum().sort_values(ascending=False, kind="stable").index
    shown = order if whole or len(order) <= SHOWN_COLUMNS + 1 else order[:SHOWN_COLUMNS]
    heading, lines = [say("Feature"), *shown], matrix.loc[shown, shown].to_numpy()
    if shap_values is None:
        about = say_count(
            "Mean absolute interaction values of {n} row.",
            "Mean absolute interaction values of {n} rows.",
            n_rows,
        )
    else:
        about = say("Exact interaction values, with half of each pair's on each side of the diagonal.")
        if len(rest := order[len(shown) :]):
            heading.append(_others(len(rest)))
            lines = np.column_stack([lines, matrix.loc[shown, rest].sum(axis=1)])
        heading.append(say("SHAP value"))
        lines = np.column_stack([lines, shap_values[shown]])
    notes = [*notes, about]
    if len(shown) < len(order):
        notes.append(say("The {shown} largest of {all} features.", shown=len(shown), all=f"{len(order):,}"))
    lines = without_noise(lines, abs(base_value))
    notation, signed = Notation([], lines.ravel()), shap_values is not None
    body = [[name, *(notation.write(x, signed) for x in lines[i])] for i, name in enumerate(shown)]
    return WorkedTable([heading, *body], note=" ".join(notes + notation.notes))


def _others(count: int) -> str:
    return say_count("{n} other", "{n} others", count)
