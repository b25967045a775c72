"""5. Why this rule?"""

from fractions import Fraction
from functools import partial

from shapwidget.course import Exercise, Mistake, Question, usual_mistakes
from shapwidget.course.invented_game import Condition, InventedGame
from shapwidget.display import braces, say
from shapwidget.engine.fast import shapley
from shapwidget.games import Game, airport, gloves, weighted_voting
from shapwidget.games.payoffs import exact

_TAXI = airport({"Ann": 12, "Bo": 20, "Cy": 42})
_OWNERS = weighted_voting({"Ada": 50, "Ben": 30, "Cal": 20}, quota=51)


def _added(player: str, others: tuple[str, ...], game: Game) -> Fraction:
    return exact(game.value([*others, player])) - exact(game.value(others))  # so that 0.1 + 0.2 is 0.3


def _c_adds_nothing_to(*others: str) -> Condition:
    def says(amount: str) -> str:
        blanks = {"amount": amount, "coalition": braces(others)}
        return say("C is not a null player: C adds {amount} on joining {coalition}.", **blanks)

    added = partial(_added, "C", others)
    return Condition(added, "zero", says, {"amount": added})


_SOMETHING_IS_LEFT = Condition(
    lambda game: _added("B", ("A",), game) - _added("B", (), game),
    "not zero",
    lambda: say("C is a null player, but nothing is left over, so the rule gives C zero, as it should."),
)

equal_split_fails = Question(
    title="The equal split",
    question="Give everyone the same. Which axiom does that break?",
    choices={
        "Efficiency": "Equal parts of the total add up to the total.",
        "Symmetry": "Everyone gets the same, so players who are alike certainly do.",
        "Null player": "Someone who adds nothing is paid like everyone else.",
        "Additivity": "A third of one job plus a third of another is a third of both.",
    },
    right="c",
    guess=True,
)

proportional_fails = Question(
    title="The proportional split",
    question="Split the total in proportion to what each player earns alone. Which axiom does that break?",
    choices={
        "Efficiency": "The proportions add up to 1, so the whole total is paid out.",
        "Symmetry": "Players who are alike earn the same alone, so they get the same.",
        "Null player": "A null player earns nothing alone, and so gets nothing.",
        "Additivity": (
            "If two jobs are added together, being good at one earns you a part of the other's pay."
        ),
    },
    right="d",
    guess=True,
)

break_a_rule = Exercise(
    title="Break a rule yourself",
    question="""
        Here is a rule that sounds fair: *pay each player what they earn alone, and split what is left over
        equally.* It is efficient, symmetric and additive.

        Invent a game in which C is a null player, and yet this rule doesn't give C zero.
    """,
    starter="""
        my_game = {
            "A": ...,
            "B": ...,
            "C": ...,
            ("A", "B"): ...,
            ("A", "C"): ...,
            ("B", "C"): ...,
            ("A", "B", "C"): ...,
        }
    """,
    worked="""
        my_game = {
            "A": 1,
            "B": 2,
            "C": 0,
            ("A", "B"): 9,
            ("A", "C"): 1,
            ("B", "C"): 2,
            ("A", "B", "C"): 9,
        }
    """,
    why="""
        This is one answer of many. A and B earn 6 more together than apart. C adds nothing, and gets 2 of
        that.
    """,
    hints=[
        "Choose what A, B and the pair of them earn. If C adds nothing, the other four payoffs follow.",
        "C alone earns 0, A and C earn what A does, and so on. Let A and B earn more together than apart.",
    ],
    judge=InventedGame(
        ["A", "B", "C", ("A", "B"), ("A", "C"), ("B", "C"), ("A", "B", "C")],
        [*(_c_adds_nothing_to(*others) for others in ("", "A", "B", "AB")), _SOMETHING_IS_LEFT],
    ),
    praise="C adds nothing to any coalition, and still gets a third of what is left over.",
)

split_the_bonuses = Exercise(
    title="Split by the axioms alone",
    question="""
        Four translators, W, X, Y and Z, are offered three contracts. One pays 12 and needs W and X. One pays
        15 and needs X, Y and Z. One pays 8 and needs all four. Find their Shapley values without writing out
        a single order.
    """,
    starter='fees = {"W": ..., "X": ..., "Y": ..., "Z": ...}',
    worked='fees = {"W": 6 + 2, "X": 6 + 5 + 2, "Y": 5 + 2, "Z": 5 + 2}',
    why="""
        Split each contract equally among those it needs: 6, 5 and 2 for each person. By additivity, add them
        up. W gets 8, X gets 13, and Y and Z get 7 each.
    """,
    hints=[
        "Take the contracts one at a time. Who is a null player in the first, and who is alike?",
        "The first gives 6 each to W and X. Split the other two in the same way, and add up.",
    ],
    answer=lambda: shapley(
        Game.from_function(
            list("WXYZ"), lambda S: 12 * (set("WX") <= S) + 15 * (set("XYZ") <= S) + 8 * (set("WXYZ") <= S)
        )
    ),
    mistakes=[
        Mistake(
            lambda: dict.fromkeys("WXYZ", 35 / 4),
            "You split every contract among all four. If a contract doesn't need someone, they are a "
            "null player in it.",
        ),
        Mistake(
            lambda: {"W": 20, "X": 35, "Y": 23, "Z": 23},
            "You paid each contract in full to everyone it needs. That adds up to 101, not 35.",
        ),
    ],
)

