"""Drives a real Chromium, and a real JupyterLab with live kernels, for tests, benchmarks and screenshots."""

import os
import shutil
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from playwright.sync_api import Browser, Page, expect, sync_playwright

from tests.browser import servers

AXE = Path(__file__).parents[2] / "js/node_modules/axe-core/axe.min.js"
PROJECTOR = {"width": 1280, "height": 720}
PATIENCE = 1000 * servers.PATIENCE  # milliseconds
QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
RUN_COMMAND = "async ([id, args]) => { await jupyterapp.commands.execute(id, args) }"

expect.set_options(timeout=30_000)


@contextmanager
def chromium():
    """The Chromium on PATH, or else the one that `playwright install chromium` brought."""
    # The headless shell draws no window of its own, which saves a third of a page's time.
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET_CHROMIUM)
        yield browser
        browser.close()


def new_page(browser, **options):
    """A page in a context of its own. Uncaught exceptions gather in its list `errors`."""
    page = browser.new_context(**{"viewport": PROJECTOR, **options}).new_page()
    page.set_default_timeout(PATIENCE)
    page.errors = []
    page.on("pageerror", lambda error: page.errors.append(error.stack or str(error)))
    return page


def open_saved(browser, path, **options):
    """A saved page with the network off. Any request for more than the file counts among its `errors`."""
    page = new_page(browser, offline=True, **options)
    page.on("request", lambda sent: sent.url.startswith(("file:", "data:")) or page.errors.append(sent.url))
    page.goto(Path(path).resolve().as_uri())
    page.locator(".sw").first.wait_for()
    return page


