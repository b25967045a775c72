"""Python sets `game` while the browser is playing."""

import pytest
from playwright.sync_api import expect

from tests.browser.orders import Orders


@pytest.mark.parametrize(
    ("view", "label"), [("OrderWidget", "order 1 of 6"), ("SubsetWidget", "0 of 4 subsets")]
)
@pytest.mark.parametrize("python_knows_it_plays", [True, False])
def test_steps_of_the_old_game_never_reach_the_new_one(lab, tmp_path, view, label, python_knows_it_plays):
    notebook = lab.open([f"import shapwidget as sw; w = sw.{view}(sw.games.security_council(), speed=8); w"])
    notebook.run_all()
    widget = Orders(notebook.widget(0))
    if python_knows_it_plays:
        widget.press("Play")
        notebook.wait_until("w.playing")
    # The browser plays on while the kernel is busy, so its steps arrive after the change.
    with notebook.kernel_busy(tmp_path, then="w.game = sw.games.part_time_job()"):
        if not python_knows_it_plays:
            widget.press("Play")
        beyond_the_new_game = int(widget.scrubber.input_value()) + 5
        notebook.page.wait_for_function(
            "([slider, step]) => slider.value >= step",
            arg=[widget.scrubber.element_handle(), beyond_the_new_game],
        )
    for _ in range(3):
        notebook.python("pass")
    expect(widget.progress).to_have_text(label)
    assert notebook.python("print(w.step, w.playing)") == "0 False"
    widget.press("Step")
    expect(widget.sentence).to_contain_text("A arrives first")
    notebook.wait_until("w.step == 1")
    assert notebook.page.errors == []
    notebook.close()
