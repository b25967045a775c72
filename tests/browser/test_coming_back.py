"""The second run of everything: the next day, a cell run again, a restart, an interrupt and an export."""

import json
import sys
from pathlib import Path

import nbformat
import pytest
import urllib3
from playwright.sync_api import expect

from tests.browser import driver
from tests.browser.next_day import (
    CELLS,
    HOW_TO_RESUME,
    SETUP,
    choice,
    expect_it_as_it_was_left,
    saved_widgets,
    work_and_save,
)
from tests.browser.orders import Orders

SHAPWIDGET_LAB = [sys.executable, "-m", "shapwidget", "lab", "mine"]
MORE = ["sw.SubsetWidget(job)", "sw.ModelWidget(explainer, X, edits={'a': 2})"]


@pytest.fixture(scope="module")
def days(browser, tmp_path_factory):
    """Yesterday's notebook, and today's `shapwidget lab`, for a user whose Jupyter has another folder."""
    home = tmp_path_factory.mktemp("home")
    for folder in "config", "elsewhere/start":
        (home / folder).mkdir(parents=True)
    theirs = {"root_dir": str(home / "elsewhere"), "preferred_dir": str(home / "elsewhere/start")}
    config = {"ServerApp": theirs, "FileContentsManager": {**theirs, "preferred_dir": "start"}}
    (home / "config/jupyter_server_config.json").write_text(json.dumps(config))
    with driver.jupyter_lab(browser, SHAPWIDGET_LAB, home) as lab:
        path, notebook = work_and_save(lab, CELLS + MORE)
        Orders(notebook.widget(3)).press("All")
        expect(notebook.widget(4).get_by_role("status")).to_contain_text("to 12")
        notebook.command("docmanager:save")
        notebook.page.context.close()
    with driver.jupyter_lab(browser, SHAPWIDGET_LAB, home) as lab:
        yield path, lab


def trust(lab, path):
    assert urllib3.request("POST", f"{lab.url}api/contents/{path.name}/trust?token={lab.token}").status == 201


@pytest.fixture
def today(days):
    return days[1]


@pytest.fixture
def reopened(days):
    yesterday, lab = days
    path = lab.add(yesterday)
    notebook = lab.reopen(path)
    yield path, notebook
    assert [error for error in notebook.page.errors if "blob:" in error] == []
    notebook.close()


def test_the_next_day_all_is_as_it_was_left_and_a_save_loses_nothing(days, reopened):
    path, notebook = reopened
    expect_it_as_it_was_left(notebook)
    expect(notebook.widget(3)).to_contain_text("11.5")
    expect(notebook.widget(4).get_by_role("status")).to_contain_text("to 12")
    notebook.command("docmanager:save")
    assert saved_widgets(path) == saved_widgets(days[0])

    orders = Orders(notebook.widget(2))
    orders.press("Step")
    expect(orders.problem).to_contain_text("Run the cells again, from the last “import shapwidget” above")
    orders.press("Back")
    expect(orders.problem).to_have_count(0)


def test_what_is_done_without_a_kernel_is_saved_too(today):
    path = today.add(CELLS)
    notebook = today.reopen(path)
    notebook.run_all()
    orders = Orders(notebook.widget(2))
    orders.press("Step")
    expect(orders.predictions).to_have_text(["11", "31", "21"])
    notebook.restart_kernel()  # before any save
    expect(notebook.cell(1)).to_contain_text(HOW_TO_RESUME)
    notebook.command("docmanager:save")
    choice(notebook, "b").click()
    assert notebook.page.evaluate(f"{notebook.PANEL}.context.model.dirty")  # or autosave would skip it
    notebook.command("docmanager:save")
    notebook.close()

    notebook = today.reopen(path)
    expect_it_as_it_was_left(notebook)
    notebook.close()


def test_choices_outlive_the_kernel_and_many_runs_dont_grow_the_file(days, reopened):
    path, notebook = reopened
    choice(notebook, "a").click()
    expect(notebook.cell(1)).to_contain_text("Right. A adds most.")
    for _ in range(4):
        notebook.run_all()
    expect(notebook.page.get_by_text(HOW_TO_RESUME)).to_have_count(0)
    expect(choice(notebook, "a")).to_have_attribute("aria-pressed", "true")
    expect(notebook.page.locator(".sw")).to_have_count(3)
    notebook.command("docmanager:save")
    assert len(saved_widgets(path)) == len(saved_widgets(days[0]))
    assert path.stat().st_size < 1.1 * days[0].stat().st_size < 500_000


