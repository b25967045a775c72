import re
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
EXAMPLES = {
    name: blocks
    for name, path in PAGES.items()
    if (blocks := re.findall(r"^```python\n(.*?)^```", path.read_text("utf-8"), re.MULTILINE | re.DOTALL))
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_pages_examples_run_and_print_what_they_say(name, tmp_path, monkeypatch, capsys):
    """A comment after a `print(…)` is a claim about its output."""
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for block in EXAMPLES[name]:
        exec(compile(block, name, "exec"), namespace)
        printed = capsys.readouterr().out
        for claim in re.findall(r"^print\(.*\)  # (.+)$", block, re.MULTILINE):
            assert claim in printed
    plt.close("all")


@pytest.mark.parametrize("name", PAGES)
def test_a_pages_links_lead_to_files(name):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", PAGES[name].read_text("utf-8"))
    assert [target for target in targets if not (PAGES[name].parent / target).exists()] == []
