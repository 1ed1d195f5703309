"""What is anchored in a stretch of a Writer text, and would be deleted with it."""

from __future__ import annotations

from deskhand.backends.office.helper.common import Remote

_COMMENT_ENDS = frozenset({"Annotation", "AnnotationEnd"})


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
    if _COMMENT_ENDS.intersection(inner) and not around_comments(stretch):
        return "a comment"
    return "a picture or a shape" if "Frame" in inner else None


def around_comments(stretch: Remote) -> list[Remote]:
    """Its pieces of text, if it is in one paragraph, and only comments' anchors are among them."""
    blocks = list(stretch.createEnumeration()) if hasattr(stretch, "TextFrame") else []
    if len(blocks) != 1 or hasattr(blocks[0], "CellNames"):
        return []
    portions = [(it.TextPortionType, it) for it in blocks[0].createEnumeration()]
    others = {kind for kind, _ in portions} - {"Text"}
    is_split = bool(others & _COMMENT_ENDS) and others <= _COMMENT_ENDS | {
        "Bookmark",
        "SoftPageBreak",
    }
    return [it for kind, it in portions if kind == "Text" and it.String] if is_split else []
