"""A step's picture, with password fields and all that shows a secret painted over."""

import asyncio
import io
from collections.abc import Hashable
from pathlib import Path
from typing import Literal

from deskhand.backends.seam.reading import Scope
from deskhand.commands.core.recording import tracefile
from deskhand.engine.pictures import capture, redaction
from deskhand.engine.session.state import Session
from deskhand.model.geometry import Point, Rect
from deskhand.model.native import Frame
from deskhand.model.secrets import Secrets
from deskhand.model.traces import Picture

_LONGEST_SIDE = 1400
_RADIUS = 12


async def take(
    session: Session,
    secrets: Secrets,
    folder: Path,
    frame: Frame,
    when: Literal["before", "after"],
    target: Hashable,
) -> Picture:
    """`target` is a point, or an element's key."""
    picture = await capture.of_window(session, frame)
    place = None
    if isinstance(target, Point):
        place = Rect(target.x, target.y, 0, 0).grown(*[_RADIUS] * 4)
    root = await session.desktop.tree.windows.read(frame, Scope(bounds=True))
    blanks = redaction.showing(secrets, frame, root)
    if not root and secrets:
        # Nothing says where in this window a secret may stand.
        blanks.append(picture.area)
    for node in list(root.walk_parts())[1:] if root else ():
        if "offscreen" not in node.states:
            place = node.bounds if node.key == target else place
            blanks += [node.bounds or picture.area] if "password" in node.states else []
    for blank in blanks:
        picture.blank(blank)

    def save() -> str:
        picture.image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        file = io.BytesIO()
        picture.image.save(file, "PNG", compress_level=3)
        return tracefile.add_picture(folder, file.getvalue())

    file = await asyncio.to_thread(save)
    return Picture(file, when, picture.area, place and place.overlap(picture.area))
