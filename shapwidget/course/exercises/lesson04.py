"""4. From orders to subsets."""

from fractions import Fraction
from math import comb, factorial

from shapwidget.course import Exercise, Mistake, Question, usual_mistakes
from shapwidget.course.exercises._games import FLOOR_DIVISION, trial_games
from shapwidget.engine.definitions import weight
from shapwidget.engine.fast import shapley
from shapwidget.engine.subsets import by_subsets

# What P adds to each coalition of the other three players, by its size.
_P_ADDS = {0: [4], 1: [6, 8, 10], 2: [10, 12, 14], 3: [28]}

plain_mean = Question(
    title="Is the plain mean enough?",
    question="""
        Suppose we pay each friend the plain mean of their four marginal contributions, and forget the orders.
        What will the three payments add up to?
    """,
    choices={
        "Less than 24": "Compare A's four numbers with A's six. Are the repeated ones high or low?",
        "Exactly 24": "Each order pays exactly 24, but this mean no longer counts each order once.",
        "More than 24": "In this game, yes. In others it is too little. Run the next cell to see the sum.",
    },
    right="c",
    guess=True,
)

likeliest_coalition = Question(
    title="Four players",
    question="A, B, C and D arrive in a random order. Which is A more likely to find?",
    choices={
        "Nobody": "A is first in 6 of the 24 orders, and finds exactly B and C in only 2.",
        "Exactly B and C": (
            "That needs B and C in the first two places, A third and D last. How many orders are like that?"
        ),
        "They are equally likely": "A is as often first as third, but A could find any of three pairs.",
    },
    right="a",
    guess=True,
)

count_the_orders = Exercise(
    title="Count the orders",
    question="""
        Seven players, A to G, arrive one at a time. In how many of the 5,040 orders does A find exactly B and
        C already there?
    """,
    starter="orders_found = ...",
    worked="orders_found = (2 * 1) * (4 * 3 * 2 * 1)",
    why="B and C come first in $2!$ ways, then comes A, and the other four follow in $4!$ ways: 48 orders.",
    hints=[
        "Draw seven places. B and C fill the first two, and A the third. Who fills the rest?",
        "Count the ways to arrange those before A, and the ways to arrange those after.",
        "Any beginning can be combined with any ending, so multiply.",
    ],
    answer=lambda: weight(2, 7) * factorial(7),
    mistakes=[
        Mistake(
            lambda: factorial(2) * factorial(5),
            "You counted A among those who follow. Only four players follow A.",
        ),
        Mistake(
            lambda: factorial(2) + factorial(4),
            "You added. Multiply, as each beginning can be combined with each ending.",
        ),
        Mistake(lambda: factorial(4), "B and C can also swap places."),
        Mistake(lambda: factorial(2), "The four who follow A can also come in any order."),
        Mistake(lambda: factorial(6), "That is every order with A third, whoever the first two are."),
        Mistake(
            lambda: factorial(3) * factorial(4),
            "A must come after both B and C, so only B and C can swap places.",
        ),
        Mistake(lambda: weight(2, 7), "That is the weight. The question asks for the number of orders."),
    ],
)

code_the_weight = Exercise(
    title="Code the weight",
    question="""
        Write the weight of a coalition with `size` members in a game of `n` players. `factorial(4)` is $4!$.
    """,
    starter="""
        def weight(size, n):
            return ...
    """,
    worked="""
        def weight(size, n):
            return factorial(size) * factorial(n - size - 1) / factorial(n)
    """,
    why="""
        Multiply the ways to arrange those before by the ways to arrange those after. Then divide by the
        number of orders.
    """,
    hints=[
        "`size` players come before the player who joins. How many come after?",
        "`n - size - 1` come after. Multiply the two factorials, and divide by the number of orders.",
    ],
    answer=weight,
    trials=lambda: [(2, 5), (0, 4), (5, 6), (3, 9), (0, 1)],
    tolerance=1e-9,
    mistakes=[
        Mistake(
            lambda size, n: Fraction(1, comb(n, size)),
            "You left out the − 1: the player who joins is neither before nor after.",
        ),
        Mistake(
            lambda size, n: weight(size, n) * factorial(n),
            "That is the number of orders. Divide by all n! of them.",
        ),
        Mistake(lambda size, n: 1 / 2 ** (n - 1), "That gives every coalition the same weight."),
        Mistake(lambda size, n: int(weight(size, n)), "`//` rounds down to a whole number. Divide with `/`."),
        Mistake(lambda size, n: 1 / n, "That is the weight of all the coalitions of one size together."),
    ],
)

