"""Noticing that text has gone into a password field, so that it is masked if the app reveals it."""

import asyncio
import contextlib
import re
from collections.abc import AsyncIterator
from typing import NamedTuple

from deskhand.backends.seam.clipboard import TEXT
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.kinds.focus import editor_of, just_filled
from deskhand.engine.tree.view import View
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Node
from deskhand.model.secrets import SHORTEST, Secret


class Written(NamedTuple):
    """The text that an action puts into an app."""

    text: str = ""
    is_secret: bool = False
    replaces: bool = False


@contextlib.asynccontextmanager
async def watched(act: Act, written: Written) -> AsyncIterator[None]:
    """Around an action. What is known to be secret is masked from before it is sent."""
    field = first_receiver(act) if written.text else None
    is_password = field is not None and "password" in field.states
    if written.is_secret:
        await act.call.session.confide(act.frame, Secret(written.text))
    elif field and is_password:
        await _confide(act, field, _parts(written.text)[0], written.replaces)
    try:
        yield
    finally:
        for other, growth in _grown(act) if not written.is_secret else ():
            if not (field and is_password and other.key == field.key):
                await asyncio.shield(_trace_growth(act, other, growth, written))


def first_receiver(act: Act) -> Node | None:
    return editor_of(act.node) if act.has_target else just_filled(act) or act.view.focused


def fields_of(view: View) -> dict[object, Node]:
    return {node.key: node for node in view.nodes if "password" in node.states}


def _grown(act: Act) -> list[tuple[Node, int]]:
    """Some toolkits show that a field is masked only once there is something in it."""
    if act.watch.now is act.view or not (after := fields_of(act.watch.now)):
        return []
    before = {key: act.view.by_key[key].length or 0 for key in after if key in act.view.by_key}
    sizes = ((after[key], (after[key].length or 0) - size) for key, size in before.items())
    return [(field, growth) for field, growth in sizes if growth > 0]


async def _trace_growth(act: Act, field: Node, growth: int, written: Written) -> None:
    texts = _parts(written.text) if written.text else [await _clipboard_text(act)]
    for text in texts:
        if len(text) in (growth, field.length):
            await _confide(act, field, text, len(text) == field.length)


async def _clipboard_text(act: Act) -> str:
    with contextlib.suppress(DeskhandError):
        if clipboard := act.call.desktop.clipboard:
            return (await clipboard.read(TEXT) or b"").decode(errors="replace").rstrip("\r\n")
    return ""


async def _confide(act: Act, field: Node, text: str, is_whole: bool) -> None:
    session = act.call.session
    key, so_far = session.typed_password or (None, "")
    whole = so_far + text if key == field.key and field.length and not is_whole else text
    session.typed_password = field.key, whole
    if text and (is_whole or len(whole) >= SHORTEST):
        await session.confide(act.frame, Secret(whole, is_named=False))


def _parts(text: str) -> list[str]:
    """Tab and Enter move on to another field."""
    return re.split(r"[\t\r\n]", text)
