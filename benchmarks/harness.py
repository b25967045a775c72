"""Time contenders side by side in one run, and print Markdown tables."""

import time
import tracemalloc

import numpy as np


def timed(work, budget=2.0, most=25):
    """The median seconds of `work()`, repeated while the budget lasts, and its result."""
    times, start = [], time.perf_counter()
    while not times or (time.perf_counter() - start < budget and len(times) < most):
        before = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - before)
    return float(np.median(times)), result


def peak_megabytes(work):
    """The most memory that Python and NumPy held at once during `work()`, beyond what they held before."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def heading(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def race_heading(title):
    heading(
        title, "Work", "shapwidget", "Peers (largest difference from ours)", "Ratio to the fastest", "Target"
    )


def race(work, ours, peers, target, tolerance=1e-6):
    """One row under `race_heading`. Each contender is a function that returns the answer, as an array.

    Some peer must agree with us within `tolerance` of the largest value, or the run stops.
    """
    our_time, answer = timed(ours)
    answer = np.asarray(answer, dtype=float)
    results = {name: timed(peer) for name, peer in peers.items()}
    gaps = {
        name: np.abs(np.reshape(theirs, answer.shape) - answer).max() for name, (_, theirs) in results.items()
    }
    if not min(gaps.values()) <= tolerance * np.abs(answer).max():
        raise SystemExit(f"{work}: no peer agrees with our answer. Largest differences: {gaps}")
    ratio = min(seconds for seconds, _ in results.values()) / our_time
    listed = "; ".join(
        f"{name} {duration(seconds)} ({gaps[name]:.0e})" for name, (seconds, _) in results.items()
    )
    row(
        work,
        duration(our_time),
        listed,
        f"**{ratio:.{1 + (ratio < 0.1)}f}x**",
        f"{target}x" + ("" if ratio >= target else ", missed"),
    )
