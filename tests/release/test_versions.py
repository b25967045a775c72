"""The tests that need no browser, and the solved lessons, at both ends of what we declare."""

import pytest

AREAS = ["games", "engine", "models", "trees", "plots", "datasets"]


@pytest.mark.parametrize(("python", "resolution"), [("3.11", "lowest-direct"), ("3.13", "highest")])
def test_the_package_works_on_the_oldest_and_newest_versions(
    environment, clone, tmp_path, python, resolution
):
    env = environment(python)
    env.install("--resolution", resolution, "--editable", ".[course]", "--group", "models", cwd=clone)
    assert " passed" in env.run("pytest", "-q", *(f"tests/{area}" for area in AREAS), cwd=clone)
    env.run("shapwidget", "copy", "lessons", "--solutions")
    solved = sorted((tmp_path / "lessons/solutions").glob("[0-9]*.ipynb"))
    env.run("jupyter", "execute", "--inplace", *solved)
    for lesson in solved:
        assert lesson.read_text("utf-8").count('"Right.') >= 3
        assert '"Not yet.' not in lesson.read_text("utf-8")
