"""The scripts and styles that both the dashboard and the report put in a page."""

from importlib.resources import files
from pathlib import Path

PLOTLY_JS = Path(str(files("plotly") / "package_data" / "plotly.min.js"))
DRAW_JS = Path(__file__).parent / "draw.js"
STYLE = Path(__file__).parent / "cards.css"
