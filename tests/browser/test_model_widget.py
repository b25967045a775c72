import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import shapwidget as sw
from tests.browser import driver
from tests.browser.fonts import FONTS, use_font

# The average is 21. In row 0, size gets −10 and town −1.
FLATS = """
import numpy as np, pandas as pd, shapwidget as sw
X = pd.DataFrame({"size": [1, 2, 3, np.nan], "town": ["Ayr", "Ely", "Ayr", "Ely"]})
explainer = sw.Explainer(lambda X: 10 * X["size"].fillna(2) + 2 * (X["town"] == "Ely"), X)
"""


def flats(**options):
    names = {}
    exec(FLATS, names)
    return sw.ModelWidget(names["explainer"], names["X"], **options)


def says(widget, text):
    expect(widget.get_by_role("status").first).to_contain_text(text)


def enter(box, text):
    box.fill(text)
    box.press("Enter")


def on_row(widget, row):
    expect(widget.get_by_role("textbox", name="Row")).to_have_value(str(row))


def dependence(widget):
    return widget.get_by_role("slider", name="Dependence plot")


def point(locator, across, down):
    """A place within an element, as fractions of its width and height, a pixel in from its edges."""
    box = locator.bounding_box()
    return {"position": {"x": 1 + across * (box["width"] - 2), "y": 1 + down * (box["height"] - 2)}}


@pytest.fixture(scope="module")
def notebook(lab):
    notebook = lab.open([FLATS, "w = sw.ModelWidget(explainer, X); w", "w"])
    notebook.run_all()
    yield notebook
    errors = notebook.page.errors
    notebook.close()
    assert errors == []


@pytest.fixture
def live(notebook):
    notebook.python("w.row, w.feature, w.edits, w.show_orders = 0, 'size', {}, False")
    widget = notebook.widget(1)
    says(widget, "size = 1 adds −10 to the average, and the other adds −1: 21 − 10 − 1 = 10.")
    return widget


def test_clicks_reach_python_and_python_reaches_both_views(notebook, live):
    dependence(live).click(**point(dependence(live), 1, 0))
    says(live, "size = 3 adds +10")
    live.get_by_role("button", name="town", exact=True).click()
    notebook.wait_until("(w.row, w.feature) == (2, 'town')")
    notebook.python("w.row = 1")
    for view in live, notebook.widget(2):
        says(view, "town = Ely adds +1")


def test_a_changed_number_category_or_gap_moves_the_prediction_and_its_shap_values(notebook, live):
    size = live.get_by_label("Value of size")
    enter(size, "5.5")
    says(live, "With size = 5.5, the prediction goes from 10 to 55.")
    says(live, "The SHAP value of size goes from −10 to +35.")
    live.get_by_label("Value of town").select_option(label="Ely")
    expect(live.get_by_role("button", name="+1 from town")).to_be_visible()
    enter(size, "")
    says(live, "With size = missing and town = Ely, the prediction goes from 10 to 22")
    enter(size, "five")
    expect(size).to_have_attribute("aria-invalid", "true")
    notebook.wait_until("w.edits == {'size': None, 'town': 'Ely'}")
    live.get_by_role("button", name="Undo changes").click()
    expect(size).to_have_value("1")
    live.get_by_role("slider", name="Set size").press("End")
    says(live, "With size = 3, the prediction goes from 10 to 30")
    live.get_by_role("button", name="Next row").click()
    notebook.wait_until("(w.row, w.edits) == (1, {})")


def test_a_bar_opens_the_orders_behind_it_and_they_follow_an_edit(live):
    live.get_by_role("button", name="−1 from town").click()
    orders = live.locator(".sw")
    expect(orders).to_have_attribute("aria-label", "Row 0: why 10?")
    expect(orders.locator(".sw-steps [data-focus=true]")).to_contain_text("town")
    expect(orders).to_be_in_viewport()
    enter(live.get_by_label("Value of size"), "4")
    expect(orders).to_have_attribute("aria-label", "Row 0, changed: why 40?")
    expect(orders).to_contain_text("Mean of 4 predictions")
    orders.get_by_role("button", name="Reset").click()
    says(orders, "With no feature fixed, the average prediction is 21.")
    orders.press("PageDown")
    says(orders, "size is set to 4 in all 4 rows.")
    expect(orders.locator(".sw-node[data-reached=true]")).to_have_count(2)
    orders.get_by_role("button", name="Play").click()
    says(orders, "town is set to Ayr in all 4 rows.")
    orders.get_by_role("button", name="All").click()
    says(orders, "The means over the 2 orders are the SHAP values")


