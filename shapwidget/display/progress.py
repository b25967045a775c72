"""Long work in batches: on threads or a joblib backend, with a progress bar once it proves long."""

import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from time import monotonic
from typing import Any, TypeVar

from joblib.parallel import Parallel, ThreadingBackend, delayed, get_active_backend

from shapwidget.display import say

Batch = TypeVar("Batch")
Result = TypeVar("Result")

PATIENCE = 3.0  # seconds


def run_batches(
    function: Callable[[Batch], Result],
    batches: Sequence[Batch],
    *,
    n_jobs: int | None,
    advice: str,
    reason: str = "",
) -> Iterator[Result]:
    """`function` of each batch, in order. Someone who waits sees the `reason`, and `advice` to shorten it."""
    if len(batches) == 1:  # starting workers would take longer than a small job does
        yield function(batches[0])
        return
    start = monotonic()
    results = _spread(function, batches, n_jobs)
    for done, result in enumerate(results, start=1):
        yield result
        elapsed = monotonic() - start
        if min(elapsed, elapsed / done * (len(batches) - done)) > PATIENCE:
            if reason:  # above the bar, which would cut it short and is cleared by an interrupt
                print(reason, file=sys.stderr)
            yield from _with_bar(results, done, len(batches), advice)


def _spread(work: Callable[[Any], Result], batches: Sequence[Any], n_jobs: int | None) -> Any:
    parallel = Parallel(n_jobs=n_jobs, prefer="threads", return_as="generator")
    if parallel.n_jobs > 1 and isinstance(get_active_backend(prefer="threads")[0], ThreadingBackend):
        # joblib's own threads are asked for their results only every 10 ms, which is long for one row.
        threads = ThreadPoolExecutor(parallel.n_jobs)
        results = threads.map(work, batches)
        threads.shutdown(wait=False)  # so that an interrupt need not wait for a slow batch
        return results
    return parallel(delayed(work)(batch) for batch in batches)


def _with_bar(results: Iterator[Result], done: int, total: int, advice: str) -> Iterator[Result]:
    from tqdm.auto import tqdm

    layout = "{percentage:3.0f}% {bar} " + say("{time} left.", time="{remaining}") + " {desc}"
    with tqdm(desc=advice, initial=done, total=total, leave=False, smoothing=0, bar_format=layout) as bar:
        for result in results:
            yield result
            bar.update()
