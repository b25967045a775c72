"""The "enumerate" method: ask the model about every coalition. It is exact for any model.

In plain form, a payoff is

    v(S) = model(background.assign(**row[S])).mean()

and the subset formula turns the 2ⁿ payoffs into SHAP values. The code below gets the same numbers faster:
it asks about many hybrid rows at once, and skips those that repeat.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from shapwidget.display import count, say
from shapwidget.engine.fast import contributions, shapley_of_tables
from shapwidget.games.game import Orders
from shapwidget.models.frames import Floats
from shapwidget.models.hybrids import BatchPlan, Hybrids
from shapwidget.models.libraries.protocol import Declined
from shapwidget.models.methods.protocol import Method, Problem, ShapValues

MAX_ENUMERATED_PLAYERS = 16  # A coalition is stored as a uint16 bit mask.
BATCH = 2**18  # hybrid rows, before those that repeat are left out

Block = tuple[slice, ...]


class BlackBoxMethod(Method):
    """A method that only asks the model for predictions. A game's payoffs are exact with any of them."""

    def payoff_table(self, row: pd.DataFrame) -> Floats:
        if self.problem.n_players > MAX_ENUMERATED_PLAYERS:
            raise ValueError(_too_many(self.problem.n_players))
        return next(self._payoff_tables(row)).ravel()

    def values_along(self, row: pd.DataFrame, orders: Orders) -> Floats:
        work = partial(_sums_along, self.problem.hybrids(row), orders)
        advice = say("Try a smaller background or fewer orders.")
        return np.vstack(list(self._means(work, len(orders), self.problem.n_players + 1, advice)))

    def _payoff_tables(self, rows: pd.DataFrame) -> Iterator[Floats]:
        """Rows × coalitions: every v(S), a few rows at a time."""
        work = partial(_sums_by_coalition, self.problem.hybrids(rows))
        advice = say("Try a smaller background or method='sample'.")
        return self._means(work, len(rows), 2**self.problem.n_players, advice)

    def _means(self, work: Callable[[Block], Floats], items: int, each: int, advice: str) -> Iterator[Floats]:
        """Means over the background, a few items at a time. An item needs `each` hybrids a background row."""
        size, total = len(self.problem.predictor.background), np.zeros(())
        batches = BatchPlan((items, size), BATCH // each)
        for (_, part), sums in zip(batches, self.problem.run_batches(work, batches, advice), strict=True):
            total = total + sums
            if part.stop == size:  # the last part of the background
                yield total / size
                total = np.zeros(())


class EnumerateMethod(BlackBoxMethod):
    name = "enumerate"

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        if problem.n_players > MAX_ENUMERATED_PLAYERS:
            raise Declined(_too_many(problem.n_players))

    def shap_values(self, rows: pd.DataFrame) -> ShapValues:
        """The subset formula, applied to each row's table."""
        return ShapValues(np.vstack([shapley_of_tables(tables.T) for tables in self._payoff_tables(rows)]))

    def interactions(self, rows: pd.DataFrame) -> Floats:
        """What player i adds is a game among the others. j's value in it is their interaction."""
        n, parts = self.problem.n_players, []
        for tables in self._payoff_tables(rows):
            parts.append(values := np.zeros((len(tables), n, n)))
            for i, own in enumerate(shapley_of_tables(tables.T).T):
                values[:, i, np.arange(n) != i] = shapley_of_tables(contributions(tables.T, i)) / 2
                values[:, i, i] = own - values[:, i].sum(axis=1)
        return np.concatenate(parts)


def _too_many(n: int) -> str:
    return (
        f"{n} players form {count(2**n)} coalitions, and asking a model about each works for up to "
        f"{MAX_ENUMERATED_PLAYERS} players. Make fewer with groups=, or estimate: "
        "method='sample' for an Explainer, by_sampling(game) for a game."
    )


def _sums_by_coalition(hybrids: Hybrids, batch: Block) -> Floats:
    """For some rows and each coalition, the sum of the predictions over some background rows.

    A *pair* is a row and a background row. Fixing a feature to the value that it already has changes nothing.
    So a pair needs only the coalitions of the players that its two rows differ on.
    """
    differs, n = hybrids.differs(*batch), hybrids.n_players
    bits, coalitions = 1 << np.arange(n, dtype=np.uint16), np.arange(2**n).astype(np.uint16)
    # Pairs × coalitions: the needed coalition that gives the same hybrid row.
    same_as = coalitions & (differs @ bits).reshape(-1, 1)
    needed = np.flatnonzero(same_as == coalitions)  # each is pair × 2ⁿ + coalition
    n_needed = 1 << differs.sum(axis=2).ravel()  # for each pair
    row, background_row = (i.astype(hybrids.index_dtype).ravel().repeat(n_needed) for i in np.mgrid[batch])
    masks, predictions = needed.astype(np.uint16), np.empty(same_as.size)
    predictions[needed] = hybrids.predict(
        len(needed), lambda part: (row[part], background_row[part], masks[part] & bits[:, None] > 0)
    )
    # Every coalition now gets the prediction at pair × 2ⁿ + same_as. "clip" skips the check of bounds.
    by_pair = predictions.take(same_as + (np.arange(len(same_as))[:, None] << n), mode="clip")
    sums: Floats = by_pair.reshape(*differs.shape[:2], -1).sum(axis=1)
    return sums


def _sums_along(hybrids: Hybrids, all_orders: Orders, batch: Block) -> Floats:
    """For one row and each step of some orders, the sum of the predictions over some background rows."""
    ranks, part = np.argsort(all_orders[batch[0]], axis=1).astype(np.int32), batch[1]
    each = np.broadcast_to(ranks, (part.stop - part.start, *ranks.shape))
    return np.asarray(hybrids.along_orders(0, part, each).sum(axis=0))
