"""Turning the reading of a window's pixels on and off."""

import contextlib
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

from deskhand.engine.pictures import capture
from deskhand.engine.session.state import Session
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Rect
from deskhand.model.native import Frame

if TYPE_CHECKING:
    from PIL.Image import Image


@contextlib.asynccontextmanager
async def reading_pixels(session: Session, frame: Frame, on: bool) -> AsyncIterator[None]:
    """Unless the block fails, later readings of the window have its pixels' text too, or not."""

    async def pixels_of(frame: Frame) -> tuple[Rect, "Image"]:
        assert frame.content
        picture = await capture.of_window(session, frame, frame.content.joined(*frame.popups))
        if picture.covers:
            ref = session.refs.of_window(frame)
            raise DeskhandError(
                "covered",
                f"{ref} is covered, and does not draw what is hidden",
                f"deskhand window raise {ref}",
            )
        return picture.area, picture.image

    session.read_by_ocr.discard(frame.key)
    if on:
        session.desktop.need(session.desktop.ocr, "OCR").include(frame, pixels_of)
        # A window that cannot be seen is refused here, with the reason.
        await pixels_of(frame)
        session.read_by_ocr.add(frame.key)
    try:
        yield
    except DeskhandError:
        session.read_by_ocr.discard(frame.key)
        raise
