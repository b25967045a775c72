"""Drives a real Chromium, and a real JupyterLab with live kernels, for tests, benchmarks and screenshots."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import expect, sync_playwright

AXE = Path(__file__).parents[2] / "js/node_modules/axe-core/axe.min.js"
PROJECTOR = {"width": 1280, "height": 720}
PATIENCE = 90_000  # milliseconds: a loaded machine must not fail a test
QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
OFFLINE_LAB = [
    "--LabApp.expose_app_in_browser=True",
    "--JupyterNotebookApp.expose_app_in_browser=True",
    "--LabApp.news_url=",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
LAB_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
    # Every cell is on the page, in view or not.
    "notebook-extension/tracker": {"windowingMode": "none"},
}

expect.set_options(timeout=30_000)


@contextmanager
def chromium():
    """The Chromium on PATH, or else the one that `playwright install chromium` brought."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET_CHROMIUM)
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
    violations = widget.evaluate("async el => (await axe.run(el, {resultTypes: ['violations']})).violations")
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
def jupyter_lab(browser):
    """A JupyterLab on loopback, with its token on and none of the user's settings."""
    with tempfile.TemporaryDirectory() as temporary:
        home = Path(temporary)
        (home / "root").mkdir()
        for plugin, settings in LAB_SETTINGS.items():
            file = home / "settings/@jupyterlab" / f"{plugin}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(settings))
        token = secrets.token_hex(16)
        folders = {
            "JUPYTER_CONFIG_DIR": "config",
            "JUPYTER_DATA_DIR": "data",
            "JUPYTER_RUNTIME_DIR": "runtime",
            "JUPYTERLAB_SETTINGS_DIR": "settings",
            "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
            "IPYTHONDIR": "ipython",
        }
        environment = {name: str(home / folder) for name, folder in folders.items()}
        command = [
            *(
                sys.executable,
                "-m",
                "jupyterlab",
                "--no-browser",
                "--allow-root",
                "--ip=127.0.0.1",
                "--port=0",
            ),
            f"--ServerApp.root_dir={home / 'root'}",
            *OFFLINE_LAB,
        ]
        with (home / "log").open("w") as log:
            server = subprocess.Popen(
                command, env={**os.environ, **environment, "JUPYTER_TOKEN": token}, stdout=log, stderr=log
            )
        try:
            yield Lab(browser, _address(server, home), token, home / "root")
        finally:
            server.terminate()
            server.wait()


def _address(server, home):
    deadline = time.monotonic() + PATIENCE / 1000
    while server.poll() is None and time.monotonic() < deadline:
        # The server writes its page for browsers after the file with its address.
        if any((home / "runtime").glob("jpserver-*-open.html")):
            return json.loads(next((home / "runtime").glob("jpserver-*.json")).read_text())["url"]
        time.sleep(0.05)
    raise RuntimeError(f"JupyterLab did not start:\n{(home / 'log').read_text()}")


class Lab:
    def __init__(self, browser, url, token, root):
        self.browser, self.url, self.token, self.root = browser, url, token, root

    def open(self, source, app="lab", **options):
        """Open a copy of a notebook file, or a new notebook from a list of code cells. Nothing is run yet.

        `app="notebook"` opens it in Notebook 7. Other options go to Playwright's `new_context`.
        """
        name = secrets.token_hex(4)
        if isinstance(source, list):
            notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in source])
            notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
            nbformat.write(notebook, self.root / f"{name}.ipynb")
        else:
            shutil.copy(source, self.root / f"{name}.ipynb")
        page = new_page(self.browser, **options)
        route = f"lab/workspaces/{name}/tree" if app == "lab" else "notebooks"
        page.goto(f"{self.url}{route}/{name}.ipynb?token={self.token}")
        return Notebook(page)


class Notebook:
    """An open notebook. `page` is Playwright's, and `page.errors` lists its uncaught exceptions."""

    PANEL = "window.jupyterapp?.shell.currentWidget"

    def __init__(self, page):
        self.page = page
        self.wait_for_kernel()

    def wait_for_kernel(self):
        kernel = f"{self.PANEL}?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"{kernel}?.connectionStatus === 'connected'")
        self.page.evaluate(f"async () => {{ await jupyterapp.restored; await {kernel}.info; }}")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def command(self, name, **arguments):
        """Run one of JupyterLab's commands to its end."""
        self.page.evaluate(
            "async ([id, args]) => { await jupyterapp.commands.execute(id, args) }", [name, arguments]
        )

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

    def stop_kernel(self):
        self.page.evaluate(f"{self.PANEL}.sessionContext.shutdown()")

    def close(self):
        self.stop_kernel()
        self.page.context.close()
