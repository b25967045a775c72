"""A cooperative game: some players, and what each coalition of them earns."""

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache, partial
from itertools import accumulate, islice
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shapwidget.display import ShownAsTable, WorkedTable, braces, count, game_tables, number, quoted, say
from shapwidget.games import spreadsheet
from shapwidget.games.coalitions import Coalition, by_size, group, names_in, tabulate
from shapwidget.games.payoffs import Number, Table, as_number, as_table, concatenated, exact

MAX_PLAYERS_IN_A_TABLE = 25  # a table of 2**25 floats takes 268 MB
MAX_PLAYERS_TO_LIST_PAYOFFS = 20  # a table with a name on each row

PayoffFunction = Callable[[frozenset[str]], Any]
Orders = NDArray[np.integer[Any]]  # a row an order, holding the players' positions


class Game(ShownAsTable):
    """Players, and the payoff v(S) of every coalition S. A game never changes.

    Parameters
    ----------
    payoffs : dict
        A payoff for each coalition: a name, or a tuple of names. The empty coalition, `()`, is worth 0
        unless it is given. A payoff is an int, a float, a Fraction or a Decimal.
    title, units : str, optional
        What displays call the game and its payoffs.

    Examples
    --------
    >>> game = sw.Game({"A": 6, "B": 4, ("A", "B"): 20})
    >>> game.value({"A", "B"})
    20
    >>> sw.shapley(game).to_dict()
    {'A': 11.0, 'B': 9.0}
    """

    is_prediction = False  # True for a model's prediction, whose players are features
    is_sampled = False  # True if its model is explained by sampling, to avoid the table of every coalition

    def __init__(self, payoffs: Mapping[Any, Any], *, title: str = "", units: str = "") -> None:
        if not isinstance(payoffs, Mapping):
            raise TypeError(
                "Game takes a dict such as {'A': 6, 'B': 4, ('A', 'B'): 20}, not a "
                f"{type(payoffs).__name__}. See also Game.from_array, Game.from_function and Game.read_csv."
            )
        players, values = tabulate(payoffs.items())
        self._setup(players, title, units)
        self._table = as_table(values, self._payoff_name)

    # Inside, a coalition is a bit mask: bit i is set when player i is a member.

    def _setup(self, players: Coalition, title: str, units: str) -> None:
        self._bits = {name: 1 << i for i, name in enumerate(names_in(players))}
        if not self._bits or "" in self._bits:
            raise ValueError("A game needs at least one player, and each needs a name. Write () for nobody.")
        self._players, self._title, self._units = tuple(self._bits), str(title or ""), str(units or "")

    @staticmethod
    def from_function(players: Coalition, v: PayoffFunction, *, title: str = "", units: str = "") -> "Game":
        """Make a game whose payoffs a function works out.

        Parameters
        ----------
        players : iterable of str
            The names. There may be hundreds.
        v : function
            Takes a frozenset of names, and returns its payoff. It is called only when a payoff is needed.
        title, units : str, optional
            What displays call the game and its payoffs.

        Returns
        -------
        Game

        Examples
        --------
        >>> sw.Game.from_function(["A", "B", "C"], lambda S: len(S) ** 2).value(["A", "C"])
        4
        """
        if not callable(v):
            raise TypeError(f"from_function(players, v) needs a function of a set of names as v, not {v!r}.")
        return _FunctionGame(players, v, title, units)

    @staticmethod
    def from_array(
        values: Any, players: Coalition | None = None, *, title: str = "", units: str = ""
    ) -> "Game":
        """Make a game from its payoffs in bit-mask order.

        Parameters
        ----------
        values : list or array
            2**n payoffs: v(∅), v({x0}), v({x1}), v({x0, x1}), v({x2}) and so on.
        players : iterable of str, optional
            The n names. By default they are x0, x1 and so on.
        title, units : str, optional
            What displays call the game and its payoffs.

        Returns
        -------
        Game

        Examples
        --------
        >>> sw.Game.from_array([0, 6, 4, 20], ["A", "B"]).value("B")
        4
        """
        values = values if isinstance(values, list | tuple | range) else np.asarray(values)
        if getattr(values, "ndim", 1) != 1:
            raise ValueError("from_array takes a flat list of payoffs, one for each coalition.")
        n = len(values).bit_length() - 1
        if n < 1 or len(values) != 2**n:
            raise ValueError(f"n players have 2**n payoffs (2, 4, 8, …), v(∅) first, not {len(values):,}.")
        game = Game.__new__(Game)
        game._setup([f"x{i}" for i in range(n)] if players is None else players, title, units)
        if len(game.players) != n:
            raise ValueError(f"{len(values):,} payoffs need {n} players, but got {quoted(game.players)}.")
        game._refuse_past(MAX_PLAYERS_IN_A_TABLE)
        game._table = as_table(values, game._payoff_name)
        return game

    @staticmethod
    def read_csv(
        path: str | PathLike[str],
        *,
        encoding: str = "utf-8",
        decimal: str | None = None,
        title: str = "",
        units: str = "",
    ) -> "Game":
        """Read a coalition column (`A+B` or `{A, B}`) and a value column, as a spreadsheet saves them.

        Parameters
        ----------
        path : str or Path
            The file.
        encoding : str, default "utf-8"
            "cp932" for Japanese Excel, and "cp1252" for Western Excel.
        decimal : {".", ","}, optional
            The decimal mark, if the values don't show which it is.
        title, units : str, optional
            What displays call the game and its payoffs.

        Returns
        -------
        Game

        Examples
        --------
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     path = pathlib.Path(folder, "pay.csv")
        ...     _ = path.write_text("Team,Pay\\nA,6\\nB,4\\nA+B,20")
        ...     sw.Game.read_csv(path).value(["A", "B"])
        20
        """
        players, values = tabulate(spreadsheet.read(path, encoding, decimal))
        return Game.from_array(values, players, title=title, units=units)

    @property
    def players(self) -> tuple[str, ...]:
        """The players' names, in the order of their bits."""
        return self._players

    @property
    def title(self) -> str:
        """The game's name in displays."""
        return self._title

    @property
    def units(self) -> str:
        """The payoffs' units in displays."""
        return self._units

    def value(self, coalition: Coalition) -> Number:
        """Look up v(S): what these players earn together.

        Parameters
        ----------
        coalition : str or iterable of str
            One name, or several in any order. `()` is the empty coalition.

        Returns
        -------
        int, float or Fraction

        Examples
        --------
        >>> sw.games.part_time_job().value({"A", "B"})
        20
        """
        return self._payoff(self.mask(coalition))

    def mask(self, coalition: Coalition) -> int:
        """Find a coalition's index in `to_array()`.

        Parameters
        ----------
        coalition : str or iterable of str
            One name, or several in any order. `()` is the empty coalition.

        Returns
        -------
        int
            Bit i is set when player i is a member.

        Examples
        --------
        >>> sw.games.part_time_job().mask({"A", "C"})
        5
        """
        names = names_in(coalition)
        if unknown := [name for name in names if name not in self._bits]:
            raise KeyError(f"Unknown player {quoted(unknown)}. The players are {quoted(self.players)}.")
        return sum(map(self._bits.__getitem__, names))

    def members(self, mask: int) -> tuple[str, ...]:
        """Find the coalition at an index of `to_array()`.

        Parameters
        ----------
        mask : int
            From 0 to 2**n − 1.

        Returns
        -------
        tuple of str

        Examples
        --------
        >>> sw.games.part_time_job().members(5)
        ('A', 'C')
        """
        if not isinstance(mask, int | np.integer) or not 0 <= mask < 1 << len(self._bits):
            raise ValueError(f"An index runs from 0 to 2**{len(self._bits)} − 1, so it can't be {mask!r}.")
        return tuple([name for name, bit in self._bits.items() if mask & bit])

    def values_along(self, orders: Orders) -> Table:
        """Follow the payoff as the players join, in each of some orders.

        Parameters
        ----------
        orders : array of int
            A row for each order, holding the players' positions.

        Returns
        -------
        ndarray
            For each order, v after 0, 1, …, n players have joined.

        Examples
        --------
        >>> sw.games.part_time_job().values_along([[1, 0, 2]]).tolist()
        [[0, 4, 20, 24]]
        """
        orders, n = np.asarray(orders), len(self.players)
        if orders.dtype.kind not in "iu" or orders.shape[1:] != (n,) or (np.sort(orders) != range(n)).any():
            raise ValueError(f"Give a list of orders, each with the positions 0 to {n - 1} once.")
        return self._payoffs_along(orders.astype(np.int64, copy=False))

    def to_array(self, fractions: bool = False) -> Table:
        """List all 2**n payoffs in bit-mask order, for up to 25 players.

        Parameters
        ----------
        fractions : bool, default False
            Give Fractions, for up to 20 players.

        Returns
        -------
        ndarray
            Read-only: floats, integers or, where only they are exact, Python numbers.

        Examples
        --------
        >>> sw.games.part_time_job().to_array().tolist()
        [0, 6, 4, 20, 2, 15, 10, 24]
        """
        self._refuse_past(MAX_PLAYERS_TO_LIST_PAYOFFS if fractions else MAX_PLAYERS_IN_A_TABLE)
        table = np.array([exact(x) for x in self._table.tolist()], dtype=object) if fractions else self._table
        return np.broadcast_to(table, table.shape)  # a view that can't be written to

    @property
    def table_is_cheap(self) -> bool:
        """Whether the game has its table, or a faster way to it than one Python call a coalition."""
        return self._is_tabulated

    def own_values(self) -> Any:
        """Ask whether the game has a way to its values that needs no table, as a model's game may.

        Returns
        -------
        Explanation or None

        Examples
        --------
        >>> sw.games.part_time_job().own_values() is None
        True
        """

    def to_csv(self, path: str | PathLike[str]) -> None:
        """Write the payoffs for a spreadsheet. `Game.read_csv` reads them back unchanged.

        Parameters
        ----------
        path : str or Path
            The file. The title and the units are not stored.

        Examples
        --------
        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     sw.games.part_time_job().to_csv(f"{folder}/pay.csv")
        ...     sw.Game.read_csv(f"{folder}/pay.csv").players
        ('A', 'B', 'C')
        """
        spreadsheet.write(path, self._listed())

    def to_frame(self) -> pd.DataFrame:
        """List the payoffs, for up to 20 players.

        Returns
        -------
        DataFrame
            A row for each coalition, the smallest first.

        Examples
        --------
        >>> sw.games.part_time_job().to_frame()["value"].tolist()
        [0, 6, 4, 2, 20, 15, 10, 24]
        """
        coalitions, payoffs = zip(*self._listed(), strict=True)
        index = pd.Index(map(braces, coalitions), name="coalition")
        return pd.DataFrame({"value": payoffs}, index, dtype=object).infer_objects()

    def merge(self, groups: Mapping[str, Coalition]) -> "Game":
        """Make the game in which each group joins as one player.

        Parameters
        ----------
        groups : dict
            Each group's name, and its members. The other players stay as they are.

        Returns
        -------
        Game

        Examples
        --------
        >>> sw.shapley(sw.games.part_time_job().merge({"AB": ["A", "B"]})).to_dict()
        {'AB': 21.0, 'C': 3.0}
        """
        members = group(self.players, groups)
        v = partial(_merged_payoff, self, members)  # Unlike a lambda, this can be pickled.
        return Game.from_function(members, v, title=self.title, units=self.units)

    def __add__(self, other: "Game") -> "Game":
        """Both games played at once: each coalition earns the sum of its two payoffs."""
        if not isinstance(other, Game):
            return NotImplemented
        if set(other.players) != set(self.players):
            raise ValueError(
                f"Games need the same players to be added, but one has {quoted(self.players)} "
                f"and the other {quoted(other.players)}."
            )
        units = self.units if self.units == other.units else ""
        return Game.from_function(self.players, partial(_summed_payoff, self, other), units=units)

    # A game that works its payoffs out overrides _payoff, and the next two where it knows a faster way.

    def _payoff(self, mask: int) -> Number:
        payoff: Number = self._table.item(mask)
        return payoff

    def _tabulate(self) -> Table:
        masks = range(2 ** len(self.players))
        # In pieces, so that millions of Python numbers never exist at once.
        pieces = (masks[start : start + 2**16] for start in masks[:: 2**16])
        return concatenated([as_table(map(self._payoff, piece), self._payoff_name) for piece in pieces])

    def _payoffs_along(self, orders: Orders) -> Table:
        if self._is_tabulated:
            return np.take(self._table, np.pad(np.cumsum(1 << orders, axis=1), [(0, 0), (1, 0)]))
        masks = (accumulate((1 << i for i in order), initial=0) for order in orders.tolist())
        payoffs = as_table((self._payoff(mask) for path in masks for mask in path), self._payoff_name)
        return payoffs.reshape(len(orders), -1)

    @cached_property
    def _table(self) -> Table:
        return as_table(self._tabulate(), self._payoff_name)

    @property
    def _is_tabulated(self) -> bool:
        """Whether `_table` is already computed. Reading `_table` to find out would compute it."""
        return "_table" in vars(self)

    def _payoff_name(self, mask: int) -> str:
        return f"The payoff of {braces(self.members(mask))}"

    def _refuse_past(self, limit: int) -> None:
        if (n := len(self.players)) > limit:
            raise ValueError(
                f"{n} players form {count(2**n)} coalitions, and this works for up to {limit} players. "
                "Estimate the Shapley values with by_sampling(game), or merge some players into groups."
            )

    def _listed(self) -> list[tuple[tuple[str, ...], Number]]:
        self._refuse_past(MAX_PLAYERS_TO_LIST_PAYOFFS)
        payoffs, bit = self._table.tolist(), self._bits.__getitem__
        return [(names, payoffs[sum(map(bit, names))]) for names in by_size(self.players)]

    def _worked_table(self, whole: bool) -> WorkedTable:
        if whole or len(self.players) <= game_tables.SHOWN_PLAYERS:
            payoffs = self._listed()
        else:
            shown = [*islice(by_size(self.players), game_tables.FIRST_ROWS), self.players]
            payoffs = [(S, self.value(S)) for S in shown]
        return game_tables.of_payoffs(self, payoffs)


