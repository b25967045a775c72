"""An exercise, with its question, check, hints and solution, and the mistakes that it can name."""

import ast
import traceback
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from textwrap import dedent
from typing import Any, NamedTuple

import pandas as pd

from shapwidget.course import answers, translating
from shapwidget.course.answers import Feedback, blanks, compare, difference, like, plain, say_field, written
from shapwidget.display import number, say
from shapwidget.engine.subsets import by_subsets
from shapwidget.games import Game

Arguments = tuple[Any, ...]
Rule = Callable[[Game], dict[str, Any]]


@dataclass(frozen=True)
class Prose:
    """Markdown to show in a notebook."""

    text: str

    def __repr__(self) -> str:
        return self.text

    _repr_markdown_ = __repr__


class Mistake(NamedTuple):
    """A known wrong answer, and what to tell a learner who gives it.

    Parameters
    ----------
    answer : callable
        Gives the wrong answer. It is called like the exercise's own `answer`.
    says : str or callable
        The reply, or a function that makes it from the given answer and the right one.

    Examples
    --------
    >>> Mistake(lambda: 3 + 9, "That is the sum. Now take the mean.").answer()
    12
    """

    answer: Callable[..., Any]
    says: str | Callable[[Any, Any], str]


@dataclass(kw_only=True, repr=False)
class Exercise:
    """A problem that checks its own answers, and names the usual mistakes.

    Parameters
    ----------
    title, question : str
        What the learner reads, in Markdown.
    starter : str
        Code in which the learner replaces each `...`. The last name that it sets is checked.
    worked, why : str
        The solution: the starter filled in, and its explanation in Markdown.
    hints : list of str
        Shown one at a time, in Markdown.
    answer : callable, optional
        Gives the right answer.
    trials : callable, optional
        For an answer that is a function. Gives tuples of arguments, on which it must agree with `answer`.
    judge : callable, optional
        In place of `answer`, where many answers are right. Takes one, and returns what is wrong or None.
    mistakes : list of Mistake, optional
    labels : list of str, optional
        A name for each part of the answer, in order, for feedback and the site's boxes. By default, the keys.
    tolerance : float, optional
        The largest error that passes. By default a number must be exact, or rounded to two decimals or more.
        Give one if the answer may be worked out from rounded figures that the lesson prints.
    praise : str, optional
        Added to the reply to a right answer.

    Examples
    --------
    >>> mean = Exercise(
    ...     title="Two orders",
    ...     question="Eve adds 3 in one order and 9 in the other. What is her Shapley value?",
    ...     starter="value = ...",
    ...     worked="value = (3 + 9) / 2",
    ...     why="It is the mean over the orders.",
    ...     hints=["Both orders count equally."],
    ...     answer=lambda: 6,
    ...     mistakes=[Mistake(lambda: 12, "That is the sum. Now take the mean.")],
    ... )
    >>> mean.check(12)
    Not yet. That is the sum. Now take the mean.
    >>> mean.check(6)
    Right.
    """

    title: str
    question: str
    starter: str
    worked: str
    why: str
    hints: Sequence[str]
    answer: Callable[..., Any] | None = None
    trials: Callable[[], Iterable[Arguments]] | None = None
    judge: Callable[[Any], str | None] | None = None
    mistakes: Sequence[Mistake] = ()
    labels: Sequence[str] = ()
    tolerance: float | None = None
    praise: str = ""
    name: str = field(default="", init=False)  # how a notebook reaches it, such as "ex.eve_joins"
    _hints_given: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        if (self.answer is None) == (self.judge is None):
            raise TypeError("An Exercise needs either answer= or judge=, as a function.")

    def check(self, attempt: Any = ...) -> Feedback:
        """Say whether an answer is right and, where it is a known mistake, which one.

        Parameters
        ----------
        attempt : object
            A number, a name, a dict, list or Series of them, or a function.

        Returns
        -------
        Feedback
            It shows the reply, and is true only if the answer is right.

        Examples
        --------
        >>> from shapwidget.course import exercises as ex
        >>> assert ex.eve_joins.check(16 - 7)
        >>> ex.eve_joins.check(3)
        Not yet. That is what Eve earns alone. ...
        """
        try:
            is_function = self.trials and attempt is not ...
            return self._check_function(attempt) if is_function else self._check_value(plain(attempt))
        except Exception as error:  # no answer, however odd, should stop Run All
            reply = say("That answer can't be checked. Keep the form that the cell starts with.")
            return _wrong(reply, f"{type(error).__name__}: {error}")

    def hint(self) -> Prose:
        """Show one more hint each time that it is called.

        Returns
        -------
        Prose
            The hints so far, as Markdown.

        Examples
        --------
        >>> from shapwidget.course import exercises as ex
        >>> ex.eve_joins.hint()
        **Hint 1.** What is the pay before Eve arrives, and what is it after?
        ...
        """
        self._hints_given = min(self._hints_given + 1, len(self.hints))
        hints = map(say_field, self.hints[: self._hints_given])
        shown = [say("**Hint {number}.** {hint}", number=n, hint=hint) for n, hint in enumerate(hints, 1)]
        if self._hints_given < len(self.hints):
            shown.append(say("Run this again for another hint."))
        elif self.name:
            shown.append(say("For the solution, run `{name}.solution()`.", name=self.name))
        else:
            shown.append(say("For the solution, write `solution()` in place of `hint()`."))
        return Prose("\n\n".join(shown))

    def solution(self) -> Prose:
        """Show the worked solution.

        Returns
        -------
        Prose
            The code and its explanation, as Markdown.

        Examples
        --------
        >>> from shapwidget.course import exercises as ex
        >>> "eve_adds = 16 - 7" in ex.eve_joins.solution().text
        True
        """
        return Prose(f"```python\n{_code(self.worked)}\n```\n\n{say_field(self.why)}")

    def prompt(self, solved: bool = False) -> str:
        """Write the Markdown cell that poses the exercise.

        Parameters
        ----------
        solved : bool, default False
            Whether it is for the copy with the answers.

        Returns
        -------
        str

        Examples
        --------
        >>> from shapwidget.course import exercises as ex
        >>> ex.split_the_takings.prompt().startswith("### Exercise: ")
        True
        """
        parts = ["### " + say("Exercise: {title}", title=say_field(self.title)), say_field(self.question)]
        if solved:
            parts.append(say("**Solution.** {why}", why=say_field(self.why)))
        return "\n\n".join(parts)

    def cell(self, solved: bool = False) -> str:
        """Write the code cell below the prompt.

        Parameters
        ----------
        solved : bool, default False
            Whether it is for the copy with the answers.

        Returns
        -------
        str

        Examples
        --------
        >>> from shapwidget.course import exercises as ex
        >>> ex.split_the_takings.cell().splitlines()[-1].partition("(")[0]
        'ex.split_the_takings.check'
        """
        last = self._last_statement()
        checked = last.name if isinstance(last, ast.FunctionDef) else ast.unparse(last).partition(" = ")[0]
        gap = "\n\n\n" if isinstance(last, ast.FunctionDef) else "\n"
        code = _code(self.worked if solved else self.starter)
        return f"{code}{gap}{self.name or 'exercise'}.check({checked})"

    def __repr__(self) -> str:
        return self.prompt()

    def _repr_markdown_(self) -> str:
        return f"{self.prompt()}\n\n```python\n{_code(self.starter)}\n```"

    def _last_statement(self) -> ast.stmt:
        return ast.parse(_code(self.starter)).body[-1]

    def _named(self, arguments: Arguments) -> str:
        """A trial's arguments, under the names that the starter gives them."""
        last = self._last_statement()
        names = [f"`{name.arg}` = " for name in last.args.args] if isinstance(last, ast.FunctionDef) else []
        names += [""] * len(arguments)
        return ", ".join(name + written(value) for name, value in zip(names, arguments, strict=False))

    def _check_value(self, given: Any) -> Feedback:
        if any(blanks(given)):
            return self._unfinished(given)
        if not self.judge:
            return self._mark([((), given)])
        problem = self.judge(given)
        return _wrong(problem) if problem else Feedback("right", say_field(self.praise))

    def _check_function(self, function: Any) -> Feedback:
        assert self.trials
        if not callable(function):
            return _wrong(say("Pass the function itself: its name, with no parentheses after it."))
        results = []
        # A second set of arguments for the learner's function, which may change them.
        for arguments, copies in zip(self.trials(), self.trials(), strict=True):
            try:
                given = plain(function(*copies))
            except Exception as error:
                return _stopped(error, self._named(arguments))
            if any(blanks(given)):
                return self._unfinished(given)
            if given is None:
                return _wrong(say("Your function returned nothing. Is a `return` missing?"))
            if any(map(_changed, arguments, copies)):
                return _wrong(say("Your function changes the table that it is given. Work on a `.copy()`."))
            results.append((arguments, given))
        return self._mark(results)

    def _mark(self, results: list[tuple[Arguments, Any]]) -> Feedback:
        """Reply to the first wrong result. A mistake is named only if it explains all the results."""
        assert self.answer
        for arguments, given in results:
            right = plain(self.answer(*arguments))
            if not (problem := difference(given, right, self.tolerance, self.labels)):
                continue
            trial = self._failed_trial(arguments, given, right) if self.trials else ""
            for position, (wrong, says) in enumerate(self.mistakes):
                if all(compare(got, plain(wrong(*on)), self.tolerance) == "right" for on, got in results):
                    reply = say_field(says) if isinstance(says, str) else says(like(given, right), right)
                    return _wrong(reply, trial, mistake=position)
            form_is_right = not answers.malformed(given, right)
            if trial and form_is_right and compare(given, right, self.tolerance) == "wrong":
                problem = ""  # the trial shows both values, so there is nothing to add
            return _wrong(trial, problem, self._offer_a_hint())
        passed = say("It passed every trial.") if self.trials else ""
        return Feedback("right", _lines(passed, say_field(self.praise)))

    def _failed_trial(self, arguments: Arguments, given: Any, right: Any) -> str:
        values = {"arguments": self._named(arguments), "given": written(given), "right": written(right)}
        return say("With {arguments}, yours gives {given}, not {right}.", **values)

    def _unfinished(self, given: Any) -> Feedback:
        if not all(blanks(given)):
            return _wrong(say("Some parts are still `...`. Replace those too."))
        reply = say("Replace each `...` and run the cell again.")
        return Feedback("untried", _lines(reply, self._offer_a_hint()))

    def _offer_a_hint(self) -> str:
        if self.name:
            return say("For a hint, run `{name}.hint()`.", name=self.name)
        return say("For a hint, write `hint()` in place of `check(...)`.")


