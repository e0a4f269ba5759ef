from icdcore.reading import Upload, inspect, read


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


def other_reading(source, words, **options):
    """The table that the alternative with these words in its label gives."""
    other = next(other for other in inspect(source, **options).alternatives if words in other.label)
    return read(source, **other.options.given())
