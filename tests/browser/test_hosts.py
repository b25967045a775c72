"""The widgets in Notebook 7, and through the mishaps of a real class."""

from playwright.sync_api import expect

from tests.browser.orders import Orders

SETUP = """import pandas as pd, shapwidget as sw
X = pd.DataFrame({"a": [1, 3, 5], "b": [1, 3, 2]})
explainer = sw.Explainer(lambda rows: rows.a + 10 * rows.b, X)
job = sw.games.part_time_job()"""


def test_all_three_widgets_and_twenty_at_once_work_in_notebook_7(lab):
    cells = [
        "sw.SubsetWidget(job)",
        "sw.ModelWidget(explainer, X)",
        "for _ in range(18): display(sw.OrderWidget(job))",
    ]
    notebook = lab.open([SETUP, *cells], app="notebook")
    notebook.run_all()
    widgets = notebook.page.locator(".sw")
    expect(widgets).to_have_count(20)
    for widget in (widgets.first, widgets.last):
        Orders(widget).press("All")
        expect(widget).to_contain_text("11.5")
    expect(widgets.nth(1)).to_contain_text("23")
    expect(Orders(widgets.nth(2)).cells).to_have_count(0)
    # Notebook 7 raises errors of its own as it starts. Our module runs from a blob.
    assert [error for error in notebook.page.errors if "blob:" in error] == []
    notebook.close()


def test_a_widget_survives_a_reload_a_reopening_and_a_restart(lab):
    notebook = lab.open([SETUP, "w = sw.OrderWidget(explainer.game(X.iloc[0])); w"])
    notebook.run_all()
    orders = Orders(notebook.widget(1))
    orders.press("Step")
    notebook.wait_until("w.step == 1")
    notebook.command("docmanager:save")

    notebook.page.reload()
    notebook.wait_for_kernel()
    expect(orders.predictions).to_have_text(["11", "31", "21"])

    path = notebook.page.evaluate(f"{notebook.PANEL}.context.path")
    notebook.command("docmanager:save")
    notebook.page.evaluate(f"{notebook.PANEL}.dispose()")
    notebook.command("docmanager:open", path=path)
    notebook.wait_for_kernel()
    expect(orders.predictions).to_have_text(["11", "31", "21"])

    notebook.page.evaluate(f"{notebook.PANEL}.sessionContext.restartKernel()")
    orders.press("Step")
    expect(orders.sentence).to_contain_text("from 21 to 11")
    expect(orders.problem).to_contain_text("run the cell again")
    notebook.wait_for_kernel()
    notebook.run_all()
    expect(orders.predictions).to_have_text(["11", "33", "25"])

    notebook.stop_kernel()
    orders.press("All")
    expect(orders.means).to_have_text(["−2", "−10"])
    expect(orders.problem).to_contain_text("run the cell again")
    notebook.page.context.close()
