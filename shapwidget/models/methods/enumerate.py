"""The "enumerate" method: ask the model about every coalition. It is exact for any model."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from shapwidget.display import count, say
from shapwidget.engine.definitions import weight
from shapwidget.engine.fast import coalition_sizes, contributions
from shapwidget.games.game import Orders
from shapwidget.models.frames import Floats
from shapwidget.models.hybrids import Hybrids, blocks
from shapwidget.models.libraries.protocol import Declined
from shapwidget.models.methods.protocol import Method, Problem, ShapValues

MAX_ENUMERATED_PLAYERS = 16  # a coalition is 16 bits
BATCH = 2**18  # hybrid rows, before those that repeat are left out

Block = tuple[slice, ...]


class BlackBoxMethod(Method):
    """A method that only asks the model for predictions. A game's payoffs are exact with any of them."""

    def payoff_table(self, row: pd.DataFrame) -> Floats:
        if self.problem.n_players > MAX_ENUMERATED_PLAYERS:
            raise ValueError(_too_many(self.problem.n_players))
        return next(self._payoff_tables(row)).ravel()

    def values_along(self, row: pd.DataFrame, orders: Orders) -> Floats:
        work = partial(_sums_along, self._hybrids(row), orders)
        advice = say("Try a smaller background or fewer orders.")
        return np.vstack(list(self._means(work, len(orders), self.problem.n_players + 1, advice)))

    def interactions(self, rows: pd.DataFrame) -> Floats:
        if (n := self.problem.n_players) <= MAX_ENUMERATED_PLAYERS:
            raise ValueError("Interactions are exact, and method='sample' only estimates. Use method='auto'.")
        reason = self.problem.declined.get("tree", "For such a model, use method='auto'.")
        raise ValueError(
            f"Exact interactions of {n:,} players need a tree model or a linear model. "
            f"{reason} With any model, make at most {MAX_ENUMERATED_PLAYERS} players with groups=."
        )

    def _hybrids(self, rows: pd.DataFrame) -> Hybrids:
        return Hybrids(self.problem.predictor, rows, self.problem.owners)

    def _payoff_tables(self, rows: pd.DataFrame) -> Iterator[Floats]:
        """Rows × coalitions: every v(S), a few rows at a time."""
        work = partial(_sums_by_coalition, self._hybrids(rows))
        advice = say("Try a smaller background or method='sample'.")
        return self._means(work, len(rows), 2**self.problem.n_players, advice)

    def _means(self, work: Callable[[Block], Floats], items: int, each: int, advice: str) -> Iterator[Floats]:
        """Means over the background, a few items at a time. An item needs `each` hybrids a background row."""
        size, total = len(self.problem.predictor.background), np.zeros(())
        batches = blocks((items, size), BATCH // each)
        for (_, donors), sums in zip(batches, self.problem.run(work, batches, advice), strict=True):
            total = total + sums
            if donors.stop == size:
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
        return ShapValues(np.vstack([_shapley_values(tables.T) for tables in self._payoff_tables(rows)]))

    def interactions(self, rows: pd.DataFrame) -> Floats:
        """What player i adds is a game among the others. j's value in it is their interaction."""
        n, parts = self.problem.n_players, []
        for tables in self._payoff_tables(rows):
            parts.append(values := np.zeros((len(tables), n, n)))
            for i, own in enumerate(_shapley_values(tables.T).T):
                values[:, i, np.arange(n) != i] = _shapley_values(contributions(tables.T, i)) / 2
                values[:, i, i] = own - values[:, i].sum(axis=1)
        return np.concatenate(parts)


def _shapley_values(payoffs: Floats) -> Floats:
    """From coalitions × rows to rows × players."""
    n = len(payoffs).bit_length() - 1
    if not n:
        return np.empty((payoffs.shape[1], 0))
    weights = np.array([float(weight(size, n)) for size in range(n)])[coalition_sizes(n - 1)]
    return np.array([weights @ contributions(payoffs, i) for i in range(n)]).T


def _too_many(n: int) -> str:
    return (
        f"{n} players form {count(2**n)} coalitions, and asking a model about each works for up to "
        f"{MAX_ENUMERATED_PLAYERS} players. Make fewer with groups=, or estimate: "
        "method='sample' for an Explainer, by_sampling(game) for a game."
    )


def _sums_by_coalition(hybrids: Hybrids, batch: Block) -> Floats:
    """For some rows and each coalition, the sum of the predictions over some background rows."""
    differs, n = hybrids.differs(*batch), hybrids.n_players
    bits, coalitions = 1 << np.arange(n, dtype=np.uint16), np.arange(2**n).astype(np.uint16)
    # Fixing a feature to the value that it already has changes nothing. So a pair of rows needs only the
    # coalitions of the players that they differ on, and each other coalition repeats one of those.
    repeated = coalitions & (differs @ bits).reshape(-1, 1)  # by pair and coalition
    needed = np.flatnonzero(repeated == coalitions)  # the pair in the high bits, the coalition in the low
    counts = 1 << differs.sum(axis=2).ravel()
    row, donor = (places.astype(hybrids.narrow).ravel().repeat(counts) for places in np.mgrid[batch])
    masks, predictions = needed.astype(np.uint16), np.empty(repeated.size)
    predictions[needed] = hybrids.predict(
        len(needed), lambda part: (row[part], donor[part], masks[part] & bits[:, None] > 0)
    )
    every = predictions.take(repeated + (np.arange(len(counts))[:, None] << n), mode="clip")
    sums: Floats = every.reshape(*differs.shape[:2], -1).sum(axis=1)
    return sums


def _sums_along(hybrids: Hybrids, all_orders: Orders, batch: Block) -> Floats:
    """For one row and each step of some orders, the sum of the predictions over some background rows."""
    ranks, donors = np.argsort(all_orders[batch[0]], axis=1).astype(np.int32), batch[1]
    each = np.broadcast_to(ranks, (donors.stop - donors.start, *ranks.shape))
    return np.asarray(hybrids.along_orders(0, donors, each).sum(axis=0))
