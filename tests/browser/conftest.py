import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import Visitor, launch, serving


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def server():
    with serving() as process:
        yield process


@pytest.fixture
def visit(browser, request):
    """Makes visitors, and fails the test if a page threw an error or reached outside the server."""
    visitors = []

    def make(path="", url=None, **context):
        visitors.append(Visitor(browser, url or request.getfixturevalue("server").url, **context))
        return visitors[-1].open(path)

    yield make
    for visitor in visitors:
        visitor.context.close()
    assert [problem for visitor in visitors for problem in visitor.problems] == []
