"""The games of a prediction: marginal, path-dependent and conditional. They differ in what "absent" means."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from shapwidget.display import WorkedTable, braces, say
from shapwidget.display.model_labels import absent_feature, caption, scale_label
from shapwidget.engine.fast import shapley_of_table
from shapwidget.games.coalitions import Coalition, group
from shapwidget.games.game import Game, Orders
from shapwidget.models.explanation import Explanation
from shapwidget.models.frames import Flags, Floats, row_of
from shapwidget.models.methods.choice import CheckedRows, MethodChoice
from shapwidget.models.methods.enumerate import MAX_ENUMERATED_PLAYERS
from shapwidget.models.methods.protocol import Method, ShapValues

FEWEST_MATCHES = 5  # a mean over fewer rows says little, unless the values are few and so repeat by design


class PredictionGame(Game, ABC):
    """One row's prediction as a game whose players are the features. `explainer.game(row)` makes one.

    Attributes
    ----------
    kind : str
        Which game it is: "marginal", "conditional" or "path".
    row : Series
        The row that is explained, one entry a column.
    groups : dict
        Each player's columns.
    scale, target, scale_label
        What a payoff measures, as in the explainer.
    has_rows : bool
        Whether each payoff is a mean over rows. If so, the game has `background`,
        `rows_behind(coalition)` and `predictions(coalition)`.

    Examples
    --------
    >>> game = sw.Explainer(lambda X: X.a * X.b, {"a": [0, 2], "b": [1, 3]}).game({"a": 2, "b": 3})
    >>> game.kind, game.value({"a"})
    ('marginal', 4.0)
    """

    is_prediction = True
    kind: str
    has_rows = False

    def __init__(self, choice: MethodChoice, row: pd.DataFrame, title: str, units: str) -> None:
        self._choice, self._predictor, self._row = choice, choice.predictor, row
        self.groups = dict(choice.problem.groups)
        self.scale, self.target = choice.predictor.scale, choice.predictor.target
        self._setup(list(self.groups), title, units)

    @property
    def row(self) -> "pd.Series[Any]":
        return row_of(self._row)

    @property
    def scale_label(self) -> str:
        return scale_label(self.scale, self.target, self.units)

    @abstractmethod
    def explanation(self) -> Explanation:
        """This game's Shapley values, as the explanation of one row.

        Returns
        -------
        Explanation

        Examples
        --------
        >>> game = sw.Explainer(lambda X: X.a * X.b, {"a": [0, 2], "b": [1, 3]}).game({"a": 2, "b": 3})
        >>> game.explanation().values.tolist()
        [2.0, 1.0]
        """

    def merge(self, groups: Mapping[str, Coalition]) -> "PredictionGame":
        """The same prediction, with each group joining as one player.

        Parameters
        ----------
        groups : dict
            {name: players}. Any other player stays as it is.

        Returns
        -------
        PredictionGame

        Examples
        --------
        >>> game = sw.Explainer(lambda X: X.a * X.b, {"a": [0, 2], "b": [1, 3]}).game({"a": 2, "b": 3})
        >>> game.merge({"both": ["a", "b"]}).players
        ('both',)
        """
        members = group(self.players, groups)
        columns = {name: [c for p in players for c in self.groups[p]] for name, players in members.items()}
        return type(self)(self._choice.regrouped(columns), self._row, self.title, self.units)

    def own_values(self) -> Explanation | None:
        return self.explanation()

    def _flags(self, coalition: Coalition) -> Flags:
        """For each player: is it a member?"""
        return pd.Index(self.players).isin(self.members(self.mask(coalition)))

    def _worked_table(self, whole: bool) -> WorkedTable:
        table = super()._worked_table(whole)
        note = f"{table.note} {absent_feature(self.kind)}".strip()
        return table._replace(caption=caption(self.title, self.scale_label), note=note)


class MeanOverRowsGame(PredictionGame):
    """A game in which each payoff is a mean over rows."""

    has_rows = True

    @property
    def background(self) -> pd.DataFrame:
        return self._predictor.background.frame.copy()

    def counted(self, coalition: Coalition) -> Flags:
        """For each background row: does it count in the coalition's payoff?"""
        return np.ones(len(self._predictor.background), dtype=bool)

    @abstractmethod
    def rows_behind(self, coalition: Coalition) -> pd.DataFrame:
        """The rows whose mean prediction is the coalition's payoff.

        Parameters
        ----------
        coalition : names
            The features that are present.

        Returns
        -------
        DataFrame

        Examples
        --------
        >>> game = sw.Explainer(lambda X: X.a * X.b, {"a": [0, 2], "b": [1, 3]}).game({"a": 2, "b": 3})
        >>> game.rows_behind({"a"}).to_dict("list")
        {'a': [2, 2], 'b': [1, 3]}
        """

    @abstractmethod
    def predictions(self, coalition: Coalition) -> "pd.Series[Any]":
        """The model's prediction for each of the rows behind a payoff.

        Parameters
        ----------
        coalition : names
            The features that are present.

        Returns
        -------
        Series

        Examples
        --------
        >>> game = sw.Explainer(lambda X: X.a * X.b, {"a": [0, 2], "b": [1, 3]}).game({"a": 2, "b": 3})
        >>> game.predictions({"a"}).tolist()
        [2.0, 6.0]
        """