def _lines(*sentences: str) -> str:
    # A line each, as not every language puts a space between sentences.
    return "\n".join(filter(None, sentences))


def _wrong(*sentences: str, mistake: int | None = None) -> Feedback:
    return Feedback("wrong", _lines(*sentences), mistake)


def _code(text: str) -> str:
    # cleandoc would unindent the body of a function whose `def` is on the first line.
    return translating.code(dedent(text).strip(), strings=False)


def _stopped(error: Exception, arguments: str) -> Feedback:
    inside = traceback.extract_tb(error.__traceback__)[1:]
    own = [frame for frame in inside if frame.filename == inside[0].filename and frame.line]
    return _wrong(
        say("With {arguments}, your function stopped with this error:", arguments=arguments),
        f"{type(error).__name__}: {error}",
        say("It happened in the line `{line}`", line=own[-1].line) if own else "",
        say("Is a `...` still there?") if "ellipsis" in str(error).lower() else "",
    )


def _changed(before: Any, after: Any) -> bool:
    return isinstance(before, pd.DataFrame) and not before.equals(after)


def usual_mistakes(game: Game | None = None) -> list[Mistake]:
    """Five wrong ways to split a game, for an exercise that asks for its Shapley values.

    Parameters
    ----------
    game : Game, optional
        Leave it out if the exercise asks for a function of any game.

    Returns
    -------
    list of Mistake
        The mean without weights, leave one out, the payoff alone, one order only, and the equal split.

    Examples
    --------
    >>> usual_mistakes(sw.games.part_time_job())[2].answer()
    {'A': 6, 'B': 4, 'C': 2}
    """
    rules: list[Rule] = [_unweighted, _left_out, _alone, _one_order, _equal]
    return [Mistake(rule if game is None else partial(rule, game), partial(_reply, rule)) for rule in rules]


