"""The "tree" method: from the user's rows, through a pipeline's steps, to the algorithm in trees/."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from shapwidget.games.game import Orders
from shapwidget.models import libraries
from shapwidget.models.frames import Floats
from shapwidget.models.libraries.meta_estimators import Steps, last_step, terms_of, unwrap
from shapwidget.models.libraries.protocol import Declined, Encoding
from shapwidget.models.methods.protocol import Method, Problem, ShapValues, require_additive
from shapwidget.models.predictor import Predictor
from shapwidget.trees import NONE, CategorySets, Ensemble, Nodes, TreeSolver


class Member(NamedTuple):
    """`weight` times one library's trees, behind some steps."""

    steps: Steps
    ensemble: Ensemble
    weight: float

    def columns(self, table: Any) -> Floats:
        return self.ensemble.columns(self.steps(table))


class TreeModel:
    """A copy of a model of `n_features` columns, as one ensemble for the output at `target_index`."""

    def __init__(self, model: Any, target_index: int, n_features: int) -> None:
        pipelines, models, weights = zip(*terms_of(model), strict=True)
        read = [libraries.read_trees(last, target_index) for last in models]
        self.members = list(map(Member, (Steps(some, n_features) for some in pipelines), read, weights))
        # True for voting and bagging, whose members are joined into a new ensemble.
        self._is_sum = models[0] is not last_step(unwrap(model))
        self.ensemble = _weighted_sum(self.members) if self._is_sum else read[0]
        # For each of `columns`, the model's own column.
        sources = np.concatenate([steps.sources[trees.used] for steps, trees, _ in self.members])
        self.sources = sources[self.ensemble.used] if self._is_sum else sources

    def matched_to(self, predictor: Predictor) -> "TreeModel":
        """Decline unless the trees add up to the predictor's output. For a first class, flip their sign."""
        require_additive(predictor, bool(self.ensemble.link))
        if predictor.is_opposite_class:
            self.ensemble.negate()
        return self

    def columns(self, table: Any) -> Floats:
        """The model's input as the trees see it: columns × rows."""
        each = [member.columns(table) for member in self.members]
        return self.ensemble.columns(np.vstack(each).T) if self._is_sum else each[0]


def _weighted_sum(members: list[Member]) -> Ensemble:
    """All the members' trees. Each keeps columns of its own, as libraries round and code them differently."""
    parts, sets, first_node, first_column = [], {}, 0, 0
    for _, trees, weight in members:
        if trees.link:
            raise Declined(f"A member's objective, {trees.link!r}, changes the sum of its trees.")
        splits, sizes = trees.splits, np.diff(trees.roots, append=len(trees.value))
        right, left = np.where(trees.is_leaf, NONE, trees.children.T - trees.roots.repeat(sizes))
        questions = splits.column + first_column, splits.threshold.astype(float), splits.missing_left
        values = weight * trees.value
        parts.append((sizes, left, right, values, trees.weight, *questions, splits.zero_is_missing))
        for node in np.flatnonzero(splits.category_set != NONE).tolist():
            bits = np.unpackbits(splits.members[splits.category_set[node]], bitorder="little")
            sets[first_node + node] = np.flatnonzero(bits)
        first_node, first_column = first_node + len(left), first_column + len(trees.used)
    fields: list[Any] = [np.concatenate(field) for field in zip(*parts, strict=True)]
    fields.insert(-1, CategorySets.of(sets))  # now they are the fields of `Nodes`, in its order
    offset = sum(weight * trees.offset for _, trees, weight in members)
    tolerance = max(trees.tolerance for _, trees, _ in members)
    return Ensemble(Nodes(*fields), Encoding(), n_outputs=1, offset=offset, tolerance=tolerance)


class TreeMethod(Method):
    name, reads_model = "tree", True

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        predictor, background = problem.predictor, problem.predictor.background
        trees = TreeModel(predictor.model, predictor.target_index, len(background.columns))
        self.trees, self.tolerance = trees.matched_to(predictor), trees.ensemble.tolerance
        players = problem.player_of_column[background.model_order][trees.sources]
        columns = self._columns(background.frame)
        self._solver = TreeSolver(trees.ensemble, players, problem.n_players, columns, problem.n_jobs)

    def predict(self, rows: pd.DataFrame) -> Floats:
        return self.trees.ensemble.predict(self._columns(rows))

    def shap_values(self, rows: pd.DataFrame) -> ShapValues:
        return ShapValues(self._solver.shap_values(self._columns(rows)))

    def interactions(self, rows: pd.DataFrame) -> Floats:
        return self._solver.interactions(self._columns(rows))

    def payoff_table(self, row: pd.DataFrame) -> Floats:
        return self._solver.payoff_table(self._columns(row))

    def values_along(self, row: pd.DataFrame, orders: Orders) -> Floats:
        return self._solver.values_along(self._columns(row), orders)

    def _columns(self, rows: pd.DataFrame) -> Floats:
        return self.trees.columns(self.problem.predictor.background.for_model(rows))
