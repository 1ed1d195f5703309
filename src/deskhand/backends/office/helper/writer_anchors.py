"""What is anchored in a stretch of a Writer text, and would be deleted with it."""

from __future__ import annotations

from deskhand.backends.office.helper.common import Remote

_COMMENT_ENDS = frozenset({"Annotation", "AnnotationEnd"})
_MARKS = frozenset({"Annotation", "AnnotationEnd", "Bookmark", "ReferenceMark"})


def lost_with(stretch: Remote) -> str | None:
    """A picture or a shape at either end stays."""
    if not hasattr(stretch, "TextFrame"):
        return None
    blocks = (it for it in stretch.createEnumeration() if not hasattr(it, "CellNames"))
    kinds = [it.TextPortionType for block in blocks for it in block.createEnumeration()]
    inner = (
        kinds[kinds.index("Text") : -kinds[::-1].index("Text") or None] if "Text" in kinds else []
    )
    if "Footnote" in kinds:
        return "a footnote"
    if "TextFieldStartEnd" in inner:
        return "a form's tick box or drop-down"
    if _COMMENT_ENDS.intersection(inner) and not around_comments(stretch):
        return "a comment"
    return "a picture or a shape" if "Frame" in inner else None


def around_comments(stretch: Remote) -> list[Remote]:
    """Its pieces of text, if it is in one paragraph, and only comments' anchors are among them."""
    typed = [(it.TextPortionType, it) for it in portions(stretch)]
    others = {kind for kind, _ in typed} - {"Text"}
    is_split = bool(others & _COMMENT_ENDS) and others <= _COMMENT_ENDS | {
        "Bookmark",
        "SoftPageBreak",
    }
    return [it for kind, it in typed if kind == "Text" and it.String] if is_split else []


def changed_part(stretch: Remote, new: str) -> tuple[Remote, str]:
    """Without the runs at either end that stay, which so keep their formats and fields."""
    runs = [(it, text) for it in portions(stretch) if (text := str(it.String))]
    if (count := len(runs)) < 2 or "".join(text for _, text in runs) != stretch.String:
        return stretch, new
    # One run must go, and something come, to hand the format on.
    rest = new
    while len(runs) > 1 and rest.endswith(runs[-1][1]) and rest != runs[-1][1]:
        rest = rest[: -len(runs.pop()[1])]
    while len(runs) > 1 and rest.startswith(runs[0][1]) and rest != runs[0][1]:
        rest = rest[len(runs.pop(0)[1]) :]
    if len(runs) == count or {runs[0][0].TextPortionType, runs[-1][0].TextPortionType} != {"Text"}:
        return stretch, new
    cursor = stretch.Text.createTextCursorByRange(runs[0][0].Start)
    cursor.gotoRange(runs[-1][0].End, True)
    return cursor, rest


def ends_at_mark(stretch: Remote) -> bool:
    """Whether a bookmark or a comment's range begins or ends at either of its ends."""
    head, tail = (stretch.Text.createTextCursorByRange(it) for it in (stretch.Start, stretch.End))
    head.goRight(1, True)
    tail.goLeft(1, True)
    blocks = (next(iter(it.createEnumeration()), None) for it in (head, tail))
    paragraphs = (it for it in blocks if it is not None and not hasattr(it, "CellNames"))
    return any(
        it.TextPortionType in _MARKS for each in paragraphs for it in each.createEnumeration()
    )


def portions(stretch: Remote) -> list[Remote]:
    """Its runs of text and its anchors, if it lies in one paragraph."""
    blocks = list(stretch.createEnumeration()) if hasattr(stretch, "TextFrame") else []
    if len(blocks) != 1 or hasattr(blocks[0], "CellNames"):
        return []
    return list(blocks[0].createEnumeration())