def _reply(rule: Rule, given: dict[str, Any], right: dict[str, Any]) -> str:
    diagnoses: dict[Rule, str] = {
        _unweighted: say("You averaged the subsets without weights."),
        _left_out: say("You took what is lost when each player leaves. That counts only arriving last."),
        _alone: say("You gave each player what they earn alone. That counts only arriving first."),
        _one_order: say("You used one order only. The Shapley value is the mean over all the orders."),
        _equal: say("You split the total equally, whatever each player adds."),
    }
    paid, earned = (float(sum(values.values())) for values in (given, right))
    totals = say("Your values add up to {paid}, not {earned}.", paid=number(paid), earned=number(earned))
    return _lines(diagnoses[rule], totals if abs(paid - earned) > 0.005 * len(right) else "")


def _unweighted(game: Game) -> dict[str, Any]:
    steps, subsets = list(by_subsets(game).steps()), 2 ** (len(game.players) - 1)
    return {name: sum(s.contribution for s in steps if s.player == name) / subsets for name in game.players}


def _left_out(game: Game) -> dict[str, Any]:
    return {name: game.value(game.players) - game.value(set(game.players) - {name}) for name in game.players}


def _alone(game: Game) -> dict[str, Any]:
    return {name: game.value(name) - game.value(()) for name in game.players}


def _one_order(game: Game) -> dict[str, Any]:
    order = game.players
    return {name: game.value(order[: i + 1]) - game.value(order[:i]) for i, name in enumerate(order)}


def _equal(game: Game) -> dict[str, Any]:
    return dict.fromkeys(game.players, (game.value(game.players) - game.value(())) / len(game.players))
