"""Players join one at a time, order after order."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

import pandas as pd
from traitlets import Any as Anything
from traitlets import Bool, Dict, Instance, Unicode, observe, validate

from shapwidget.display import quoted, say
from shapwidget.engine.fast import shapley
from shapwidget.games import Game
from shapwidget.games.game import require_game
from shapwidget.games.payoffs import Number, exact
from shapwidget.widgets.base import Panels, PlayedWidget, Preview, StateError, values_label
from shapwidget.widgets.order.view_data import OrderViewData


class OrderWidget(PlayedWidget):
    """Players join one at a time, and the mean of what each adds becomes its Shapley value.

    Up to 5 players, every order is played once. A larger game plays random orders beside its Shapley values.

    Parameters
    ----------
    game : Game
        Any game of up to 200 players, such as `explainer.game(row)`.
    order : list of str, optional
        The order to open on.
    panels : list of str, optional
        The parts to show, of "order", "coalitions", "rows", "table" and "means". The default is all that
        the game has.
    guess : bool, default False
        Ask the learner for each number before it is shown.
    fractions : bool, default False
        Write exact numbers as fractions: 23/2 for 11.5.
    speed : float, default 1
        The pace of Play, from 0.1 to 20.
    seed : int, default 0
        Chooses the random orders of a large game.
    **traits
        Starting values of the other attributes.

    Attributes
    ----------
    game, order, panels, guess, fractions, speed
        As above. `game` has the payoffs that the learner edited. Every attribute is a trait, so it can
        be set, observed and linked.
    step : int
        How many players of the order have joined.
    playing : bool
        Whether Play is running.

    Examples
    --------
    >>> widget = sw.OrderWidget(sw.games.part_time_job(), order=["B", "A", "C"])
    >>> widget.step = 2  # B and A have joined
    >>> widget
    OrderWidget('The part-time job', A = 11.5, B = 8, C = 4.5)
    """

    game = Instance(Game)
    order = Anything().tag(sync=True)  # any iterable of names goes in, and a list comes out
    panels = Panels("order", "coalitions", "rows", "table", "means").tag(sync=True)
    guess = Bool(False).tag(sync=True)
    fractions = Bool(False).tag(sync=True)

    # js/src/order/traits.ts describes these.
    _view = "order"
    _data = Dict().tag(sync=True)
    _progress: Any = Dict(default_value=None, allow_none=True).tag(sync=True)
    _edits = Dict(Unicode()).tag(sync=True)

    def __init__(
        self,
        game: Game,
        order: Iterable[str] | None = None,
        *,
        panels: Iterable[str] | None = None,
        guess: bool = False,
        fractions: bool = False,
        speed: float = 1,
        seed: int = 0,
        **traits: Any,
    ) -> None:
        self._shown = require_game(game)
        self._view_data = OrderViewData(game, None if order is None else self._positions(order), seed)
        traits |= self._opening_state()
        super().__init__(game=game, panels=panels, guess=guess, fractions=fractions, speed=speed, **traits)

    def _opening_state(self) -> dict[str, Any]:
        order = [self._shown.players[i] for i in self._view_data.opening]
        return {"_data": self._view_data.data, "order": order}

    def _positions(self, order: Any) -> list[int]:
        players = self._shown.players
        names = list(order) if isinstance(order, Iterable) and not isinstance(order, str) else [order]
        if isinstance(order, set | frozenset) or not all(isinstance(name, str) for name in names):
            raise StateError(f"order must be a list of the players {quoted(players)}, not {order!r}.")
        faults = {
            "leaves out": [player for player in players if player not in names],
            "has the unknown player": [name for name in names if name not in players],
            "repeats": [player for player in players if names.count(player) > 1],
        }
        if found := [f"{fault} {quoted(culprits)}" for fault, culprits in faults.items() if culprits]:
            raise StateError(f"The order {' and '.join(found)}. List each of {quoted(players)} once.")
        return [players.index(name) for name in names]

    @validate("order")
    def _check_order(self, proposal: Any) -> list[str]:
        return [self._shown.players[i] for i in self._positions(proposal.value)]

    @validate("step")
    def _check_step(self, proposal: Any) -> int:
        if proposal.value > (n := len(self._shown.players)):
            raise StateError(f"step counts who has joined in this order: 0 to {n}, not {proposal.value}.")
        return int(proposal.value)

    @validate("game")
    def _check_game(self, proposal: Any) -> Any:
        if proposal.value is not self._shown:  # a game that can't be shown must fail before anything changes
            self._next_view_data = OrderViewData(proposal.value, seed=self._view_data.seed)
        return proposal.value

    @observe("game")
    def _start_new_game(self, change: Any) -> None:
        if change.new is self._shown:
            return
        self._view_data, self._shown = self._next_view_data, change.new
        with self.hold_sync():
            self.step, self.playing, self._progress, self._edits = 0, False, None, {}
            self._serial += 1
            for name, value in self._opening_state().items():
                setattr(self, name, value)

    @observe("_edits")
    def _apply_edits(self, change: Any) -> None:
        self._shown = game = self._view_data.game
        if change.new:
            payoffs = game.to_array().tolist()
            for mask, text in change.new.items():
                payoffs[int(mask)] = _as_typed(Fraction(text))
            self._shown = Game.from_array(payoffs, game.players, title=game.title, units=game.units)
        self.game = self._shown

    def _answer(self, question: dict[str, Any]) -> Any:
        return self._view_data.answer(question)

    def _saved_questions(self) -> Iterator[dict[str, Any]]:
        for question in self._view_data.saved_questions(self._positions(self.order), self.step):
            if question["kind"] != "rows" or "rows" in self.panels:
                yield {"about": self._serial, **question}

    def _preview(self) -> Preview:
        game, sample, features = self.game, self._data["sample"], self.game.is_prediction
        title = game.title or (say("One prediction") if features else say("A game"))
        if self.guess:  # the values are the answers, so only their sum is shown
            total = pd.Series({say("all together"): float(game.value(game.players) - game.value(()))})
            return Preview(total, title, say("Guess how this total is divided"), features)
        if sample:
            values = pd.Series([float(Fraction(x)) for x in sample["values"]], game.players)
        else:
            values = shapley(game)
        return Preview(values, title, values_label(game), features, exact=not (sample and sample["stderr"]))


def _as_typed(payoff: Fraction) -> Number:
    """7 and 0.1 as Python would read them, and 1/3 as a Fraction."""
    return float(payoff) if payoff.denominator > 1 and exact(float(payoff)) == payoff else payoff
