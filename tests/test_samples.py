import hashlib
import json
import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

from icdcore import Cancelled, InputError, samples
from icdcore.samples import downloads
from tests.reading.helpers import baskets, sets

CONTENT = b"tea,jam\ntea,bun\n"


def test_the_generator_reproduces_the_stored_supermarket():
    made, stored = samples.supermarket(), samples.load("supermarket")
    assert (baskets(made), made.items, made.groups) == (baskets(stored), stored.items, stored.groups)
    assert set(stored.groups.labels) == set(stored.items)
    assert baskets(samples.supermarket(seed=1, baskets=50)) != baskets(made)[:50]


def test_coke_is_bought_with_its_complements_and_in_the_context_of_the_other_colas():
    table = samples.load("supermarket")
    together = (table.matrix.T @ table.matrix).toarray()
    coke, counts = table.position("Coke"), together.diagonal()
    jaccard = 1 - together[coke] / (counts + counts[coke] - together[coke])
    context = together / counts[:, None]
    probe = [np.delete(abs(context[coke] - row), [coke, other]).sum() for other, row in enumerate(context)]
    colas = table.positions(["Pepsi", "RC Cola"])
    assert np.argsort(probe)[1:3].tolist() == colas.tolist()
    assert table.items[np.argsort(jaccard)[1]] == "Chips"
    assert not set(colas) & set(np.argsort(jaccard)[:20])
    independent = counts[coke] * counts[colas] / table.row_count
    assert ((together[coke, colas] > 0) & (together[coke, colas] < independent / 2)).all()


def test_the_paper():
    table = samples.load("paper")
    assert table.items == list("ABCDEFG")
    assert baskets(table) == sets("A / A,B / A,C / B,C / B / A,D / B,E / F / G")


def test_an_unknown_name_lists_the_samples():
    with pytest.raises(InputError, match="'supermarket'"):
        samples.load("../secret")


@pytest.mark.parametrize(
    ("name", "rows", "items"),
    [
        ("groceries", 9835, 169),
        ("retail", 88162, 16470),
        ("retail-slide", 78137, 56),
        ("msweb", 32711, 285),
        ("movietweetings", 16554, 10506),
        ("mushrooms", 8124, 116),
        ("votes", 435, 32),
    ],
)
def test_public_samples_from_a_filled_cache(real_data, monkeypatch, name, rows, items):
    monkeypatch.setenv("ICD_CACHE", str(real_data / "public"))
    assert samples.is_available(name)
    table = samples.load(name)
    assert (table.row_count, len(table.items)) == (rows, items)
    assert (table.labels is not None) == (name in ("mushrooms", "votes"))
    assert samples.SAMPLES[name].focus in (None, *table.items)
    if name == "movietweetings":
        assert table.groups.labels["The Bank (1915)"] == ("Comedy", "Short")
        assert not table.groups.nested


def test_addresses_and_checksums_are_those_of_the_sources(real_data):
    sources = json.loads((real_data / "public/sources.json").read_text())
    assert {name: downloads.Remote(s["url"], s["sha256"]) for name, s in sources.items()} == downloads.FILES


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Points the groceries sample at a server on loopback, and the cache at an empty folder."""
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    monkeypatch.setenv("ICD_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def publish(content, port=server.server_port):
        (tmp_path / "served.csv").write_bytes(content)
        remote = downloads.Remote(f"http://127.0.0.1:{port}/served.csv", hashlib.sha256(CONTENT).hexdigest())
        monkeypatch.setitem(downloads.FILES, "groceries.csv", remote)

    yield publish
    server.shutdown()
    server.server_close()


def test_a_download_happens_on_request_and_once(publish):
    publish(CONTENT)
    with pytest.raises(InputError, match="not downloaded yet"):
        samples.load("groceries")
    with pytest.raises(Cancelled):
        samples.load("groceries", download=True, progress=lambda done, text: True)
    assert not samples.is_available("groceries")
    assert samples.load("groceries", download=True).items == ["tea", "jam", "bun"]
    publish(b"changed")
    assert samples.is_available("groceries")
    assert samples.load("groceries", download=True).row_count == 2


def test_a_wrong_download_is_not_kept(publish):
    publish(b"something else")
    with pytest.raises(InputError, match="wrong checksum"):
        samples.load("groceries", download=True)
    assert not samples.is_available("groceries")


def test_a_damaged_copy_is_fetched_again(publish):
    publish(CONTENT)
    downloads.fetch("groceries.csv", download=True).write_bytes(CONTENT[:5])
    with pytest.raises(InputError, match="damaged"):
        samples.load("groceries")
    assert samples.load("groceries", download=True).row_count == 2


def test_without_a_network(publish):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        publish(CONTENT, deaf.getsockname()[1])
        with pytest.raises(InputError, match="no network"):
            samples.load("groceries", download=True)
