"""Keeps text from becoming a formula when a spreadsheet opens it as CSV."""

import re

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
# A spreadsheet that expects another delimiter sees no quotes, and starts cells at these too.
_INNER_FORMULA = re.compile(r"(?<=[,;\t\r\n])(?=[ \"]*[=+\-@＝＋－＠])")
_NUMBER = re.compile(r"[-+]?[\d.,]+(?:[eE][-+]?\d+)?%?")


def inert(cell: str) -> str:
    """The cell, with a ' wherever a spreadsheet would start a formula. A number stays a number."""
    if _NUMBER.fullmatch(cell):
        return cell
    cell = _INNER_FORMULA.sub("'", cell)
    return "'" + cell if _FORMULA.match(cell) else cell
