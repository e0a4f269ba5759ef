import pytest
from streamlit.testing.v1 import AppTest

from icdcore.common.home import APP_FOLDER
from pages.state import screen


@pytest.fixture
def open_page(monkeypatch):
    """Runs a page without a browser, on a sample or on the text of an uploaded file.

    `app.screen` is what its last run showed: `.workspace`, `.blocks`, `.script.values` and `.files`.
    """

    def run(page, settings=None, upload=None):
        app = AppTest.from_file(str(APP_FOLDER / "app.py"), default_timeout=120)
        monkeypatch.setattr(screen, "Screen", lambda page: vars(app).update(screen=made(page)) or app.screen)
        app.run().switch_page("pages/data/page.py").run()
        if upload is not None:
            app.sidebar.file_uploader[0].set_value(("own.csv", upload.encode(), "text/csv")).run()
        given = {
            key: value if isinstance(value, list) else [value] for key, value in (settings or {}).items()
        }
        app.session_state["store"].choices |= given
        app.session_state["panel-python"] = True
        app.switch_page(f"pages/{page}/page.py").run()
        assert len(app.exception) == 0  # The traceback is in the captured log.
        return app

    made = screen.Screen
    return run
