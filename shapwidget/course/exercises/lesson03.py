"""3. A fair split."""

from functools import partial
from typing import Any

from shapwidget.course import Exercise, Mistake, Question, usual_mistakes
from shapwidget.course.exercises._games import FLOOR_DIVISION, trial_games
from shapwidget.course.invented_game import Condition, InventedGame
from shapwidget.display import say
from shapwidget.engine.fast import shapley
from shapwidget.engine.orders import by_orders
from shapwidget.games import Game

_BAND = Game({"D": 2, "E": 5, "F": 9, ("D", "E"): 15, ("D", "F"): 13, ("E", "F"): 18, ("D", "E", "F"): 33})


def _value(player: str, game: Game) -> Any:
    return shapley(game, fractions=True)[player]


def _c_is_ahead_of(rival: str) -> Condition:
    return Condition(
        lambda game: _value("C", game) - _value(rival, game),
        "positive",
        lambda **figures: say("Now A gets {a}, B gets {b} and C gets {c}. C must get the most.", **figures),
        {player.lower(): partial(_value, player) for player in "ABC"},
    )


best_moment_for_b = Question(
    title="When is B worth the most?",
    question="In the part-time job, B wants to be paid what B adds. At which moment should B arrive?",
    choices={
        "First": "Then B adds only what B earns alone, 4.",
        "Second, after A": "The pay jumps from 6 to 20, so B adds 14.",
        "Second, after C": "The pay goes from 2 to 10, so B adds 8. B can do better.",
        "Last": "The pay is highest then, but A and C already had 15 of it. B adds 9.",
    },
    right="b",
)

one_evening = Exercise(
    title="One order",
    question="""
        Three street musicians, D, E and F, know what they earn in an evening:

        | who plays | D | E | F | D+E | D+F | E+F | all three |
        |:--|:-:|:-:|:-:|:-:|:-:|:-:|:-:|
        | earnings | 2 | 5 | 9 | 15 | 13 | 18 | 33 |

        Tonight F arrives first, then D, then E. What does each add?
    """,
    starter='tonight = {"F": ..., "D": ..., "E": ...}',
    worked='tonight = {"F": 9 - 0, "D": 13 - 9, "E": 33 - 13}',
    why="The earnings go 0, 9, 13, 33, so F adds 9, D adds 4 and E adds 20.",
    hints=[
        "Write down the earnings after each arrival: F alone, then D and F, then all three.",
        "Each musician adds the earnings after their arrival, minus the earnings just before.",
    ],
    answer=lambda: by_orders(_BAND).to_frame().loc["F → D → E", ["F", "D", "E"]],
    mistakes=[
        Mistake(
            lambda: {"F": 9, "D": 13, "E": 33},
            "Those are the totals after each arrival. Take the differences between them.",
        ),
        Mistake(lambda: {"F": 9, "D": 2, "E": 5}, "That is what each earns alone, but only F plays alone."),
        Mistake(
            lambda: {"F": 9, "D": 13 - 9, "E": 15 - 2},
            "E joins everyone who is already there, D and F, and not just the last to arrive.",
        ),
        Mistake(lambda: {"F": 18, "D": 2, "E": 13}, "That is the order D, E, F. Tonight F comes first."),
    ],
)

