"""1. A 15-minute tour."""

from shapwidget.course import Exercise, Mistake, Question
from shapwidget.engine.fast import shapley
from shapwidget.games import Game

_WALKERS = Game({"Dan": 7, "Eve": 3, ("Dan", "Eve"): 16})

pay_for_a = Question(
    title="A's part of the pay",
    question="There is a standard rule for a fair split. How much of the 24 do you think it gives A?",
    choices={
        "8, a third of the total": "But A earns the most alone, and is in both of the best pairs.",
        "11.5, a little under half": "Play the orders below to see where it comes from.",
        "12, as A earns half of what the three earn apart": "Close, but that ignores what the pairs earn.",
        "14, which the others would lose without A": "By that rule B gets 9 and C gets 4: 27 in all, not 24.",
    },
    right="b",
    guess=True,
)

eve_joins = Exercise(
    title="Eve joins Dan",
    question="""
        Dan and Eve walk dogs. Alone, Dan earns 7 and Eve earns 3, and together they earn 16. What does Eve
        add when she joins Dan?
    """,
    starter="eve_adds = ...",
    worked="eve_adds = 16 - 7",
    why="The pay was 7 before Eve came, and it is 16 after, so she adds 9.",
    hints=[
        "What is the pay before Eve arrives, and what is it after?",
        "Subtract Dan's pay from the pair's pay.",
    ],
    answer=lambda: _WALKERS.value({"Dan", "Eve"}) - _WALKERS.value("Dan"),
    mistakes=[
        Mistake(lambda: 3, "That is what Eve earns alone. Here Dan is already at work."),
        Mistake(lambda: 16 - 3, "That is what Dan adds when he joins Eve."),
        Mistake(lambda: 16 - 7 - 3, "You also subtracted Eve's own 3, but it is part of what she adds."),
    ],
)

eve_is_paid = Exercise(
    title="Eve's fair pay",
    question="""
        Alone, Dan earns 7 and Eve earns 3, and together they earn 16. Either could come first. What is Eve's
        Shapley value, the mean over the two orders?
    """,
    starter="eve_gets = ...",
    worked="eve_gets = (3 + 9) / 2",
    why="Eve adds 3 when she comes first, and 9 when she comes second. The mean is 6.",
    hints=[
        "When Eve comes first, the pay goes from 0 to 3.",
        "When she comes second, it goes from 7 to 16. Average the two increases.",
    ],
    answer=lambda: shapley(_WALKERS)["Eve"],
    mistakes=[
        Mistake(lambda: 16 / 2, "You split the 16 equally, but Dan adds more than Eve in either place."),
        Mistake(lambda: 3 + 9, "That is the sum over the two orders. Now take the mean."),
        Mistake(lambda: 16 - 7, "That is one order only. Eve may also come first."),
        Mistake(lambda: 16 * 3 / 10, "You split in proportion to what each earns alone. Average the orders."),
    ],
)

read_the_shares = Exercise(
    title="From SHAP values to a prediction",
    question="""
        In another tract, RM has a SHAP value of −3, LSTAT +1, and all the other features −0.5 together.
        Starting from the average, 22.5, what does the forest predict?
    """,
    starter="tract_prediction = ...",
    worked="tract_prediction = 22.5 - 3 + 1 - 0.5",
    why="The average prediction plus all the SHAP values is always the prediction: here, 20.",
    hints=[
        "Read it as a waterfall, which starts at the average.",
        "Add all three SHAP values, with their signs.",
    ],
    answer=lambda: 22.5 + sum([-3, 1, -0.5]),
    mistakes=[
        Mistake(lambda: -3 + 1 - 0.5, "That is the difference from the average. Add the average itself."),
        Mistake(
            lambda: 22.5 + 3 + 1 + 0.5, "You ignored the signs. A negative SHAP value lowers the prediction."
        ),
    ],
)
