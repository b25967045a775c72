"""`Explainer` holds a model and a background, and turns any row into a game or into its Shapley values.

From `explainer(X)` to the numbers: predictor.py makes the model one function, methods/choice.py picks a
method and runs it, checks.py tests the model's own predictions, and explanation.py names the numbers.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from numbers import Integral
from typing import Any, Literal, overload

import pandas as pd
from pandas.api.types import is_list_like

from shapwidget.display import number, quoted, say
from shapwidget.display.model_labels import caption, scale_label
from shapwidget.engine.sampling import random_orders
from shapwidget.games.coalitions import group
from shapwidget.models.explanation import Explanation, Interactions
from shapwidget.models.frames import Floats, column_names
from shapwidget.models.methods.choice import METHODS, MethodChoice
from shapwidget.models.methods.protocol import Problem, ShapValues
from shapwidget.models.prediction_games import ConditionalGame, MarginalGame, PredictionGame
from shapwidget.models.predictor import Predictor

MAX_INTERACTION_VALUES = 10**8  # rows × players × players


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
        return choice.checker.predict(frame)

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
        method, values = choice.run_checked(checked, lambda one: one.interactions(frame), lambda v: v.sum(2))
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
    reason of each one that declined. It also has `players`, `groups`, `base_value`, `scale` and `target`.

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
        return self._choice, *self._choice.checker.read_rows(rows)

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
