import pytest

from icdcore import InputError
from icdcore.figures import worksheets
from icdcore.teaching.baskets import DOZEN, read_baskets, toggled


def test_blank_lines_padding_and_repeats_are_no_items():
    table = read_baskets(" tea , jam,,tea\r\n\n , \nbun, 1E3\n")
    assert [table.basket(row) for row in range(table.row_count)] == [["jam", "tea"], ["1E3", "bun"]]


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ("", "no baskets"),
        (" ,\n,, ", "no baskets"),
        ("tea jam bun", "1 item, and the lessons need 3"),
        ("a,b,c\n" * 17, "17 baskets"),
        (",".join("abcdefghijk"), "11 items"),
        ("a,b," + "x" * 25, "Is a comma missing"),
    ],
)
def test_an_unusable_edit_is_refused_with_its_cause(typed, says):
    with pytest.raises(InputError, match=says):
        read_baskets(typed)


def test_a_toggle_changes_one_cell_and_a_second_undoes_it():
    before = read_baskets(DOZEN)
    after = read_baskets(toggled(before, 0, "Buns"))
    assert after.items == before.items
    assert (after.matrix != before.matrix).nnz == 1
    assert after.basket(0) == ["Coke", "Chips", "Buns"]
    assert read_baskets(toggled(after, 0, "Buns")).digest == before.digest


@pytest.mark.parametrize(("row", "item", "says"), [(1, "a", "basket empty"), (0, "c", "only basket")])
def test_a_toggle_never_makes_a_line_of_the_grid_vanish(row, item, says):
    with pytest.raises(InputError, match=says):
        toggled(read_baskets("a,b,c\na"), row, item)


def test_the_grid_escapes_names():
    markup = worksheets.basket_grid(read_baskets('<b>x</b>, " onclick="y, z'))
    assert "<b>" not in markup and '" onclick' not in markup
    assert ">&lt;b&gt;x&lt;/b&gt;</th>" in markup
