"""The two explainers. Each holds a model, ready to turn any row into a game or into its Shapley values.

From `explainer(X)` to the numbers: predictor.py makes the model one function, methods/choice.py picks a
method and runs it, checks.py holds the model to its own predictions, and explanation.py names the numbers.
"""

import pickle
import warnings
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import astuple
from numbers import Integral
from typing import Any, Literal, NoReturn, overload

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like
from scipy.sparse import issparse

from shapwidget.display import number, quoted, say
from shapwidget.display.model_labels import absent_feature, caption, scale_label
from shapwidget.engine.sampling import random_orders
from shapwidget.games.coalitions import group
from shapwidget.models.background import ROWS, cast_column, fitted_positions, require_rows
from shapwidget.models.explanation import Explanation, Interactions
from shapwidget.models.frames import Floats, column_names, package_of, read_table, to_frame
from shapwidget.models.libraries import fitted_names, fitted_width, library_of
from shapwidget.models.libraries.meta_estimators import last_step, terms_of, unwrap
from shapwidget.models.libraries.protocol import NOT_FITTED, Declined
from shapwidget.models.methods.choice import METHODS, MethodChoice
from shapwidget.models.methods.protocol import Method, Problem, ShapValues
from shapwidget.models.methods.tree import TreeMethod, TreeModel
from shapwidget.models.prediction_games import ConditionalGame, MarginalGame, PathGame, PredictionGame
from shapwidget.models.predictor import IF_REFITTED, Predictor
from shapwidget.trees import TreeSolver

MAX_INTERACTION_VALUES = 10**8  # rows × players × players
ANY_MODEL = "sw.Explainer(model, background) takes any model."


class BaseExplainer(ABC):
    """What `Explainer` and `PathExplainer` do alike: take rows, check the model, explain, make games."""

    players: tuple[str, ...]
    _game_kind: str

    def __init__(self, predictor: Predictor, title: str, units: str) -> None:
        self.scale, self.target = predictor.scale, predictor.target
        self.title, self.units = str(title or ""), str(units or "")

    @property
    def scale_label(self) -> str:
        """What the SHAP values measure, in words."""
        return scale_label(self.scale, self.target, self.units)

    def predict(self, rows: Any) -> Floats:
        """The model's predictions, on the scale that is explained.

        Parameters
        ----------
        rows : table or row
            As for calling the explainer.

        Returns
        -------
        array
            A prediction for each row.

        Examples
        --------
        >>> sw.Explainer(lambda X: 2 * X.a, {"a": [0, 2]}).predict({"a": 3}).tolist()
        [6.0]
        """
        choice, frame, _ = self._take_rows(rows)
        return choice.guard.predict(frame)

    def __call__(self, rows: Any) -> Explanation:
        """Explain some rows.

        Parameters
        ----------
        rows : table or row
            A DataFrame, an array or a sparse matrix; or one row as a Series, a dict or a list.

        Returns
        -------
        Explanation

        Examples
        --------
        >>> sw.Explainer(lambda X: 2 * X.a, {"a": [0, 2]})({"a": [3, 0]}).values["a"].tolist()
        [4.0, -2.0]
        """
        choice, frame, one_row = self._take_rows(rows)
        checked = choice.check(frame)
        method, found = choice.shap_values(checked)
        explanation = checked.explanation(method, found, self._game_kind, self.title, self.units)
        return explanation[0] if one_row else explanation

    def interactions(self, rows: Any) -> Interactions:
        """Split each SHAP value into what the feature adds together with each other one, and the rest.

        The result is exact. Tree models and linear models may have any number of players, and others 16.

        Parameters
        ----------
        rows : table or row
            As for calling the explainer.

        Returns
        -------
        Interactions
            Its `values` are rows × players × players.

        Examples
        --------
        >>> explainer = sw.Explainer(lambda X: X.a * X.b + X.a, {"a": [0], "b": [0]})
        >>> explainer.interactions({"a": [2], "b": [3]}).values.tolist()
        [[[2.0, 3.0], [3.0, 0.0]]]
        """
        choice, frame, one_row = self._take_rows(rows)
        if (size := len(frame) * len(self.players) ** 2) > MAX_INTERACTION_VALUES:
            raise ValueError(
                f"The interactions of {len(frame):,} rows and {len(self.players):,} players are "
                f"{size:,} numbers, and the limit is {MAX_INTERACTION_VALUES:,}. "
                "Explain fewer rows at a time, or use fewer players."
            )
        checked = choice.check(frame)
        method, values = choice.run(checked, lambda one: one.interactions(frame), lambda v: v.sum(axis=2))
        found = ShapValues(values.sum(axis=2))
        explanation = checked.explanation(method, found, self._game_kind, self.title, self.units)
        pairs = Interactions(values, explanation)
        return pairs[0] if one_row else pairs

    def _game(self, make: type[PredictionGame], row: Any, title: str | None) -> PredictionGame:
        choice, frame, _ = self._take_rows(row)
        if len(frame) != 1:
            raise ValueError(f"A game is about one row, but got {len(frame):,}. Pick one, as in X.iloc[0].")
        return make(choice, frame, self.title if title is None else title, self.units)

    @abstractmethod
    def _take_rows(self, rows: Any) -> tuple[MethodChoice, pd.DataFrame, bool]:
        """The method for these rows, the rows as a frame, and whether they were given as one row."""


