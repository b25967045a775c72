"""Predictions split into a base value and one SHAP value a player, and further into interactions."""

from collections.abc import Iterator, Mapping
from copy import copy
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from shapwidget.display import ShownAsTable, WorkedTable, cell, number, quoted, say, say_count
from shapwidget.display.explanation_tables import interactions_table, many_rows_table, one_row_table
from shapwidget.display.model_labels import absent_feature, caption, scale_label
from shapwidget.games.coalitions import names_in
from shapwidget.games.payoffs import as_number
from shapwidget.models import shap_objects
from shapwidget.models.frames import Floats, row_of, to_frame


class Explanation(ShownAsTable):
    """The SHAP values of one prediction or of many. With the base value, a row of them adds up to it.

    An Explainer makes these, and so can you. For many rows, `values`, `stderr` and `data` are DataFrames and
    `predictions` is a Series. For one row, such as `explanation[0]`, they are Series and a float.

    Parameters
    ----------
    values : dict, Series or table
        A SHAP value for each player, for one row or for many.
    base_value : float
        The average prediction, from which they start.
    data : dict, Series or table, optional
        The rows that are explained.
    scale, target : optional
        What the values measure, such as "log-odds", and of which class or output.
    title, units : str, optional
        Shown by tables and plots.
    stderr : dict, Series or table, optional
        Standard errors. With them, the values are estimates and `exact` is False.
    groups : dict, optional
        The columns of `data` that each player stands for.
    method, game : str, optional
        How the values were found, and of which game: "marginal", "conditional" or "path".
    predictions : array, optional
        The model's own predictions. By default, the sums.

    Examples
    --------
    >>> sw.Explanation({"degree": 200, "English": -50}, base_value=500).predictions
    650.0
    """

    # What an explainer's estimates rest on: this many random orders for each of this many background rows.
    orders: int | None = None
    background_rows: int | None = None

    def __init__(
        self,
        values: Any,
        base_value: float,
        data: Any = None,
        *,
        scale: str = "prediction",
        title: str = "",
        units: str = "",
        target: Any = None,
        stderr: Any = None,
        groups: Mapping[str, tuple[str, ...]] | None = None,
        method: str = "given",
        predictions: Any = None,
        game: str | None = None,
    ) -> None:
        table, self._one_row = to_frame(values, "values")
        if isinstance(values, np.ndarray | list | tuple) and data is not None:  # bare numbers take its labels
            named, _ = to_frame(data, "data")
            if named.shape == table.shape and table.columns[0] == "x0":
                table = pd.DataFrame(table.to_numpy(), named.index, named.columns)
        if not table.shape[1]:
            raise ValueError("values has no SHAP values. Give at least one, as in {'degree': 200}.")
        self._values = _finite(table, "values")
        self.base_value = _float(base_value, "base_value")
        self.scale, self.title, self.units = str(scale), str(title or ""), str(units or "")
        self.target, self.method, self.exact = target, str(method), stderr is None
        self.game, self._is_estimate = game, stderr is not None
        players = table.columns.tolist()
        if not isinstance(groups := {} if groups is None else groups, Mapping):
            raise TypeError(f"groups is a dict, as in {{'size': ['rooms', 'area']}}, not {groups!r}.")
        self.groups = {player: names_in(groups.get(player, player)) for player in players}
        columns = [column for members in self.groups.values() for column in members]
        self._data = None if data is None else _beside(table, data, columns, "data")
        self._stderr = pd.DataFrame(np.zeros(table.shape), table.index, table.columns)
        if stderr is not None:
            self._stderr = _finite(_beside(table, stderr, players, "stderr")[players], "stderr")
        # A model's own predictions are kept as it gave them, since the sum may be off in the last digit.
        self._predictions = self.base_value + self._values.to_numpy().sum(axis=1)
        if predictions is not None:
            given = pd.DataFrame({"predictions": np.ravel(predictions)})
            given = _beside(table.reset_index(drop=True), given, ["predictions"], "predictions")
            self._predictions = _finite(given, "predictions").to_numpy().ravel()

    @property
    def values(self) -> Any:
        """The SHAP values, a column a player."""
        return self._shaped(self._values)

    @property
    def stderr(self) -> Any:
        """The standard error of each value: 0 if it is exact, and NaN if it came from shap."""
        return self._shaped(self._stderr)

    @property
    def data(self) -> Any:
        """The rows that were explained, or None if only SHAP values were given."""
        return None if self._data is None else self._shaped(self._data)

    @property
    def predictions(self) -> Any:
        """The predictions that are explained."""
        if self._one_row:
            return float(self._predictions[0])
        return pd.Series(self._predictions, self._values.index, name=self.scale, copy=True)

    @property
    def scale_label(self) -> str:
        """What the values measure, in words."""
        return scale_label(self.scale, self.target, self.units)

    @property
    def caveat(self) -> str:
        """A sentence for any display of values that are not exact. Empty for exact ones."""
        if self._is_estimate:
            return say("The SHAP values are estimates.")
        return "" if self.exact else say("These values come from the shap library, and may not be exact.")

    def probability(self, x: Any) -> Any:
        """Turn log-odds into a probability.

        Parameters
        ----------
        x : float, array or Series
            Log-odds, such as `predictions`.

        Returns
        -------
        float, array, Series or None
            None if the explanation is on any other scale.

        Examples
        --------
        >>> sw.Explanation({"income": 1}, base_value=-1, scale="log-odds").probability(0)
        0.5
        """
        if self.scale != "log-odds":
            return None
        return expit(x) if isinstance(x, pd.Series | np.ndarray) else float(expit(_float(x, "x")))

    def __len__(self) -> int:
        return len(self._values)

    def __iter__(self) -> Iterator["Explanation"]:
        return (self[i] for i in range(len(self)))

    def __getitem__(self, key: Any) -> "Explanation":
        """One row by position, or several by a slice, a list of positions or a mask."""
        positions = _positions_of(key, self._values.index)
        part = copy(self)
        part._one_row = isinstance(key, Integral)
        part._values, part._stderr = self._values.iloc[positions], self._stderr.iloc[positions]
        part._data = None if self._data is None else self._data.iloc[positions]
        part._predictions = self._predictions[positions]
        return part

    def to_shap(self) -> Any:
        """The same numbers for shap's own plots. This needs the shap library.

        Returns
        -------
        shap.Explanation

        Examples
        --------
        >>> sw.Explanation({"degree": 200}, base_value=500).to_shap().values.tolist()
        [200.0]
        """
        theirs = shap_objects.to_shap(self._values, self.base_value, self._data, self.groups)
        return theirs[0] if self._one_row else theirs

    @classmethod
    def from_shap(
        cls,
        explanation: Any,
        *,
        target: Any = None,
        scale: str = "prediction",
        title: str = "",
        units: str = "",
    ) -> "Explanation":
        """The numbers of a `shap.Explanation`, for our tables and plots.

        shap records neither game nor errors. So `exact` is False, `game` is None and `stderr` is NaN.

        Parameters
        ----------
        explanation : shap.Explanation
            Of one row or of many, as `shap_explainer(X)` gives it.
        target : int or str, optional
            Which of several outputs: its position, or one of shap's `output_names`. It is no class label.
        scale : str, default "prediction"
            What the values measure, such as "log-odds" or "probability". shap doesn't record that either.
        title, units : str, optional
            Shown by tables and plots.

        Returns
        -------
        Explanation

        Examples
        --------
        >>> theirs = sw.Explanation({"degree": 200}, base_value=500).to_shap()
        >>> ours = sw.Explanation.from_shap(theirs)
        >>> ours.predictions, ours.exact
        (700.0, False)
        """
        values, base_value, data, target = shap_objects.from_shap(explanation, target)
        made = cls(
            values, base_value, data, scale=scale, title=title, units=units, target=target, method="shap"
        )
        made.exact, made._stderr = False, made._stderr * np.nan
        return made

    def _shaped(self, frame: pd.DataFrame) -> Any:
        # Copies, so that sorting or editing one can't put the values out of step with their rows.
        return row_of(frame) if self._one_row else frame.copy()

    def _worked_table(self, whole: bool) -> WorkedTable:
        stderr, notes = self.stderr if self._is_estimate else None, self._notes()
        if self._one_row:
            ends = self.base_value, self.predictions
            if self.scale == "log-odds":
                start, end = (number(self.probability(x), 3) for x in ends)
                notes.append(say("As a probability: from {start} to {end}.", start=start, end=end))
            table = one_row_table(self.values, stderr, self._cells(), ends, notes, whole)
        else:
            table = many_rows_table(self.values, stderr, self.base_value, self.predictions, notes, whole)
        return table._replace(caption=caption(self.title, self.scale_label))

    def _notes(self) -> list[str]:
        """How the values were found, and of which game they are."""
        how = self.caveat
        if self.orders:
            how = say("Estimates, from {n} random orders for each background row.", n=f"{self.orders:,}")
        elif self.exact and self.method != "given":
            how = say("Exact, by the {method} method.", method=self.method)
        return [*filter(None, [how, self.game and absent_feature(self.game)])]

    def _cells(self) -> dict[str, str] | None:
        if (row := self.data) is None:
            return None
        return {
            player: say_count("{n} column", "{n} columns", len(names)) if names[1:] else cell(row[names[0]])
            for player, names in self.groups.items()
        }


