"""Words that suit the data: products are bought, but votes and answers are not."""

from dataclasses import dataclass

from pages.state.sources import Data

_SHOPS = ("supermarket", "superstore", "groceries", "retail", "retail-slide")


@dataclass(frozen=True)
class Wording:
    verb: str  # As in "often … with".
    row: str
    together: str
    instead: str


SHOP = Wording("bought", "basket", "Bought together", "Bought instead")
NEUTRAL = Wording("found", "row", "Found together", "One or the other")


def wording_for(data: Data) -> Wording:
    purchases = data.reading is not None and data.reading.layout == "long"
    purchases |= "customer" in data.table.row_data
    return SHOP if purchases or (data.source.sample or data.source.origin) in _SHOPS else NEUTRAL
