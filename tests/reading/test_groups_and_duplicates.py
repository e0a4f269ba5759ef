import pytest

from icdcore import InputError, Table
from icdcore.groups import Groups
from icdcore.reading import near_duplicates, read_groups
from tests.reading.helpers import upload

LEVELS = {
    "tea": ("drinks", "hot"),
    "cola": ("drinks", "cold"),
    "soda": ("drinks", "cold"),
    "jam": ("food", "sweet"),
}


@pytest.mark.parametrize(
    "text",
    [
        "item,broad,fine / tea,drinks,hot / cola,drinks,cold / soda,drinks,cold / jam,food,sweet",
        "item;code;fine;broad / tea;T;hot;drinks / cola;C;cold;drinks / soda;S;cold;drinks"
        " / jam;J;sweet;food",
        "tea,hot,drinks / cola,cold,drinks / soda,cold,drinks / jam,sweet,food",
        "product_id,product_name,aisle,department / 1,tea,hot,drinks / 2,cola,cold,drinks"
        " / 3,soda,cold,drinks"
        " / 4,jam,sweet,food",
    ],
)
def test_the_broadest_level_comes_first(text):
    assert read_groups(upload(text)) == Groups(LEVELS)


@pytest.mark.parametrize(
    "text",
    [
        "item,group / tea,drinks / jam,food / bun,",
        "tea,drinks / jam,food",
        "Group,Item / drinks,tea / food,jam",
    ],
)
def test_one_level(text):
    assert read_groups(upload(text)) == Groups({"tea": ("drinks",), "jam": ("food",)})


@pytest.mark.parametrize(
    "text",
    ["film,code,genres / Up,01,Drama|War / Down,02,Drama", "item,tag / Up,Drama / Up,War / Down,Drama"],
)
def test_tags(text):
    assert read_groups(upload(text)) == Groups({"Up": ("Drama", "War"), "Down": ("Drama",)}, nested=False)


def test_one_column_is_refused():
    with pytest.raises(InputError, match="two columns"):
        read_groups(upload("tea / jam"))


def pairs(*names):
    """Earlier names are more frequent."""
    return near_duplicates(Table.from_baskets([names[: n + 1] for n in range(len(names))]))


def test_the_rarer_spelling_is_merged_into_the_more_frequent():
    assert pairs("mayonnaise", "mustard", "Mayonaise").to_dict("records") == [
        {"keep": "mayonnaise", "merge": "Mayonaise", "keep_count": 3, "merge_count": 1, "distance": 1}
    ]


@pytest.mark.parametrize(
    "names",
    [
        ("tea", "Tea"),
        ("egg", "eggs"),
        ("ice cream", "ice-cream"),
        ("bread", "braed"),
        ("c=yellow", "c=yelow"),
    ],
)
def test_slips(names):
    assert pairs(*names)[["keep", "merge"]].to_numpy().tolist() == [list(names)]


@pytest.mark.parametrize(
    "names",
    [
        ("85123A", "85123B"),
        ("10001", "10002"),
        ("ham", "jam"),
        ("beer", "beef"),
        ("vitamin C", "vitamin D"),
        ("Rocky II", "Rocky III"),
        ("big red lamp", "big bed lamp"),
        ("cap_colour=n", "cap_colour=y"),
        ("question1=agree", "question2=agree"),
        ("leaves=norm", "leaves=abnorm"),
        ("tea",),
    ],
)
def test_different_things(names):
    assert pairs(*names).empty
