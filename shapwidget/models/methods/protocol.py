"""What every method is given, and what it answers. A new one is a `Method`, listed in `choice.METHODS`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from shapwidget.display.progress import run_batches
from shapwidget.games.game import Orders
from shapwidget.models.frames import Floats, Positions
from shapwidget.models.hybrids import Hybrids
from shapwidget.models.libraries.protocol import Declined, NotApplicable
from shapwidget.models.predictor import Predictor


@dataclass(frozen=True)
class Problem:
    """A model with its background, the players' columns, and the options that a method may need."""

    predictor: Predictor
    groups: dict[str, tuple[str, ...]]
    orders: int = 100
    seed: int = 0
    n_jobs: int | None = None
    declined: dict[str, str] = field(default_factory=dict)  # by method: why it declined
    notes: dict[str, str] = field(default_factory=dict)  # the reasons to show in a repr and during long work

    @property
    def n_players(self) -> int:
        return len(self.groups)

    @cached_property
    def player_of_column(self) -> Positions:
        """For each background column, the position of its player."""
        owner = {column: i for i, columns in enumerate(self.groups.values()) for column in columns}
        return np.array([owner[column] for column in self.predictor.background.columns])

    def hybrids(self, rows: pd.DataFrame) -> Hybrids:
        return Hybrids(self.predictor, rows, self.player_of_column)

    def run_batches(self, work: Callable[[Any], Any], batches: Sequence[Any], advice: str) -> Iterator[Any]:
        """`work` of each batch, in order. Long work shows `advice`, and why a faster method declined."""
        reason = " ".join(self.notes.values())
        return run_batches(work, batches, n_jobs=self.n_jobs, advice=advice, reason=reason)


class ShapValues(NamedTuple):
    """Arrays of rows × players. Estimates have a `stderr`, and rest on `orders` for each background row."""

    values: Floats
    stderr: Floats | None = None
    orders: int | None = None


class Method(ABC):
    """One way to solve a prediction's game. Making one, or any call to it, may raise `Declined`.

    `rows` always has the background's columns, and `row` is such a frame of one row.
    """

    name: str  # as in method=
    # True if it computes from its own copy of the model's trees or slopes. It may have misread them, so
    # choice.py compares its predictions with the model's. False if it only calls the model.
    reads_model = False
    estimates = False  # its SHAP values are not exact, and it has no interactions
    tolerance = 0.0  # how far `predict` may be from the model, relative to the largest value
    # The largest sum inside the model, which also counts as such a value. Only PathMethod sets it: it has no
    # background whose predictions show the model's size, and its rows' predictions may all be near 0.
    largest_sum = 0.0

    def __init__(self, problem: Problem) -> None:
        self.problem, self.base_value = problem, problem.predictor.base_value

    @abstractmethod
    def shap_values(self, rows: pd.DataFrame) -> ShapValues: ...

    @abstractmethod
    def payoff_table(self, row: pd.DataFrame) -> Floats:
        """v(S) for every coalition: bit i of the index is player i."""

    @abstractmethod
    def values_along(self, row: pd.DataFrame, orders: Orders) -> Floats:
        """Orders × (players + 1): v after 0, 1, …, n players have joined."""

    @abstractmethod
    def interactions(self, rows: pd.DataFrame) -> Floats:
        """Rows × players × players, exact, each slice as `sw.interactions` gives it."""

    def predict(self, rows: pd.DataFrame) -> Floats:
        """What the method takes the model to predict."""
        return np.asarray(self.base_value + self.shap_values(rows).values.sum(axis=1))


def require_additive(predictor: Predictor, has_link: bool) -> None:
    """The model's terms must add up to the very number that is explained."""
    if not predictor.additive:
        raise NotApplicable(f"The model's terms don't add up to its {predictor.scale}: use output='raw'.")
    # A link can leave the rows that were tried unchanged, as when it sorts outputs that were in order.
    if has_link and predictor.scale in ("prediction", "probability"):
        raise Declined(f"The model's objective changes the sum of its terms into its {predictor.scale}.")