weigh_by_hand = Exercise(
    title="Use the formula by hand",
    question="""
        In a game of four players, P adds these amounts to the eight coalitions of Q, R and T:

        | P finds | nobody | Q | R | T | Q+R | Q+T | R+T | all three |
        |:--|:-:|:-:|:-:|:-:|:-:|:-:|:-:|:-:|
        | P adds | 4 | 6 | 8 | 10 | 10 | 12 | 14 | 28 |

        What is P's Shapley value?
    """,
    starter="p_gets = ...",
    worked="p_gets = 6 / 24 * 4 + 2 / 24 * (6 + 8 + 10) + 2 / 24 * (10 + 12 + 14) + 6 / 24 * 28",
    why="It is 13. By size, the means are 4, 8, 12 and 28, and the mean of those is 13 too.",
    hints=[
        "The weight depends only on the size of the coalition, so there are four weights to find.",
        "The empty coalition has the weight $0! \\cdot 3! / 4! = 6/24$, and Q has $1! \\cdot 2! / "
        "4! = 2/24$.",
        "The eight weights add up to 1. Multiply each amount by its weight, and add.",
    ],
    answer=lambda: sum(weight(size, 4) * sum(added) for size, added in _P_ADDS.items()),
    mistakes=[
        Mistake(
            lambda: sum(map(sum, _P_ADDS.values())) / 8,
            "You averaged the subsets without weights. The empty coalition and the largest one have "
            "more weight.",
        ),
        Mistake(
            lambda: sum(map(sum, _P_ADDS.values())) / 4,
            "You gave each coalition 1/4. The coalitions of one size share that 1/4 between them.",
        ),
        Mistake(lambda: 13 * 24, "You counted the orders. Now divide by all 24 of them."),
    ],
)

code_the_formula = Exercise(
    title="Code the formula",
    question="""
        Return a dict with each player's Shapley value, from subsets and with no `permutations`. Use
        `coalitions_without`, `marginal` and `factorial` from above.
    """,
    starter="""
        def shapley_by_subsets(game):
            return ...
    """,
    worked="""
        def shapley_by_subsets(game):
            n = len(game.players)
            weights = [factorial(size) * factorial(n - size - 1) / factorial(n) for size in range(n)]
            return {
                j: sum(weights[len(S)] * marginal(game, j, S) for S in coalitions_without(game, j))
                for j in game.players
            }
    """,
    why="The sum reads like the formula. The weights add up to 1, so there is nothing left to divide by.",
    hints=[
        "Start from the plain mean near the top of the lesson, which has the same two loops.",
        "In place of `mean`, take the `sum` of each marginal contribution times its weight.",
        "In the formula for the weight, $|S|$ is `len(S)` and $n$ is `len(game.players)`.",
    ],
    answer=shapley,
    trials=trial_games,
    mistakes=[
        *usual_mistakes(),
        FLOOR_DIVISION,
        Mistake(
            lambda game: shapley(game) / 2 ** (len(game.players) - 1),
            "You took the mean of the weighted terms. The weights already add up to 1, so take the sum.",
        ),
        Mistake(
            lambda game: by_subsets(game).to_frame()["contribution"].groupby("player").sum(),
            "You added the marginal contributions up without their weights.",
        ),
    ],
)
