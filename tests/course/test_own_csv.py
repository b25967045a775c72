"""Lesson 10's section for a learner's own file, run on files as people really have them."""

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest

from shapwidget.course import lessons


def run_section(path, target, chosen_class=None, leave_out=()):
    """The lesson's set-up cell and that section, with the marked cell filled in as a learner would."""
    (lesson,) = (file for file in lessons.stored() if file.name.startswith("10-"))
    cells = [cell.source for cell in nbformat.read(lesson, 4).cells if cell.cell_type == "code"]
    marked, *section = (cell for cell in cells if "my_" in cell)
    assert "YOUR DATA GOES HERE" in marked
    names = {"my_table": pd.read_csv(path), "my_target": target}
    names |= {"my_class": chosen_class, "leave_out": list(leave_out)}
    for cell in cells[0], *section:
        exec(cell, names)
    plt.close("all")
    return names


@pytest.fixture
def file(tmp_path):
    random, size = np.random.default_rng(0), 300
    area, town = random.uniform(20, 120, size).round(), random.choice(["Ayr", "Bath", "京都"], size)
    price = 3 * area + 80 * (town == "Bath")
    table = pd.DataFrame(
        {
            "area (m²)": area,
            "town": town,
            "garden": random.choice([True, False], size),
            "price": price,
            "sold": np.where(price < 230, "yes", "no"),
            "dear": (price > 230).astype(int),
            "cheap": price < 200,
            "band": pd.cut(price, 3, labels=["low", "middle", "high"]),
            "stars": pd.cut(price, 3, labels=False),
        }
    )
    table = table.astype(object).mask(random.random(table.shape) < 0.04)
    path = tmp_path / "homes.csv"
    table.assign(owner=[f"Owner {i}" for i in range(size)], notes=None).to_csv(path, index=False)
    return path


@pytest.mark.parametrize(
    ("target", "chosen_class", "scale"),
    [
        ("price", None, "prediction"),
        ("sold", None, "log-odds"),
        ("sold", "no", "log-odds"),
        ("dear", None, "log-odds"),
        ("cheap", None, "log-odds"),
        ("band", None, "logit"),
        ("band", "high", "logit"),
        ("stars", 2, "logit"),
    ],
)
def test_a_file_with_text_and_gaps_is_explained_exactly_and_left_as_it_was(file, target, chosen_class, scale):
    before = file.read_bytes()
    other_outcomes = {"price", "sold", "dear", "cheap", "band", "stars"} - {target}
    explanation = run_section(file, target, chosen_class, other_outcomes)["my_explanation"]
    assert (explanation.scale, explanation.method) == (scale, "tree")
    importance = explanation.values.abs().mean().sort_values(ascending=False)
    assert list(importance.index) == ["area (m²)", "town", "garden"]
    assert file.read_bytes() == before
