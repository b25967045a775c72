"""A teacher whose kernel has stopped must be able to carry on from where they are."""

import re

import matplotlib.pyplot as plt
import nbformat
import pytest

from shapwidget.course import lessons


def code_by_section():
    (path,) = (path for path in lessons.stored() if path.name == "lecture.ipynb")
    sections, heading = {}, ""
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "code":
            sections.setdefault(heading, []).append(cell.source)
        elif found := re.findall(r"^## (.+)", cell.source, re.MULTILINE):
            heading = found[-1]
    return sections


SECTIONS = code_by_section()


@pytest.mark.parametrize("heading", SECTIONS)
def test_any_cell_of_the_lecture_runs_after_only_the_first_of_its_section(heading):
    first, *others = SECTIONS[heading]
    restarted = {}
    exec(first, restarted)
    assert "sw" in restarted
    for source in others:
        exec(source, dict(restarted))
    plt.close("all")
