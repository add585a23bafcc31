"""Drive `tokenbook lab` as a learner has it, on a scratch copy and with scratch settings."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from urllib.parse import urlsplit

import nbformat
from learners_work import as_built

from tokenbook.course.copying import copy_course, course_folder
from tokenbook.course.notebooks import WIDGET_VIEW
from tokenbook.locale import MARKER
from tokenbook.views.kit.settings import FOLDER

PATIENCE = 180  # seconds; a busy machine is slow, and no test here is about speed
BROWSERS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"]
SETTINGS = {
    "apputils-extension/themes": {"adaptive-theme": True},  # so `color_scheme` picks the theme
}
NOTEBOOK = "window.jupyterapp?.shell.currentWidget"
CELLS = f"{NOTEBOOK}.content.widgets.map(cell => cell.model)"
IDLE = f"{NOTEBOOK}?.sessionContext?.session?.kernel?.status === 'idle'"
RUN_ALL = "jupyterapp.commands.execute('notebook:run-all-cells')"


def chromium_path():
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def watch_for_errors(page, errors):
    page.on("pageerror", lambda error: errors.append(error))
    return page


def show_whole(page):
    page.evaluate(f"tokenbook.memoryOf({NOTEBOOK}.node).write({{whole: true}})")
    return page


class Lab:
    def __init__(self, browser, scratch):
        self.browser, self.scratch, self.root = browser, scratch, scratch / "course"
        self.pages, self.port = [], 0
        self.fresh = scratch / "fresh"
        copy_course(self.fresh)
        shutil.copytree(self.fresh, self.root)
        for name, values in SETTINGS.items():
            path = scratch / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values), encoding="utf-8")

    def __enter__(self):
        self._start_server()
        try:
            # With a profile on disk, Chromium compiles JupyterLab once, and not for every test.
            launch = self.browser.browser_type.launch_persistent_context
            self.context = launch(self.scratch / "profile", executable_path=chromium_path())
        except BaseException:
            self._stop_server()
            raise
        return self

    def __exit__(self, *_):
        self._stop_server()
        self.context.close()

    def _start_server(self):
        self.token = secrets.token_hex()
        folders = {
            "IPYTHONDIR": "ipython",
            "JUPYTER_CONFIG_DIR": "config",
            "JUPYTER_DATA_DIR": "data",
            "JUPYTER_RUNTIME_DIR": "runtime",
            "JUPYTERLAB_SETTINGS_DIR": "settings",
            "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        }
        env = {name: str(self.scratch / folder) for name, folder in folders.items()}
        env = {**os.environ, **env, "JUPYTER_TOKEN": self.token}
        options = ["--no-browser", "--allow-root", "--expose-app-in-browser", "--ip=127.0.0.1"]
        options += [f"--port={self.port}", "--LabApp.extension_manager=readonly"]
        with (self.scratch / "server.log").open("wb") as log:
            self.server = subprocess.Popen(
                [sys.executable, "-m", "tokenbook", "lab", *options],
                cwd=self.root,
                env=env,
                stdout=log,
                stderr=log,
            )
        try:
            self.url = self._wait_for_address()
        except BaseException:
            self._stop_server()
            raise
        self.port = urlsplit(self.url).port  # the browser's cache goes by the address

    def _stop_server(self):
        self.server.terminate()
        self.server.wait(PATIENCE)

    def _wait_for_address(self):
        deadline = time.monotonic() + PATIENCE
        while self.server.poll() is None and time.monotonic() < deadline:
            time.sleep(0.05)
            if "is running at" in self._log():
                (path,) = self.scratch.glob("runtime/jpserver-*.json")
                return json.loads(path.read_text(encoding="utf-8"))["url"]
        raise RuntimeError(f"JupyterLab did not start:\n{self._log()}")

    def _log(self):
        return (self.scratch / "server.log").read_text(encoding="utf-8", errors="replace")

    def open(self, path, **options):
        """Open a published notebook, shown whole: it has outputs, and is not trusted."""
        shutil.copy(as_built(course_folder() / path), self.root / path)
        return show_whole(self.open_saved(path, **options))

    def open_saved(self, path, viewport=None, permissions=(), **media):
        """Open a notebook of the learner's copy, as it was last saved, in a new window.

        `media` is as in Playwright: `color_scheme="dark"`, `reduced_motion=...`.
        """
        page = self.context.new_page()
        self.pages.append(page)
        page.set_viewport_size(viewport or {"width": 1280, "height": 900})
        page.emulate_media(**media)
        if permissions:
            self.context.grant_permissions(permissions)
        page.set_default_timeout(PATIENCE * 1000)
        workspace = secrets.token_hex(4)  # a new one, or JupyterLab reopens the last test's tabs
        page.goto(f"{self.url}lab/workspaces/{workspace}/tree/{path}?token={self.token}")
        page.wait_for_function(IDLE)
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        page.evaluate("jupyterapp.shell.collapseLeft()")
        page.set_default_timeout(30_000)
        return page

    def turn_to(self, page, path):
        """Close the notebook and its kernel, and open another. A new window takes far longer."""
        page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")
        page.evaluate("[...jupyterapp.shell.widgets('main')].forEach((each) => each.dispose())")
        page.evaluate("path => void jupyterapp.commands.execute('docmanager:open', {path})", path)
        page.wait_for_function(IDLE, timeout=PATIENCE * 1000)
        return page

    def run(self, path, **options):
        """Open a notebook, and run and show all of it. Returns the Playwright page."""
        page = self.run_all(show_whole(self.open_saved(path, **options)))
        outputs = page.evaluate(f"{CELLS}.flatMap(cell => cell.outputs?.toJSON() ?? [])")
        live = sum(WIDGET_VIEW in output.get("data", {}) for output in outputs)
        page.wait_for_function(f"document.querySelectorAll('.tb-live').length >= {live}")
        return page

    def run_all(self, page):
        page.evaluate("window.ran = false")
        page.evaluate(f"void {RUN_ALL}.finally(() => window.ran = true)")
        page.wait_for_function("window.ran", timeout=PATIENCE * 1000)
        outputs = page.evaluate(f"{CELLS}.flatMap(cell => cell.outputs?.toJSON() ?? [])")
        assert not [(out["ename"], out["evalue"]) for out in outputs if "ename" in out]
        return page

    def run_cells(self, *sources, **options):
        """Run a new notebook made of these code cells."""
        kernel = {"name": "python3", "display_name": "Python 3"}
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        name = f"{secrets.token_hex(4)}.ipynb"
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, self.root / name)
        return self.run(name, **options)

    def close_notebooks(self):
        while self.pages:
            page = self.pages.pop()
            page.evaluate("window.jupyterapp?.serviceManager.sessions.shutdownAll()")
            page.close()

    def restart(self):
        """Stop the server and start it again, as on another day."""
        self.close_notebooks()
        self._stop_server()
        self._start_server()

    def forget(self):
        """Undo what a test has saved."""
        self.close_notebooks()
        self.context.clear_permissions()
        (self.root / MARKER).unlink(missing_ok=True)
        shutil.copytree(self.fresh, self.root, dirs_exist_ok=True)
        for folder in list(self.root.rglob(FOLDER)):
            shutil.rmtree(folder)