class SolvedGame(PredictionGame):
    """A game whose payoffs and SHAP values come from a `Method`, and are checked against the model."""

    def __init__(self, choice: MethodChoice, row: pd.DataFrame, title: str, units: str) -> None:
        super().__init__(choice, row, title, units)
        self._checked = choice.check(row)
        self.is_sampled = self._checked.method.estimates

    def explanation(self) -> Explanation:
        return self._checked.explanation(*self._shap_values, self.kind, self.title, self.units)[0]

    @property
    def table_is_cheap(self) -> bool:
        is_read = self._checked.method.reads_model
        return super().table_is_cheap or (is_read and len(self.players) <= MAX_ENUMERATED_PLAYERS)

    @cached_property
    def _shap_values(self) -> tuple[Method, ShapValues]:
        if not (self._checked.method.reads_model or self.is_sampled):  # it would ask for the same table
            return self._checked.method, ShapValues(shapley_of_table(self._table)[None])
        return self._choice.shap_values(self._unchanged())

    def _unchanged(self) -> CheckedRows:
        """A game never changes, so payoffs that are worked out late must come from the same model."""
        if not self._checked.method.reads_model:
            checker = self._choice.checker
            if not checker.agree(checker.predict(self._row), self._checked.predictions):
                checker.raise_inconsistent()
        return self._checked

    def _checked_payoffs(self, work: Callable[[Method], Floats]) -> Floats:
        """Rows of payoffs that run from nobody to everybody, and end on the model's own numbers."""
        method, payoffs = self._choice.run_checked(self._unchanged(), work, lambda v: v[:, -1:] - v[:, :1])
        # Each payoff that equals an end moves with it, so that a null player still adds exactly 0.
        at_start, at_end = payoffs == payoffs[:, :1], payoffs == payoffs[:, -1:]
        payoffs[at_start], payoffs[at_end] = method.base_value, self._checked.predictions[0]
        return payoffs

    def _payoff(self, mask: int) -> float:
        return float(self._table[mask] if self.table_is_cheap else self._one_payoff(self.members(mask)))

    def _one_payoff(self, members: tuple[str, ...]) -> float:
        members_first = np.argsort(~self._flags(members))
        return float(self._payoffs_along(members_first[None])[0, len(members)])

    def _tabulate(self) -> Floats:
        return self._checked_payoffs(lambda method: method.payoff_table(self._row)[None]).ravel()

    def _payoffs_along(self, orders: Orders) -> Floats:
        n = len(self.players)
        if self.table_is_cheap or (n <= MAX_ENUMERATED_PLAYERS and 2**n <= orders.size):
            self.to_array()
            return super()._payoffs_along(orders)
        return self._checked_payoffs(lambda method: method.values_along(self._row, orders))


class MarginalGame(SolvedGame, MeanOverRowsGame):
    """The interventional game: v(S) is the mean prediction with S's features set in every background row."""

    kind = "marginal"

    def __init__(self, choice: MethodChoice, row: pd.DataFrame, title: str, units: str) -> None:
        super().__init__(choice, row, title, units)
        self._hybrids = choice.problem.hybrids(row)
        self._remembered: dict[tuple[str, ...], float] = {}

    def hybrid_rows(self, coalition: Coalition) -> pd.DataFrame:
        """The background, with the coalition's features set to the row's values.

        Parameters
        ----------
        coalition : names
            The features that are present.

        Returns
        -------
        DataFrame

        Examples
        --------
        >>> game = sw.Explainer(lambda X: X.a * X.b, {"a": [0, 2], "b": [1, 3]}).game({"a": 2, "b": 3})
        >>> game.hybrid_rows({"b"}).to_dict("list")
        {'a': [0, 2], 'b': [3, 3]}
        """
        frame = self._hybrids.frame(0, np.arange(self._hybrids.n_background), self._flags(coalition)[:, None])
        return frame.set_axis(self._predictor.background.frame.index)

    rows_behind = hybrid_rows

    def predictions(self, coalition: Coalition) -> "pd.Series[Any]":
        rows = self.hybrid_rows(coalition)
        # Where the payoff is known, their mean shows whether the model is still the same.
        if self._is_tabulated:
            predictions = self._predictor(rows)
            if not self._choice.checker.agree(predictions.mean(), self.value(coalition), predictions):
                self._choice.raise_wrong_sum(rows, predictions)
        else:
            predictions = self._choice.checker.predict(rows)
        return pd.Series(predictions, rows.index, name=self.scale)

    def _one_payoff(self, members: tuple[str, ...]) -> float:
        if members not in self._remembered:
            self._remembered[members] = self.predictions(members).mean()
        return self._remembered[members]


