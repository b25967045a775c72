"""The "sample" method: each background row plays random orders of its own, each also in reverse.

A SHAP value is a mean over the background rows. With orders of their own, their errors cancel out.
An order and its reverse are one draw. Each draw adds up to the prediction, so their mean does too.
"""

from functools import partial

import numpy as np
import pandas as pd

from shapwidget.display import say
from shapwidget.display.numbers import NOISE
from shapwidget.engine.sampling import standard_error
from shapwidget.models.frames import Flags, Floats
from shapwidget.models.hybrids import BatchPlan, Hybrids
from shapwidget.models.methods.control_variates import less_noisy
from shapwidget.models.methods.enumerate import MAX_ENUMERATED_PLAYERS, BlackBoxMethod
from shapwidget.models.methods.protocol import ShapValues

# A batch has about this many steps, to stay in the cache, but never too few draws to fit control variates.
STEPS_AT_ONCE, FEWEST_DRAWS_AT_ONCE, MOST_DRAWS_AT_ONCE = 2**18, 2**6, 2**11


class SampleMethod(BlackBoxMethod):
    name, estimates = "sample", True

    def shap_values(self, rows: pd.DataFrame) -> ShapValues:
        draws = max(2, self.problem.orders // 2)  # a standard error needs two
        values, stderr = self._estimate(rows, draws)
        # If no order has changed the prediction, nothing shows how large an effect might be. Look further.
        if len(flat := np.flatnonzero(~(values.any(axis=1) | stderr.any(axis=1)))):
            values[flat], stderr[flat] = self._estimate(rows.take(flat), 4 * draws)
        return ShapValues(values, stderr, orders=2 * draws)

    def interactions(self, rows: pd.DataFrame) -> Floats:
        if (n := self.problem.n_players) <= MAX_ENUMERATED_PLAYERS:
            raise ValueError("Interactions are exact, and method='sample' only estimates. Use method='auto'.")
        reason = self.problem.declined.get("tree", "For such a model, use method='auto'.")
        raise ValueError(
            f"Exact interactions of {n:,} players need a tree model or a linear model. "
            f"{reason} With any model, make at most {MAX_ENUMERATED_PLAYERS} players with groups=."
        )

    def _estimate(self, rows: pd.DataFrame, draws: int) -> tuple[Floats, Floats]:
        problem, hybrids = self.problem, self.problem.hybrids(rows)
        most = min(max(STEPS_AT_ONCE // problem.n_players, FEWEST_DRAWS_AT_ONCE), MOST_DRAWS_AT_ONCE)
        parts = BatchPlan((hybrids.n_background, draws), most)  # the same for a row alone and in a table
        work = partial(_play, hybrids, parts, problem.seed)
        advice = say("Try a smaller background or fewer orders.")
        sums, errors, farthest, differs = np.zeros((4, len(rows), problem.n_players))
        results = problem.run_batches(work, range(len(rows) * len(parts)), advice)
        for batch, (total, error, distance, changed) in enumerate(results):
            sums[row := batch // len(parts)] += total
            errors[row] = np.hypot(errors[row], error)
            farthest[row], differs[row] = np.maximum(farthest[row], distance), differs[row] + changed
        # An effect that shows in only a rare order may be missing from the draws, and so from their spread.
        # So each player that could have one counts one more draw, as far off as the farthest of any player.
        errors = np.hypot(errors, farthest * (differs > 0))
        count = draws * hybrids.n_background
        return sums / count, errors / count


def _play(hybrids: Hybrids, parts: BatchPlan, seed: int, batch: int) -> tuple[Floats, Floats, float, Flags]:
    """The sum of a batch's draws, its standard error, the largest deviation, and the players that differ."""
    row, (background, numbers) = batch // len(parts), parts[batch % len(parts)]
    count, differs = numbers.stop - numbers.start, hybrids.differs(slice(row, row + 1), background)[0]
    places = np.tile(np.arange(hybrids.n_players, dtype=np.int32), (len(differs), count, 1))
    ranks = np.random.default_rng([seed, background.start, numbers.start]).permuted(places, axis=2)
    both_ways = np.concatenate([ranks, hybrids.n_players - 1 - ranks], axis=1)
    totals = hybrids.along_orders(row, background, both_ways)
    added, rounding = np.take_along_axis(np.diff(totals), both_ways, axis=2), NOISE * np.abs(totals).max()
    draws = less_noisy((added[:, :count] + added[:, count:]) / 2, ranks, rounding)
    varies = np.ptp(draws, axis=1, keepdims=True) > rounding
    deviations = (draws - draws.mean(axis=1, keepdims=True)) * varies
    error = count * np.hypot.reduce(standard_error(deviations.swapaxes(0, 1)))
    return draws.sum(axis=(0, 1)), error, np.abs(deviations).max(), differs.any(axis=0)
