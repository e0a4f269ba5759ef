"""The real server on a loopback port, and a visitor in a real browser. The benchmarks use these too."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

ICD = str(Path(sys.executable).with_name("icd"))

# A busy server leaves the page looking idle, so a run is owed from the moment that the browser asks for it.
# 0x5a opens a protobuf message with its field 11, which is Streamlit's request for a run.
_WATCH_RUNS = """
window.runOwed = true;
addEventListener("icd-page-done", () => (window.runOwed = false));
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (message) {
  if (message[0] === 0x5a) window.runOwed = true;
  send.call(this, message);
};
"""
_IDLE = """() =>
    document.querySelector("[data-testid=stApp]")?.dataset.testScriptState === "notRunning"
    && (!window.runOwed || document.body.textContent.includes("Something went wrong in icdcore"))
    && !document.querySelector("[data-testid=stSkeleton], [data-stale=true]")
    && [...document.querySelectorAll(".icd-chart")].every((p) => p.turn && p.dataset.drawn == p.turn)
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(*arguments, command=None, environment=None):
    """Runs `icd` from an empty folder, and yields the process with its `url`. It makes no request."""
    port = free_port()
    command = command(port) if command else [ICD, *map(str, arguments), "--port", str(port), "--no-browser"]
    with tempfile.TemporaryDirectory() as folder, (Path(folder) / "log").open("w+") as log:
        process = subprocess.Popen(
            command, cwd=folder, stdout=log, stderr=log, env=os.environ | (environment or {})
        )
        process.url, process.port = f"http://127.0.0.1:{port}", port
        process.log = (Path(folder) / "log").read_text
        try:
            deadline = time.monotonic() + 120
            while not _listening(port):
                assert process.poll() is None and time.monotonic() < deadline, process.log()
                time.sleep(0.02)
            yield process
        finally:
            process.kill()
            process.wait()


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def launch(playwright):
    """The system's Chromium if there is one, else Playwright's own."""
    path = os.environ.get("ICD_BROWSER") or shutil.which("chromium") or shutil.which("google-chrome")
    return playwright.chromium.launch(executable_path=path)


class Visitor:
    """One browser session. `problems` collects script errors and any request that leaves the server."""

    def __init__(self, browser, url, **context):
        self.url, self.problems = url, []
        self.context = browser.new_context(**{"viewport": {"width": 1280, "height": 800}} | context)
        self.context.add_init_script(_WATCH_RUNS)
        self.page = self.context.new_page()
        self.page.set_default_timeout(60_000)
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on("request", self._watch)

    def _watch(self, request):
        if not request.url.startswith((self.url, "data:", "blob:", "file:")) or "x.png" in request.url[-6:]:
            self.problems.append(f"requested {request.url}")

    def open(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        return self.settle()

    def settle(self):
        """Wait until the script has run and every chart is drawn, and still is a moment later."""
        while True:
            self.page.wait_for_function(_IDLE)
            self.page.wait_for_timeout(350)
            if self.page.evaluate(_IDLE):
                break
        assert "Something went wrong in icdcore" not in self.text(), self.text()
        return self

    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    def go(self, title):
        self.page.get_by_test_id("stTopNavLink").get_by_text(title, exact=True).locator(
            "visible=true"
        ).first.click()
        return self.settle()

    def click(self, words):
        """A button, tab, segment or switch in sight, by its exact words."""
        self.page.get_by_test_id("stMain").get_by_text(words, exact=True).locator(
            "visible=true"
        ).first.click()
        return self.settle()

    def choose(self, key, option):
        """Pick `option` in the select box or multiselect of a setting."""
        box = self.widget(key).locator("input")
        box.click()
        box.fill(option)
        self.page.get_by_role("option").get_by_text(option, exact=True).first.click()
        self.page.keyboard.press("Escape")
        return self.settle()

    def type(self, key, words):
        field = self.widget(key).locator("input, textarea").first
        field.fill(str(words))
        field.press("Control+Enter" if field.evaluate("e => e.tagName") == "TEXTAREA" else "Enter")
        return self.settle()

    def widget(self, key):
        return self.page.locator(f"[class*=st-key-set-{key.replace('.', '-')}--]")

    def upload(self, name, content, place="sidebar"):
        """Playwright takes a file of over 50 MB only by its path, so `content` may be one."""
        data = content.encode() if isinstance(content, str) else content
        field = self.page.locator(f"[class*=st-key-upload-{place}] input[type=file]")
        handle = field.element_handle()
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
        field.set_input_files(content if isinstance(content, Path) else file)
        self.page.wait_for_function("field => !field.isConnected", arg=handle)  # It is replaced once read.
        return self.settle()

    def download(self, name):
        with self.page.expect_download() as started:
            self.page.locator(f".st-key-download-{name.replace('.', '-')} button").locator(
                "visible=true"
            ).click()
        self.settle()
        return Path(started.value.path()).read_bytes()

    def card(self, name, within=""):
        """The lines of a card, as (item, value)."""
        buttons = self.page.locator(f"{within} [data-card='{name}'] .icd-list:not(.icd-missed) button")
        return [
            tuple(line)
            for line in buttons.evaluate_all(
                "b => b.map(e => [e.firstChild.textContent, e.lastChild.textContent])"
            )
        ]

    def facts(self):
        return dict(
            self.page.locator(".icd-facts div").evaluate_all(
                "d => d.map(e => [...e.children].map(c => c.textContent))"
            )
        )

    def chart(self, name):
        return self.page.locator(f".icd-chart[data-name='{name}']")

    def traces(self, name, field):
        """One field of each of a chart's traces, as Plotly holds it."""
        read = """(plot, field) => {
            const plain = (v) => (v && typeof v === "object" && "length" in v ? Array.from(v, plain) : v);
            return plot._fullData.map((trace) => plain(trace[field]));
        }"""
        return self.chart(name).evaluate(read, field)

    def point(self, name, x, y):
        """Where on the screen a chart shows these data coordinates."""
        self.chart(name).evaluate("plot => plot.scrollIntoView({block: 'center'})")
        find = """(plot, [x, y]) => {
            const { left, top } = plot.getBoundingClientRect(), { xaxis, yaxis } = plot._fullLayout;
            return [left + xaxis._offset + xaxis.l2p(x), top + yaxis._offset + yaxis.l2p(y)];
        }"""
        return self.chart(name).evaluate(find, [x, y])
