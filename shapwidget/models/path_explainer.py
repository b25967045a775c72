"""`PathExplainer`: the path-dependent game of a tree model, which needs no background.

It reads the trees once. Each call then checks its rows and its results as `Explainer` does.
"""

import pickle
import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import astuple
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from shapwidget.display import number, say
from shapwidget.display.model_labels import absent_feature, caption
from shapwidget.games.coalitions import group
from shapwidget.models.background import ROWS, fitted_positions, require_rows
from shapwidget.models.dtypes import cast_column
from shapwidget.models.explainer import BaseExplainer
from shapwidget.models.frames import column_names, package_of, read_table, to_frame
from shapwidget.models.libraries import fitted_n_features, fitted_names, library_of
from shapwidget.models.libraries.meta_estimators import last_step, terms_of, unwrap
from shapwidget.models.libraries.protocol import NOT_FITTED, Declined
from shapwidget.models.methods.choice import MethodChoice
from shapwidget.models.methods.protocol import Method, Problem
from shapwidget.models.methods.tree import TreeMethod, TreeModel
from shapwidget.models.prediction_games import PathGame, PredictionGame
from shapwidget.models.predictor import IF_REFITTED, Predictor
from shapwidget.trees import TreeSolver

ANY_MODEL = "sw.Explainer(model, background) takes any model."


class PathExplainer(BaseExplainer):
    """Explains a tree model by the path-dependent game, as `shap.TreeExplainer(model)` does.

    There is no background. At a split on an absent feature, both branches count, each by the
    training weight that took it. That is another game than `Explainer`'s, so it has other SHAP values.
    They are exact for any number of features, and on the scale on which the trees add up.

    Parameters
    ----------
    model : fitted model
        Any model that `Explainer` solves by the tree method: a tree, a forest or a boosted model, also at
        the end of a pipeline whose steps keep the columns apart.
    background : None
        Leave it out. A background is refused, as it belongs to `Explainer`'s game.
    target : label, optional
        The class or output to explain. By default, a binary model's second class.
    title, units : str
        For tables, plots and widgets.

    Attributes
    ----------
    base_value : float
        v(∅): the mean of the leaves, by their training weights.
    players : tuple of str
        The model's columns. If it has no names for them, they take those of the rows that are explained.
    scale, target, scale_label
        What is explained.

    Examples
    --------
    >>> from sklearn.tree import DecisionTreeRegressor
    >>> X, y = sw.datasets.boston()
    >>> paths = sw.PathExplainer(DecisionTreeRegressor(max_depth=2).fit(X[["RM", "LSTAT"]], y))
    >>> paths(X.iloc[0]).values.round(4).to_dict()
    {'RM': -2.3425, 'LSTAT': 3.1595}
    """

    method, _game_kind = "tree", PathGame.kind

    def __init__(
        self, model: Any, background: None = None, *, target: Any = None, title: str = "", units: str = ""
    ) -> None:
        if background is not None:
            raise TypeError(
                "A PathExplainer takes no background. With one, the game is another: "
                "use sw.Explainer(model, background)."
            )
        self._model, model = model, unwrap(model)
        library_of(last := last_step(model)).require_usable(last)
        if isinstance(last, type) or (hasattr(last, "fit") and not fitted_n_features(last)):
            raise ValueError(NOT_FITTED)
        self.players = tuple(fitted_names(model, []) or column_names(range(fitted_n_features(model))))
        self._fingerprint = _fingerprint(model)
        self._trees, output = self._read_trees(target)
        super().__init__(output, title, units)
        self._solver = TreeSolver(self._trees.ensemble, self._trees.sources, len(self.players), None, None)
        self.base_value = self._solver.base_value

    def game(self, row: Any, title: str | None = None) -> PredictionGame:
        """One row's prediction as a game whose players are the features.

        Parameters
        ----------
        row : Series, dict, list or table of one row
        title : str, optional
            In place of the explainer's.

        Returns
        -------
        PredictionGame
            Its `kind` is "path".

        Examples
        --------
        >>> from sklearn.tree import DecisionTreeRegressor
        >>> tree = DecisionTreeRegressor().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 8])
        >>> sw.PathExplainer(tree).game([1, 1]).to_array()
        array([2., 4., 4., 8.])
        """
        return self._game(PathGame, row, title)

    def _take_rows(self, rows: Any) -> tuple[MethodChoice, pd.DataFrame, bool]:
        """The first row stands in for a background: it shows the form in which the model takes its input."""
        self._require_unchanged()
        table, one_row = self._as_table(rows)
        predictor = Predictor(self._model, table[:1], "raw", self.target, self.players)
        choice = PathChoice(Problem(predictor, group(predictor.background.columns, {})), self)
        return choice, choice.checker.read_rows(table)[0], one_row

    def _read_trees(self, target: Any) -> tuple[TreeModel, Predictor]:
        try:
            trees = TreeModel(self._model, 0, len(self.players))
            # One made-up row shows which outputs the model has, and their scale.
            steps, ensemble, _ = trees.members[0]
            row = ensemble.encoding.as_input(np.zeros((1, len(steps.sources))))
            with warnings.catch_warnings(action="ignore"):  # that the row has no column names
                output = Predictor(next(terms_of(self._model))[1], row, "raw", target)
            if output.target_index and ensemble.n_outputs > 1:
                trees = TreeModel(self._model, output.target_index, len(self.players))
            return trees.matched_to(output), output
        except Declined as reason:
            raise ValueError(f"PathExplainer needs a sum of trees. {reason} {ANY_MODEL}") from None

    def _require_unchanged(self) -> None:
        """Predictions can't show every refit: this game also depends on the trees' shapes and weights."""
        if (now := _fingerprint(unwrap(self._model))) is None or now != self._fingerprint:
            with suppress(ValueError, IndexError):  # as when it has other columns or classes now
                if _contents(self._read_trees(self.target)[0]) == _contents(self._trees):
                    self._fingerprint = now
                    return
            raise ValueError(f"The model's trees have changed since this explainer was made. {IF_REFITTED}")

    def _as_table(self, data: Any) -> tuple[Any, bool]:
        """`data` as a table of the model's own columns, and whether it was given as a single row."""
        model, (frame, one_row) = unwrap(self._model), read_table(data, ROWS)
        require_rows(frame)
        labels: list[Any] = frame.columns.tolist()
        order: Any = None
        by_label = isinstance(data, pd.DataFrame | pd.Series) and set(self.players) <= set(map(str, labels))
        if by_label or labels != list(range(len(labels))):
            to_frame(frame[:0], ROWS)  # refuses a name that is there twice
            order = fitted_positions(model, labels, ROWS)
        if order is None and isinstance(data, Mapping) and set(labels) == set(self.players):
            order = [labels.index(player) for player in self.players]
        if order is None:  # by position
            names, order = to_frame(np.empty((0, len(labels))), ROWS, self.players)[0].columns, slice(None)
            frame = frame.set_axis(names, axis=1) if fitted_names(model, []) else frame
        if issparse(data):
            return data.reshape(frame.shape).tocsr(), one_row
        if isinstance(data, np.ndarray) and data.dtype.kind in "biuf" and not np.ma.is_masked(data):
            return data.reshape(frame.shape), one_row
        if package_of(data) == "polars" and not one_row:
            return data[:, order], False
        frame = frame.iloc[:, order]
        return frame if isinstance(data, pd.DataFrame) else self._with_fitted_dtypes(frame), one_row

    def _with_fitted_dtypes(self, rows: pd.DataFrame) -> pd.DataFrame:
        """A Series, dict, list or array of objects has lost the dtypes that the model may need."""
        rows = rows.mask(rows.map(lambda value: value is pd.NA), np.nan)  # few dtypes can hold pd.NA
        inferred, needed = rows.infer_objects(), []
        no_numbers = {j for j, dtype in enumerate(inferred.dtypes) if dtype.kind == "O"}
        for steps, trees, _ in self._trees.members:
            fitted = trees.encoding.fitted_dtypes(inferred.take(steps.sources, axis=1))
            needed += [(steps.sources[j], dtype) for j, dtype in fitted.items()]
            needed += [(j, np.dtype(object)) for j in steps.labels]
            needed += [(j, np.dtype(float)) for j in no_numbers.intersection(steps.sources)]
        # Where parts of the model differ, all can take categories, and those that take numbers take objects.
        needed.sort(key=lambda need: (need[1].name == "category", need[1].kind == "O"))
        for j, dtype in dict(needed).items():
            inferred.isetitem(j, cast_column(rows.iloc[:, j], dtype))
        return inferred

    def __repr__(self) -> str:
        sizes = say(
            "Trees: {trees}. Players: {players}. Base value: {base}.",
            trees=f"{len(self._trees.ensemble.roots):,}",
            players=f"{len(self.players):,}",
            base=number(self.base_value),
        )
        return "\n".join([caption(self.title, self.scale_label), absent_feature(PathGame.kind), sizes])


