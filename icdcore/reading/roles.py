"""What people call the columns of their files."""

import re
from functools import lru_cache

_KEY = r"( ?(id|ids|no|nr|num|number|numbers|code|key|ref|nummer))?"
_PRODUCT = (
    "item|product|prod|article|artikel|produkt|produit|producto|produto|prodotto|articulo|artículo|goods"
    "|stock(?= ?code)|sku|upc|ean|barcode|asin|isbn|movie|film|book|song|track|artist|game|anime|show"
    "|ingredient|tag|genre|keyword|page|url|course|skill|drug|symptom|dish"
)
_ROLES = {
    "order": "(order|invoice|transaction|trans|txn|tx|basket|receipt|ticket|bill|cart|session|visit|sale"
    f"|purchase|tid|bon|beleg|rechnung|rechnungs|bestellung|bestell|commande|facture|pedido|factura)s?{_KEY}",
    "person": "(user|customer|cust|client|member|shopper|household|respondent|person|patient|student|visitor"
    "|viewer|reader|listener|buyer|account"
    f"|recipe|playlist|doc|document|kunde|kunden|cliente|uid)({_KEY}| ?name)",
    "id": r"(.* )?id|id .*|index|idx|key|row|no|nr|name|unnamed 0|level 0|timestamp",
    "item": rf"(line ?item |menu )?({_PRODUCT})s?({_KEY}| ?(name|title|desc|description|list|sku)"
    "| (bought|purchased|ordered))",
    "name": rf"(line ?item |({_PRODUCT}) ?)(name|title)|title|bezeichnung",
    "description": rf"(({_PRODUCT}) ?)?(description|desc|detail|name)",
    "quantity": r"(.* )?(quantity|qty|units|menge|anzahl|quantité|quantite|cantidad)( .*)?|count",
    "group": r"(product |item |sub ?)?(category|department|dept|aisle|group|kategorie|warengruppe)( name)?",
    "label": "class|classes|label|target",
    "topic": "species|party|outcome|cluster|segment|cuisine",
    "rating": "(.* )?(rating|score|stars|plays)",
    "detail": "date|time|day|datum|price|amount|total|store|country",
    "place": "(store|shop|branch|outlet|location|till|register|terminal|pos|lane|checkout|filiale|kasse"
    f"|magasin|caisse|tienda|caja)({_KEY}| ?(name|location))",
    "sample": f"(site|plot|sample|station|transect|quadrat|subject)({_KEY}| ?name)",
    "finding": f"(species|taxon|taxa|otu|gene|protein|mutation)({_KEY}| ?(name|symbol))",
    "maker": "(artist|genre|tag|keyword) ?(name|title)",
    "remark": "(remark|note|comment|memo|bemerkung|kommentar)(s|en|e)?",
    "slot": rf"({_PRODUCT}|v|x|col|column|field|var|unnamed)s? ?\d+",
}
_PATTERNS = {role: re.compile(pattern) for role, pattern in _ROLES.items()}


@lru_cache(maxsize=2**15)
def roles(name: str) -> frozenset[str]:
    """The roles that a column's name suggests. `InvoiceNo`, `invoice_no` and `INVOICE NO.` are one name."""
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    return frozenset(role for role, pattern in _PATTERNS.items() if pattern.fullmatch(words))


def is_key(name: str) -> bool:
    return bool(roles(name) & {"order", "person", "id"})


def names_a_lone_column(name: str) -> bool:
    """With nothing beside it to go by, only the plainest names are no item."""
    return bool(re.fullmatch(r"(?i)(item|product|basket|transaction|order)s?(\W?list)?", name))
