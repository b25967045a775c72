"""The widgets in Notebook 7, and through the mishaps of a real class."""

import numpy as np
from playwright.sync_api import expect

import shapwidget as sw
from shapwidget.widgets.encoding import to_json
from tests.browser import driver
from tests.browser.next_day import SETUP
from tests.browser.orders import Orders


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

    notebook.restart_kernel()
    orders.press("Step")
    expect(orders.sentence).to_contain_text("from 21 to 11")
    expect(orders.problem).to_contain_text("Run the cells again, from the last “import shapwidget” above")
    notebook.run_all()
    expect(orders.predictions).to_have_text(["11", "33", "25"])

    notebook.stop_kernel()
    orders.press("All")
    expect(orders.means).to_have_text(["−2", "−10"])
    expect(orders.problem).to_contain_text("Run the cells again, from the last “import shapwidget” above")
    notebook.close()


# Stands in for anywidget, so that the test decides when each question is answered.
MOUNT_WITH_POSTBOX = """async ([bundle, json]) => {
    const module = await import(URL.createObjectURL(new Blob([bundle], {type: "text/javascript"})));
    const bytes = text => new DataView(Uint8Array.from(atob(text), char => char.charCodeAt(0)).buffer);
    const state = JSON.parse(json, (_, value) => value?.$bytes ? bytes(value.$bytes) : value);
    const listeners = {};
    Object.assign(window, {questions: [], receive: reply => listeners["msg:custom"](reply)});
    const model = {
        get: name => state[name],
        set: (name, value) => { state[name] = value; listeners.change() },
        save_changes() {},
        send: ({question}) => questions.push(question),
        on: (event, listener) => {
            const earlier = listeners[event];
            listeners[event] = message => { earlier?.(message); listener(message) };
        },
    };
    const widget = module.default();
    widget.initialize({model});
    widget.render({model, el: document.body});
}"""


def test_a_silent_kernel_is_not_flooded_and_any_reply_clears_it(browser):
    page = driver.new_page(browser)
    page.clock.install()
    page.clock.pause_at(2**33)
    game = sw.Explainer(lambda rows: rows.sum(axis=1), np.eye(6)).game(np.ones(6))
    widget = sw.OrderWidget(game)
    page.evaluate(MOUNT_WITH_POSTBOX, [widget._esm, to_json(widget.get_state())])
    orders = Orders(page.locator(".sw"))

    def step():
        orders.root.dispatch_event("keydown", {"key": "ArrowRight"})

    page.clock.run_for(3000)
    expect(orders.problem).to_contain_text("Waiting for the kernel")
    for _ in range(20):
        step()
    first, second = page.evaluate("questions")  # and not one for each step
    page.evaluate("reply => receive(reply)", to_json(widget._reply(first)))
    expect(orders.problem).to_have_count(0)
    page.evaluate("reply => receive(reply)", to_json(widget._reply(second)))
    page.evaluate("reply => receive(reply)", to_json(widget._reply(page.evaluate("questions[2]"))))
    expect(orders.root.locator(".sw-hybrids")).to_have_attribute("aria-busy", "false")
    page.context.close()
