"""Every exercise and question of the course, taken alone."""

import numpy as np
import pandas as pd
import pytest

import shapwidget as sw
from shapwidget.course import Exercise, Question, exercises

TASKS = exercises.catalogue()
EXERCISES = [name for name, task in TASKS.items() if isinstance(task, Exercise)]
QUESTIONS = [name for name, task in TASKS.items() if isinstance(task, Question)]
MISTAKES = [(name, i) for name in EXERCISES for i in range(len(TASKS[name].mistakes))]


@pytest.mark.parametrize(("name", "i"), MISTAKES)
def test_a_known_wrong_answer_gets_its_own_diagnosis(name, i):
    exercise = TASKS[name]
    wrong, says = exercise.mistakes[i]
    feedback = exercise.check(wrong if exercise.trials else wrong())
    assert feedback.status == "wrong"
    assert feedback.message.startswith(says) if isinstance(says, str) else "hint()" not in feedback.message
    earlier = [exercise.check(other if exercise.trials else other()) for other, _ in exercise.mistakes[:i]]
    assert feedback not in earlier


@pytest.mark.parametrize("name", EXERCISES)
def test_nonsense_is_wrong_and_raises_nothing(name):
    for nonsense in None, "what?", 1e9, [], {"?": 1}, np.eye(2), pd.Series([1e9]), sw.games.gloves(1, 0), len:
        assert TASKS[name].check(nonsense).status != "right"
    assert len(TASKS[name].hints) >= 2


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_question_has_one_right_choice_and_its_own_feedback_for_each(name):
    replies = [TASKS[name].check(letter) for letter in TASKS[name].letters]
    assert [reply.status for reply in replies].count("right") == 1
    assert len({reply.message for reply in replies} - {""}) == len(replies) > 1
