"""Whatever the bytes, a read ends in a table or a refusal: never another error, a warning or a hang."""

import bz2
import gzip
import io
import lzma
import zipfile
from datetime import timedelta

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from icdcore import InputError
from icdcore.reading import LAYOUTS, Upload, inspect
from tests.reading.writers import as_csv, as_workbook, as_zip

pytestmark = pytest.mark.filterwarnings("error")
in_time = settings(deadline=timedelta(seconds=10))

LONG = [["order", "item", "qty"], [1, "thé", 1], [1, "salt, coarse", 2], [2, "thé", -1], [2, "jam", 1.5]]
ARFF = b"@relation r\n@attribute a {0,1}\n@attribute 'b c' numeric\n@attribute k {u,v}\n@data\n"
FILES = {
    "long.csv": as_csv(LONG),
    "binary.csv": b"Survey\n\nid,tea,jam,Total\n1,1,0,1\n2,1,1,2\n3,0,x,1\nTotal,2,2,4\n",
    "list.csv": b"id,items\n1,\"['tea', 'jam']\"\n2,tea;bun\n3,2 x jam;tea\n",
    "numbers.csv": b"kind;size\nu;1,5\nv;2,5\nu;3,5\nv;4e1\nu;1.000,5\nv;6,5\nu;?\n",
    "utf-16.csv": as_csv(LONG).decode().encode("utf-16"),
    "a.csv.gz": gzip.compress(as_csv(LONG), mtime=0),
    "a.csv.bz2": bz2.compress(as_csv(LONG)),
    "a.csv.xz": lzma.compress(as_csv(LONG)),
    "a.zip": as_zip({"a.csv": as_csv(LONG), "b.csv": b"x,y\n"}),
    "a.xlsx": as_workbook(Data=LONG),
    "a.parquet": pd.DataFrame(LONG[1:], columns=LONG[0])
    .assign(tags=[["a", "b"]] * 4)
    .to_parquet(compression=None),
    "dense.arff": ARFF + b"1,2,u\n% remark\n0,?,'v'\n",
    "sparse.arff": ARFF + b"{0 1, 1 3}\n{1 1, 2 v}\n",
    "a.tab": b"a\tb\tk\nd\t0 1\td\n\t\tclass\n1\t0\tu\n1\t1\tv\n",
    "a.basket": b"tea, jam=2\ntea=0, bun=1.5\n",
    "spmf.txt": b"@ITEM=1=tea\n@ITEM=2=jam\n1 -1 2 -1 -2\n2 -1 -2\n",
    "a.mtx": b"%%MatrixMarket matrix coordinate real general\n3 3 3\n1 1 1\n1 2 2.5\n3 3 1\n",
    "dense.mtx": b"%%MatrixMarket matrix array integer general\n2 2\n1\n0\n1\n1\n",
    "psql.txt": b" order | item\n-------+-----\n     1 | tea\n     1 | jam\n(2 rows)\n",
    "aligned.txt": b"order  item\n-----  ----\n1      tea\n1      jam\n",
    "paragraphs.txt": b"Ann:\n- tea\n- jam\n\nBob:\n- tea\n- bun\n",
}
PARTS = [
    *(bytes([mark]) for mark in b"ab012,;|:=-\"'\\ \t\r\n[]{}()#@%?\0\x1c\x1d\x1e\xe9\xff"),
    *[
        b"\n\n",
        b"---",
        b"NA",
        b"id",
        b"item",
        b"Total",
        b"1e99",
        b"9" * 30,
        b"7" * 5000,
        "²é٣\u2028".encode(),
    ],
]
BYTES = st.binary(max_size=4) | st.lists(st.sampled_from(PARTS), max_size=3).map(b"".join)
LAYOUT = st.sampled_from([None, None, *LAYOUTS])


@st.composite
def damaged(draw, data):
    """With a few runs of bytes overwritten or replaced, and perhaps cut short."""
    for _ in range(draw(st.integers(0, 3))):
        at, new = draw(st.integers(0, len(data))), draw(BYTES)
        data = data[:at] + new + data[at + draw(st.just(len(new)) | st.integers(0, 20)) :]
    return data[: draw(st.none() | st.integers(0, len(data)))]


def check(source, layout):
    try:
        table = inspect(source, layout=layout).table
    except InputError as refusal:
        assert str(refusal).endswith(".")
    else:
        assert table.matrix.nnz > 0
        assert all(name.strip() for name in table.items)


@in_time
@given(st.binary() | st.lists(st.sampled_from(PARTS), max_size=40).map(b"".join), LAYOUT)
def test_any_bytes(data, layout):
    check(data, layout)


@pytest.mark.parametrize("name", FILES)
@in_time
@given(data=st.data(), layout=LAYOUT)
def test_a_damaged_file(name, data, layout):
    check(Upload(name, data.draw(damaged(FILES[name]))), layout)


@in_time
@given(st.data(), LAYOUT)
def test_a_workbook_with_a_damaged_part(data, layout):
    """The archive's checksums would stop most damage before the workbook's reader sees it."""
    with zipfile.ZipFile(io.BytesIO(FILES["a.xlsx"])) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    name = data.draw(st.sampled_from([name for name in parts if name.startswith("xl/")]))
    check(as_zip(parts | {name: data.draw(damaged(parts[name]))}), layout)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("flags beyond the header", b"a\tb\nd\td\n\t\tclass\n1\t0\n1\t1\n"),
        ("a number too long for int", b"a,b\n1,0\n" + b"7" * 5000),
        ("numbers too long for float", b"a,b\n" + b"".join(b"u,%d\n" % n**400 for n in range(7, 30))),
        ("a control character alone", b"\x1c"),
        ("bytes lost inside an archive", FILES["a.zip"][:8] + FILES["a.zip"][9:]),
        ("pandas' metadata broken", FILES["a.parquet"].replace(b"index_columns", b'index_colum"s')),
        ("a matrix of no size", b"%%MatrixMarket matrix array real general\n0 0\n"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_rare_damage(name, data):
    check(data, None)