class Interactions(ShownAsTable):
    """The exact SHAP interaction values of some rows. `explainer.interactions(rows)` makes them.

    Each row has a matrix, as `sw.interactions` gives it for that row's game. A pair's interaction stands
    half on each side of the diagonal, and the diagonal holds the rest. So a line adds up to a SHAP value.

    Attributes
    ----------
    values : ndarray
        Rows × players × players, read-only. For one row, such as `pairs[0]`, players × players.
    players : tuple of str
    explanation : Explanation
        The same rows' SHAP values, with their data, predictions, scale and kind of game.

    Examples
    --------
    >>> explainer = sw.Explainer(lambda X: X.a * X.b + X.a, {"a": [0], "b": [0]})
    >>> pairs = explainer.interactions({"a": [2, 1], "b": [3, 8]})
    >>> pairs.values.shape
    (2, 2, 2)
    >>> pairs[0].to_frame()
         a    b
    a  2.0  3.0
    b  3.0  0.0
    """

    def __init__(self, values: Floats, explanation: Explanation) -> None:
        values.flags.writeable = False
        self.values, self.explanation, self.players = values, explanation, tuple(explanation.groups)

    def to_frame(self) -> pd.DataFrame:
        """The matrix of one row. For a table of rows, the mean of its absolute values.

        Returns
        -------
        DataFrame
            Players × players.

        Examples
        --------
        >>> explainer = sw.Explainer(lambda X: X.a * X.b, {"a": [0], "b": [0]})
        >>> explainer.interactions({"a": [2, -2], "b": [3, 1]}).to_frame()
             a    b
        a  0.0  2.0
        b  2.0  0.0
        """
        matrix = self.values if self.values.ndim == 2 else np.abs(self.values).sum(axis=0) / max(len(self), 1)
        return pd.DataFrame(matrix, list(self.players), list(self.players), copy=True)

    def between(self, first: str, second: str) -> Any:
        """One entry of each row's matrix: half of what the two players add together.

        Parameters
        ----------
        first, second : str
            Two players. The same player twice gives its entry on the diagonal.

        Returns
        -------
        Series or float
            A value for each row, or a float for one row.

        Examples
        --------
        >>> explainer = sw.Explainer(lambda X: X.a * X.b, {"a": [0], "b": [0]})
        >>> explainer.interactions({"a": [2, -2], "b": [3, 1]}).between("a", "b").tolist()
        [3.0, -1.0]
        """
        if unknown := [name for name in (first, second) if name not in self.players]:
            raise KeyError(f"Unknown player {quoted(unknown)}. The players are {quoted(self.players)}.")
        entry = self.values[..., self.players.index(first), self.players.index(second)]
        return pd.Series(entry, self.explanation.values.index, copy=True) if entry.ndim else float(entry)

    def __len__(self) -> int:
        return len(self.explanation)

    def __iter__(self) -> Iterator["Interactions"]:
        return (self[i] for i in range(len(self)))

    def __getitem__(self, key: Any) -> "Interactions":
        """One row by position, or several by a slice, a list of positions or a mask."""
        if isinstance(key, str | tuple):
            raise TypeError(f"Pick rows by position, not by {key!r}. For a pair, use .between(a, b).")
        positions = _positions_of(key, self.explanation._values.index)
        chosen = self.values.reshape(-1, *self.values.shape[-2:])[positions]
        return Interactions(chosen[0] if isinstance(key, int | np.integer) else chosen, self.explanation[key])

    def _worked_table(self, whole: bool) -> WorkedTable:
        explanation = self.explanation
        totals = explanation.values if self.values.ndim == 2 else None
        notes = [absent_feature(str(explanation.game))]
        table = interactions_table(self.to_frame(), totals, len(self), explanation.base_value, notes, whole)
        return table._replace(caption=caption(explanation.title, explanation.scale_label))


