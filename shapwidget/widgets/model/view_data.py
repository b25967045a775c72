"""What the browser needs to draw a model's explanation, and the answers to its questions."""

import json
from functools import lru_cache, partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from shapwidget.display import without_noise
from shapwidget.models import Background, Explainer, Explanation, PathExplainer, column_names, to_frame
from shapwidget.plots.dependence import strongest_interaction
from shapwidget.plots.dots import swarm
from shapwidget.plots.features import columns_by_player
from shapwidget.widgets.encoding import MAX_PLAYERS_DRAWN, encode_floats, encode_output
from shapwidget.widgets.model.columns import Column, Edit
from shapwidget.widgets.order.view_data import OrderViewData

MAX_CELLS = 2_000_000  # rows × columns
MAX_ROWS = 100_000
PARTNERS_TRIED = 15  # The colour of a dependence plot is sought among the most important columns.
MAX_COLOURS = 6


class ModelViewData:
    """`data` is the `ModelData` of js/src/model/traits.ts. Its features run from the most important down."""

    def __init__(self, explainer: Explainer | PathExplainer, X: Any) -> None:
        _check(explainer, X)
        self.explainer, self.explanation = explainer, explainer(X)[:]
        shap = self.explanation.values
        largest = shap.abs().to_numpy().max(initial=abs(self.explanation.base_value))
        self._clean = partial(without_noise, largest=largest)
        self.players = list(shap.abs().mean().sort_values(ascending=False, kind="stable").index)
        held = columns_by_player(self.explanation)
        self._form: Background | None = None
        if isinstance(explainer, Explainer):
            background = explainer.background
        else:
            background, self._form = self.explanation.data[:0], _form_of(X, self.explanation.data)
        self._background_size = len(background)
        self._owned: dict[str, list[Column]] = {}
        for player in self.players:
            names = self.explanation.groups[player]
            hot = names if len(held[player]) < len(names) else ()
            self._owned[player] = [Column(values, background, hot) for values in held[player]]
        self.columns = {column.name: column for owned in self._owned.values() for column in owned}
        self.data = self._describe(shap[self.players])
        self._orders = lru_cache(maxsize=2)(self._make_orders)

    def _describe(self, shap: pd.DataFrame) -> dict[str, Any]:
        explanation, labels = self.explanation, [str(label) for label in shap.index]
        heights = (127 * swarm(shap.to_numpy())).astype(np.int8)
        errors = None if explanation.exact else explanation.stderr
        return {
            "title": explanation.title,
            "output": encode_output(explanation),
            "base": explanation.base_value,
            "backgroundSize": self._background_size,
            "estimateOrders": explanation.orders,
            "predictions": encode_floats(explanation.predictions),
            "rowLabels": None if labels == [str(row) for row in range(len(labels))] else labels,
            "features": [
                {
                    "name": player,
                    "columns": [column.describe() for column in self._owned[player]],
                    "shap": encode_floats(self._clean(shap[player])),
                    "errors": None if errors is None else encode_floats(self._clean(errors[player])),
                    "heights": heights[:, line].tobytes(),
                    "partner": self._partner(player, shap[player].to_numpy()),
                }
                for line, player in enumerate(self.players)
            ],
        }

    def _partner(self, player: str, shap: Any) -> str | None:
        owned = self._owned[player]
        others = [column.feature for column in self.columns.values() if column not in owned]
        drawable = [other for other in others if len(other.labels) <= MAX_COLOURS][:PARTNERS_TRIED]
        partner = strongest_interaction(owned[0].feature, shap, drawable)
        return partner.name if partner else None

    def explain(self, row: int, edits: dict[str, Edit]) -> Explanation:
        return self.explainer(self._edited(row, edits))[0] if edits else self.explanation[row]

    def _edited(self, row: int, edits: Any) -> Any:
        frame: pd.DataFrame = self.explanation[[row]].data
        for name, edit in dict(edits).items():
            for column, value in self.columns[name].cells(edit).items():
                frame[column] = pd.Series([value], frame.index, dtype=object)
        return frame if self._form is None else self._form.in_same_form(frame)

    def orders(self, about: dict[str, Any]) -> OrderViewData:
        """The orders that give the SHAP values of `about`, a row with its edits."""
        return self._orders(json.dumps(about, sort_keys=True))

    def _make_orders(self, about_json: str) -> OrderViewData:
        about = json.loads(about_json)
        return OrderViewData(self.explainer.game(self._edited(**about)))

    def answer(self, question: dict[str, Any]) -> Any:
        """The SHAP values of a changed row, a row's orders, or what the view of those orders asks."""
        match question["kind"]:
            case "edited":
                edited = self.explain(**question["about"])
                return {
                    "shap": self._clean(edited.values[self.players]).tolist(),
                    "errors": None if edited.exact else self._clean(edited.stderr[self.players]).tolist(),
                    "prediction": edited.predictions,
                }
            case "orders":
                return self.orders(question["about"]).data
        return self.orders(question["about"]).answer(question)


def _form_of(X: Any, read: pd.DataFrame) -> Background:
    """With no background, only X tells which form of table the model takes. `read` is X as explained."""
    if isinstance(X, np.ndarray) or issparse(X):
        return Background(X.reshape(read.shape), None)
    is_as_read = isinstance(X, pd.DataFrame) and column_names(X.columns) == list(read.columns)
    return Background(X if is_as_read else read, None)


def _check(explainer: Explainer | PathExplainer, X: Any) -> None:
    """Refuse before the long work of explaining."""
    if not isinstance(explainer, Explainer | PathExplainer):
        raise TypeError(
            f"ModelWidget needs an Explainer, not {type(explainer).__name__!r}: "
            "call ModelWidget(sw.Explainer(model, background), X), or give it a PathExplainer."
        )
    if (n := len(explainer.players)) > MAX_PLAYERS_DRAWN:
        raise ValueError(
            f"ModelWidget draws up to {MAX_PLAYERS_DRAWN} features, and this model has {n:,}. "
            "Join some with the Explainer's groups=, or use sw.plots."
        )
    rows, width = to_frame(X, "X")[0].shape
    if rows > (most := min(MAX_ROWS, MAX_CELLS // (width or 1))):
        raise ValueError(
            f"ModelWidget draws up to {most:,} rows of {width:,} columns, and X has {rows:,}. "
            f"Give it fewer, as in X.sample({most}), or use sw.plots."
        )
