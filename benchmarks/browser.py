"""From a command or a click to the painted page, in a real browser, beside plain Streamlit pages."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import sync_playwright

import icdcore
from benchmarks.features import INPUTS
from benchmarks.journey import journey_files
from benchmarks.timing import data_file, duration, header, row
from tests.browser.driver import Visitor, launch, serving

# Runs `act` in the page, and gives the seconds until `done` holds and one more frame is painted.
_STOPWATCH = """async ([act, done]) => {
    const frame = () => new Promise(requestAnimationFrame);
    const all = (selector) => [...document.querySelectorAll(selector)];
    const says = (words) => (element) => element.innerText.trim().split("\\n").at(-1) == words;
    const click = (words) => all("button, a, [role=tab]").find(says(words)).click();
    const drawn = (charts = ".icd-chart") => all(charts).every((p) => p.turn && p.dataset.drawn == p.turn);
    const pick = () => all("[role=option]")[0].click();
    const marks = () => all("[data-testid=stText], .gtitle").map((e) => e.textContent);
    let ended = false;
    addEventListener("icd-page-done", () => (ended = true), { once: true });
    const before = marks()[0], turn = all(".icd-chart")[0]?.turn, start = performance.now();
    eval(act);
    const finished = eval(`() => ${done}`);
    while (!finished()) await frame();
    await frame();
    return (performance.now() - start) / 1000;
}"""
_PAGE_DONE = "ended && drawn()"
_ITEMS = "SOFT DRINKS", "PEANUT BUTTER", "TORTILLA", "CAT FOOD", "SHAMPOO"
_GROUPS = "COFFEE", "COLD CEREAL", "FROZEN PIZZA", "PASTA SAUCE", "SOUP"
# On the items in at least 10 baskets, as in the other benchmarks: the dashboard takes them all.
_ALS = """
import sys, pandas as pd, scipy.sparse as sparse
from implicit.als import AlternatingLeastSquares
lines = pd.read_csv(sys.argv[1])
lines = lines[lines.groupby("product_id")["basket_id"].transform("size") >= 10]
rows, items = (pd.factorize(lines[name])[0] for name in ("basket_id", "product_id"))
model = AlternatingLeastSquares(128, regularization=5, alpha=15, iterations=12, random_state=0)
model.fit(sparse.csr_matrix((rows * 0 + 1.0, (rows, items))), show_progress=False)
model.similar_items(0)
"""


def plain(port: int) -> list[str]:
    flags = "--server.headless=true", "--server.address=127.0.0.1", "--browser.gatherUsageStats=false"
    script = str(Path(__file__).with_name("plain_app.py"))
    return [sys.executable, "-m", "streamlit", "run", script, f"--server.port={port}", *flags]


def timed(user: Visitor, act: str, done: str = _PAGE_DONE) -> float:
    seconds: float = user.page.evaluate(_STOPWATCH, [act, done])
    user.page.wait_for_timeout(400)
    return seconds


def plain_click(user: Visitor, marks: int) -> float:
    return timed(user, 'click("Again")', f"marks().length == {marks} && !marks().includes(before)")


def slide(user: Visitor, position: int) -> float:
    slider = 'all(".icd-scrubber input")[0]'
    return timed(user, f'{slider}.value = {position}; {slider}.dispatchEvent(new Event("input"))')


def first_chart(browser: Any, path: str, mark: str, *arguments: Any, **how: Any) -> float:
    user = Visitor(browser, "")
    start = time.perf_counter()
    with serving(*arguments, **how) as server:
        user.page.goto(f"{server.url}/{path}")
        user.page.locator(mark).first.wait_for(state="attached")
        seconds = time.perf_counter() - start
    user.context.close()
    return seconds


def against(work: str, pairs: Iterable[tuple[float, float]], target: str) -> None:
    own, other = map(statistics.median, zip(*pairs, strict=True))
    ratio = f"{own / other:.1f}× as long" if "at most" in target else f"{other / own:.1f}×"
    row(work, duration(own), duration(other), ratio, target)


def targets(browser: Any) -> None:
    header("Work", "icdcore", "Plain Streamlit", "Ratio", "Target")
    ours: Callable[..., float] = lambda **how: first_chart(browser, "", ".icd-chart[data-drawn]", **how)  # noqa: E731
    starts = [
        (ours(), first_chart(browser, "?kind=chart", ".scatterlayer .trace", command=plain)) for _ in range(5)
    ]
    against("Command to first chart", starts, "at most 2×")
    retail = data_file("public/retail.dat")
    with tempfile.TemporaryDirectory() as folder:
        row(
            "The very first start, which compiles",
            duration(ours(environment={"NUMBA_CACHE_DIR": folder})),
            "",
            "",
            "",
        )
        np.save(
            matrix := f"{folder}/matrix.npy",
            icdcore.distances(icdcore.read(retail).keep(top=1000), "probe").values,
        )
        with serving(command=plain, environment={"MATRIX": matrix}) as theirs:
            rival = Visitor(browser, theirs.url)
            rival.page.goto(theirs.url)
            rival.page.get_by_text("run 1").wait_for()
            for name, file in (("retail", retail), ("films", data_file("prepared/movietweetings.csv"))):
                with serving(file) as server:
                    for measure, title in (("icd", "ICD"), ("balanced-icd", "Balanced ICD")):
                        user = Visitor(browser, server.url).open(f"lab?lab.measure={measure}")
                        last = int(user.page.locator(".icd-scrubber input").get_attribute("max"))
                        moves = [(slide(user, n), plain_click(rival, 1)) for n in range(2, last, 3)]
                        against(f"Slider to painted charts, {title}, {name}-300", moves, "at most 3×")
                        user.context.close()

            rival.page.goto(f"{theirs.url}/?kind=heatmap")
            rival.page.locator(".hm image").wait_for()
            with serving(retail) as server:
                user = Visitor(browser, server.url).open("?measures=probe&top=1000")
                user.widget("top").locator("input").evaluate("field => field.step = 1")
                # One more item each time, so that the distances, the tree and the picture are all new.
                redrawn = 'all(".icd-chart")[0].turn != turn && drawn("[data-name=heatmap-probe]")'
                pairs = [(_one_more(user, 1001 + n, redrawn), plain_click(rival, 3)) for n in range(5)]
                against("Clustered heatmap painted, 1,000 items", pairs, "4×")


def _one_more(user: Visitor, count: int, done: str) -> float:
    user.widget("top").locator("input").fill(str(count))
    seconds = timed(user, "document.activeElement.blur()", done)
    user.settle()
    return seconds


def read_and_factorise(file: Path) -> float:
    """The seconds that a plain script takes to the same answer: pandas, then implicit's ALS."""
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-c", _ALS, file], check=True, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    )
    return time.perf_counter() - start


