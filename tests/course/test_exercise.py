from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import shapwidget as sw
from shapwidget.course import Exercise, Question, usual_mistakes
from shapwidget.course import exercises as ex

JOB = sw.games.part_time_job()
TEXTS = {"title": "Split", "question": "Split it.", "why": "Because.", "hints": ["First.", "Second."]}


def shares():
    code = {"starter": "shares = ...", "worked": "shares = [11.5, 8, 4.5]"}
    return Exercise(**TEXTS, **code, answer=lambda: sw.shapley(JOB), mistakes=usual_mistakes(JOB))


def function():
    code = {"starter": "def split(game):\n    return ...", "worked": "split = sw.shapley"}
    trials = [(sw.games.practice(seed, n),) for seed, n in enumerate([3, 2, 4])]
    return Exercise(**TEXTS, **code, answer=sw.shapley, trials=lambda: trials, mistakes=usual_mistakes())


@pytest.mark.parametrize(
    "answer",
    [[11.5, 8, 4.5], np.array([11.5, 8, 4.5]), {"C": 4.5, "B": 8, "A": Fraction(23, 2)}, sw.shapley(JOB)],
)
def test_a_right_answer_passes_in_any_reasonable_form(answer):
    assert shares().check(answer).status == "right"


@pytest.mark.parametrize(
    ("answer", "diagnosis"),
    [
        ([12.25, 8.75, 5.25], "without weights: your shares add up to 26.25, not 24"),
        ([14, 9, 4], "lost when each player leaves"),
        ([6, 4, 2], "earn alone"),
        ([6, 14, 4], "one order only"),
        ([8, 8, 8], "equally"),
        ([11.5, 8, 5], "Look again at 'C'"),
        ([11.5, 8, float("nan")], "Look again at 'C'"),
        ([11.5, ..., ...], "still `...`"),
        ("11.5", "one entry for each of 'A', 'B', 'C'"),
        (pd.DataFrame({"x": [1]}), "one entry for each"),
    ],
)
def test_a_wrong_answer_is_diagnosed(answer, diagnosis):
    feedback = shares().check(answer)
    assert feedback.status == "wrong" and diagnosis in feedback.message


def test_an_untouched_exercise_is_not_tried_yet():
    for feedback in shares().check(...), shares().check({"A": ...}), function().check(lambda game: ...):
        assert repr(feedback).startswith("Not tried yet.")


def test_a_function_is_tried_on_unseen_games():
    assert function().check(sw.shapley).status == "right"
    assert "yours gives" in function().check(lambda game: [11.5, 8, 4.5]).message
    assert "earn alone" in function().check(lambda game: [game.value(p) for p in game.players]).message
    assert "`return` missing" in function().check(lambda game: None).message
    assert "function itself" in function().check(sw.shapley(JOB)).message


def test_an_exception_in_the_learners_function_names_their_line():
    def split(game):
        return game.value("Z")

    message = function().check(split).message
    assert "KeyError" in message and 'return game.value("Z")' in message


def test_a_function_of_several_arguments_hears_their_names_and_may_not_change_a_table():
    def overwrites(model, x, background, S):
        for name in S:
            background[name] = x[name]
        return model(background).mean()

    assert "With `size` = 2, `n` = 5, yours gives 7" in ex.code_the_weight.check(lambda a, b: a + b).message
    assert "changes the table" in ex.write_feature_payoff.check(overwrites).message


def test_a_series_stands_for_the_names_in_its_index():
    ranking = Exercise(**TEXTS, starter="top = ...", worked="top = ['b', 'a']", answer=lambda: ["b", "a"])
    assert ranking.check(pd.Series({"b": 2, "a": 1})).status == "right"
    assert ranking.check(pd.Series({"a": 2, "b": 1})).status == "wrong"


def test_hints_come_one_at_a_time_and_then_point_to_the_solution():
    exercise = shares()
    first, second, third = (exercise.hint().text for _ in range(3))
    assert "First." in first and "Second." not in first
    assert "Second." in second and "solution()" in second and third == second
    assert "[11.5, 8, 4.5]" in exercise.solution().text


def test_a_question_answers_each_click_and_reads_without_a_kernel():
    buttons = Question(title="T", question="Q?", choices={"one": "<No>", "two": "Yes"}, right="b").ask()
    buttons.choice.value = "a"
    assert "Not yet.</b> &lt;No&gt;" in buttons.reply.value
    buttons.choice.value = "b"
    assert "Right.</b> Yes" in buttons.reply.value
    assert buttons._repr_mimebundle_()["text/html"].count("<details>") == 2