def test_only_a_whole_number_is_taken_and_escape_takes_typing_back(notebook, live):
    size, keyboard = live.get_by_label("Value of size"), notebook.page.keyboard
    for typed in "7,5", "1 200":
        size.click()
        keyboard.type(typed)
        keyboard.press("Enter")
        expect(live.get_by_role("alert")).to_contain_text("Type a number")
        keyboard.press("Escape")
        expect(size).to_have_value("1")
    keyboard.type("9")
    keyboard.press("Escape")
    live.get_by_role("textbox", name="Row").click()
    keyboard.type("30")
    keyboard.press("Enter")
    expect(live.get_by_role("alert")).to_have_text("Type a row from 0 to 3.")
    keyboard.press("Escape")
    says(live, "size = 1 adds −10")
    notebook.wait_until("(w.row, w.edits) == (0, {})")
    enter(size, "1.234567")
    says(live, "With size ≈ 1.2346, the prediction")


def test_keys_work_the_plots_and_leave_the_notebook_alone(notebook, live):
    cells = notebook.sources()
    dependence(live).press("ArrowLeft")
    says(live, "size = missing adds 0")
    for key in ["ArrowRight", "ArrowRight", "ArrowDown", "a", "x", "2", " "]:
        notebook.page.keyboard.press(key)
    says(live, "town = Ely adds +1")
    live.get_by_role("slider", name="Summary plot").press("ArrowLeft")
    on_row(live, 2)
    live.get_by_role("textbox", name="Row").fill("99")
    notebook.page.keyboard.press("Escape")
    live.get_by_label("Value of size").press_sequentially("1")
    notebook.page.keyboard.press("Escape")
    on_row(live, 2)
    assert notebook.sources() == cells


def test_it_is_readable_in_the_dark_theme(notebook, live):
    notebook.set_theme("Dark")
    findings = driver.axe_findings(live)
    notebook.set_theme("Light")
    assert findings == []


def test_without_its_kernel_it_says_so_and_still_shows_any_row(lab):
    notebook = lab.open([FLATS + "sw.ModelWidget(explainer, X)"])
    notebook.run_all()
    widget = notebook.widget(0)
    notebook.stop_kernel()
    enter(widget.get_by_label("Value of size"), "7")
    says(widget, "This part needs a kernel")
    widget.get_by_role("button", name="Previous row").click()
    says(widget, "size = missing adds 0")
    notebook.close()


def test_a_saved_page_keeps_its_edit_and_orders_and_says_what_needs_a_kernel(saved):
    widget = saved(flats(edits={"size": 4}, show_orders=True), viewport={"width": 800, "height": 720})
    assert not driver.scrolls_sideways(widget)
    says(widget, "from 10 to 40")
    expect(widget.locator(".sw")).to_contain_text("Mean of 4 predictions")
    expect(widget).not_to_contain_text("kernel")
    enter(widget.get_by_label("Value of size"), "6")
    says(widget, "needs a running kernel")
    expect(widget).to_have_attribute("aria-label", "Row 0: why 10?")
    expect(widget.locator(".sw-row-orders")).to_contain_text("needs a running kernel")


def test_on_a_phone_a_tap_on_a_summary_dot_shows_its_row(saved):
    widget = saved(flats(feature="town"), viewport={"width": 380, "height": 800}, has_touch=True)
    assert not driver.scrolls_sideways(widget)
    swarm = widget.locator(".sw-summary canvas").first
    swarm.tap(**point(swarm, 0.98, 0.5))
    says(widget, "size = 3 adds +10")


@pytest.fixture(scope="module")
def boston_widget(boston, boston_forest):
    return sw.ModelWidget(sw.Explainer(boston_forest, boston[0]), boston[0], feature="LSTAT")