def choose(user: Visitor, key: str, words: str, done: str) -> float:
    """From the click on the first match."""
    box = user.widget(key).locator("input")
    box.click()
    box.fill(words)
    user.page.get_by_role("option").first.get_by_text(words).first.wait_for()
    seconds = timed(user, "pick()", done)
    user.settle()
    return seconds


def catalogue(browser: Any) -> None:
    till, products = journey_files()
    header("Complete Journey", "icdcore", "Baseline", "Ratio", "Target")
    arguments = till, "--item-data", products
    first = "[data-card=balanced-icd] button"
    starts = [(first_chart(browser, "", first, *arguments), read_and_factorise(till)) for _ in range(3)]
    against("Command to first neighbours, against read_csv and ALS", starts, "1×")

    with serving(command=plain) as theirs, serving(*arguments) as server:
        rival, user = Visitor(browser, theirs.url), Visitor(browser, server.url)
        rival.page.goto(theirs.url)
        rival.page.get_by_text("run 1").wait_for()
        user.page.set_default_timeout(600_000)
        for work, path, key, choices in (
            ("Another item, on Items", "items", "item", _ITEMS),
            ("Another item, on Compare", "", "item", _ITEMS),
            ("Another group, on Clusters", "clusters", "group", _GROUPS),
            ("Another group, on Compare", "", "group", _GROUPS),
        ):
            user.open(f"{path}?group=product_category&group=YOGURT")
            clicks = [(choose(user, key, words, _PAGE_DONE), plain_click(rival, 1)) for words in choices]
            against(f"{work}, against a trivial rerun", clicks, "at most 5×")
        user.context.close()


def tour(browser: Any) -> None:
    """Each view on its first visit, with nothing of it cached; then a return."""
    steps = {
        "Compare": "Compare",
        "Another view of the pairs": "Likely substitutes",
        "Scoreboard": "Score the measures",
        "Items": "Items",
        "Explain a pair": "Explain a pair",
        "Clusters": "Clusters",
        "Stability": "Test stability",
        "Two trees": "Two trees",
        "Map": "Map",
        "Rows": "Rows",
        "Segments": "Segments",
        "Kernel lab": "Kernel lab",
        "Sweep tab": "Sweep the sharpness",
        "Sweep": "Run the sweep",
        "Learn": "Learn",
        "Back to Compare": "Compare",
    }
    names = "Groceries", "Mushrooms", "Online retail 1,000"
    columns = []
    for file, top in (INPUTS[name] for name in names):
        with serving(data_file(file)) as server:
            user = Visitor(browser, server.url).open(f"data?top={top}")
            columns.append([timed(user, f"click({words!r})") for words in steps.values()])
            user.context.close()
    header("Click to paint", *names)
    for step, *seconds in zip(steps, *columns, strict=True):
        if step != "Sweep tab":
            row(step, *map(duration, seconds))


PARTS = {"targets": targets, "catalogue": catalogue, "tour": tour}

if __name__ == "__main__":
    with sync_playwright() as playwright:
        for name in sys.argv[1:] or PARTS:
            PARTS[name](launch(playwright))