def require_game(game: Any) -> Game:
    if not isinstance(game, Game):
        raise TypeError(
            f"Expected a Game, but got a {type(game).__name__}. Make one with Game({{...}}), "
            "games.part_time_job() or explainer.game(row)."
        )
    return game


def described(game: Game) -> str:
    """A small game written out in a line."""
    if len(game.players) > 3:
        return f"“{game.title}”" if game.title else say("a game of {n} players", n=len(game.players))
    payoffs = game.to_frame()["value"].items()
    listed = ", ".join(f"{S}: {number(v)}" for S, v in payoffs if v or S != "∅")
    return say("the game ({payoffs})", payoffs=listed)


def _merged_payoff(game: Game, members: Mapping[str, tuple[str, ...]], groups: frozenset[str]) -> Number:
    return game.value(player for name in groups for player in members[name])


def _summed_payoff(first: Game, second: Game, coalition: frozenset[str]) -> Number:
    return exact(first.value(coalition)) + exact(second.value(coalition))


class _FunctionGame(Game):
    def __init__(self, players: Coalition, v: PayoffFunction, title: str, units: str) -> None:
        self._setup(players, title, units)
        self._v = v
        self._remembered = lru_cache(maxsize=2**16)(self._ask)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy starts with nothing remembered."""
        return _FunctionGame, (self.players, self._v, self.title, self.units)

    def _payoff(self, mask: int) -> Number:
        return super()._payoff(mask) if self._is_tabulated else self._remembered(mask)

    def _ask(self, mask: int) -> Number:
        try:
            payoff = self._v(frozenset(members := self.members(mask)))
        except Exception as error:
            error.add_note(f"v must give every coalition a payoff. It failed on {braces(members)}.")
            raise
        return as_number(payoff, lambda: self._payoff_name(mask))
