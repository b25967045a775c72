"""Which method explains a model, and the checks of its results against the model's own predictions."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from typing import NamedTuple, NoReturn, Self, TypeVar

import numpy as np
import pandas as pd

from shapwidget.display import say
from shapwidget.games.coalitions import Coalition, group
from shapwidget.models.checks import ModelChecker
from shapwidget.models.explanation import Explanation
from shapwidget.models.frames import Floats, stacked
from shapwidget.models.libraries.protocol import Declined, NotApplicable
from shapwidget.models.methods.enumerate import EnumerateMethod
from shapwidget.models.methods.linear import LinearMethod
from shapwidget.models.methods.protocol import Method, Problem, ShapValues
from shapwidget.models.methods.sample import SampleMethod
from shapwidget.models.methods.tree import TreeMethod

Result = TypeVar("Result")

# "auto" takes the first that does not decline.
METHODS: dict[str, type[Method]] = {
    method.name: method for method in (LinearMethod, TreeMethod, EnumerateMethod, SampleMethod)
}
TRIAL_HYBRIDS = 64  # a method that reads the model must predict this many as the model does


class CheckedRows(NamedTuple):
    """Rows to explain, the model's own predictions for them, and the first method that accepts them."""

    rows: pd.DataFrame
    predictions: Floats
    method: Method

    def explanation(
        self, method: Method, found: ShapValues, game: str, title: str, units: str
    ) -> Explanation:
        """The numbers that `method` found, with their names."""
        predictor, groups = method.problem.predictor, method.problem.groups
        explanation = Explanation(
            pd.DataFrame(found.values, self.rows.index, list(groups)),
            method.base_value,
            self.rows,
            predictions=self.predictions,
            stderr=found.stderr,
            method=method.name,
            groups=groups,
            scale=predictor.scale,
            target=predictor.target,
            game=game,
            title=title,
            units=units,
        )
        if found.stderr is not None:
            explanation.orders, explanation.background_rows = found.orders, len(predictor.background)
        return explanation


