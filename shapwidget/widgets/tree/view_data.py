"""What the browser needs to draw one tree, for any set of fixed features."""

from math import isclose
from typing import Any

import numpy as np
import pandas as pd

from shapwidget.display import cell, marked, say, without_noise
from shapwidget.engine.fast import shapley
from shapwidget.games import Game
from shapwidget.models import Explainer, OneTree, PathExplainer
from shapwidget.widgets.encoding import encode_output
from shapwidget.widgets.tree.flow import Flow

MAX_DEPTH, MAX_LEAVES = 5, 16


class TreeViewData:
    """`data` is the `TreeData` of js/src/tree/traits.ts. `values` has the tree's SHAP values in each game."""

    def __init__(self, explainer: Explainer | PathExplainer, row: Any, number: int) -> None:
        if not isinstance(explainer, Explainer | PathExplainer):
            raise TypeError(
                f"TreeWidget takes an explainer, not a {type(explainer).__name__}. "
                "Write sw.TreeWidget(sw.Explainer(model, X), X.iloc[0])."
            )
        self.game = game = explainer.game(row)
        self._tree = tree = OneTree(explainer, row, number)
        _require_drawable(tree, number)
        self.players = list(dict.fromkeys(node.player for node in tree.nodes if node.player is not None))
        tables = [row, explainer.background] if isinstance(explainer, Explainer) else [row]
        games = ["background", "training"] if isinstance(explainer, Explainer) else ["training"]
        self._answers = np.hstack([tree.answers(rows) for rows in tables])
        self._missing_says_yes = np.hstack([tree.missing(rows) for rows in tables]) & self._answers
        flow = Flow(tree.nodes, self.players, self._answers)

        # A forest's tree shows its own prediction. A booster's shows what it adds, after the learning rate.
        is_mean = not tree.offset and isclose(abs(tree.scale) * tree.n_trees, 1)
        factor = round(tree.scale * tree.n_trees) if is_mean else tree.scale
        leaves = {i: factor * node.value for i, node in enumerate(tree.nodes) if node.value is not None}
        self.values: dict[str, pd.Series[float]] = {}
        for follows in games:
            values = shapley(Game.from_array(flow.payoffs(leaves, follows), self.players))
            self.values[follows] = without_noise(values, max(map(abs, leaves.values())))
        self.data = {
            "title": game.title,
            "output": encode_output(game),
            "model": {"tree": int(number), "trees": tree.n_trees, "isMean": is_mean, "offset": tree.offset},
            "weighs": tree.weight_kind,
            "features": [{"name": name, "value": self._value_of(name)} for name in self.players],
            "unusedFeatures": len(game.players) - len(self.players),
            "nodes": [
                {
                    "value": leaves.get(i),
                    "split": None if i in leaves else self._split(i),
                    "weight": node.weight,
                    "asked": flow.asked(i),
                    "reach": {follows: flow.reach(i, follows) for follows in games},
                }
                for i, node in enumerate(tree.nodes)
            ],
            "values": {follows: values.tolist() for follows, values in self.values.items()},
        }

    def _split(self, i: int) -> dict[str, Any]:
        node, condition = self._tree.nodes[i], self._tree.condition(i)
        if self._missing_says_yes[i].any() and condition != say("{column} is missing", column=node.column):
            condition = say("{condition} or missing", condition=condition)
        if node.player != node.column:
            condition = say("{group}: {condition}", group=node.player, condition=condition)
        return {
            "feature": self.players.index(str(node.player)),
            "transformed": None if (value := self._tree.transformed(i)) is None else _written(value),
            "condition": condition,
            "answer": bool(self._answers[i, 0]),
            "yes": node.yes,
            "no": node.no,
        }

    def _value_of(self, player: str) -> str | None:
        """The row's value as text. A group of columns has no single one."""
        column, *others = self.game.groups[player]
        return None if others else _written(self.game.row[column])


def _written(value: Any) -> str:
    return marked(value, 5) if isinstance(value, float) and pd.notna(value) else cell(value)


def _require_drawable(tree: OneTree, number: int) -> None:
    leaves = (len(tree.nodes) + 1) // 2
    if leaves == 1:
        raise ValueError(
            f"Tree {number} is a single leaf, so it has no split to draw. "
            "Choose another with tree=, or fit a model that splits."
        )
    if leaves > MAX_LEAVES or tree.depth > MAX_DEPTH:
        raise ValueError(
            f"TreeWidget draws up to {MAX_LEAVES} leaves and a depth of {MAX_DEPTH}, and tree {number} has "
            f"{leaves:,} leaves and a depth of {tree.depth}. Fit the model with max_depth=4 or less, or see "
            "this model's game in sw.OrderWidget(explainer.game(row)), which takes trees of any size."
        )
