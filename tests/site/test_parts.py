"""The builder's parts, on small notebooks. tests/browser/test_site.py reads the whole site."""

import json
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from shapwidget import locale
from shapwidget.course import lessons
from shapwidget.course.answers import compare
from sitebuilder import ROOT, cache
from sitebuilder.blocks import blocks_of
from sitebuilder.course import loose_ends
from sitebuilder.manual import relinked
from sitebuilder.notes import Notes
from sitebuilder.outputs import Outputs
from sitebuilder.running import results_of
from sitebuilder.settings import Settings

VECTORS = json.loads((ROOT / "js/test/answers.json").read_text("utf-8"))["compared"]
EXERCISES = "from shapwidget.course import exercises as ex"


def noted(cell, **notes):
    cell.metadata["shapwidget"] = notes
    return cell


def blocks(tmp_path, *cells):
    for number, cell in enumerate(cells):
        cell.id = f"c{number}"
    notebook = new_notebook(cells=list(cells))
    return blocks_of("trial", notebook, results_of("trial", notebook), Outputs(tmp_path))


@pytest.mark.parametrize(("given", "right", "tolerance", "match"), VECTORS)
def test_python_compares_as_the_browser_does(given, right, tolerance, match):
    assert compare(given, right, tolerance) == match


def test_a_guess_folds_up_to_the_next_heading_and_any_cell_that_names_it(tmp_path):
    found = blocks(
        tmp_path,
        new_markdown_cell("<!-- exercise: pay_for_a -->"),
        new_code_cell(f"{EXERCISES}\nex.pay_for_a.ask()"),
        new_markdown_cell("It is 11.5.\n\nRun it. <!-- notebook only -->\n\n## More\n\nOpen."),
        noted(new_markdown_cell("11.5 again."), gives_away="pay_for_a"),
        noted(new_markdown_cell("Asked for.\n\n## Last\n\nOpen too."), gives_away=True),
    )
    assert [block.kind for block in found] == [
        "task",
        "fold",
        "heading",
        "text",
        "fold",
        "fold",
        "heading",
        "text",
    ]
    assert found[1].distant_guess == "" and found[4].distant_guess.startswith("Guess: ")
    folds = [(block.name, block.content[0].content) for block in found if block.kind == "fold"]
    assert folds == [("pay_for_a", "It is 11.5."), ("pay_for_a", "11.5 again."), ("", "Asked for.")]


def test_each_variant_is_run_and_later_cells_see_the_code_as_it_stands(tmp_path):
    varied = noted(new_code_cell("n = 2\nprint(n * '<')"), variants={"replace": "n = 2", "with": ["n = 3"]})
    first, second = blocks(tmp_path, varied, new_code_cell("10 * n"))
    assert [(run["label"], run["html"].count("&lt;")) for run in first.content] == [
        ("n = 2", 2),
        ("n = 3", 3),
    ]
    assert ">20<" in second.content[0]["html"]


def test_a_faulty_note_names_its_cell_and_the_cure(tmp_path):
    with pytest.raises(ValueError, match=r"Cell c0 of trial shows 1 plots or widgets.*\"alt\""):
        blocks(tmp_path, new_code_cell("import shapwidget as sw\nsw.OrderWidget(sw.games.gloves())"))
    with pytest.raises(ValueError, match=r"has the note 'atl'. The notes are 'alt'"):
        Notes.of(noted(new_code_cell(), atl="A plot"))
    with pytest.raises(ValueError, match="replace 'depth=2', which is not in its code"):
        Notes(variants={"replace": "depth=2", "with": []}).sources("depth=3")


def test_a_lesson_runs_again_only_for_a_translation_that_it_used(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(cache, "folder", lambda: tmp_path)
    notebook = new_notebook(cells=[new_code_cell("import shapwidget as sw\nsw.games.gloves().title")])
    notebook.metadata["shapwidget"] = {"language": "ja"}
    ran = []
    for edited in "", "Glossary", "Gloves":
        monkeypatch.setitem(locale.load("ja").messages, edited, "別の訳")
        results_of("trial", notebook)
        ran.append("Running" in capsys.readouterr().out)
    assert ran == [True, False, True]


def test_a_lesson_depends_on_its_own_exercises_and_their_models():
    used = cache.exercises_source({"tract_payoff", "forest"})
    assert {(cache.EXERCISES / f"{name}.py").read_text("utf-8") for name in ("lesson07", "_models")} <= set(
        used
    )
    assert not any("eve_joins" in source for source in used)


def test_the_whole_course_has_no_loose_end_and_a_shorter_one_lists_them(monkeypatch):
    assert list(loose_ends()) == []
    kept = [path for path in lessons.stored() if not path.name.startswith("07")]
    monkeypatch.setattr(lessons, "stored", lambda: kept)
    found = list(loose_ends())
    assert any(re.match(r"notebooks/08.*ipynb, cell \d+: .* to 07-boston", line) for line in found)
    assert any(line.startswith("README.md, line ") for line in found)


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("title = My course", "with lines like"),
        ('titel = "A"', "The settings are 'title'"),
        ("title = 101", "put the title in quotes"),
        ('address = "my course"', "address of a repository"),
    ],
)
def test_a_faulty_setting_names_its_cure(tmp_path, text, cure):
    (tmp_path / "site.toml").write_text(text)
    with pytest.raises(ValueError, match=cure):
        Settings.read(tmp_path / "site.toml", "en")


def test_settings_are_read_as_notepad_saves_them_and_publish_no_token(tmp_path):
    text = 'title = { en = "A", ja = "あ" }\r\nteacher = { en = "B" }\r\naddress = "https://me:secret@github.com/O/N.git"'
    (tmp_path / "site.toml").write_text(text, "utf-8-sig", newline="")
    assert Settings.read(tmp_path / "site.toml", "ja") == Settings("あ", "B", "https://github.com/O/N")


def test_links_between_files_become_links_between_pages():
    pages = {"docs/games.md": "manual/games", "notebooks/01-tour.ipynb": "01-tour"}
    text = "[a](games.md#csv) [b](../notebooks/01-tour.ipynb) [c](../Makefile) [d](#top) [e](https://example.org)"
    linked = "[a](/manual/games.md#csv) [b](/01-tour.md) c [d](#top) [e](https://example.org)"
    assert relinked(text, "docs/plots.md", pages) == linked


def test_a_folder_of_other_files_is_not_replaced(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    done = subprocess.run([sys.executable, "-m", "sitebuilder", tmp_path], capture_output=True, text=True)
    assert done.returncode == 2 and "holds other files" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


def test_refreshing_stores_a_picture_of_each_widgets_state_and_is_repeatable(tmp_path, monkeypatch):
    monkeypatch.delenv("JUPYTER_PATH", raising=False)  # warm kernels would share the seed of their hashes
    path = shutil.copy(lessons.stored()[2], tmp_path / "lesson.ipynb")
    stored = []
    for _ in range(2):
        subprocess.run([sys.executable, "-m", "tools.refresh_notebooks", path], check=True, cwd=ROOT)
        stored.append(path.read_bytes())
    assert stored[0] == stored[1]
    cells = [cell for cell in nbformat.read(path, 4).cells if "sw.OrderWidget(job" in cell.source]
    shown = [cell.outputs[-1].data for cell in cells]
    assert [set(data) for data in shown] == [{"image/png", "text/plain"}] * 2
    assert shown[0]["image/png"] != shown[1]["image/png"]
