"""The numbers that Writer makes as it lays a document out, which are in none of its strings."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator

from deskhand.backends.office.helper.common import Remote, UnoError
from deskhand.backends.office.helper.texts import Part
from deskhand.backends.office.helper.writer_offsets import all_of

# A label has a letter or a digit, which a bullet has not.
_LABEL = re.compile(r"\s*((?:\w+ )?\S*\w\S*) ")
# So many lines of the copy may be passed over, such as those of a paragraph that reads otherwise.
_MOST_PASSED = 50


def of_paragraphs(controller: Remote, main: Part, string: str) -> Iterator[tuple[int, str]]:
    """Where each numbered one starts, and its label. To ask each would take forty times as long."""
    copied, at, offset = _copy_of(controller, main.text).splitlines(), 0, main.start
    for line in string[main.start : main.end].split("\n"):
        for ahead, theirs in enumerate(copied[at : at + _MOST_PASSED] if line.strip() else (), 1):
            label = theirs.endswith(line) and _LABEL.fullmatch(theirs[: -len(line)])
            if label or theirs.strip().lstrip("•◦▪ ") == line.strip():
                at += ahead
                yield from [(offset, label[1])] if label else ()
                break
        offset += len(line) + 1


def of_pages(margin: Part) -> Iterator[tuple[int, int]]:
    """The stretches of a header or a footer that give the number of whichever page came last."""
    offset = margin.start
    for block in margin.text.createEnumeration():
        if hasattr(block, "CellNames"):
            return
        for portion in block.createEnumeration():
            start, offset = offset, offset + len(portion.String)
            field = portion.TextField if portion.TextPortionType == "TextField" else None
            if field and field.supportsService("com.sun.star.text.textfield.PageNumber"):
                yield start, offset
        offset += 1


def _copy_of(controller: Remote, text: Remote) -> str:
    """As plain text, and without the clipboard."""
    with contextlib.suppress(UnoError, AttributeError):
        if (cursor := all_of(text)) is None:
            return ""
        copy = controller.getTransferableForTextRange(cursor)
        for flavour in copy.getTransferDataFlavors():
            if flavour.MimeType == "text/plain;charset=utf-16":
                return str(copy.getTransferData(flavour))
    return ""
