"""Run lessons and store their outputs, so that they read well on GitHub. An unchanged lesson gives no diff.

Usage: python tools/refresh_notebooks.py [NOTEBOOK ...]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient

from shapwidget.course import lessons

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def refresh(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    lessons.fill_exercises(notebook)
    with TemporaryDirectory() as folder:  # for the files that a lesson writes
        options = {"record_timing": False, "store_widget_state": False, "coalesce_streams": True}
        NotebookClient(notebook, kernel_name="python3", **options).execute(cwd=folder)
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            # With this entry and no live widget, JupyterLab shows "model not found" in place of the picture.
            output.get("data", {}).pop(WIDGET_VIEW, None)
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]) if sys.argv[1:] else lessons.stored():
        refresh(path)
        print(f"Refreshed {path.name}")
