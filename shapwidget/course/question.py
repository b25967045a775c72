"""A multiple-choice question, with something to say about every choice."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from inspect import cleandoc
from string import ascii_lowercase
from typing import Any

from shapwidget.course.feedback import Feedback


@dataclass(kw_only=True, repr=False)
class Question:
    """`choices` maps each choice to its feedback, and `right` is the letter of the right one."""

    title: str
    question: str  # Markdown, as are the choices; the feedback is plain text
    choices: Mapping[str, str]
    right: str
    guess: bool = False  # asked before the lesson has given the answer
    name: str = field(default="", init=False)

    def __post_init__(self) -> None:
        if self.right not in self.letters:
            raise ValueError(f"right is the letter of a choice, one of {self.letters}, not {self.right!r}.")

    @property
    def letters(self) -> list[str]:
        return list(ascii_lowercase[: len(self.choices)])

    def check(self, letter: Any = ...) -> Feedback:
        """The feedback for a choice, by its letter."""
        replies = dict(zip(self.letters, self.choices.values(), strict=True))
        if (chosen := str(letter).strip("() ").lower()) not in replies:
            return Feedback("untried", f"Choose one of {', '.join(self.letters)}.")
        return Feedback("right" if chosen == self.right else "wrong", " ".join(replies[chosen].split()))

    def ask(self) -> "_Buttons":
        """A button for each choice."""
        return _Buttons(self)

    def prompt(self, solved: bool = False) -> str:
        """The Markdown cell that poses the question."""
        listed = [
            f"- **({letter})** {choice}" for letter, choice in zip(self.letters, self.choices, strict=True)
        ]
        parts = [
            f"### {'Guess' if self.guess else 'Question'}: {self.title}",
            cleandoc(self.question),
            "\n".join(listed),
        ]
        answer = f"**Answer: ({self.right}).** {self.check(self.right).message}"
        return "\n\n".join([*parts, answer] if solved else parts)

    def cell(self, solved: bool = False) -> str:
        """The code cell below the prompt."""
        return f"{self.name}.ask()"

    def __repr__(self) -> str:
        return self.prompt()

    def _repr_markdown_(self) -> str:
        return self.prompt()


class _Buttons:
    def __init__(self, question: Question) -> None:
        import ipywidgets as widgets  # here, so that copying the lessons needn't load it

        self._question = question
        options = [(f"({letter})", letter) for letter in question.letters]
        self.choice = widgets.ToggleButtons(options=options, value=None, style={"button_width": "4.5em"})
        self.reply = widgets.HTML(layout={"min_height": "2.4em"})
        self.choice.observe(self._answer, "value")
        self._box = widgets.VBox([self.choice, self.reply])

    def _answer(self, change: Any) -> None:
        self.reply.value = self._question.check(change.new)._repr_html_()

    def __repr__(self) -> str:
        return f"Choose one of {', '.join(self._question.letters)}."

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        # Where no widget can be drawn, as on GitHub, each choice unfolds into its feedback.
        folded = "".join(
            f"<details><summary>({letter})</summary>{self._question.check(letter)._repr_html_()}</details>"
            for letter in self._question.letters
        )
        return {**self._box._repr_mimebundle_(**options), "text/plain": repr(self), "text/html": folded}
