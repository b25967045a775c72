from io import BytesIO

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb

from shapwidget.plots.preview import preview_png


def preview(values, **options):
    return preview_png(pd.Series(values), **{"title": "仕事", "label": "$a$", "features": True, **options})


def bar_length(png, color):
    pixels = plt.imread(BytesIO(png))[..., :3]
    return (np.abs(pixels - to_rgb(color)).max(axis=2) < 0.01).sum(axis=1).max()


def test_the_bytes_depend_on_the_arguments_alone():
    first = preview({"A君": 1, "B": -2})
    with plt.style.context("dark_background"):
        assert preview({"A君": 1, "B": -2}) == first
    assert preview({"A君": 1, "B": -2}, exact=False) != first
    assert plt.get_fignums() == []


def test_bars_are_in_proportion_and_coloured_by_sign_or_by_player():
    signs = preview({"a": 3e-9, "b": -1e-9})
    assert bar_length(signs, "#c92a54") / bar_length(signs, "#1f6bc4") == pytest.approx(3, rel=0.1)
    players = preview({"A": 12, "B": 8}, features=False)
    assert bar_length(players, "#7a4fd6") / bar_length(players, "#0a776a") == pytest.approx(1.5, rel=0.1)


def test_the_picture_stays_small_with_many_players_and_with_zeros():
    assert plt.imread(BytesIO(preview({f"x{i}": 0 for i in range(400)}))).shape[:2] == (420, 640)
