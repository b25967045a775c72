"""Exact values for rows of an ensemble, job by job.

Shapley values add up over boxes and over background rows. So the work is cut into jobs of a
bounded size, whose results are summed in a fixed order. How many workers run them changes nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import joblib
import numpy as np

from shapwidget.display import say
from shapwidget.display.progress import run_batches
from shapwidget.trees.box_tables import Summary, add_values
from shapwidget.trees.boxes import BOXES_PER_BATCH, Boxes, Paths, sum_over_subsets
from shapwidget.trees.ensemble import NONE, Array, Ensemble, Splits, slices
from shapwidget.trees.marginal import COUNTED_AT_ONCE, PatternCounts, background_parts
from shapwidget.trees.path_dependent import BranchWeights

MANY_ROWS = 2048  # a Job takes this many at most. For more rows, a SubtreeJob is faster.
ROWS_PER_LOOK_UP, VALUES_AT_ONCE = 2**15, 2**21
KEPT_BYTES = 200e6  # the jobs past this count their background again on each use
SMALL_WORK = 25e6  # conditions × rows. Below this, workers cost more time than they save.
MOST_THREADS = 4  # by default. They take turns at Python's lock, and each holds a job in memory.


class TreeSolver:
    """Solves the marginal game against `background`, or with None the path-dependent game.

    Rows come transposed, as `Ensemble.columns` gives them, and `players` holds the player of each column.
    `_plan` cuts the work into jobs, `_sum` runs them, and `box_tables.add_values` does a job's arithmetic:
    by a table for each narrow box, and by the game's own `add_directly` for the other boxes.
    """

    def __init__(
        self, ensemble: Ensemble, players: Array, n_players: int, background: Array | None, n_jobs: int | None
    ) -> None:
        self._ensemble, self._n_players, self._n_jobs = ensemble, n_players, n_jobs
        self._background, self._n_rows = background, 1 if background is None else background.shape[1]
        self._paths = Paths(ensemble, players)

    @cached_property
    def base_value(self) -> float:
        if self._background is not None:
            return float(self._ensemble.predict(self._background).mean())
        ensemble, mean = self._ensemble, self._ensemble.value.copy()
        for nodes in reversed(self._paths.levels):
            children = ensemble.children[nodes]
            mean[nodes] = (mean[children] * ensemble.fractions[children]).sum(axis=1)
        return float(ensemble.offset + mean[ensemble.roots].sum())

    def shap_values(self, columns: Array) -> Array:
        """Rows × players."""
        return self._sum(self._plan(columns.shape[1]), columns, self._n_players).T

    def interactions(self, columns: Array) -> Array:
        """Rows × players × players: half of each pair's interaction, and the rest on the diagonal."""
        n, each = self._n_players, np.arange(self._n_players)
        parts = slices(columns.shape[1], min(MANY_ROWS, 4 * VALUES_AT_ONCE // n**2))
        values = self._sum(list(product(parts, self._jobs)), columns, n, n).transpose(2, 0, 1)
        for part in parts:  # a job adds a pair's interaction on either side of the diagonal
            values[part] = (values[part] + values[part].mT) / 2
        values[:, each, each] = 0
        values[:, each, each] = self.shap_values(columns) - values.sum(axis=2)
        return values

    def payoff_table(self, row: Array) -> Array:
        """v(S) for every coalition, from its Harsanyi dividends. Bit i of the index is player i."""
        dividends = np.zeros(2**self._n_players)
        for job in self._jobs:
            job.summary().game(job.boxes, row).add_dividends(dividends)
        dividends /= self._n_rows
        dividends[0] = self.base_value
        return sum_over_subsets(dividends)

    def values_along(self, row: Array, orders: Array) -> Array:
        """Orders × (players + 1): v after 0, 1, 2 … players have joined."""
        changes = np.zeros((len(orders), self._n_players + 1))
        for job in self._jobs:
            changes += job.summary().game(job.boxes, row).changes_along(orders) / self._n_rows
        changes[:, 0] = self.base_value
        return changes.cumsum(axis=1)

    @cached_property
    def _jobs(self) -> list["Job"]:
        jobs, n_bytes = self._jobs_for(self._paths.box_splits), 0
        for job in jobs:
            # An upper bound on the memory of its counts: boxes × distinct patterns × bytes for each.
            n_patterns = min(2**job.boxes.width, self._n_rows, COUNTED_AT_ONCE)
            n_bytes += len(job.boxes) * n_patterns * (job.boxes.width // 4 + 4)
            job.keeps_counts = n_bytes <= KEPT_BYTES
        return jobs

    def _jobs_for(self, splits: Array) -> list["Job"]:
        batches = self._paths.batches(splits)
        if self._background is None:
            return [Job(boxes, BranchWeights.of(boxes, self._ensemble.fractions)) for boxes in batches]
        return [Job(boxes, part) for boxes in batches for part in background_parts(boxes, self._background)]

    def _plan(self, rows: int) -> list[tuple[slice, "Job | SubtreeJob"]]:
        """The jobs, each with its rows. For very many rows, SubtreeJobs take the boxes near the roots."""
        if rows <= MANY_ROWS:
            return [(slice(rows), job) for job in self._jobs]
        at_once = min(rows, ROWS_PER_LOOK_UP, max(MANY_ROWS, VALUES_AT_ONCE // self._n_players))
        n_bits = at_once.bit_length() - 5  # 16 rows or more for each possible answer
        splits = self._paths.box_splits
        is_deep = self._paths.depth[splits] >= n_bits
        shallow, deep = self._subtree_jobs(splits[~is_deep], n_bits), self._jobs_for(splits[is_deep])
        return [*product(slices(rows, at_once), shallow), *product(slices(rows, MANY_ROWS), deep)]

    def _subtree_jobs(self, splits: Array, n_bits: int) -> Iterator["SubtreeJob"]:
        paths, n = self._paths, self._n_players
        subtree, bit = paths.subtrees(n_bits)
        splits = splits[np.argsort(subtree[splits], kind="stable")]
        for part in slices(len(splits), min(BOXES_PER_BATCH, VALUES_AT_ONCE >> n_bits)):
            # Climb from each box to the root, to list each subtree's splits by their bits.
            names, owner = np.unique(subtree[splits[part]], return_inverse=True)
            asked, nodes = np.full((len(names), n_bits), NONE), splits[part]
            while len(nodes):
                asked[owner, bit[nodes]] = nodes
                has_parent = paths.parent[nodes] != NONE
                owner, nodes = owner[has_parent], paths.parent[nodes[has_parent]]
            asked = np.where(asked == NONE, asked[:, :1], asked)  # an unused bit may ask anything

            lines = np.unique(names[:, None] * n + paths.player[asked])  # one for each player of each subtree
            starts = np.append(np.searchsorted(lines, names * n), len(lines))
            subtrees = [
                (self._ensemble.splits[nodes], lines[start:stop] % n, slice(start, stop))
                for nodes, start, stop in zip(asked, starts, starts[1:], strict=False)
            ]
            jobs = []
            for job in self._jobs_for(splits[part]):
                line = np.searchsorted(lines, subtree[job.boxes.node] * n + job.boxes.players)
                jobs.append((job, replace(job.boxes, players=line, splits=_on_bits(bit[job.boxes.asked]))))
            yield SubtreeJob(subtrees, jobs, n_bits)

    def _sum(self, plan: Sequence[tuple[slice, "Job | SubtreeJob"]], columns: Array, *shape: int) -> Array:
        """The mean over the background of what all the jobs add: `shape` × rows."""
        total = np.zeros((*shape, columns.shape[1]))
        tasks = [(job, columns[:, part], shape) for part, job in plan]
        with_background = say("Explain fewer rows, or use a smaller background.")
        advice = say("Explain fewer rows.") if self._background is None else with_background
        is_counted = all(isinstance(job, Job) and isinstance(job.background, Summary) for _, job in plan)
        n_jobs = self._workers(columns.shape[1] + (0 if is_counted else self._n_rows // 2))
        results = run_batches(_result, tasks, n_jobs=n_jobs, advice=advice)
        for (part, _), result in zip(plan, results, strict=True):
            total[..., part] += result
        total /= self._n_rows
        return total

    def _workers(self, rows: int) -> int:
        """No user's code runs in a job, so threads are safe. `cpu_count` knows a container's limit."""
        if self._paths.width[self._paths.box_splits].sum(dtype=float) * rows < SMALL_WORK:
            return 1
        _, configured = joblib.parallel.get_active_backend()
        return int(self._n_jobs or configured or min(joblib.cpu_count(), MOST_THREADS))


@dataclass
class Job:
    """A batch of boxes against a part of the background."""

    boxes: Boxes
    background: Array | Summary  # an array, of columns × rows, is still to be counted
    keeps_counts: bool = False

    def summary(self) -> Summary:
        """The background's patterns, counted on first use, or the weights of the branches."""
        if isinstance(background := self.background, np.ndarray):
            background = PatternCounts.of(self.boxes, background)
        if self.keeps_counts:
            self.background = background
        return background

    def add(self, result: Array, columns: Array) -> None:
        add_values(result, self.boxes, self.summary(), columns)


@dataclass
class SubtreeJob:
    """For very many rows: explain every possible answer to a subtree's few splits, and look the rows up.

    We make up a row for each answer, with a column of zeros and ones for each split. A real row then
    costs one look-up for each subtree, in place of one for each of its boxes. Bit k of an answer is set if
    the row goes left at split k.
    """

    # Each subtree's splits, with those on the way to it; its players; and their lines in the table.
    subtrees: list[tuple[Splits, Array, slice]]
    jobs: list[tuple[Job, Boxes]]  # each with a copy of its boxes that reads the made-up rows
    n_bits: int

    def add(self, result: Array, columns: Array) -> None:
        bit = np.arange(self.n_bits, dtype=np.uint16)[:, None]
        made_up = (~np.arange(2**self.n_bits) >> bit & 1).astype(np.float32)
        table = np.zeros((sum(len(players) for _, players, _ in self.subtrees), 2**self.n_bits))
        for job, boxes in self.jobs:
            add_values(table, boxes, job.summary(), made_up)

        columns = np.ascontiguousarray(columns)  # or each `take` would copy it all
        looked_up, has_missing = np.empty(columns.shape[1]), bool(np.isnan(columns).any())
        for splits, players, lines in self.subtrees:
            left = splits.goes_left(columns.take(splits.column, axis=0), bit, has_missing)
            answer = np.einsum("br,b->r", left.view(np.uint8), 1 << bit[:, 0]).astype(np.intp)
            for player, line in zip(players, table[lines], strict=True):
                result[player] += line.take(answer, out=looked_up, mode="clip")


def _on_bits(bit: Array) -> Splits:
    """Splits that send a made-up row left if its column `bit` holds 0."""
    never = np.zeros(len(bit), dtype=bool)
    return Splits(bit, never.astype(np.float32), never, never, np.full(len(bit), NONE), np.empty(0))


def _result(task: tuple[Job | SubtreeJob, Array, tuple[int, ...]]) -> Array:
    job, columns, shape = task
    result = np.zeros((*shape, columns.shape[1]))
    job.add(result, columns)
    return result
