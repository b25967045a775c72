"""A kind of homework problem: how its numbers are drawn, and how they become an Exercise."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from random import Random
from typing import Any

from shapwidget.course import Exercise, Mistake, usual_mistakes
from shapwidget.course.answers import compare, plain
from shapwidget.display import number, say, say_list
from shapwidget.engine.fast import shapley
from shapwidget.engine.orders import by_orders
from shapwidget.games import Game

Numbers = dict[str, Any]  # one student's, as the unit's file stores them
Whole = Callable[[int, int], int]  # draws a whole number from the first to the second, both included


@dataclass
class Posed:
    """A problem with one student's numbers. A written problem has no answer, and `why` is its rubric."""

    title: str = ""
    question: str = ""
    why: str = ""
    answer: Any = None
    mistakes: dict[str, Mistake] = field(default_factory=dict)  # by their names in the marks
    waterfall: tuple[dict[str, int], int, dict[str, int]] | None = None  # its values, base value and row

    def ask(self, *paragraphs: str) -> None:
        self.question = "\n\n".join(map(str.strip, [self.question, *paragraphs])).strip()

    def explain(self, *paragraphs: str) -> None:
        self.why = "\n\n".join(map(str.strip, [self.why, *paragraphs])).strip()

    def mistake(self, name: str, wrong: Any, reply: str) -> None:
        """Of an answer with several parts, only the wrong ones need be given."""
        wrong = self.answer | plain(wrong) if isinstance(self.answer, dict) else wrong
        self.mistakes[name] = Mistake(lambda: wrong, reply)

    def solve(self, game: Game) -> None:
        """Make a game's Shapley values the answer, with their table and the usual mistakes."""
        self.answer = shapley(game).to_dict()
        self.explain(by_orders(game).to_markdown())
        names = [say("no weights"), say("arriving last only"), say("arriving first only")]
        names += [say("one order only"), say("equal split")]
        named = list(zip(names, usual_mistakes(game), strict=True))
        self.mistakes |= named[len(game.players) == 2 :]  # With two players, the weights are equal anyway.


@dataclass(frozen=True)
class Problem:
    name: str  # of the student's variable, and of the column of marks
    lesson: int
    form: Any  # any answer of the right form, which is all that a student's notebook knows
    draw: Callable[[Whole], Numbers | None]  # None asks for another try
    write: Callable[..., None]  # fills a Posed in, from the numbers

    @property
    def is_written(self) -> bool:
        return isinstance(self.form, str)

    def pose(self, **numbers: Any) -> Posed:
        self.write(posed := Posed(), **numbers)
        posed.ask(_glossary(self.form))
        return posed

    def numbers(self, seed: str) -> Numbers:
        """Numbers on which the right answer and each named mistake all differ."""
        random = Random(f"{seed} {self.name}")
        while True:
            # Only random() is promised to give the same numbers in every Python.
            if numbers := self.draw(lambda low, high: low + int(random.random() * (high - low + 1))):
                posed = self.pose(**numbers)
                answers = [posed.answer, *(plain(mistake.answer()) for mistake in posed.mistakes.values())]
                if all(compare(a, b, 0.02) != "right" for a, b in combinations(answers, 2)):
                    return numbers

    def starter(self) -> str:
        blank = 'r"""\n...\n"""' if self.is_written else as_code(self.form, "...")
        return f"{self.name} = {blank}"

    def exercise(self, posed: Posed) -> Exercise:
        return Exercise(
            title=posed.title,
            question=posed.question,
            starter=self.starter(),
            worked=f"{self.name} = {as_code(posed.answer)}",
            why=posed.why,
            hints=[],
            answer=lambda: posed.answer,
            mistakes=list(posed.mistakes.values()),
        )


def as_code(answer: Any, blank: str = "") -> str:
    """An answer as a student types it, or its form with `blank` in each place."""
    if isinstance(answer, dict):
        return "{" + ", ".join(f'"{key}": {as_code(part, blank)}' for key, part in answer.items()) + "}"
    if isinstance(answer, list):
        return "[" + ", ".join(as_code(part, blank) for part in answer) + "]"
    if blank or answer is None:
        return blank or "..."
    return f'"{answer}"' if isinstance(answer, str) else f"{answer + 0:.6g}"


def table(header: Sequence[Any], rows: Iterable[Sequence[Any]]) -> str:
    glosses = _glosses()
    lines = [[glosses.get(cell, cell) for cell in header], [":--", *["--:"] * (len(header) - 1)], *rows]
    return "\n".join(
        "| " + " | ".join(cell if isinstance(cell, str) else number(cell) for cell in line) + " |"
        for line in lines
    )


def _glossary(form: Any) -> str:
    """A line that translates the keys of an answer. In English it is empty."""
    keys = form if isinstance(form, dict) else {}
    glossed = say_list(gloss for key, gloss in _glosses().items() if key in keys and gloss != f"`{key}`")
    return glossed and say("The names in the answer: {names}", names=glossed)


def _glosses() -> dict[str, str]:
    """Names in code are English in every language. A translation adds meanings, and keeps the semicolons."""
    names = say(
        "`size`; `age`; `floor`; `rain`; `holiday`; `balcony`; `row`; `player`; `correct`; `rows`; `payoff`; "
        "`base_value`; `mean_size`; `prediction`; `without_c`; `with_c`; `each_gets`"
    )
    return {gloss.split("`")[1]: gloss for gloss in names.split("; ")}


def added(terms: Iterable[float]) -> str:
    return " + ".join(map(number, terms)).replace("+ −", "− ")
