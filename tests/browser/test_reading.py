"""The Data page's roles, questions, products file and merges."""

from tests.reading.shop import PRODUCTS, export, sales

TWO_WAYS = "k,x,y\n1,tea,red\n1,jam,blue\n2,tea,blue\n2,bun,red\n3,jam,red\n3,bun,pink\n3,tea,blue\n"
LINES = sales(60)
TILL = export(
    {
        "receipt": lambda s: s.order,
        "member": lambda s: s.customer,
        "shop": lambda s: s.store,
        "sku": lambda s: s.product.code,
        "kind": lambda s: s.product.kind,
    },
    LINES,
)
CATALOGUE = export(
    {
        "Code": lambda p: f"{p.code:06}",
        "Name": lambda p: p.name,
        "Brand": lambda p: p.brand,
        "Department": lambda p: p.department,
    },
    PRODUCTS[1:],
)
SLIPS = "mayonnaise,ketchup\n" * 3 + "mayonaise,ketchup\nkechup,mustard\nmustard,mayonnaise\n"


def roles(user):
    menus = user.page.locator(".icd-roles select")
    return dict(menus.evaluate_all("menus => menus.map((menu) => [menu.dataset.column, menu.value])"))


def give(user, column, role):
    user.page.get_by_label(f"Role of {column}", exact=True).first.select_option(role)
    return user.settle()


def test_a_question_is_put_wherever_the_file_is_given_and_one_click_answers_it(visit):
    user = visit("?measures=jaccard").upload("odd.csv", TWO_WAYS)
    first, second = (user.page.locator(f".st-key-choice-{number}") for number in range(2))
    assert "tea; jam" in first.inner_text() and "red; blue" in second.inner_text()
    assert "waits for an answer" in user.go("Compare").text()
    user.go("Data")
    second.get_by_text("Read it this way").click()
    assert user.settle().choose("item", "red").card("jaccard") == [("blue", "0.000"), ("pink", "0.667")]

    other = visit(user.page.url.removeprefix(f"{user.url}/")).upload("odd.csv", TWO_WAYS, "missing")
    assert other.card("jaccard") == user.card("jaccard")


def test_a_question_is_answered_by_changing_a_role(visit):
    user = give(visit("data").upload("odd.csv", TWO_WAYS, "page"), "y", "basket")
    assert roles(user) == {"k": "unused", "x": "item", "y": "basket"}
    assert user.facts()["purchases"] == "6"


def test_the_order_of_day_and_month_is_asked(visit):
    till = "order,day,item\n1,03/04/2025,tea\n1,03/04/2025,jam\n2,05/04/2025,tea\n2,05/04/2025,bun\n"
    user = visit("data").upload("till.csv", till, "page")
    assert "2025-03-04" in user.click("The month comes first in 'day'").text()


def test_roles_show_the_guess_and_change_it(visit):
    user = visit("data").upload("till.csv", TILL, "page")
    guessed = {"receipt": "basket", "member": "customer", "shop": "unused", "sku": "item", "kind": "unused"}
    assert roles(user) == guessed
    assert roles(give(give(user, "kind", "group"), "shop", "label")) == guessed | {
        "kind": "group",
        "shop": "label",
    }
    assert give(user, "kind", "item").facts()["items"] == "8"
    assert give(user, "member", "basket").facts()["rows"] == str(len({line.customer for line in LINES}))
    assert roles(user.go("Compare").go("Data"))["kind"] == "item"
    assert roles(user.click("Guess again")) == guessed


def test_a_column_of_a_survey_is_left_out_or_made_the_label(visit):
    user = visit("data").upload("a.csv", "<b>tea</b>,jam,bun\n1,0,1\n0,1,1\n1,1,0\n", "page")
    assert roles(give(user, "bun", "label")) == {"<b>tea</b>": "item", "jam": "item", "bun": "label"}
    assert give(user, "jam", "unused").facts()["items"] == "1"
    assert user.page.locator(".icd-roles b").count() == 0


def test_a_products_files_columns_are_shown_and_chosen(visit):
    user = visit("data").upload("till.csv", TILL, "page").upload("other.csv", "a,b\nx,y\n", "catalogue")
    assert "None of the items" in user.text()
    user.click("Remove the products file").upload("range.csv", CATALOGUE, "catalogue")
    sold = len({line.product.code for line in LINES})
    assert f"range.csv has {sold - 1} of the {sold} items. It lacks '{PRODUCTS[0].code}'." in user.text()
    chosen = [user.widget(f"products-{option}").inner_text() for option in ("name", "groups")]
    assert "Name" in chosen[0] and "Department" in chosen[1]
    assert " tea · " in user.choose("products-name", "Brand").text()
    assert "by 'Department', 'Brand'" in user.choose("products-groups", "Brand").text()
    assert "None of the items" in user.choose("products-key", "Name").text()
    assert "range.csv has" in user.choose("products-key", "Code").text()


def test_each_merge_is_made_once_is_undone_alone_and_outlasts_other_files(visit):
    user = visit("data").upload("a.csv", SLIPS, "page")
    user.page.locator(".icd-merges button").first.dblclick(delay=150)
    assert user.settle().facts()["items"] == "4"
    assert user.click("Merge").facts()["items"] == "3"
    assert "“mayonaise” (1 row) into “mayonnaise”" in user.page.inner_text(".icd-merges")
    user.page.locator(".icd-merges div", has_text="kechup").get_by_text("Undo").click()
    assert user.settle().upload("renamed.csv", SLIPS, "page").facts()["items"] == "4"
    user.upload("groups.csv", "item,aisle\nmayonaise,sauces\n", "groups")
    assert "1 of the 4 measured items have a group" in user.text()
    user.upload("names.csv", "id,title\nmayonnaise,Mayo\n", "catalogue").choose("products-name", "title")
    assert user.facts()["items"] == "4" and "into “Mayo”" in user.text()


def test_a_groups_error_ends_with_its_data(visit):
    user = visit("data").upload("a.csv", SLIPS, "page").upload("groups.csv", "tea\njam\n", "groups")
    assert "two columns" in user.text()
    assert "two columns" not in user.choose("data", "Supermarket (simulated)").text()
    assert "two columns" not in user.upload("b.csv", "x,y\nx,z\n", "page").text()