split_the_takings = Exercise(
    title="Split the earnings",
    question="""
        Three street musicians played together and earned 33. This is what each coalition earns:

        | who plays | D | E | F | D+E | D+F | E+F | all three |
        |:--|:-:|:-:|:-:|:-:|:-:|:-:|:-:|
        | earnings | 2 | 5 | 9 | 15 | 13 | 18 | 33 |

        Write out the six orders on paper, and find each musician's Shapley value.
    """,
    starter='earnings = {"D": ..., "E": ..., "F": ...}',
    worked="""
        # DEF, DFE, EDF, EFD, FDE, FED
        earnings = {
            "D": (2 + 2 + 10 + 15 + 4 + 15) / 6,
            "E": (13 + 20 + 5 + 5 + 20 + 9) / 6,
            "F": (18 + 11 + 18 + 13 + 9 + 9) / 6,
        }
    """,
    why="""
        D gets 8, E 12 and F 13, which make 33. Alone, F earns much more than E, but E is the better partner.
    """,
    hints=[
        "Make a table with a row for each order and a column for each musician. Each row adds up to 33.",
        "In the order D, E, F the earnings go 0, 2, 15, 33, so that row is 2, 13, 18.",
        "D's column is 2, 2, 10, 15, 4, 15. Take its mean, and do the same for E and F.",
    ],
    answer=lambda: shapley(_BAND),
    mistakes=[
        *usual_mistakes(_BAND),
        Mistake(lambda: 6 * shapley(_BAND), "Those are the sums over the six orders. Divide by 6."),
        Mistake(
            lambda: {"D": 32 / 6, "E": 60 / 6, "F": 106 / 6},
            "You averaged by position in the order. Keep a column for each musician, whenever they arrive.",
        ),
    ],
)

code_the_orders = Exercise(
    title="Code the definition",
    question="""
        Write a function that returns a dict with each player's Shapley value. It will be tried on games that
        you haven't seen, with two, three and four players. Use `adds`, `permutations` and `mean` from above.
    """,
    starter="""
        def shapley_by_orders(game):
            return ...
    """,
    worked="""
        def shapley_by_orders(game):
            orders = list(permutations(game.players))
            return {j: mean(adds(game, j, order) for order in orders) for j in game.players}
    """,
    why="""
        For each player, the mean of what they add, over all the orders. The orders go in a list because the
        result of `permutations` can be read only once.
    """,
    hints=[
        "We did it for A above. Put `game` in place of `job`, and any player `j` in place of A.",
        "`{j: ... for j in game.players}` makes a dict with an entry for each player.",
        "Each entry is `mean(adds(game, j, order) for order in permutations(game.players))`.",
    ],
    answer=shapley,
    trials=trial_games,
    mistakes=[
        *usual_mistakes(),
        FLOOR_DIVISION,
        Mistake(lambda game: by_orders(game).to_frame().sum(), "You added the orders up. Take their mean."),
        Mistake(
            lambda game: by_orders(game).to_frame().sum() / 6,
            "You divided by 6, but only a game of three players has six orders.",
        ),
        Mistake(
            lambda game: by_orders(game).to_frame().sum() / len(game.players),
            "You divided by the number of players. Divide by the number of orders.",
        ),
    ],
)

others_improve = Question(
    title="B and C get better",
    question="""
        B and C learn to work as a pair, and now earn 16 in place of 10. Nothing else changes, and the three
        still earn 24. What happens to A's Shapley value?
    """,
    choices={
        "It rises": "A adds no more than before to any coalition, so the mean can't rise.",
        "It stays, as A's own work is the same": "Look at the orders where A comes last. What does A add?",
        "It falls": "A now adds less when arriving last. Find out below how far the value falls.",
    },
    right="c",
    guess=True,
)

make_c_the_star = Exercise(
    title="Make C the best paid",
    question="""
        Alone, A, B and C still earn 6, 4 and 2, and all together 24. Choose what the three pairs earn so that
        C, who earns the least alone, gets the largest Shapley value. Try your ideas in the widget above.
    """,
    starter='pairs = {("A", "B"): ..., ("A", "C"): ..., ("B", "C"): ...}',
    worked='pairs = {("A", "B"): 10, ("A", "C"): 20, ("B", "C"): 20}',
    why="""
        This is one answer of many. A and B gain nothing from each other, and either gains a lot from C, who
        gets about 10.3. A gets 7.3, and B gets 6.3.
    """,
    hints=[
        "C adds a lot when the coalitions with C earn much more than those without.",
        "Raise the two pairs that C is in, and lower the other.",
    ],
    judge=InventedGame(
        [("A", "B"), ("A", "C"), ("B", "C")],
        [_c_is_ahead_of("A"), _c_is_ahead_of("B")],
        kept={"A": 6, "B": 4, "C": 2, ("A", "B", "C"): 24},
    ),
    praise="A player is paid for what they add to others, and not only for what they earn alone.",
)
