"""The real server: its first request, and its defaults."""

import signal
import socket
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

from tests.browser.driver import ICD, Visitor, free_port, serving
from tests.browser.steps import nearest

ROOT = Path(__file__).parents[2]
_RECORD_PROGRESS = """window.progressSeen = "";
new MutationObserver(() => (progressSeen += document.querySelector(".icd-progress")?.textContent ?? ""))
    .observe(document, { childList: true, subtree: true });"""


def test_a_deep_link_as_the_first_request_of_plain_streamlit_run(visit, shop_results):
    def command(port):
        flags = [f"--server.port={port}", "--server.headless=true"]
        return [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py"), *flags]

    with serving(command=command) as server:
        user = visit("items?item=Coke&other=RC+Cola&items.tab=pair&why=probe", server.url)
        assert f"Probe puts them {shop_results['probe'].between('Coke', 'RC Cola'):.3f} apart" in user.text()
        assert user.page.get_by_test_id("stSidebarNav").count() == 0
        listening = [c.laddr.ip for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"]
        assert listening == ["127.0.0.1"]


def test_the_command_opens_a_browser_and_ctrl_c_ends_it_quietly(tmp_path):
    opened = tmp_path / "opened"
    recorder = f"{sys.executable} -c 'import sys; open(sys.argv[1], \"w\").write(sys.argv[2])' {opened} %s"
    desktop = {"BROWSER": recorder, "STREAMLIT_SERVER_HEADLESS": "false"}
    with serving(command=lambda port: [ICD, "--port", str(port)], environment=desktop) as server:
        for _ in range(600):
            if opened.exists() and opened.read_text():
                break
            time.sleep(0.1)
        assert opened.read_text() == server.url
        server.send_signal(signal.SIGINT)
        assert server.wait(60) == 0 and "Traceback" not in server.log()


def test_a_click_on_a_stalled_server_is_answered_once_it_goes_on(visit, server):
    user = visit("learn?learn.lesson=overlap")
    server.send_signal(signal.SIGSTOP)
    threading.Timer(1.5, server.send_signal, [signal.SIGCONT]).start()
    assert "learn.lesson=probes" in user.click("Next").page.url


def test_the_first_start_shows_that_it_compiles(browser, tmp_path):
    user = Visitor(browser, "http://127.0.0.1")
    with serving(environment={"NUMBA_CACHE_DIR": str(tmp_path)}) as server:
        user.page.add_init_script(_RECORD_PROGRESS)
        user.url = server.url
        assert user.open().card("probe")[0][0] == "Pepsi"
        assert "compiles" in user.page.evaluate("window.progressSeen")
    user.context.close()
    assert list(tmp_path.rglob("*_add_tile*.nbi"))


@pytest.mark.parametrize(("host", "status"), [("localhost", b"101"), ("rebound.invalid", b"403")])
def test_the_host_header_is_checked(server, host, status):
    headers = [f"Host: {host}", "Upgrade: websocket", "Connection: Upgrade", "Sec-WebSocket-Version: 13"]
    request = [
        "GET /_stcore/stream HTTP/1.1",
        *headers,
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==",
        "",
        "",
    ]
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall("\r\n".join(request).encode())
        assert connection.recv(100).split()[1] == status


def test_bad_values_in_a_link_fall_back_with_a_message(visit, shop_results, tmp_path):
    (tmp_path / "private.csv").write_text("secret,b\n")
    user = visit(
        f"?data={tmp_path}/private.csv&top=-1&item=<b>x</b>&icd.kernel=exit()&measures=nope&zoom.icd=nan_1_2_3"
    )
    assert user.text().count("The default is shown") == 6 and "'<b>x</b>'" in user.text()
    assert user.card("icd") == nearest(shop_results["icd"], "Coke") and user.page.url.endswith("/")
    assert "secret" not in visit(f"?data=file&file={tmp_path}/private.csv").page.content()


def test_without_a_network_the_page_says_so_and_keeps_working(visit, tmp_path):
    # A proxy on a closed loopback port stands in for the missing network.
    nowhere = f"http://127.0.0.1:{free_port()}"
    offline = {
        "ICD_CACHE": str(tmp_path),
        "https_proxy": nowhere,
        "HTTPS_PROXY": nowhere,
        "no_proxy": "",
        "NO_PROXY": "",
    }
    with serving(environment=offline) as server:
        user = visit("?data=groceries", server.url).click("Download")
        assert "download" in user.page.get_by_role("alert").inner_text()
        assert user.choose("data", "Supermarket (simulated)").card("probe")[0][0] == "Pepsi"
