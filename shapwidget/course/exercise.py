"""An exercise: its question, check, hints and solution, all in one place."""

import ast
import traceback
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from inspect import cleandoc
from textwrap import dedent
from typing import Any, NamedTuple

import pandas as pd

from shapwidget.course.answers import blanks, difference, like, plain, written
from shapwidget.course.feedback import Feedback, Prose


class Mistake(NamedTuple):
    """A known wrong answer, and what to tell a learner who gives it."""

    answer: Callable[..., Any]  # called like the exercise's own `answer`
    says: str | Callable[[Any, Any], str]  # the text, or a function of the given and the right answer


@dataclass(kw_only=True, repr=False)
class Exercise:
    """The learner fills in each `...` of `starter`, and the last name that it sets is checked.

    `answer()` gives the right answer. With `trials`, the learner writes a function: it is called on
    each tuple of arguments from `trials()`, and so is `answer`. Where many answers are right, `judge`
    takes the learner's and returns what is wrong with it, or None.
    """

    title: str
    question: str  # Markdown, as are `hints` and `why`
    starter: str
    worked: str  # the starter, filled in
    why: str
    hints: Sequence[str]
    answer: Callable[..., Any] | None = None
    trials: Callable[[], Iterable[tuple[Any, ...]]] | None = None
    judge: Callable[[Any], str | None] | None = None
    mistakes: Sequence[Mistake] = ()
    tolerance: float = 0.0051  # so that an answer rounded to two decimals passes
    praise: str = ""
    name: str = field(default="", init=False)
    _hints_given: int = field(default=0, init=False)

    def __post_init__(self) -> None:
        if (self.answer is None) == (self.judge is None):
            raise TypeError("An Exercise needs either answer= or judge=, as a function.")

    def check(self, attempt: Any = ...) -> Feedback:
        """Say whether the attempt is right and, where it is a known mistake, which one."""
        return self._check_function(attempt) if self.trials else self._check_value(plain(attempt))

    def hint(self) -> Prose:
        """One more hint each time that it is called."""
        self._hints_given = min(self._hints_given + 1, len(self.hints))
        shown = [f"**Hint {i + 1}.** {cleandoc(self.hints[i])}" for i in range(self._hints_given)]
        more = self._hints_given < len(self.hints)
        shown.append(
            "*Run this again for another hint.*" if more else f"*Still stuck? Try* `{self.name}.solution()`"
        )
        return Prose("\n\n".join(shown))

    def solution(self) -> Prose:
        """The worked solution."""
        return Prose(f"```python\n{_code(self.worked)}\n```\n\n{cleandoc(self.why)}")

    def prompt(self, solved: bool = False) -> str:
        """The Markdown cell that poses the exercise."""
        text = f"### Exercise: {self.title}\n\n{cleandoc(self.question)}"
        return f"{text}\n\n**Solution.** {cleandoc(self.why)}" if solved else text

    def cell(self, solved: bool = False) -> str:
        """The code cell below the prompt."""
        last = self._last_statement()
        checked = last.name if isinstance(last, ast.FunctionDef) else ast.unparse(last).partition(" = ")[0]
        gap = "\n\n\n" if isinstance(last, ast.FunctionDef) else "\n"
        return f"{_code(self.worked if solved else self.starter)}{gap}{self.name}.check({checked})"

    def __repr__(self) -> str:
        return self.prompt()

    def _repr_markdown_(self) -> str:
        return f"{self.prompt()}\n\n```python\n{_code(self.starter)}\n```"

    def _last_statement(self) -> ast.stmt:
        return ast.parse(_code(self.starter)).body[-1]

    def _on(self, arguments: tuple[Any, ...]) -> str:
        """The opening words about one trial. Several arguments get their names from the starter."""
        last = self._last_statement()
        if len(arguments) < 2 or not isinstance(last, ast.FunctionDef):
            return "On " + " and ".join(map(written, arguments))
        named = zip(last.args.args, arguments, strict=False)
        return "With " + ", ".join(f"`{name.arg}` = {written(value)}" for name, value in named)

    def _check_value(self, given: Any) -> Feedback:
        if any(blanks(given)):
            return self._unfinished(given)
        try:
            problem = self.judge(given) if self.judge else self._problem([((), given)])
        except Exception as error:
            problem = f"That answer can't be checked. Keep the form that the cell starts with. ({error})"
        return Feedback("wrong", problem) if problem else Feedback("right", self.praise)

    def _check_function(self, function: Any) -> Feedback:
        assert self.trials
        if function is ...:
            return self._unfinished(function)
        if not callable(function):
            return Feedback("wrong", "Pass the function itself, by its name and with no brackets after it.")
        results = []
        # A second set of arguments for the learner's function, which may change them.
        for arguments, copies in zip(self.trials(), self.trials(), strict=True):
            try:
                given = plain(function(*copies))
            except Exception as error:  # the learner's to read, and no reason to stop Run All
                return Feedback("wrong", f"{self._on(arguments)}, your function {_stopped(error)}")
            if any(blanks(given)):
                return self._unfinished(given)
            if given is None:
                return Feedback("wrong", "Your function gave back nothing. Is a `return` missing?")
            if any(map(_changed, arguments, copies)):
                return Feedback("wrong", "Your function changes the table it is given. Work on a `.copy()`.")
            results.append((arguments, given))
        problem = self._problem(results)
        passed = f"It passed every trial. {self.praise}".strip()
        return Feedback("wrong", problem) if problem else Feedback("right", passed)

    def _problem(self, results: list[tuple[tuple[Any, ...], Any]]) -> str | None:
        """What is wrong with the first wrong result. A mistake is named only if it explains them all."""
        assert self.answer
        for arguments, given in results:
            right = plain(self.answer(*arguments))
            if not (problem := difference(given, right, self.tolerance)):
                continue
            if self.trials:
                problem = f"{self._on(arguments)}, yours gives {written(given)}, not {written(right)}."
            for wrong, says in self.mistakes:
                if not any(difference(result, plain(wrong(*on)), self.tolerance) for on, result in results):
                    diagnosis = says if isinstance(says, str) else says(like(given, right), right)
                    return f"{diagnosis}\n{problem}" if self.trials else diagnosis
            return f"{problem} For a hint, run `{self.name}.hint()`."
        return None

    def _unfinished(self, given: Any) -> Feedback:
        if not all(blanks(given)):
            return Feedback("wrong", "Some parts are still `...`. Fill them in too.")
        stuck = f"Stuck? Try `{self.name}.hint()` or `{self.name}.solution()`."
        return Feedback("untried", f"Replace each `...` and run the cell again. {stuck}")


def _code(text: str) -> str:
    # cleandoc would unindent the body of a function whose `def` is on the first line.
    return dedent(text).strip()


def _stopped(error: Exception) -> str:
    inside = traceback.extract_tb(error.__traceback__)[1:]
    own = [frame for frame in inside if frame.filename == inside[0].filename and frame.line]
    where = f"\nIt happened in the line `{own[-1].line}`" if own else ""
    blank = "\nIs a `...` still there?" if "ellipsis" in str(error).lower() else ""
    return f"stopped with {type(error).__name__}: {error}{where}{blank}"


def _changed(before: Any, after: Any) -> bool:
    return isinstance(before, pd.DataFrame) and not before.equals(after)