class Explainer(BaseExplainer):
    """Split each prediction, less the mean prediction over a background, into one SHAP value a feature.

    Call it on rows for an `Explanation`. `method` then names the method in use, and `declined` holds the
    reason of each one that gave way. It also has `players`, `groups`, `base_value`, `scale` and `target`.

    Parameters
    ----------
    model : estimator, pipeline, booster or function
        It must be fitted. A function takes a table, and gives a number for each row.
    background : table
        The rows that stand in for an absent feature. All of them are used.
    output : {"raw", "prediction"}, default "raw"
        The model's own additive scale, such as log-odds, or what predict or predict_proba gives.
    target : label or int, optional
        The class or output to explain. By default, a binary model's second class.
    groups : dict, optional
        {name: columns} that join as one player. Any other column is a player of its own.
    method : {"auto", "tree", "linear", "enumerate", "sample"}, default "auto"
        "auto" takes the fastest exact method, and "sample" if there is none.
    orders, seed : int, default 100 and 0
        How many random orders "sample" plays for each background row, and which.
    n_jobs : int, optional
        The number of joblib workers. By default, the tree method uses the cores, and your model is called
        from one thread. The results are the same for any number.
    title, units : str, optional
        Shown by tables, plots and widgets.

    Examples
    --------
    >>> explainer = sw.Explainer(lambda X: 2 * X.a + X.b, background={"a": [0, 2], "b": [1, 3]})
    >>> explainer.base_value, explainer({"a": 3, "b": 1}).values.to_dict()
    (4.0, {'a': 4.0, 'b': -1.0})
    """

    _game_kind = MarginalGame.kind

    def __init__(
        self,
        model: Any,
        background: Any = None,
        *,
        output: str = "raw",
        target: Any = None,
        groups: Mapping[str, Any] | None = None,
        method: str = "auto",
        orders: int = 100,
        seed: int = 0,
        n_jobs: int | None = None,
        title: str = "",
        units: str = "",
    ) -> None:
        if background is None:
            raise TypeError(
                "Explainer(model, background) needs a background: the rows that stand in for an absent "
                "feature, such as the training data. For the game that shap.TreeExplainer(model) plays "
                "without one, use sw.PathExplainer(model)."
            )
        if not isinstance(method, str) or method not in ("auto", *METHODS):
            raise ValueError(f"method must be one of {quoted(['auto', *METHODS])}, not {method!r}.")
        if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
            raise ValueError(f"n_jobs must be a number of workers, or -1 for one a core, not {n_jobs!r}.")
        self._predictor = predictor = Predictor(model, background, output, target)
        super().__init__(predictor, title, units)
        players = group(predictor.background.columns, _with_column_names(groups))
        random_orders(len(players), orders, seed)  # refuses bad options before any long work
        self._choice = MethodChoice(problem := Problem(predictor, players, orders, seed, n_jobs), method)
        self.groups, self.players, self.base_value = dict(players), tuple(players), predictor.base_value
        self.method, self.declined = self._choice.method.name, problem.declined

    @property
    def background(self) -> pd.DataFrame:
        """A copy of the background."""
        return self._predictor.background.frame.copy()

    @overload
    def game(
        self, row: Any, title: str | None = None, *, conditional: Literal[False] = False
    ) -> MarginalGame: ...
    @overload
    def game(self, row: Any, title: str | None = None, *, conditional: bool) -> PredictionGame: ...
    def game(self, row: Any, title: str | None = None, *, conditional: bool = False) -> PredictionGame:
        """One row's prediction as a game whose players are the features.

        Parameters
        ----------
        row : Series, dict, list or a table of one row
            The row to explain.
        title : str, optional
            By default, the explainer's.
        conditional : bool, default False
            If False, v(S) is the mean prediction with the features of S set in every background row. If True,
            it is the mean over only those that already equal the row on S, which needs discrete features.

        Returns
        -------
        PredictionGame
            A `Game` that also has `row`, `rows_behind(S)`, `predictions(S)` and `explanation()`.

        Examples
        --------
        >>> twins = sw.Explainer(lambda X: X.a, {"a": [0, 1], "b": [0, 1]})
        >>> twins.game([1, 1]).value({"b"}), twins.game([1, 1], conditional=True).value({"b"})
        (0.5, 1.0)
        """
        return self._game(ConditionalGame if conditional else MarginalGame, row, title)

    def _take_rows(self, rows: Any) -> tuple[MethodChoice, pd.DataFrame, bool]:
        return self._choice, *self._choice.guard.rows(rows)

    def __repr__(self) -> str:
        facts = say(
            "Method: {method}. Players: {players}. Background rows: {rows}. Base value: {base_value}.",
            method=self.method,
            players=f"{len(self.players):,}",
            rows=f"{len(self._predictor.background):,}",
            base_value=number(self.base_value),
        )
        return "\n".join([caption(self.title, self.scale_label), facts, *self._choice.problem.notes.values()])


