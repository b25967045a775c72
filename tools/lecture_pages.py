"""Save each widget of the lecture as a page that needs no kernel and no network.

Usage: python tools/lecture_pages.py FOLDER
"""

import re
import sys
from pathlib import Path

import matplotlib
import nbformat
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from shapwidget.course import lessons


def save_pages(folder: Path) -> None:
    matplotlib.use("agg")
    (lecture,) = (path for path in lessons.stored() if path.name == "lecture.ipynb")
    shell, section, count = InteractiveShell.instance(), "", 0
    folder.mkdir(parents=True, exist_ok=True)
    for cell in nbformat.read(lecture, as_version=4).cells:
        if cell.cell_type == "markdown":
            section = next(iter(re.findall(r"^## \W*\d*\W*(.+)", cell.source, re.MULTILINE)), section)
        elif cell.cell_type == "code":
            with capture_output():
                outcome = shell.run_cell(cell.source)
            outcome.raise_error()
            if hasattr(outcome.result, "save_html"):
                count += 1
                page = folder / f"{count:02}-{'-'.join(re.findall(r'[a-z]+', section.lower()))}.html"
                outcome.result.save_html(page)
                print(f"Saved {page}")


if __name__ == "__main__":
    save_pages(Path(sys.argv[1]))
