"""The clipboard"""

import asyncio
import contextlib
import io
import os
import sys
from collections.abc import Sequence
from typing import Annotated
from urllib.parse import unquote_to_bytes, urlsplit

from msgspec import Struct

from deskhand.backends.seam.clipboard import TEXT, Clipboard
from deskhand.backends.seam.waiting import in_time
from deskhand.client import MOST_INPUT
from deskhand.commands.core import lines
from deskhand.commands.core.declare import Arg, command
from deskhand.commands.core.dispatch import read_text
from deskhand.commands.text import Into
from deskhand.engine.act import keys
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging.goals import Goal, NoGoal
from deskhand.engine.act.kinds import focus, writing
from deskhand.engine.act.pipeline import Action, perform
from deskhand.engine.pictures.screenshot import format_of
from deskhand.engine.session import files
from deskhand.engine.session.call import Call
from deskhand.model.elements import Outcome
from deskhand.model.errors import DeskhandError, check_size
from deskhand.model.quoting import escape, escape_lines, quote

_FILES, _PNG = "text/uri-list", "image/png"
_READABLE = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")
_COPY_LIMIT = 3.0


class Content(Struct):
    """What is on the clipboard."""

    text: str | None
    files: list[str]
    # MIME types.
    formats: list[str]
    # Where its picture was saved, if that was asked for.
    image: str | None = None


class Held(Struct):
    """What the clipboard was found to hold afterwards."""

    formats: list[str]
    bytes: int


def _content_text(content: Content) -> list[str]:
    if paths := [content.image] if content.image else content.files:
        return [escape(path) for path in paths]
    if content.text is not None:
        return escape_lines(content.text)
    if any(it.startswith("image/") for it in content.formats):
        return ["(a picture: deskhand clipboard get --image PATH)"]
    return [f"(no text: {escape(', '.join(content.formats))})" if content.formats else "(empty)"]


def _held_text(held: Held) -> list[str]:
    what = f"{held.bytes:,} bytes of {held.formats[0]}" if held.formats else "nothing"
    return [f"the clipboard holds {what}"]


def _clipboard(call: Call) -> Clipboard:
    return call.desktop.need(call.desktop.clipboard, "clipboard")


@command(
    name="clipboard get",
    aliases=["clipboard read", "clipboard-get"],
    example="clipboard get",
    text=_content_text,
)
async def get(
    call: Call,
    *,
    image: Annotated[str | None, Arg("save its picture as .png or .jpg", metavar="PATH")] = None,
) -> Content:
    """Show the text or the files that are on the clipboard, or save its picture."""
    clipboard, format = _clipboard(call), format_of(image)
    formats = await clipboard.formats()
    text = await clipboard.read(TEXT) if TEXT in formats else None
    uris = await clipboard.read(_FILES) if _FILES in formats else None
    content = Content(None if text is None else text.decode(), _paths(uris or b""), formats)
    if image is not None:
        offered = [
            it for it in (_PNG, *(f"image/{it.lower()}" for it in _READABLE)) if it in formats
        ]
        if not (data := offered and await clipboard.read(offered[0])):
            raise DeskhandError(
                "not_found", "the clipboard holds no picture", "deskhand clipboard get"
            )
        data = await asyncio.to_thread(_converted, data, format, "what the clipboard holds")
        content.image = str(files.save(call.caller, image, data, ".png"))
    return content


@command(
    name="clipboard set",
    effect="changes",
    aliases=["clipboard write", "clipboard-set"],
    example='clipboard set "hello"',
    text=_held_text,
)
async def set_(
    call: Call,
    text: Annotated[str | None, Arg("literal text, in any script")] = None,
    *,
    stdin: Annotated[bool, Arg("read the text from standard input")] = False,
    image: Annotated[str | None, Arg("the picture in this file", metavar="PATH")] = None,
    file: Annotated[
        Sequence[str], Arg("a file, as a file manager copies it; may be repeated", metavar="PATH")
    ] = (),
) -> Held:
    """Put text, a picture or files on the clipboard, to stay until something else is copied.

    It takes no secret, since any program can read the clipboard: use `type --secret`.
    """
    if [text is not None, stdin, image is not None, bool(file)].count(True) != 1:
        raise DeskhandError(
            "usage",
            "give one of TEXT, --stdin, --image and --file",
            "deskhand clipboard set --help",
        )
    if image is not None:
        data = await asyncio.to_thread(_converted, _load(call, image), "PNG", quote(image))
        return await _write(call, {_PNG: data})
    if file:
        paths = [files.existing(call.caller, it) for it in file]
        uris = "".join(f"{path.as_uri()}\r\n" for path in paths).encode()
        return await _write(call, {_FILES: uris, TEXT: b"\n".join(map(bytes, paths))})
    text = await read_text(call.caller) if text is None else text
    call.session.secrets.keep_off_clipboard(text)
    return await _write(call, {TEXT: text.encode()})