def _positions_of(key: Any, labels: "pd.Index[Any]") -> Any:
    """The rows that a position, a slice, a list or a mask picks."""
    everyone = np.arange(len(labels))
    if isinstance(key, pd.Series) and key.dtype.kind == "b" and not key.index.equals(labels):
        if not key.index.is_unique or not labels.isin(key.index).all():
            raise ValueError("This mask is for other rows. Make it from explanation.data.")
        key = key.loc[labels]
    if isinstance(key, slice):
        return everyone[key]
    chosen = np.atleast_1d(key)
    if isinstance(key, tuple | bool) or chosen.ndim > 1 or (chosen.size and chosen.dtype.kind not in "biu"):
        raise TypeError(
            f"Pick rows by position, slice, list or mask, not by {key!r}. "
            "One feature's SHAP values are explanation.values[name]."
        )
    try:
        return everyone[chosen] if chosen.size else everyone[:0]
    except IndexError:
        asked = f"A mask of {len(chosen):,} rows" if chosen.dtype == bool else f"Position {key!r}"
        raise IndexError(
            f"{asked} doesn't fit an explanation of {len(labels):,} rows. Positions count from 0, as in iloc."
        ) from None


def _float(x: Any, what: str) -> float:
    return float(as_number(x, lambda: what))


def _finite(frame: pd.DataFrame, what: str) -> pd.DataFrame:
    try:
        numbers = frame.to_numpy(dtype=float, na_value=np.nan, copy=True)
    except (TypeError, ValueError) as error:
        raise TypeError(f"{what} must hold numbers only ({error}). Feature values go in data=.") from None
    if not (finite := np.isfinite(numbers).all(axis=0)).all():
        raise ValueError(
            f"{what} is missing or infinite for {quoted(frame.columns[~finite])}. Give finite numbers."
        )
    return pd.DataFrame(numbers, frame.index, frame.columns)


def _beside(table: pd.DataFrame, given: Any, columns: list[str], what: str) -> pd.DataFrame:
    """`given` as a frame that lines up with the values: by row label if they have the same ones."""
    frame, _ = to_frame(given, what, columns)
    if len(frame) != len(table):
        raise ValueError(f"values has {len(table):,} rows, but {what} has {len(frame):,}. They must match.")
    labels = table.index
    if not frame.index.equals(labels) and frame.index.is_unique and set(frame.index) == set(labels):
        return frame.loc[labels]
    return frame.set_axis(table.index)