class PathMethod(TreeMethod):
    """The tree method for the path-dependent game, on the trees that a PathExplainer has read."""

    def __init__(self, problem: Problem, trees: TreeModel, solver: TreeSolver) -> None:
        players = problem.player_of_column
        if not np.array_equal(players, np.arange(len(players))):  # players have been merged
            solver = TreeSolver(trees.ensemble, players[trees.sources], problem.n_players, None, None)
        self.problem, self.trees, self._solver, self.base_value = problem, trees, solver, solver.base_value
        self.tolerance, self.largest_sum = trees.ensemble.tolerance, trees.ensemble.size


class PathChoice(MethodChoice):
    """The same checks, but a method that declines is an error: no other method solves this game."""

    def __init__(self, problem: Problem, paths: PathExplainer) -> None:
        self._paths = paths
        super().__init__(problem, "tree")

    def _first_of(self, names: list[str]) -> Method:
        return PathMethod(self.problem, self._paths._trees, self._paths._solver)

    def _on_decline(self, name: str, reason: Declined) -> NoReturn:
        raise ValueError(f"{reason} {IF_REFITTED} {ANY_MODEL}")


def _fingerprint(model: Any) -> int | None:
    """Quicker than reading the trees again. None if the model can't be pickled, as with a lambda in it."""
    with suppress(Exception):
        return hash(pickle.dumps(model))
    return None


def _contents(model: TreeModel) -> list[bytes]:
    trees = model.ensemble
    fields = [model.sources, trees.offset, trees.value, trees.weight, trees.children, *astuple(trees.splits)]
    return [np.asarray(field).tobytes() for field in fields]
