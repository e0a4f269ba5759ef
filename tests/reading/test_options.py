from dataclasses import fields

import pandas as pd
import pytest

from icdcore import InputError
from icdcore.reading import Options, OptionValues, inspect, read
from tests.reading.helpers import baskets, noted, other_reading, sets, upload

TILL = upload(
    "bill,who,code,description,qty,aisle,department"
    " / 1,Ann,A1,Tea,1,hot,drinks / 1,Ann,B2,Jam,2,sweet,food / 2,Ann,A1,Tea,-1,hot,drinks"
    " / 2,Ann,C3,Jam,1,salty,food / 3,Bob,A1,damaged,1,hot,drinks / 3,Bob,B2,,1,sweet,food"
)


def test_every_option_has_a_keyword_and_a_help_text():
    assert [option.name for option in fields(Options)] == list(OptionValues.__annotations__)
    assert all(option.metadata["help"].endswith(".") for option in fields(Options))


def test_equal_choices_are_one_key():
    assert len({Options(basket=["a"], separator="tab"), Options(basket="a", separator="\t")}) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sep": ";"}, "no option 'sep'.*'separator'"),
        ({"layout": "wide"}, "'wide'.*'binary'"),
        ({"header": "yes"}, "True or False"),
        ({"bins": -1}, "whole number"),
        ({"separator": ""}, "'comma'"),
        ({"item": ["a", "b"]}, "one name"),
        ({"item": "sku"}, "item is 'sku'.*'code'"),
        ({"columns": "3-99"}, "columns is '3-99'"),
        ({"basket": "code", "item": "code"}, "two of"),
        ({"item": "code", "quantity": "who"}, "'Ann'.*no number"),
        ({"skip": 99}, "no rows"),
    ],
)
def test_bad_options_name_the_choices(options, message):
    with pytest.raises(InputError, match=message):
        read(TILL, **options)


def test_long_with_every_column():
    table = read(TILL, basket="BILL", item=3, name="description", quantity="qty", label="who")
    assert baskets(table) == sets("Tea,Jam (B2) / Jam (C3) / Tea,Jam (B2)")
    assert (list(table.row_ids), list(table.labels)) == (["1", "2", "3"], ["Ann", "Ann", "Bob"])
    assert table.groups.labels["Jam (C3)"] == ("food", "salty")
    assert noted(table, "1 line", "0 or less")


def test_returns_are_no_purchases_unless_asked():
    table = read(TILL, item="code")
    assert baskets(table) == sets("A1,B2 / C3 / A1,B2")
    assert noted(table, "1 line", "Set quantity")
    assert baskets(read(TILL, item="code", quantity="")) == sets("A1,B2 / A1,C3 / A1,B2")
    assert other_reading(TILL, "returns", item="code").matrix.nnz == 6


def test_several_basket_columns_never_run_together():
    table = read(upload("u,v,item / 1,11,a / 11,1,b / 1,11,c"), basket=["u", "v"], item="item")
    assert (baskets(table), list(table.row_ids)) == (sets("a,c / b"), ["1 / 11", "11 / 1"])


@pytest.mark.parametrize("columns", [["Buy? [tea]", "buy? [jam]"], "2-3", [2, 3], "Buy? [*"])
def test_ways_to_choose_columns(columns):
    table = read(upload("id,Buy? [tea],Buy? [jam],own car / 1,1,0,1 / 2,1,1,0 / 3,0,1,0"), columns=columns)
    assert table.items == ["Buy? [tea]", "Buy? [jam]"]
    assert noted(table, "own car")


def test_a_survey_question_is_one_click_away():
    boxes = ",".join(f"Which do you buy? - {name}" for name in ("Tea", "Jam", "Bun", "Other", "Other"))
    source = upload(f"id,Car?,{boxes} / 1,Yes,Tea,,Bun,Other,figs / 2,No,,Jam,Bun,, / 3,No,Tea,,,,")
    only = inspect(source).alternatives[0]
    assert only.label == "Only 'Which do you buy?'"
    assert baskets(read(source, **only.options.given())) == sets("Tea,Bun / Jam,Bun / Tea")


def test_guesses_can_be_turned_off():
    assert read(upload("1,tea,jam / 2,tea"), id="").items == ["1", "tea", "jam", "2"]
    assert read(upload("item1,item2 / tea,jam"), header=False).row_count == 2
    assert read(upload("tea,jam / tea,bun"), header=True, layout="baskets").items == ["tea", "bun"]
    assert read(upload("green tea / red jam"), separator=",").items == ["green tea", "red jam"]
    assert read(upload("a,b / c,d / a,d"), skip=1).items == ["c", "d", "a"]
    assert read(upload("id,tags / 1,a/b / 2,b/c"), list_separator="/").items == ["a", "b", "c"]


def test_an_option_of_another_layout_is_noted():
    assert noted(read(upload("a,b / a,c"), layout="baskets", bins=3), "Ignored 'bins'")


def test_categorical_equals_pandas_dummies():
    frame = pd.DataFrame({"size": ["big", "small", None, "big"], "cut": ["none", "deep", "deep", None]})
    table = read(frame.assign(**{"class": list("uvuv")}).to_csv(index=False).encode())
    expected = pd.get_dummies(frame, prefix_sep="=")
    assert sorted(table.items) == sorted(expected.columns)
    assert (table.matrix.toarray() == expected[table.items].to_numpy()).all()
    assert list(table.labels) == list("uvuv")
    assert noted(table, "2 missing values")


@pytest.mark.parametrize("mark", [".", ","])
def test_numbers_are_cut_into_ranges_or_left_out(mark):
    source = upload("kind;weight / " + " / ".join(f"{'uv'[n % 2]};{n}{mark}5" for n in range(20)))
    table = read(source, bins=2)
    assert table.items[2:] == ["weight=0.5 to 9.5", "weight=10.5 to 19.5"]
    assert table.counts.tolist() == [10] * 4
    assert noted(read(source), "weight", "4 ranges")
    assert read(source, bins=0).items == ["kind=u", "kind=v"]
    assert noted(read(source, bins=0), "Left out", "weight")


def test_letter_case_makes_one_item_unless_asked():
    source = upload("BUTTER,jam / " + " / ".join(["Butter,jam"] * 10))
    for table in (read(source), read([["BUTTER", "jam"], *[["Butter", "jam"]] * 10])):
        assert (table.items, table.counts.tolist()) == (["Butter", "jam"], [11, 11])
        assert noted(table, "letter case", "keep_case")
    assert (
        read(source, keep_case=True).items
        == other_reading(source, "case").items
        == ["BUTTER", "jam", "Butter"]
    )
    assert read(upload("AA,Aa / aa,Aa / aa")).items == ["AA", "Aa", "aa"]
