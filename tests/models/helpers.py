import numpy as np
import pandas as pd

from tests.oracle import brute_force


def numbers(rows=60, columns=4, seed=0):
    """Random features a, b, c, … and a target in which the first two interact."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        random.normal(size=(rows, columns)), columns=list("abcdefghijklmnopqrstuvwxyz"[:columns])
    )
    return X, X.a * X.b + X.c + random.normal(size=rows) / 10


def labels(y, names=("no", "yes")):
    return np.array(names)[pd.qcut(y, len(names), labels=False)]


def assert_exact(explainer, predict, rows, background, groups=None, tolerance=1e-9):
    """The explanation, and each row's game, equal brute force through `predict`."""
    explanation = explainer(rows)
    assert explanation.exact
    for i in range(len(rows)):
        table, values = brute_force(predict, rows.iloc[[i]], background, groups)
        close = {"rtol": 0, "atol": tolerance * np.abs(table).max()}
        np.testing.assert_allclose(explanation.values.iloc[i], values, **close)
        np.testing.assert_allclose(
            [explanation.base_value, explanation[i].predictions], table[[0, -1]], **close
        )
        np.testing.assert_allclose(explainer.game(rows.iloc[[i]]).to_array(), table, **close)
    return explanation