def test_a_notebook_from_elsewhere_shows_pictures_and_choices_until_it_is_trusted(days):
    yesterday, lab = days
    uploaded = lab.root / "uploaded.ipynb"
    uploaded.write_text(yesterday.read_text("utf-8").replace("Who?", "Who then?"), "utf-8")  # so unsigned
    notebook = lab.reopen(uploaded)
    expect(notebook.cell(1).locator("details[open]")).to_contain_text("Not yet. B adds <b>.")
    expect(notebook.cell(2).locator("img")).to_be_visible()
    for index in range(1, 5):
        expect(notebook.cell(index)).to_contain_text(HOW_TO_RESUME)

    notebook.page.evaluate("void (window.trusting = jupyterapp.commands.execute('notebook:trust'))")
    notebook.page.locator(".jp-Dialog .jp-mod-accept").click()
    notebook.page.evaluate("async () => { await trusting }")
    notebook.page.wait_for_function(f"!{notebook.PANEL}.context.model.dirty")
    notebook.close()
    notebook = lab.reopen(uploaded)
    expect_it_as_it_was_left(notebook)
    notebook.close()


def test_a_notebook_that_was_saved_without_its_widgets_shows_their_pictures(days):
    yesterday, lab = days
    content = nbformat.read(yesterday, as_version=4)
    del content["metadata"]["widgets"]
    for cell in content["cells"][2:]:
        del cell["outputs"][0]["data"]["text/html"]  # which only our own saving adds
    path = lab.root / "plain.ipynb"
    nbformat.write(content, path)
    trust(lab, path)
    stored = path.read_bytes()
    notebook = lab.reopen(path)
    assert notebook.page.evaluate(f"{notebook.PANEL}.content.widgets[2].model.trusted")
    expect(notebook.cell(2).locator("img")).to_be_visible()
    for index in range(1, 5):
        expect(notebook.cell(index).get_by_text(HOW_TO_RESUME)).to_have_count(1)
    expect(notebook.page.get_by_text("model not found")).to_have_count(0)
    assert path.read_bytes() == stored
    notebook.close()


def test_a_notebook_that_a_release_saved_opens_whole_and_is_saved_whole(today):
    released = Path(__file__).with_name("saved_by_9322eb6.json")  # never to be made again
    path = today.add(released)
    trust(today, path)
    notebook = today.reopen(path)
    expect_it_as_it_was_left(notebook, "run the cells again, starting from the first")
    notebook.command("docmanager:save")
    assert saved_widgets(path) == saved_widgets(released)
    notebook.close()


def test_the_lessons_are_served_whatever_folder_the_users_jupyter_has(today):
    assert urllib3.request("GET", f"{today.url}api/contents/01-tour.ipynb?token={today.token}").status == 200


def test_no_setting_of_the_users_is_changed(today):
    home = today.root.parents[1]
    assert not [path for path in home.glob("[cs]*/**/*.*") if b"saveState" in path.read_bytes()]
    assert not list(Path(sys.prefix).glob("etc/jupyter/**/shapwidget.json"))


def test_a_choice_stays_through_shift_enter_and_a_restart_but_not_a_clearing(today, tmp_path):
    notebook = today.open(CELLS)
    notebook.run_all()
    # While the kernel is busy, Jupyter holds back the second choice, and so the cell runs before it arrives.
    with notebook.kernel_busy(tmp_path):
        choice(notebook, "a").click()
        choice(notebook, "b").press("Enter")
        notebook.page.keyboard.press("Shift+Enter")
        expect(notebook.cell(1).locator(".jp-InputPrompt")).to_have_text("[*]:")
    expect(notebook.cell(1).locator(".jp-InputPrompt")).to_have_text("[4]:")
    expect(notebook.cell(1)).to_contain_text("Not yet.")
    assert driver.axe_findings(notebook.cell(1).locator(".sw-question")) == []

    notebook.restart_kernel()
    expect(notebook.cell(1)).to_contain_text(HOW_TO_RESUME)
    notebook.run_all()
    expect(notebook.page.get_by_text(HOW_TO_RESUME)).to_have_count(0)
    expect(notebook.cell(1)).to_contain_text("Not yet.")

    notebook.restart_kernel()
    notebook.command("notebook:clear-all-cell-outputs")
    notebook.run_all()
    expect(Orders(notebook.widget(2)).predictions).to_have_count(3)
    expect(choice(notebook, "b")).to_have_attribute("aria-pressed", "false")
    notebook.close()


SLOW_MODEL = """import pathlib, time
gate = pathlib.Path("closed")
def slow(rows):
    while gate.exists():
        pathlib.Path("waiting").touch()
        time.sleep(0.05)
    return rows.a + 10 * rows.b
sw.OrderWidget(sw.Explainer(slow, X).game(X.iloc[0]))"""


def test_after_an_interrupt_the_widget_says_so_and_can_try_again(today):
    notebook = today.open([SETUP, SLOW_MODEL])
    notebook.run_all()
    orders = Orders(notebook.widget(1))
    expect(orders.predictions).to_have_text(["11", "33", "25"])
    (today.root / "closed").touch()
    orders.press("Step")
    expect(orders.problem).to_contain_text("Waiting for the kernel")
    while not (today.root / "waiting").exists():
        expect(orders.problem).to_contain_text("Waiting for the kernel")
    notebook.command("notebook:interrupt-kernel")
    expect(orders.problem).to_contain_text("Python was interrupted")
    (today.root / "closed").unlink()
    orders.problem.click()
    expect(orders.predictions).to_have_text(["11", "31", "21"])
    notebook.close()