def _with_column_names(groups: Any) -> Any:
    """The groups, with an array's columns turned from 0, 1, … into x0, x1, …"""
    if not isinstance(groups, Mapping):
        return {} if groups is None else groups
    return {name: column_names(some if is_list_like(some) else [some]) for name, some in groups.items()}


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
        if isinstance(last, type) or (hasattr(last, "fit") and not fitted_width(last)):
            raise ValueError(NOT_FITTED)
        self.players = tuple(fitted_names(model, []) or column_names(range(fitted_width(model))))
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
        return choice, choice.guard.rows(table)[0], one_row

    def _read_trees(self, target: Any) -> tuple[TreeModel, Predictor]:
        try:
            trees = TreeModel(self._model, 0, len(self.players))
            # One made-up row shows which outputs the model has, and their scale.
            steps, ensemble, _ = trees.members[0]
            row = ensemble.encoding.as_input(np.zeros((1, len(steps.sources))))
            with warnings.catch_warnings(action="ignore"):  # that the row has no column names
                output = Predictor(next(terms_of(self._model))[1], row, "raw", target)
            if output.position and ensemble.n_outputs > 1:
                trees = TreeModel(self._model, output.position, len(self.players))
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
        rows = rows.mask(rows.map(lambda value: value is pd.NA), np.nan)  # a gap only in its own dtypes
        inferred, needed = rows.infer_objects(), []
        no_numbers = {j for j, dtype in enumerate(inferred.dtypes) if dtype.kind == "O"}
        for steps, trees, _ in self._trees.members:
            fitted = trees.encoding.fitted_dtypes(inferred.take(steps.sources, axis=1))
            needed += [(steps.sources[j], dtype) for j, dtype in fitted.items()]
            needed += [(j, np.dtype(object)) for j in steps.labels]
            needed += [(j, np.dtype(float)) for j in no_numbers.intersection(steps.sources)]
        # Where parts of the model differ, categories serve them all, and objects serve all that take numbers.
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
        if not np.array_equal(problem.owners, np.arange(len(problem.owners))):  # players have been merged
            solver = TreeSolver(trees.ensemble, problem.owners[trees.sources], problem.n_players, None, None)
        self.problem, self.trees, self._solver, self.base_value = problem, trees, solver, solver.base_value
        self.tolerance, self.largest_sum = trees.ensemble.tolerance, trees.ensemble.size


class PathChoice(MethodChoice):
    """The same checks, with no other method to give way to."""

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
