"""The lesson notebooks, and a learner's copy of them."""

import json
import re
from itertools import pairwise
from pathlib import Path
from typing import Any

from shapwidget.course.exercises import catalogue

Notebook = dict[str, Any]

_MARK = re.compile(r"<!-- exercise: (\w+) -->")


def stored() -> list[Path]:
    """A wheel holds the notebooks in this package, and a checkout at its top level."""
    here = Path(__file__).parent
    folder = here / "notebooks" if (here / "notebooks").is_dir() else here.parents[1] / "notebooks"
    return sorted(folder.glob("*.ipynb"))


def fill_exercises(notebook: Notebook, solved: bool = False) -> None:
    """Write each exercise into the cell that starts `<!-- exercise: name -->`, and the cell below."""
    for prompt, answer in pairwise(notebook["cells"]):
        if mark := _MARK.match("".join(prompt["source"])):
            task = catalogue()[mark[1]]
            prompt["source"] = f"{mark[0]}\n\n{task.prompt(solved)}"
            answer["source"] = task.cell(solved)


def copy(folder: Path, solved: bool = False) -> tuple[list[Path], list[Path]]:
    """Write the lessons without outputs, which would spoil the guesses. Returns the new and kept files."""
    folder.mkdir(parents=True, exist_ok=True)
    written, kept = [], []
    for source in stored():
        notebook = json.loads(source.read_text(encoding="utf-8"))
        fill_exercises(notebook, solved)
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                cell.update(outputs=[], execution_count=None)
        target = folder / source.name
        try:
            # "x" creates the file or fails, so a learner's work can't be overwritten.
            with target.open("x", encoding="utf-8") as file:
                file.write(json.dumps(notebook, ensure_ascii=False, indent=1) + "\n")
            written.append(target)
        except FileExistsError:
            kept.append(target)
    return written, kept
