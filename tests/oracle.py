"""Slow and obvious answers that share no code with the package."""

from math import factorial

import numpy as np


def shapley_by_definition(table):
    """The subset formula, term by term. Bit i of the index is player i."""
    n = len(table).bit_length() - 1
    weights = [factorial(size) * factorial(n - size - 1) / factorial(n) for size in range(n)]
    values = np.zeros(n)
    for i in range(n):
        for mask in range(len(table)):
            if not mask >> i & 1:
                values[i] += weights[mask.bit_count()] * (table[mask | 1 << i] - table[mask])
    return values


def brute_force(predict, row, background, groups=None):
    """Every v(S) of a one-row frame through `predict`, and their Shapley values.

    `groups` lists each player's columns; by default each column is a player.
    """
    import pandas as pd

    groups = groups or [[column] for column in background.columns]
    both = pd.concat([background, row[background.columns]], ignore_index=True)
    size, table = len(background), []
    for start in range(0, 2 ** len(groups), 256):
        masks = np.arange(start, min(start + 256, 2 ** len(groups)))
        hybrid = {}
        for i, columns in enumerate(groups):
            source = np.where((masks >> i & 1)[:, None], size, np.arange(size)).ravel()
            hybrid |= {column: both[column].iloc[source].reset_index(drop=True) for column in columns}
        predictions = np.asarray(predict(pd.DataFrame(hybrid)[background.columns]), dtype=float)
        table.extend(predictions.reshape(len(masks), size).mean(axis=1))
    return np.array(table), shapley_by_definition(table)
