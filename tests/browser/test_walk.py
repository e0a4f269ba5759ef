"""A seeded random walk. After each step, a stranger who opens the address must see and download the same."""

import os
import random

import pytest

from app import PAGES

# More walks find more: ICD_WALKS=20 takes some minutes.
SEEDS = range(int(os.environ.get("ICD_WALKS", "1")))
STEPS = 24
SCREEN = """() => {
    const all = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility());
    const name = (e) => e.closest("[class*=st-key-set-]").className.match(/st-key-set-(\\S*)--/)[1];
    const held = (e) => (e.type === "checkbox" ? e.checked : e.value);
    const main = "[data-testid=stMain]";
    const pressed = ":is([aria-checked=true], [aria-pressed=true], [role=tab][aria-selected=true])";
    return {
        controls: all("[class*=st-key-set-] input").map((e) => [name(e), held(e)]),
        pressed: all(`[class*=st-key-set-] ${pressed}`).map((e) => e.textContent),
        headings: all(`${main} :is(h1, h2, h3, .icd-say, .icd-facts)`).map((e) => e.textContent),
        lists: all(`${main} :is(.icd-list, .icd-table)`).map((e) => e.textContent),
        charts: all(".icd-chart").map((e) => [e.dataset.name, e.text?.length]),
        address: location.pathname + location.search,
    };
}"""


def any_of(user, draw, selector, place="stMain"):
    found = user.page.get_by_test_id(place).locator(selector).locator("visible=true").all()
    return draw.choice(found) if found else None


def change_page(user, draw):
    user.go(draw.choice(PAGES)[1])


def back(user, draw):
    if user.page.evaluate("navigation.canGoBack"):
        user.page.go_back()


def reload(user, draw):
    user.page.reload()


def press(user, draw):
    """A tab, a segment or a switch."""
    if button := any_of(
        user, draw, "[role=tab], [data-testid=stButtonGroup] button, label:has([role=switch])"
    ):
        button.click()


def follow_a_name(user, draw):
    if button := any_of(user, draw, ".icd-list button, .icd-baskets button"):
        button.click()


def pick(user, draw):
    place = draw.choice(["stMain", "stMain", "stSidebar"])
    box = "[class*=st-key-set-]:not([class*=st-key-set-data--]) input[role=combobox]:enabled"
    if field := any_of(user, draw, box, place):
        field.click()
        field.press("ArrowDown")
        options = user.page.get_by_role("option")
        options.first.wait_for()
        options.nth(draw.randrange(min(options.count(), 5))).click()
        user.page.keyboard.press("Escape")


def type_and_click(user, draw):
    """No Enter. The click goes to a download if there is one, whose name and content this gives."""
    if field := any_of(user, draw, "[class*=st-key-set-] input:is([type=number], [type=search]):enabled"):
        field.fill(draw.choice(["2", "3"] if field.get_attribute("type") == "number" else ["co", "tea"]))
    if not (button := any_of(user, draw, "[class*=st-key-download-][class*=-csv] button:enabled")):
        return user.page.locator("h1").click()
    with user.page.expect_download() as started:
        button.click(delay=draw.choice([0, 150]))
    return started.value.suggested_filename, started.value.path().read_bytes()


ACTIONS = [change_page, back, reload, press, follow_a_name, pick, type_and_click]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_address_always_gives_the_screen_and_its_downloads(visit, seed):
    draw, done = random.Random(seed), []
    user, stranger = visit(), visit("learn")
    for action in draw.choices(ACTIONS, [4, 3, 1, 3, 3, 3, 3], k=STEPS):
        downloaded = action(user, draw)
        ours = user.settle().page.evaluate(SCREEN)
        done.append((action.__name__, ours["address"]))
        theirs = stranger.open(ours["address"][1:]).page.evaluate(SCREEN)
        assert ours == theirs, done
        if downloaded:
            assert stranger.download(downloaded[0]) == downloaded[1], done
