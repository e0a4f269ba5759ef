from icdcore.reading import Upload


def upload(text, name="data.csv"):
    """Lines may be parted by " / ", to keep a small file on one line."""
    return Upload(name, text.replace(" / ", "\n").encode() + b"\n")


def baskets(table):
    return [set(table.basket(row)) for row in range(table.row_count)]


def sets(text):
    """`"a,b / c"` as `[{"a", "b"}, {"c"}]`. A dash is an empty row."""
    return [set(row.split(",")) - {"-"} for row in text.split(" / ")]


def noted(table, *words):
    return any(all(word in note for word in words) for note in table.notes)
