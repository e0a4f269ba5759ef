"""The server as a host runs it: behind nginx, short of memory, and fetching samples."""

import hashlib
import http.client
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest

import icdcore
from tests.browser.driver import free_port, serving
from tests.browser.firefox import FIREFOX, firefox
from tests.manual import ROOT, blocks

NGINX = shutil.which("nginx")
BASKETS = b"plum,jam\nplum,bun\njam,bun,tea\n" * 20


def status_of(port, path, host):
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request("GET", path, headers={"Host": host})
    with connection.sock:
        return connection.getresponse().status


def test_every_request_has_its_host_checked(server):
    for path in "/", "/items", "/_stcore/host-config":
        statuses = [status_of(server.port, path, host) for host in ("[::1]:80", "LocalHost", "other.invalid")]
        assert statuses == [200, 200, 403]
    assert status_of(server.port, "/_stcore/health", "other.invalid") == 200


@contextmanager
def proxying(folder, to_port):
    """The manual's recipe, on loopback, which is where a browser finds *.localhost."""
    port, (recipe,) = free_port(), blocks(ROOT / "docs" / "hosting.md", "nginx")
    changes = {"443": f"127.0.0.1:{port}", ":8501": f":{to_port}", "icd.example.edu": "icd.localhost"}
    for old, new in (changes | {"/etc/ssl": str(folder), "/etc/nginx": str(folder)}).items():
        recipe = recipe.replace(old, new)
    signing = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=icd.localhost -keyout icd.key -out icd.pem"
    subprocess.run(signing.split(), cwd=folder, check=True, capture_output=True)
    (folder / "icd.htpasswd").write_text("pupil:{PLAIN}chalk\n")
    scratch = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    alone = "daemon off; master_process off; pid pid; events {}"
    (folder / "conf").write_text(f"{alone} http {{ access_log off; {scratch} {recipe} }}")
    with subprocess.Popen([NGINX, "-p", folder, "-c", "conf", "-e", "stderr"]) as nginx:
        try:
            while not (folder / "pid").exists():
                assert nginx.poll() is None
                time.sleep(0.05)
            yield f"https://icd.localhost:{port}"
        finally:
            nginx.kill()


@pytest.mark.skipif(not NGINX, reason="nginx is not installed")
def test_the_proxy_recipe_works(browser, visit, tmp_path):
    with (
        serving(environment={"STREAMLIT_SERVER_ALLOWED_HOSTS": "icd.localhost"}) as server,
        proxying(tmp_path, server.port) as url,
    ):
        with browser.new_context(
            ignore_https_errors=True, http_credentials={"username": "pupil", "password": "no"}
        ) as stranger:
            assert stranger.new_page().goto(url).status == 401
        user = visit(
            "",
            url,
            ignore_https_errors=True,
            http_credentials={"username": "pupil", "password": "chalk"},
        )
        # Past the 1 MB that nginx takes by default.
        assert "plum" in user.upload("shop.csv", BASKETS * 2000).text()
        assert icdcore.Project.open(user.download("shop.icd")).table.row_count == 120_000
        assert "Coke" in visit("", server.url).text()


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        answer = self.server.answers.pop(0)
        if answer == "hang":
            self.rfile.read(1)  # Until the other side gives up.
            return
        self.send_response(403 if answer == "refuse" else 200)
        self.end_headers()
        self.wfile.write(BASKETS if answer == "send" else b"<p>Sign in</p>")

    def log_message(self, *_):
        pass


_FROM_LOOPBACK = """
import sys, icdcore.cli
from icdcore.samples import downloads
downloads.FILES["groceries.csv"] = downloads.Remote(sys.argv.pop(1), sys.argv.pop(1))
downloads.TIMEOUT_SECONDS = 3
icdcore.cli.main()
"""


