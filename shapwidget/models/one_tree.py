"""One tree of an explainer's model, in the terms of its players: what a widget needs to draw it."""

from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from shapwidget.display import cell, number, say, say_count, say_list
from shapwidget.models.explainer import Explainer
from shapwidget.models.frames import Flags, Floats, Positions
from shapwidget.models.libraries.protocol import Declined
from shapwidget.models.methods.tree import Member, TreeModel
from shapwidget.models.path_explainer import PathExplainer
from shapwidget.trees import NONE


class Node(NamedTuple):
    """A split or a leaf. A row goes to `yes` if it meets the split's condition, and otherwise to `no`."""

    depth: int
    weight: float  # of the training data that reached it, as the library counts that
    value: float | None = None  # a leaf's own prediction, before the tree's `scale`
    yes: int | None = None  # a position in `nodes`
    no: int | None = None
    column: str | None = None
    player: str | None = None


class OneTree:
    """Tree `number` of the model. The model predicts `offset` plus each tree's `scale` times its leaf.

    `row` is the row that is explained. `nodes` are in order of depth, so the root is first.
    """

    def __init__(self, explainer: Explainer | PathExplainer, row: Any, number: int = 0) -> None:
        self._explainer, trees = explainer, _trees_of(explainer)
        self.n_trees, self.offset = len(trees.ensemble.roots), trees.ensemble.offset
        if not isinstance(number, Integral) or not 0 <= number < self.n_trees:
            raise ValueError(f"tree must be a whole number from 0 to {self.n_trees - 1:,}, not {number!r}.")
        member, number = [(one, k) for one in trees.members for k in range(len(one.ensemble.roots))][number]
        self._member: Member = member
        steps, ensemble, weight = member
        own_scale = float(ensemble.scales[number])
        self.scale: float = own_scale * weight
        self.weight_kind: str = ensemble.weight_kind
        table, columns = self._given(row)
        self._table: Any = table
        groups = getattr(explainer, "groups", {column: [column] for column in columns})
        owner = {column: player for player, members in groups.items() for column in members}

        self.nodes: list[Node] = []
        places, depths = [int(ensemble.roots[number])], [0]  # both grow as we walk through them
        for place, depth in zip(places, depths, strict=True):
            node = Node(depth, float(ensemble.weight[place]))
            if ensemble.is_leaf[place]:
                self.nodes.append(node._replace(value=float(ensemble.value[place]) / (own_scale or 1)))
                continue
            column = columns[steps.sources[ensemble.used[ensemble.splits.column[place]]]]
            yes = len(places)
            self.nodes.append(node._replace(yes=yes, no=yes + 1, column=column, player=owner[column]))
            places += ensemble.children[place, ::-1].tolist()
            depths += [depth + 1] * 2
        self._places: Positions = np.array(places)
        self.depth: int = depths[-1]
        self._own_values: Floats = self._values(self._table)[:, 0]

    def answers(self, rows: Any) -> Flags:
        """Nodes × rows: does the row meet the node's condition? At a leaf this means nothing."""
        values = self._values(self._given(rows)[0])
        return self._member.ensemble.splits.goes_left(values, self._places[:, None])

    def missing(self, rows: Any) -> Flags:
        """Nodes × rows: does the row lack the value that the node asks for?"""
        return np.isnan(self._values(self._given(rows)[0]))

    def transformed(self, node: int) -> float | None:
        """The explained row's value as a split on a number sees it. None if no pipeline step comes first."""
        by_number = self._member.ensemble.splits.category_set[self._places[node]] == NONE
        return float(self._own_values[node]) if self._member.steps and by_number else None

    def condition(self, node: int) -> str:
        """A split's condition as text, such as "RM ≤ 6.941". It leaves out where a missing value goes."""
        ensemble, place, column = self._member.ensemble, self._places[node], self.nodes[node].column
        position = ensemble.used[ensemble.splits.column[place]]
        if self._member.steps:
            column = say("{column} (transformed)", column=self._member.steps.name(position) or column)
        if (line := ensemble.splits.category_set[place]) != NONE:
            is_member = np.unpackbits(ensemble.splits.members[line], bitorder="little")
            codes = ensemble.codes[np.flatnonzero(is_member)]
            labels = ensemble.encoding.categories(self._member.steps(self._table)).get(position)
            members = codes if labels is None else [labels[code] for code in codes if code < len(labels)]
            names = [cell(member) for member in members if member is not None]
            if unknown := len(members) - len(names):  # CatBoost stores only hashes
                names.append(say_count("{n} unnamed category", "{n} unnamed categories", unknown))
            if not names:
                return say("{column} is missing", column=column)
            return say("{column} is {categories}", column=column, categories=say_list(names, either=True))
        threshold = ensemble.splits.threshold[place]
        threshold = np.nextafter(threshold, np.inf) if ensemble.strict else threshold
        if float(threshold) >= float(np.finfo(np.float32).max):  # every number meets the condition
            return say("{column} has a value", column=column)
        if float(threshold) <= float(np.finfo(np.float32).min):  # no number does
            return say("{column} is missing", column=column)
        # LightGBM writes 0 as 1e-35.
        exact, own = 0 if abs(threshold) < 1e-34 else float(str(threshold)), self._own_values[node]
        # Rounding must not change the answer for the explained row, nor for a whole number such as a year.
        tried = np.array([own, np.floor(exact), np.ceil(exact)], dtype=own.dtype)
        meets = np.less if ensemble.strict else np.less_equal
        for digits in range(4, 16):
            if (meets(tried, float(f"{exact:.{digits}g}")) == meets(tried, exact)).all():
                break
        return f"{column} {'<' if ensemble.strict else '≤'} {number(exact, digits)}"

    def _values(self, table: Any) -> Floats:
        """Nodes × rows: the value that the node asks for."""
        return self._member.columns(table)[self._member.ensemble.splits.column[self._places]]

    def _given(self, rows: Any) -> tuple[Any, list[str]]:
        """The rows as the model gets them, and the names of its columns."""
        choice, frame, _ = self._explainer._take_rows(rows)
        background = choice.predictor.background
        return background.for_model(frame), [background.columns[j] for j in background.model_order]


def _trees_of(explainer: Explainer | PathExplainer) -> TreeModel:
    if isinstance(explainer, PathExplainer):
        return explainer._trees
    predictor, n_features = explainer._predictor, len(explainer._predictor.background.columns)
    try:
        known = getattr(explainer._choice.method, "trees", None)
        return known or TreeModel(predictor.model, predictor.target_index, n_features).matched_to(predictor)
    except Declined as reason:
        raise ValueError(f"This explainer's model has no tree to show. {reason}") from None
