"""Map: the whole catalogue as one picture."""

from pages.map import view
from pages.state.workspace import current

view.show(current())
