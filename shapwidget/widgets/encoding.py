"""Numbers and games on their way to the browser. js/src/shared/ reads what this writes."""

import base64
import json
from fractions import Fraction
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shapwidget.display.model_labels import game_name, scale_sentence
from shapwidget.games import Game
from shapwidget.games.game import require_game
from shapwidget.models import Explanation, PredictionGame

MAX_PLAYERS_DRAWN = 200
MAX_PLAYERS_IN_A_SENT_TABLE = 16
MAX_PLAYERS_IN_EVERY_ORDER = 5
MAX_PLAYERS_WITH_FRACTIONS = 10
LARGEST_WHOLE_FLOAT = 2**53
LARGEST_PAYOFF = 1e300


def to_json(content: Any) -> str:
    """JSON with bytes as base64. It has no NaN or infinity: send those through `encode_floats`."""
    return json.dumps(
        content, allow_nan=False, default=lambda raw: {"$bytes": base64.b64encode(raw).decode()}
    )


def encode_floats(values: ArrayLike) -> bytes:
    """Float64s, row after row. NaN and infinity arrive as they are."""
    return np.asarray(values, dtype="<f8").tobytes()


def encode_amount(amount: float | Fraction, exact: bool) -> str | float:
    """An exact amount as "23/2", any other as a float."""
    _drawable(amount)
    return str(Fraction(str(amount))) if exact else float(amount)


def has_table(game: Game) -> bool:
    """Whether the browser gets every payoff. Playing every order of a small game needs them all."""
    most = MAX_PLAYERS_IN_EVERY_ORDER if game.is_sampled else MAX_PLAYERS_IN_A_SENT_TABLE
    return len(game.players) <= most


def encode_game(game: Game) -> dict[str, Any]:
    """A game's names and, if it `has_table`, all its payoffs."""
    exact = False
    table: list[str] | bytes | None = None
    if has_table(game):
        floats = _drawable(game.to_array())
        if len(game.players) <= MAX_PLAYERS_WITH_FRACTIONS or np.abs(floats).max() >= LARGEST_WHOLE_FLOAT:
            exact = all(is_exact(game.value(game.members(mask))) for mask in range(len(floats)))
            table = (
                [str(payoff) for payoff in game.to_array(fractions=True)] if exact else encode_floats(floats)
            )
        else:
            exact = bool(np.all(floats == floats.round()))
            table = encode_floats(floats)
    return {
        "kind": cast(PredictionGame, game).kind if game.is_prediction else "players",
        "players": list(game.players),
        "title": game.title,
        "units": game.units,
        "exact": exact,
        "table": table,
    }


def encode_output(source: PredictionGame | Explanation) -> dict[str, Any]:
    """What a model's numbers measure: the `Output` of js/src/shared/output.ts."""
    kind = source.game if isinstance(source, Explanation) else source.kind
    game = "" if kind == "marginal" else game_name(kind)
    return {"scale": source.scale, "description": scale_sentence(source.scale_label), "game": game}


def is_exact(payoff: float | Fraction) -> bool:
    """A float is exact if it is short enough to have been typed: 0.1 is 1/10, but √2 is no fraction."""
    return not isinstance(payoff, float) or (
        float(f"{payoff:.10g}") == payoff and not 0 < abs(payoff) < 1e-200
    )


def require_drawable(game: Game, widget: str) -> int:
    """The number of players, if a widget can draw that many."""
    if (n := len(require_game(game).players)) > MAX_PLAYERS_DRAWN:
        raise ValueError(
            f"{widget} draws up to {MAX_PLAYERS_DRAWN} players, and this game has {n:,}. "
            "Merge some into groups with game.merge, or estimate the values with by_sampling(game)."
        )
    return n


def _drawable(payoffs: Any) -> NDArray[np.float64]:
    if np.max(abs(np.asarray(payoffs))) > LARGEST_PAYOFF:
        raise ValueError(
            f"A widget can't draw a payoff beyond ±{LARGEST_PAYOFF:g}. Give the payoffs in larger units, "
            "or get the values from shapley(game, fractions=True)."
        )
    return np.asarray(payoffs, dtype=float)
