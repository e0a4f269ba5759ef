"""Orange's `.basket`: names with commas between, each of which may carry an amount, as `tea=3`."""

import re
from dataclasses import replace

from icdcore.reading.cells import Cells
from icdcore.reading.formats.delimited import Delimited
from icdcore.reading.formats.file import File


def recognises(file: File) -> bool:
    return file.stream.name.lower().endswith(".basket")


def cells(file: File) -> Cells:
    result = Delimited(
        file.text, replace(file.options, header=False, separator=file.options.separator or ",")
    )
    result.only_baskets, result.rename = True, _item
    if any(_item(cell) != cell for row in result.head.rows for cell in row):
        result.notes.append("Read 'item=amount' as the item, which is present if the amount is above 0.")
    return result


def _item(cell: str) -> str:
    """`tea=3` is three of tea, and `tea=0` is none."""
    name, equals, amount = cell.rpartition("=")
    if not equals or not re.fullmatch(r"\s*\d+(\.\d*)?", amount):
        return cell
    return name.rstrip() if float(amount) else ""
