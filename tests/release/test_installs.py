"""Each way in, from what is committed, in a new environment outside the checkout."""

import json
import re
import subprocess
import sys

import urllib3
from playwright.sync_api import expect

from tests.browser import driver

OLDEST, NEWEST = "3.11", "3.13"


def assert_the_tour_runs(env, folder):
    env.run("jupyter", "execute", "--inplace", folder / "01-tour.ipynb")
    cells = json.loads((folder / "01-tour.ipynb").read_text("utf-8"))["cells"]
    shown = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    widgets = ["".join(data["text/plain"]) for data in shown if len(data) == 3 and "image/png" in data]
    assert any("11.5" in text for text in widgets) and any("LSTAT" in text for text in widgets)


def status_of(address):
    # Jupyter prints its address a moment before it listens.
    return urllib3.request("GET", address, retries=urllib3.Retry(connect=10, backoff_factor=0.1)).status


def test_the_wheel_installs_and_its_lab_command_opens_a_working_tour(environment, clone, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "uv", "build", "--quiet"], cwd=clone, check=True
    )  # by way of the sdist
    (wheel,) = clone.glob("dist/*.whl")
    env = environment(OLDEST)
    env.install(f"shapwidget[course] @ {wheel.as_uri()}")
    private = {name: str(tmp_path / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR")}
    command = [env.bin / "shapwidget", "lab", "--no-browser", *driver.OFFLINE_LAB]
    with subprocess.Popen(
        command, cwd=tmp_path, env=env.variables | private, stderr=subprocess.PIPE, text=True
    ) as lab:
        try:
            address = next(
                found[0] for line in lab.stderr if (found := re.search(r"http://127\S+token=\w+", line))
            )
            assert status_of(address.partition("/lab")[0] + "/api/contents") == 403  # without the token
            with driver.chromium() as browser:
                page = driver.new_page(browser)
                page.goto(address)
                driver.Notebook(page).run_all()
                job = page.locator(".sw").first
                job.get_by_role("button", name="All", exact=True).click()
                expect(job).to_contain_text("11.5")
        finally:
            lab.terminate()
            lab.communicate()
    assert (tmp_path / "shapley-lessons/10-your-own-model.ipynb").exists()


def test_a_git_url_installs_and_runs_the_tour(environment, clone, tmp_path):
    env = environment(NEWEST)
    env.install(f"shapwidget[course] @ git+{clone.as_uri()}")
    env.run("shapwidget", "copy", "mine")
    assert_the_tour_runs(env, tmp_path / "mine")


def test_binder_builds_as_repo2docker_would_and_runs_the_tour(environment, clone):
    env = environment((clone / "binder/runtime.txt").read_text().strip().removeprefix("python-"))
    env.run("python", "-m", "pip", "install", "-r", "binder/requirements.txt", cwd=clone)
    env.run(clone / "binder/postBuild", cwd=clone)
    assert_the_tour_runs(env, clone / "shapley-lessons")
