"""Games on which a learner's function is tried."""

from shapwidget.course import Mistake
from shapwidget.engine.fast import shapley
from shapwidget.games import Game

FLOOR_DIVISION = Mistake(
    lambda game: shapley(game) // 1,
    "Your values are rounded down. Divide with `/`, not `//`, and don't use `int`.",
)


def trial_games() -> list[tuple[Game]]:
    """No Shapley value here is whole, so a function that rounds down can't pass."""
    return [
        (Game.from_array([0, 5, 3, 12, 1, 9, 8, 22], list("ABC")),),
        (Game.from_array([0, 2.5, -1, 7.25], list("AB")),),
        (Game.from_array([0, 4, 1, 9, 2, 5, 8, 17, 3, 11, 4, 16, 7, 19, 13, 30], list("ABCD")),),
    ]
