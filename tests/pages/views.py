"""Every view of the dashboard, and small files that leave it little room."""

import csv
import io

from tests.tables import awkward_table

VIEWS = [
    ("compare", {}),
    ("data", {}),
    *(("items", {"items.tab": tab}) for tab in ("neighbours", "pair", "disputed", "probes")),
    *(("clusters", settings) for settings in ({}, {"details": "1"}, {"clusters.tab": "two"})),
    ("map", {}),
    *(("rows", {"rows.tab": tab}) for tab in ("nearest", "segments", "labels", "changes")),
    ("rows", {"rows.details": "1"}),
    ("rows", {"rows.tab": "segments", "segments": "6"}),
    *(
        ("lab", {"lab.tab": t, "lab.measure": m})
        for t in ("tune", "convergence")
        for m in ("icd", "balanced-icd")
    ),
]


def as_csv(table):
    out = io.StringIO()
    csv.writer(out, quoting=csv.QUOTE_ALL).writerows([table.items, *table.matrix.toarray().tolist()])
    return out.getvalue()


FILES = {
    "two items": "a,b\na\n",
    "identical items": "a,b,c\na,b,c\na,b,c\n",
    "no shared rows": "a\nb\nc\nd\n",
    "an item in every row": "bag,tea,jam\nbag,jam\nbag,bun\n",
    "awkward names": as_csv(awkward_table()),
    "labels": "wings,fins,legs,class\n" + "1,0,1,<b>bird</b>\n0,1,0,$fish$\n" * 3 + "0,0,0,rock\n1,1,0,\n",
}
