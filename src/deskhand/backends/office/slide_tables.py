"""The cells of a table on a slide, whose paragraphs keep the text that was first read."""

from collections.abc import Sequence

from deskhand.backends.office.link import Link
from deskhand.model.native import Draft, Frame


def among(drafts: Sequence[Draft]) -> list[list[Draft]]:
    """The cells of each. One that a merged cell covers has no paragraph."""
    tables = (it for it in drafts if it.is_on_slide)
    return [[it for it in table.walk_parts() if it.position and it.parts] for table in tables]


async def renew(link: Link, frame: Frame, tables: list[list[Draft]]) -> None:
    told: list[list[str]] = await link.ask("slide_tables", window=frame.id, title=frame.title)
    if list(map(len, told)) != list(map(len, tables)):
        for cells in tables:
            for cell in cells[:1]:
                cell.gap = "paged"
        return
    for cells, texts in zip(tables, told, strict=True):
        for cell, text in zip(cells, texts, strict=True):
            paragraphs = cell.parts
            if not any("focused" in it.states for it in paragraphs):
                lines = text.split("\n", len(paragraphs) - 1)
                cell.parts = paragraphs[: len(lines)]
                for paragraph, line in zip(cell.parts, lines, strict=True):
                    paragraph.value = line