def axe_findings(widget):
    """The serious and critical findings of axe-core within a locator, once it has stopped moving."""
    settle(widget)
    if not widget.page.evaluate("'axe' in window"):
        widget.page.evaluate(AXE.read_text(encoding="utf-8"))
    # With `preload`, axe would fetch the style sheets, which a page on the disk may not do.
    options = {"resultTypes": ["violations"], "preload": False}
    violations = widget.evaluate("async (el, options) => (await axe.run(el, options)).violations", options)
    return [
        f"{violation['id']}: {node['html']} {node['failureSummary']}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


def settle(widget):
    """Wait for a locator to be drawn at its present size, and skip to the end of its animations."""
    widget.evaluate("""async el => {
        for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
        for (const animation of el.getAnimations({subtree: true})) animation.finish();
    }""")


def scrolls_sideways(widget):
    """Whether a widget spills out of its own box, or out of the window."""
    settle(widget)
    return widget.evaluate(
        "el => el.scrollWidth > el.clientWidth + 1 || el.getBoundingClientRect().right > innerWidth + 1"
    )


@contextmanager
def jupyter_lab(browser, command=(sys.executable, "-m", "jupyterlab"), home=None, variables=os.environ):
    """A JupyterLab on loopback. Give a `home` to find its files and settings again after it has stopped."""
    with (
        tempfile.TemporaryDirectory() as temporary,
        servers.lab_server(command, home or Path(temporary), variables) as server,
    ):
        lab = Lab(server.url, server.token, server.root, browser)
        yield lab
        for window in lab.idle_windows:
            window.context.close()


@dataclass
class Lab(servers.LabServer):
    browser: Browser
    # JupyterLab takes seconds to load, so the window of a closed notebook is used for the next one.
    idle_windows: list[Page] = field(default_factory=list)

    def open(self, source, **options):
        """Open a copy of a notebook file, or a new notebook from a list of code cells. Nothing is run yet."""
        return self.reopen(self.add(source), **options)

    def reopen(self, path, app="lab", **options):
        """Open a notebook that is in `root`.

        `app="notebook"` opens it in Notebook 7. Other options go to Playwright's `new_context`.
        """
        is_usual = app == "lab" and not options
        if is_usual and self.idle_windows:
            page = self.idle_windows.pop()
            page.errors.clear()
            page.evaluate(RUN_COMMAND, ["docmanager:open", {"path": path.name}])
        else:
            page = new_page(self.browser, **options)
            page.goto(self.address(path, app))
        return Notebook(page, self.idle_windows if is_usual else None)


class Notebook:
    """An open notebook. `page` is Playwright's, and `page.errors` lists its uncaught exceptions."""

    PANEL = "window.jupyterapp?.shell.currentWidget"

    def __init__(self, page, idle_windows=None):
        self.page, self._idle_windows = page, idle_windows
        self.wait_for_kernel()

    def wait_for_kernel(self):
        kernel = f"{self.PANEL}?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"{kernel}?.connectionStatus === 'connected'")
        self.page.evaluate(f"async () => {{ await jupyterapp.restored; await {kernel}.info; }}")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def command(self, name, **arguments):
        """Run one of JupyterLab's commands to its end."""
        self.page.evaluate(RUN_COMMAND, [name, arguments])

    def run_all(self):
        self.command("notebook:run-all-cells")

    def run(self, index):
        self.page.evaluate(f"index => {{ ({self.PANEL}).content.activeCellIndex = index }}", index)
        self.command("notebook:run-cell")

    def cell(self, index):
        return self.page.locator(".jp-Notebook .jp-Cell").nth(index)

    def widget(self, index):
        """The first of our widgets under a cell, scrolled into view."""
        widget = self.cell(index).locator(".sw").first
        widget.scroll_into_view_if_needed()
        return widget

    def sources(self):
        """The type and text of every cell."""
        cells = f"{self.PANEL}.content.widgets"
        return self.page.evaluate(f"{cells}.map(cell => [cell.model.type, cell.model.sharedModel.source])")

    def python(self, code):
        """Run code in the notebook's kernel, outside any cell, and return what it prints."""
        reply = self.page.evaluate(
            f"""async code => {{
                const future = {self.PANEL}.sessionContext.session.kernel.requestExecute({{code}});
                let printed = "";
                future.onIOPub = ({{content}}) => {{
                    if (content.name === "stdout") printed += content.text;
                }};
                return {{...(await future.done).content, printed}};
            }}""",
            code,
        )
        assert reply["status"] == "ok", "\n".join(reply.get("traceback", []))
        return reply["printed"].strip()

    @contextmanager
    def kernel_busy(self, folder, then=""):
        """Keep the kernel busy until the block ends. It runs `then` before any message that waits."""
        free = folder / "free"
        code = f"import os, time\nwhile not os.path.exists({str(free)!r}): time.sleep(0.02)\n{then}"
        kernel = f"{self.PANEL}.sessionContext.session.kernel"
        self.page.evaluate(f"code => void {kernel}.requestExecute({{code, store_history: false}})", code)
        yield
        free.touch()

    def wait_until(self, condition):
        """Wait for a Python expression to hold: changes take a moment to reach the kernel."""
        deadline = time.monotonic() + PATIENCE / 1000
        while self.python(f"print(bool({condition}))") != "True":
            assert time.monotonic() < deadline, f"{condition} never held"

    def set_theme(self, theme):
        """ "Light" or "Dark". The server remembers it for later notebooks, so switch back."""
        self.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        self.page.locator(f"body[data-jp-theme-name='JupyterLab {theme}']").wait_for(state="attached")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def restart_kernel(self):
        self.page.evaluate(f"{self.PANEL}.sessionContext.restartKernel()")
        self.wait_for_kernel()

    def stop_kernel(self):
        self.page.evaluate(f"{self.PANEL}.sessionContext.shutdown()")

    def close(self):
        """Stop the kernel, and close the notebook without saving it."""
        self.stop_kernel()
        if self._idle_windows is None:
            self.page.context.close()
        else:
            self.page.evaluate(f"{self.PANEL}.dispose()")
            self._idle_windows.append(self.page)