def test_a_samples_download_that_is_refused_hangs_is_wrong_and_at_last_succeeds(visit, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as publisher:
        publisher.answers = ["refuse", "hang", "another page", "send"]
        threading.Thread(target=publisher.serve_forever, daemon=True).start()
        remote = (
            f"http://127.0.0.1:{publisher.server_port}/groceries.csv",
            hashlib.sha256(BASKETS).hexdigest(),
        )

        def command(port):
            return [sys.executable, "-c", _FROM_LOOPBACK, *remote, "--port", str(port), "--no-browser"]

        with serving(command=command, environment={"ICD_CACHE": str(tmp_path), "no_proxy": "*"}) as server:
            user = visit("?data=groceries", server.url)
            for cause in "refused it (403)", "does not answer", "wrong checksum":
                assert cause in user.click("Download").page.get_by_role("alert").inner_text()
                assert not list(tmp_path.iterdir())
            assert "plum" in user.click("Download").text()
        publisher.shutdown()
    assert (tmp_path / "groceries.csv").stat().st_mode & 0o777 == 0o644


def test_work_past_the_budget_is_refused_and_the_visitor_is_still_served(visit):
    wide = "".join(f"a{i},a{i + 1},b{i % 7}\n" for i in range(9000))
    with serving(environment={"ICD_MEMORY_MB": "400"}) as server:
        user = visit("?measures=jaccard", server.url).upload("wide.csv", wide)
        refused = visit("?data=file&file=wide.csv&measures=jaccard&top=9000", server.url)
        assert "the server allows 360 MB. Show fewer items" in refused.upload("wide.csv", wide).text()
        assert psutil.Process(server.pid).memory_info().rss < 900 * 2**20
        assert "server allows" not in user.go("Data").text() and "b1" in user.text()


_COUNTING_UPLOADS = """
import gc, signal, icdcore.cli
def count(*_):
    gc.collect()
    parts = {id(part): part for holder in gc.get_objects() for part in (holder, *gc.get_referents(holder))}
    files = sum(type(p) is bytes and p.startswith(b"private") for p in parts.values())
    tables = sum(type(p) is icdcore.Table and any("private" in i for i in p.items) for p in parts.values())
    print(f"holding {files} {tables}", flush=True)
signal.signal(signal.SIGUSR1, count)
icdcore.cli.main()
"""


def comes_to_hold(server, expected):
    for _ in range(60):
        server.send_signal(signal.SIGUSR1)
        time.sleep(0.5)
        if server.log().endswith(f"holding {expected}\n"):
            return True
    return False


def test_an_upload_and_its_table_end_when_replaced_and_with_the_tab(visit):
    def command(port):
        return [sys.executable, "-c", _COUNTING_UPLOADS, "--port", str(port), "--no-browser"]

    with serving(command=command, environment={"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "10"}) as server:
        user = visit("", server.url)
        for number in range(3):
            user.upload("mine.csv", f"private{number},jam\n".encode() + BASKETS).go("Data").go("Compare")
        assert comes_to_hold(server, "1 1"), server.log()
        user.page.close()
        visit("", server.url)  # Streamlit holds on to the last session that it served.
        assert comes_to_hold(server, "0 0"), server.log()


@pytest.mark.skipif(not FIREFOX, reason="Firefox is not installed")
def test_the_report_works_in_firefox(tmp_path, shop, shop_results):
    report = tmp_path / "report.html"
    report.write_text(
        icdcore.report.report(shop, [shop_results["probe"], shop_results["icd"]], focus="Coke"), "utf-8"
    )
    drawn = """new Promise((done) => {
        const charts = [...document.querySelectorAll(".icd-chart")];
        setInterval(() => charts.every((chart) => chart.listening) && done(charts), 50);
    }).then((charts) => charts.map((chart) => chart.textContent))"""
    choose = """(() => {
        const box = Object.assign(document.querySelector("select"), { value: "Tea" });
        box.dispatchEvent(new Event("change"));
        return document.getElementById("neighbours").innerText;
    })()"""
    with firefox(tmp_path / "profile") as tab:
        tab.open(report.as_uri())
        charts = tab.evaluate(drawn)
        assert len(charts) >= 3 and any("RC Cola" in words for words in charts)
        assert "Pepsi" in tab.evaluate("document.getElementById('neighbours').innerText")
        assert shop_results["icd"].neighbours("Tea", 1)["item"].item() in tab.evaluate(choose)
        assert tab.errors == []