@command(
    name="clipboard clear",
    effect="changes",
    aliases=["clipboard-clear"],
    example="clipboard clear",
    text=_held_text,
)
async def clear(call: Call) -> Held:
    """Empty the clipboard."""
    return await _write(call, {})


@command(name="clipboard copy", effect="action", example="clipboard copy", text=_content_text)
async def copy(call: Call) -> Content:
    """Copy what is selected in the current window, and show it."""

    async def run(act: Act) -> Goal:
        await focus.return_to_filled(act)
        await act.send.device()
        focused = (await act.watch.look()) and act.watch.now.focused
        if focused and (
            "password" in focused.states or call.session.secrets.is_in(focused.value or "")
        ):
            raise DeskhandError(
                "denied", f"{act.describe(focused)} holds a secret", "deskhand focus TARGET"
            )
        async with _clipboard(call).watch() as copied:
            await keys.press_clipboard_key(act, "c")
            with contextlib.suppress(TimeoutError):
                await in_time(copied.wait(), call.options.timeout_or(_COPY_LIMIT))
        if not copied.is_set():
            raise DeskhandError(
                "no_effect", "the app copied nothing; is anything selected?", "deskhand select-all"
            )
        return NoGoal()

    await perform(call, None, Action(run, reports=False, sends_keys=True))
    return await get(call)


@command(
    name="clipboard paste", effect="action", example="clipboard paste", text=lines.outcome("pasted")
)
async def paste(call: Call, *, into: Into = None) -> Outcome:
    """Paste what is on the clipboard, of whatever kind, at the current window's focus."""
    if not await _clipboard(call).formats():
        raise DeskhandError("not_found", "the clipboard is empty", "deskhand clipboard set TEXT")
    return await perform(
        call, into, Action(writing.paste_clipboard, writing.EDITABLE, sends_keys=True)
    )


async def _write(call: Call, content: dict[str, bytes]) -> Held:
    clipboard = _clipboard(call)
    await clipboard.write(content)
    main = next(iter(content), None)
    if await clipboard.read(main) != content[main] if main else await clipboard.formats():
        raise DeskhandError(
            "no_effect",
            "another program put something else on the clipboard at once",
            "deskhand clipboard get",
            delivered="yes",
        )
    return Held(list(content), len(content[main]) if main else 0)


def _paths(uris: bytes) -> list[str]:
    paths = []
    for line in uris.decode(errors="replace").splitlines():
        with contextlib.suppress(ValueError):
            if (uri := urlsplit(line)).scheme == "file" and uri.netloc in ("", "localhost"):
                path = unquote_to_bytes(uri.path).decode(errors="replace")
                # A drive's letter comes after the slash.
                paths.append(path[1:].replace("/", "\\") if sys.platform == "win32" else path)
    return paths


def _load(call: Call, name: str) -> bytes:
    path = files.existing(call.caller, name)
    if not path.is_file() or not os.access(path, os.R_OK):
        raise DeskhandError(
            "usage", f"{quote(name)} is no file that can be read", "give the path of a picture"
        )
    check_size(quote(name), path.stat().st_size, MOST_INPUT, "bytes")
    return path.read_bytes()


def _converted(data: bytes, format: str, what: str) -> bytes:
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data), formats=_READABLE) as image:
            image.load()
            if image.format == format:
                return data
            file = io.BytesIO()
            image.convert("RGBA" if format == "PNG" else "RGB").save(file, format)
            return file.getvalue()
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise DeskhandError(
            "usage",
            f"{what} is damaged, too large or none of: {', '.join(_READABLE)}",
            "convert it to PNG first",
        ) from None
