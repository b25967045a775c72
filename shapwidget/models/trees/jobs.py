"""A job is a piece of work of bounded size: a batch of boxes against a part of the background."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from shapwidget.models.trees.boxes import Boxes
from shapwidget.models.trees.census import Census, background_parts
from shapwidget.models.trees.form import Array
from shapwidget.models.trees.pairs import add_by_pairs
from shapwidget.models.trees.tables import add_by_tables, tables_of

WIDEST_TABLE, WIDEST_KEPT_TABLE = 20, 9


@dataclass
class Job:
    boxes: Boxes
    background: Array | Census  # columns × rows, until it is `prepared`
    tables: Array | None = None

    def census(self) -> Census:
        if isinstance(self.background, Census):
            return self.background
        return Census.of(self.boxes, self.background)

    def prepared(self) -> "Job":
        """The same job, with all the work done that doesn't depend on the rows to explain."""
        census, width = self.census(), self.boxes.width
        tables = tables_of(census, width) if _keeps_tables(width, census.rows) else None
        return replace(self, background=census, tables=tables)

    def shares(self, columns: Array, n_players: int) -> Array:
        """Players × rows, summed over this job's background rows."""
        result = np.zeros((n_players, columns.shape[1]))
        add_shares(result, self.boxes, self.census(), columns, self.tables)
        return result


def add_shares(
    result: Array, boxes: Boxes, census: Census, columns: Array, tables: Array | None = None
) -> None:
    """Add the rows' shares in these boxes to `result`, by whichever way is cheaper."""
    patterns, width = boxes.patterns(columns), boxes.width
    pairs_per_box = columns.shape[1] * len(census.counts) / len(boxes)
    if tables is not None or (width <= WIDEST_TABLE and width * 2**width < 3 * pairs_per_box):
        add_by_tables(result, boxes, census, patterns, tables)
    else:
        add_by_pairs(result, boxes, census, patterns)


def jobs_of(batches: Iterable[Boxes], background: Array) -> list[Job]:
    return [Job(boxes, part) for boxes in batches for part in background_parts(boxes, background)]


def prepared_bytes(job: Job) -> int:
    """At most how much memory a job will take once it is prepared."""
    assert not isinstance(job.background, Census)
    width, rows = job.boxes.width, job.background.shape[1]
    census = min(1 << width, rows) * (width // 4 + 4)
    return len(job.boxes) * (census + (8 << width if _keeps_tables(width, rows) else 0))


def _keeps_tables(width: int, rows: int) -> bool:
    """Are tables about as cheap as the census itself?"""
    return width <= WIDEST_KEPT_TABLE and 1 << width <= 8 * rows