right_glove = Question(
    title="The only right glove",
    question="How much of the 1 goes to R1, who has the only right glove?",
    choices={
        "1/3": (
            "The three are not alike: each left glove can be replaced by the other, and the right one "
            "can't be replaced."
        ),
        "1/2": "That would be so with one glove of each kind. Here the left gloves compete.",
        "2/3": "R1 completes the pair in every order except those where R1 comes first.",
        "All of it": "When R1 comes first, it is a left glove that completes the pair.",
    },
    right="c",
    guess=True,
)

four_left_gloves = Exercise(
    title="More left gloves",
    question="""
        Now four people have a left glove, and still only one has a right glove. What does the owner of the
        right glove get, and what does each of the others get? There are 120 orders, so use the axioms and
        don't list them all.
    """,
    starter='glove_values = {"right": ..., "each left": ...}',
    labels=["the right glove", "each left glove"],
    worked='glove_values = {"right": 4 / 5, "each left": (1 - 4 / 5) / 4}',
    why="""
        The right glove completes a pair unless it comes first, so it gets 4/5. By efficiency 1/5 is left, and
        by symmetry the other four get 1/20 each.
    """,
    hints=[
        "In which positions in the order does the right glove add 1? Each of the five is equally likely.",
        "Efficiency says how much is left for the others, and symmetry says how to split it.",
    ],
    answer=lambda: shapley(gloves(4, 1))[["R1", "L1"]].set_axis(["right", "each left"]),
    mistakes=[
        Mistake(lambda: {"right": 4 / 5, "each left": 1 / 5}, "The four left gloves share that 1/5."),
        Mistake(
            lambda: {"right": 1 / 2, "each left": 1 / 8},
            "You gave each side half. But the right glove completes the pair in most orders.",
        ),
        Mistake(
            lambda: {"right": 1, "each left": 0},
            "That counts only arriving last. When the right glove comes first, a left one adds 1.",
        ),
        Mistake(
            lambda: {"right": 3 / 4, "each left": 1 / 16}, "There are five positions in the order, not four."
        ),
    ],
)

smallest_plane = Question(
    title="The smallest plane",
    question="The runway costs 18. How much of that does A, the smallest plane, pay?",
    choices={
        "Nothing, as D needs the runway anyway": "That counts only arriving after a larger plane.",
        "2": "A adds 8 on arriving first, which happens in a quarter of the orders, and nothing otherwise.",
        "4.5, a quarter of the cost": "Then A would pay for runway that only the larger planes use.",
        "8, the cost of the runway that A needs": "The other three use that section too.",
    },
    right="b",
)

share_a_taxi = Exercise(
    title="Share a taxi",
    question="""
        Ann, Bo and Cy live along one road and share a taxi home. The meter shows 12 at Ann's door, 20 at Bo's
        and 42 at Cy's. How should they split the 42?
    """,
    starter='fares = {"Ann": ..., "Bo": ..., "Cy": ...}',
    worked='fares = {"Ann": 12 / 3, "Bo": 12 / 3 + 8 / 2, "Cy": 12 / 3 + 8 / 2 + 22}',
    why="""
        Three people ride the first 12, two ride the next 8, and Cy rides the last 22 alone. So Ann pays 4, Bo
        8 and Cy 30.
    """,
    hints=[
        "It is the airport again. Cut the ride into three sections.",
        "The sections cost 12, 8 and 22. Who is in the taxi for each?",
    ],
    answer=lambda: shapley(_TAXI),
    mistakes=[
        *usual_mistakes(_TAXI),
        Mistake(
            lambda: {"Ann": 42 * 12 / 74, "Bo": 42 * 20 / 74, "Cy": 42 * 42 / 74},
            "You split in proportion to the fares alone, and ignored who rides in which section.",
        ),
    ],
)

power_of_a_veto = Question(
    title="What is a veto worth?",
    question="How many elected members together have the same Shapley value as one permanent member?",
    choices={
        "About 2": "Far more. Think how rarely an elected member's vote is the one that decides.",
        "About 7": "Seven points to one describes the rule, but power is not in proportion to points.",
        "About 100": "An elected member decides only as the ninth to arrive, after all five permanent ones.",
    },
    right="c",
    guess=True,
)

votes_and_power = Exercise(
    title="Votes and power",
    question="""
        Ada, Ben and Cal own a company, with 50, 30 and 20 votes. A decision needs 51. A coalition is worth 1
        if it can decide, and 0 if it can't. Find the Shapley values. You can type a fraction, such as `1/4`.
    """,
    starter='power = {"Ada": ..., "Ben": ..., "Cal": ...}',
    worked='power = {"Ada": 2 / 3, "Ben": 1 / 6, "Cal": 1 / 6}',
    why="""
        A decision needs Ada and either of the others. It is the glove game, and Ada gets the right glove's
        2/3. Ben's ten extra votes never make a difference, so by symmetry he and Cal get 1/6 each.
    """,
    hints=[
        "List the coalitions that reach 51. Is there anything Ben can do that Cal can't?",
        "You have met this game in this lesson, under another name.",
    ],
    answer=lambda: shapley(_OWNERS),
    mistakes=[
        *usual_mistakes(_OWNERS),
        Mistake(lambda: 6 * shapley(_OWNERS), "Those count the orders in which each decides. Divide by 6."),
        Mistake(
            lambda: {"Ada": 0.5, "Ben": 0.3, "Cal": 0.2},
            "Those are their parts of the votes. Count the orders in which each one's arrival reaches 51.",
        ),
    ],
)