class MethodChoice:
    """The method in use for a problem: the one that was `asked` for. "auto" tries each of `METHODS`."""

    def __init__(self, problem: Problem, asked: str) -> None:
        self.predictor, self.checker, self._asked = problem.predictor, ModelChecker(problem.predictor), asked
        self._choose(problem)

    def regrouped(self, groups: Mapping[str, Coalition]) -> Self:
        self.checker.require_unchanged()
        players, other = group(self.predictor.background.columns, groups), copy(self)
        other._choose(replace(self.problem, groups=players, declined={}, notes={}))
        return other

    def check(self, rows: pd.DataFrame) -> CheckedRows:
        """Ask the model about the rows. A method that reads it must agree on them and on some hybrids."""
        method = self.method
        trial = stacked(rows, self._some_hybrids(rows, TRIAL_HYBRIDS)) if method.reads_model else rows
        predictions = self.checker.predict(trial)
        if method.reads_model:
            # The other rows of a long table are checked later, at no cost: their values must add up.
            last = slice(-2 * TRIAL_HYBRIDS, None)
            with self._catch_decline(method.name):
                self._decline_unless_close(method, method.predict(trial.iloc[last]), predictions[last])
                return CheckedRows(rows, predictions[: len(rows)], method)
            method = self._next_method(method)  # reached only if the method declined
        self.checker.require_rows_independent(rows, predictions[: len(rows)])
        return CheckedRows(rows, predictions[: len(rows)], method)

    def shap_values(self, checked: CheckedRows) -> tuple[Method, ShapValues]:
        """The rows' SHAP values, which add up to their predictions, and the method that gave them."""
        return self.run_checked(checked, lambda one: one.shap_values(checked.rows), lambda v: v.values)

    def run_checked(
        self, checked: CheckedRows, work: Callable[[Method], Result], terms: Callable[[Result], Floats]
    ) -> tuple[Method, Result]:
        """Do `work`, and check that its `terms` (rows × any) add up to the predictions."""
        method = checked.method
        while True:
            with self._catch_decline(method.name):
                added = terms(result := work(method))
                total = method.base_value + added.sum(axis=1)
                if method.reads_model:
                    self._decline_unless_close(method, total, checked.predictions, added)
                elif not self.checker.agree(total, checked.predictions, added):
                    self.raise_wrong_sum(checked.rows, checked.predictions)
                return method, result
            method = self._next_method(method)  # reached only if the method declined

    def raise_wrong_sum(self, rows: pd.DataFrame, predictions: Floats) -> NoReturn:
        """A sum is our own arithmetic. The model is the cause only if the rows change among hybrids."""
        again = self.checker.predict(stacked(rows, self._some_hybrids(rows, 16 * TRIAL_HYBRIDS)))
        if not self.checker.agree(again[: len(rows)], predictions):
            self.checker.raise_inconsistent()
        raise ArithmeticError(
            "The SHAP values don't add up to the prediction, so none are given. The model gave the same "
            "predictions when it was asked again, so this may be a fault in shapwidget: please report it."
        )

    def _choose(self, problem: Problem) -> None:
        self.problem, background = problem, self.predictor.background.frame
        self.method = self._first_of(list(METHODS) if self._asked == "auto" else [self._asked])
        if not self.method.reads_model and len(background) > 1:
            self.checker.require_rows_independent(background, self.predictor.background_predictions)

    def _first_of(self, names: list[str]) -> Method:
        for name in names:
            with self._catch_decline(name):
                method = METHODS[name](self.problem)
                if method.reads_model:
                    mixed = self._some_hybrids(background := self.predictor.background.frame, TRIAL_HYBRIDS)
                    theirs = np.r_[self.predictor.background_predictions, self.checker.remember(mixed)]
                    self._decline_unless_close(method, method.predict(stacked(background, mixed)), theirs)
                return method
        raise ValueError(" ".join(["No method can be used here.", *self.problem.declined.values()]))

    def _some_hybrids(self, rows: pd.DataFrame, count: int) -> pd.DataFrame:
        return self.problem.hybrids(rows.iloc[:: 1 + len(rows) // count]).at_random(count)

    def _next_method(self, method: Method) -> Method:
        return self._first_of(list(METHODS)[list(METHODS).index(method.name) + 1 :])

    @contextmanager
    def _catch_decline(self, name: str) -> Iterator[None]:
        """If the method declines, go on after the `with` block, where the caller tries the next method."""
        try:
            yield
        except Declined as reason:
            self._on_decline(name, reason)
        except Exception as error:
            # A reader may fail on a library's new version. Another method can still ask for predictions.
            if not METHODS[name].reads_model:
                raise
            self._on_decline(name, Declined(f"Reading the model failed: {error!r}."))

    def _on_decline(self, name: str, reason: Declined) -> None:
        """Keep the reason why a method declines. If the caller named that method, raise it."""
        if not isinstance(reason, NotApplicable):
            self.checker.require_unchanged()
            if name == "tree":
                self.problem.notes[name] = say("The tree method can't be used. {reason}", reason=reason)
        self.problem.declined[name] = str(reason)
        if self._asked != "auto":
            raise ValueError(f"The {name} method can't be used here. {reason} Use method='auto'.")

    def _decline_unless_close(self, method: Method, ours: Floats, theirs: Floats, *terms: Floats) -> None:
        """`ours` are the method's predictions, and `theirs` the model's. A NaN is never close."""
        sizes = [np.abs(values).max() for values in (self.predictor.background_predictions, theirs, *terms)]
        if not (miss := np.abs(ours - theirs).max()) <= method.tolerance * max(method.largest_sum, *sizes):
            raise Declined(
                f"The {method.name} method can't reproduce the {self.predictor.scale} that this "
                f"{type(self.predictor.model).__name__} gives on this data: it is off by {miss:.3g}."
            )