@pytest.mark.parametrize("font", FONTS)
def test_boston_fits_a_projector_and_holds_still(saved, boston_widget, font):
    widget = saved(boston_widget, reduced_motion="reduce")
    use_font(widget, font)
    says(widget, f"LSTAT = 4.98 adds {boston_widget.explanation.values['LSTAT']:+.2f} to the average")
    assert driver.axe_findings(widget) == []
    box = widget.bounding_box()
    assert box["height"] <= 620
    for name in ["Next row", "CHAS", "Previous row"]:
        widget.get_by_role("button", name=name, exact=True).click()
        assert widget.bounding_box() == box
    widget.get_by_role("button", name="Full screen").click()
    expect(widget.get_by_role("button", name="Leave full screen")).to_be_visible()
    expect(widget.get_by_role("button", name="Undo changes")).to_be_in_viewport(ratio=1)

    # Magnified, a click still finds the dot under it.
    widget.get_by_role("button", name="Dependence", exact=True).click()
    widget.get_by_role("button", name="RM", exact=True).click()
    driver.settle(widget)
    ring = dependence(widget).locator(".sw-chosen").bounding_box()
    widget.get_by_role("button", name="Next row").click()
    widget.page.mouse.click(ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2)
    says(widget, re.compile(r"RM = 6\.5[5-9]"))


def test_the_orders_behind_a_bar_speak_of_that_bars_feature(saved):
    X = pd.DataFrame(np.eye(6), columns=list("abcdef"))
    explainer = sw.Explainer(lambda rows: rows @ [60, 30, 18, 12, 6, 0], X)
    widget = saved(sw.ModelWidget(explainer, X, show_orders=True))
    widget.get_by_role("button", name="−3 from c").click()
    says(widget.locator(".sw"), "c gets −3.")


def test_long_categories_are_spelled_out_under_the_dependence_plot(saved):
    X = pd.DataFrame({"job": ["permanent", "self-employed", "temporary"], "age": [30, 40, 50]})
    explainer = sw.Explainer(lambda rows: rows.job.str.len(), X)
    widget = saved(sw.ModelWidget(explainer, X, feature="job"), viewport={"width": 880, "height": 720})
    use_font(widget, "wide")
    hidden = widget.locator(".sw-values span").evaluate_all(
        "all => all.map(s => s.scrollWidth - s.clientWidth)"
    )
    assert hidden == [0, 0, 0]


def test_every_dot_is_painted_and_a_missing_value_has_its_strip(saved):
    plot = dependence(saved(flats()))
    driver.settle(plot)
    painted = plot.locator("canvas").evaluate("""canvas => {
        const {data, width} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        const columns = new Set();
        for (let i = 0; i < data.length / 4; i++) if (data[4 * i + 3]) columns.add(i % width);
        return [...columns].filter(x => !columns.has(x - 1)).length;
    }""")
    assert painted == 4
    expect(plot.page.locator(".sw-values")).to_contain_text("missing")


@pytest.mark.parametrize("size", [0, 1e-9, 1e9])
def test_odd_names_sizes_and_many_features_stay_text_and_in_the_card(saved, size):
    names = ["</script><b>$x$", "年収" * 30, "__proto__", *(f"x{i}" for i in range(37))]
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 40)), columns=names)
    model = lambda X: size * (X.to_numpy() @ np.arange(40, 0, -1))  # noqa: E731
    explainer = sw.Explainer(model, X[:3], orders=4, groups={"pair": ["x0", "x1"]})
    widget = saved(sw.ModelWidget(explainer, X, row=5, feature=names[0]))
    says(widget, "</script><b>$x$ ≈ −0.66354 ")
    expect(widget).to_contain_text("SHAP values are estimates")
    expect(widget).not_to_contain_text(re.compile(r"NaN|undefined|Infinity|[+−]0(?![.\d])"))
    assert widget.bounding_box()["height"] <= 620
    widget.page.set_viewport_size({"width": 380, "height": 800})
    assert not driver.scrolls_sideways(widget)


def test_the_notice_of_a_missing_answer_does_not_fade_with_the_plot(saved):
    widget = saved(flats())
    enter(widget.get_by_label("Value of size"), "9")
    says(widget, "a saved page has none")
    driver.settle(widget)
    expect(widget.locator(".sw-waterfall .sw-line .sw-track").first).to_have_css("opacity", "0.4")
    expect(widget.get_by_role("status")).to_have_css("opacity", "1")
