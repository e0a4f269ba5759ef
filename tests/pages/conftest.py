import pytest
from streamlit.testing.v1 import AppTest

from icdcore.common.home import APP_FOLDER
from icdcore.reading import Options, Upload
from pages.parts.sources import Request


@pytest.fixture
def open_page():
    """Runs a page without a browser, on a sample or on the text of an uploaded file."""

    def run(file, settings=None, upload=None):
        app = AppTest.from_file(str(APP_FOLDER / "app.py"), default_timeout=120)
        if upload is not None:
            app.session_state["incoming"] = Request(Upload("own.csv", upload.encode()), Options())
        app.run().switch_page(f"pages/{file}.py").run()
        given = {
            key: value if isinstance(value, list) else [value] for key, value in (settings or {}).items()
        }
        app.session_state["settings"] = app.session_state["settings"] | given
        app.session_state["panel-python"] = True
        app.run()
        assert len(app.exception) == 0  # The traceback is in the captured log.
        return app

    return run