class PathGame(SolvedGame):
    """At a split on an absent feature, each branch counts by its training weight."""

    kind = "path"


class ConditionalGame(MeanOverRowsGame):
    """v(S) = E[f(X) | X_S = x_S], the mean prediction of the background rows that match the row on S."""

    kind = "conditional"

    def __init__(self, choice: MethodChoice, row: pd.DataFrame, title: str, units: str) -> None:
        super().__init__(choice, row, title, units)
        self._checked = CheckedRows(row, choice.checker.predict(row), choice.method)
        pool = self._predictor.background.followed_by(row)
        codes = pool.apply(lambda column: pd.factorize(column)[0]).to_numpy()
        same, players = codes[:-1] == codes[-1], choice.problem.player_of_column
        self._agrees = np.array([same[:, players == i].all(axis=1) for i in range(len(self.players))])
        # The coalitions that lack one player have the fewest matches.
        for absent in reversed(self.players):
            known = [player for player in self.players if player != absent]
            if self._why_not(known):
                for player in reversed(known.copy()):  # name only the players that leave no match
                    if not self.counted(fewer := [other for other in known if other != player]).any():
                        known = fewer
                raise ValueError(self._why_not(known))

    def _why_not(self, known: list[str]) -> str:
        columns = [column for player in known for column in self.groups[player]]
        return why_no_conditional_game(self._predictor.background.frame[columns], self.counted(known).sum())

    def counted(self, coalition: Coalition) -> Flags:
        """For each background row: does it equal the explained row on the coalition's features?"""
        return np.asarray(self._agrees[self._flags(coalition)].all(axis=0))

    def rows_behind(self, coalition: Coalition) -> pd.DataFrame:
        # Only the whole row can be without a match, and then its payoff is its own prediction.
        found = self.counted(coalition)
        return self.background[found] if found.any() else self._row.copy()

    def predictions(self, coalition: Coalition) -> "pd.Series[Any]":
        found, of_background = self.counted(coalition), self._predictor.background_predictions
        values = of_background[found] if found.any() else self._checked.predictions.copy()
        return pd.Series(values, self.rows_behind(coalition).index, name=self.scale)

    def explanation(self) -> Explanation:
        found = ShapValues(shapley_of_table(self.to_array())[None])
        explanation = self._checked.explanation(self._choice.method, found, self.kind, self.title, self.units)
        explanation.method = "enumerate"
        return explanation[0]

    def own_values(self) -> None:
        """None: its values need the table of every coalition."""

    def _payoff(self, mask: int) -> float:
        if mask == 2 ** len(self.players) - 1:
            return float(self._checked.predictions[0])
        return float(self._predictor.background_predictions[self.counted(self.members(mask))].mean())


def why_no_conditional_game(columns: pd.DataFrame, matches: int) -> str:
    """Why a coalition has no conditional payoff, and what to do about it. "" if it has one.

    `columns` are the background's for that coalition, and `matches` of its rows equal the row there.
    A row has a conditional game if each coalition that lacks one player has a payoff.
    """
    # If a row matches only itself, each feature gets the same value, whatever the model reads.
    for name, column in columns.items() if matches < FEWEST_MATCHES else ():
        distinct, rows = column.nunique(), column.count()
        fractional = column.dtype.kind == "f" and (column.dropna() % 1 != 0).any()
        # Many values, or values that hardly repeat. A small table of whole numbers passes, as an example.
        if distinct > min(20, max(5, rows / 2)) or (fractional and distinct == rows > 2):
            blanks = {"name": repr(name), "values": f"{distinct:,}", "rows": f"{len(column):,}"}
            if column.dtype.kind == "O":
                return say(
                    "A conditional game averages the background rows that equal this row, but {name} has too "
                    "many labels: {values} in {rows} rows. Join them into a few classes, "
                    "and fit the model again.",
                    **blanks,
                )
            return say(
                "A conditional game averages the background rows that equal this row, but {name} is "
                "continuous: it has {values} values in {rows} rows. "
                "Bin it, as in pd.qcut(X[{name}], 4, labels=False), and fit the model again.",
                **blanks,
            )
    if matches:
        return ""
    return say(
        "No background row equals this row on {features}, so a conditional game has nothing to average. "
        "Choose values that occur together in the background.",
        features=braces(columns.columns),
    )
