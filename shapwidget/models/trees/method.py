"""The tree method: exact Shapley values against the whole background, batch by batch.

Shapley values add up over boxes and over background rows. So the work is cut into jobs of a
bounded size, each some boxes against some of the background, whose results are summed in a fixed
order. How many workers run them changes nothing.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from shapwidget.models.trees.boxes import Boxes, Paths
from shapwidget.models.trees.census import Census
from shapwidget.models.trees.form import Array, Ensemble, slices
from shapwidget.models.trees.payoffs import Terms
from shapwidget.models.trees.shares import shares, sum_over_subsets
from shapwidget.models.work import run_batches

ROWS_PER_JOB = 2048
BACKGROUND_PER_JOB = 2048
KEPT_BYTES = 150e6  # censuses past this are taken afresh each time
ADVICE = "Explain fewer rows, or use a smaller background."


@dataclass
class Job:
    """A batch of boxes and a part of the background."""

    boxes: Boxes
    background: Array
    kept: Census | None = None

    def census(self) -> Census:
        return self.kept or Census.of(self.boxes, self.background)


def _shares(task: tuple[Job, Array, int]) -> Array:
    job, columns, n_players = task
    return shares(job.boxes, job.census(), columns, n_players, job.background.shape[1])


class TreeMethod:
    """Explains rows of `ensemble` against `background`. `owners` gives each column's player."""

    def __init__(
        self, ensemble: Ensemble, background: pd.DataFrame, owners: Array, n_jobs: int | None
    ) -> None:
        self.base_value = float(ensemble.predict(background).mean())
        self._ensemble, self._n_jobs = ensemble, n_jobs
        self._n_players, self._size = int(owners.max()) + 1, len(background)
        parts = [ensemble.columns(background.iloc[part]) for part in slices(self._size, BACKGROUND_PER_JOB)]
        self._jobs = [Job(boxes, part) for boxes in Paths(ensemble, owners).batches() for part in parts]
        room = KEPT_BYTES
        for job in self._jobs:
            job.kept = job.census()
            room -= job.kept.nbytes
            if room < 0:
                break

    def shares(self, rows: pd.DataFrame) -> Array:
        """The Shapley values: rows × players."""
        parts = slices(len(rows), ROWS_PER_JOB)
        columns = [self._ensemble.columns(rows.iloc[part]) for part in parts]
        tasks = [(job, some, self._n_players) for some in columns for job in self._jobs]
        places = (part for part in parts for _ in self._jobs)
        total = np.zeros((len(rows), self._n_players))
        results = run_batches(_shares, tasks, n_jobs=self._n_jobs, advice=ADVICE)
        for place, result in zip(places, results, strict=True):
            total[place] += result.T / self._size
        return total

    def table(self, row: pd.DataFrame) -> Array:
        """v(S) for every coalition: bit i of the index is player i."""
        dividends = np.zeros(2**self._n_players)
        for terms in self._terms(row):
            terms.add_dividends(dividends)
        dividends /= self._size
        dividends[0] = self.base_value
        return sum_over_subsets(dividends)

    def values_along(self, row: pd.DataFrame, orders: Array) -> Array:
        """Orders × (players + 1): v after 0, 1, 2 … players have joined."""
        changes = np.zeros((len(orders), self._n_players + 1))
        for terms in self._terms(row):
            changes += terms.changes_along(orders) / self._size
        changes[:, 0] = self.base_value
        return changes.cumsum(axis=1)

    def _terms(self, row: pd.DataFrame) -> Iterator[Terms]:
        column = self._ensemble.columns(row)
        return (Terms.of(job.boxes, job.census(), column) for job in self._jobs)
