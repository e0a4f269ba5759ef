"""What people call the columns of their files. These are hints: the cells decide."""

import re
import unicodedata
from functools import lru_cache

_KEY = r"( ?(id|ids|no|nr|num|number|numbers|code|key|ref|nummer))?"
_OF = r"((id|no|nr|num|numero|cod|codigo|code|codice|kode) (de |du |do )?)?"
_PRODUCT = (
    "(line ?)?item|product|prod|article|artikel|produkt|produit|producto|produto|prodotto|articulo|produk"
    "|barang|goods|stock(?= ?code)|sku|upc|ean|barcode|asin|isbn|movie|film|book|song|track|artist|game"
    "|anime|show|ingredient|tag|genre|keyword|page|url|course|skill|drug|symptom|dish|товар|商品"
)
_HINTS = {
    "order": f"{_OF}(order|invoice|transaction|trans|txn|tx|basket|receipt|ticket|bill|cart|session|visit"
    "|sale|purchase|tid|bon|beleg|rechnung|rechnungs|bestellung|bestell|commande|facture|pedido|factura"
    f"|ordine|чек|заказ|订单号?)s?{_KEY}",
    "person": f"{_OF}(user|customer|cust|client|member|shopper|household|respondent|person|patient|student"
    "|visitor|viewer|reader|listener|buyer|account|kunde|kunden|cliente|klant|uid|клиент|покупатель)"
    f"({_KEY}| ?name| unique id)|(customer |billing )?e ?mail.*",
    "holder": f"(recipe|playlist|doc|document|site|plot|sample|station|transect|quadrat|subject)"
    f"({_KEY}| ?name)",
    "id": r"(.* )?id|id .*|index|idx|key|row|no|nr|name|unnamed 0|level 0|timestamp",
    "item": rf"{_OF}(line item |menu )?({_PRODUCT})s?({_KEY}| ?(name|title|desc|description|list|sku)"
    "| (bought|purchased|ordered))",
    "finding": f"(species|taxon|taxa|otu|gene|protein|mutation)({_KEY}| ?(name|symbol))|scientific ?name",
    "name": rf"(({_PRODUCT}) ?)?(name|title|description|desc|detail)|bezeichnung",
    "maker": "(artist|genre|tag|keyword)s? ?(name|title|id)?",
    "quantity": r"(.* )?(quantity|qty|units|menge|anzahl|quantite|qte|cantidad|quantidade|quantita|aantal"
    r"|jumlah|количество|数量|abundance)( ordered| sold)?|count",
    "amount": r"(.* )?(rating|score|stars|plays|price|amount|total|sales|value|cost|age|year|discount)( .*)?",
    "group": r"(product |item )?(sub ?)?(category|department|dept|aisle|group|kategorie|warengruppe|categoria"
    r"|categorie|kategori|rayon|категория)( name| id)?",
    "label": "class|classes|label|target",
    "topic": "species|party|outcome|cluster|segment|cuisine",
    "time": "(.* )?(date|time|timestamp|day|week|datum|fecha)( no)?",
    "place": "(store|shop|branch|outlet|location|till|register|terminal|pos|lane|checkout|filiale|kasse"
    f"|magasin|caisse|tienda|caja)({_KEY}| ?(name|location))",
    "remark": "(remark|note|comment|memo|bemerkung|kommentar)(s|en|e)?",
    "slot": rf"({_PRODUCT}|v|x|col|column|field|var|unnamed)s? ?\d+",
}
_PATTERNS = {hint: re.compile(pattern) for hint, pattern in _HINTS.items()}
KEYS = frozenset({"order", "person", "holder", "id"})


@lru_cache(maxsize=2**15)
def hints(name: str) -> frozenset[str]:
    """The roles that a column's name suggests. `InvoiceNo`, `invoice_no` and `INVOICE NO.` are one name."""
    bare = re.sub("[\u0300-\u0305\u0307-\u036f]", "", unicodedata.normalize("NFKD", name[:60]))
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", bare).lower()))
    found = frozenset(hint for hint, pattern in _PATTERNS.items() if pattern.fullmatch(words))
    field = name.partition(".")[2]  # Of a nested record.
    return found or (hints(field[:60]) if field else found)


def is_key(name: str) -> bool:
    return bool(hints(name) & KEYS)
