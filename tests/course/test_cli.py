import json

import nbformat
import pytest

from shapwidget.course import lessons
from shapwidget.course.cli import main

NAMES = [path.name for path in lessons.stored()]


def code_cells(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_a_learners_copy_has_every_lesson_with_no_outputs_and_no_answers(tmp_path):
    main(["copy", str(tmp_path / "my lessons")])
    assert sorted(path.name for path in (tmp_path / "my lessons").iterdir()) == NAMES
    for source in lessons.stored():
        copied = code_cells(tmp_path / "my lessons" / source.name)
        assert [cell.source for cell in copied] == [cell.source for cell in code_cells(source)]
        assert not any(cell.outputs or cell.execution_count for cell in copied)


def test_copying_again_keeps_a_learners_work_and_restores_what_is_missing(tmp_path, capsys):
    main(["copy", str(tmp_path), "--solutions"])
    mine = [tmp_path / NAMES[0], tmp_path / "solutions" / NAMES[0]]
    for path in mine:
        path.write_text("my work")
    (tmp_path / NAMES[1]).unlink()
    main(["copy", str(tmp_path), "--solutions"])
    assert [path.read_text() for path in mine] == ["my work", "my work"]
    assert json.loads((tmp_path / NAMES[1]).read_text("utf-8"))["cells"]
    assert f"Kept {len(NAMES) - 1} already there" in capsys.readouterr().out


def test_a_file_in_place_of_the_folder_is_named_and_kept(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(SystemExit, match=r"notes.*Choose another folder"):
        main(["copy", str(tmp_path / "notes")])
    assert (tmp_path / "notes").read_text() == "mine"


def test_a_misspelt_option_copies_nothing(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["copy", str(tmp_path), "--answers"])
    assert "--answers" in capsys.readouterr().err and not any(tmp_path.iterdir())
