import logging

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import shapwidget as sw


@pytest.fixture(autouse=True)
def quiet_figures(caplog, recwarn):
    """Every plot is drawn off screen, and with no complaint, such as a missing glyph or font."""
    plt.switch_backend("agg")
    yield
    plt.close("all")
    assert [str(warning.message) for warning in recwarn] == []
    assert [r.getMessage() for r in caplog.get_records("call") if r.levelno >= logging.WARNING] == []


@pytest.fixture(scope="session")
def forest(boston, boston_forest):
    return sw.Explainer(boston_forest, boston[0], units="$1,000")(boston[0])


@pytest.fixture(scope="session")
def loans():
    """Numbers and categories, both with gaps. The share of income depends on the job."""
    random = np.random.default_rng(0)
    data = pd.DataFrame(
        {
            "income": np.where(np.arange(120) % 10, random.uniform(1, 9, 120), np.nan),
            "age": random.integers(20, 70, 120),
            "job": random.choice(np.array(["clerk", "_own", "nurse", None]), 120),
        }
    )
    shares = {
        "income": (data["income"].fillna(2) - 5) * np.where(data["job"] == "_own", 1, 0.2),
        "age": (data["age"] - 45) / 100,
        "job": (data["job"] == "_own") - 0.25,
    }
    return sw.Explanation(pd.DataFrame(shares), -0.8, data, scale="log-odds", target="repaid")
