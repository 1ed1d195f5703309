"""Finds names for controls that have none. Nothing is asked about a control that has one."""

import re
from collections.abc import Sequence

from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.protocol import EMBEDDED, Role, State
from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.backends.linux.atspi.reading import page_labels
from deskhand.model import roles
from deskhand.model.icons import icon_name

_NAMED = roles.FIELDS | roles.TOGGLES | {"button", "link"}
_WRAPPERS = (Role.PANEL, Role.FILLER, Role.SECTION)
_MOST_WRAPPERS = 2
# A tooltip goes on to explain what it has named.
_EXPLANATION = re.compile(r": |\n|  ")


async def infer(app: App, toolkit: Toolkit, raws: Sequence[Raw]) -> None:
    unnamed = [it for it in raws if not (it.label or it.description or toolkit.has_own_name(it))]
    fields = (it for it in unnamed if it.role in (Role.TEXT, Role.ENTRY) and not it.in_page)
    await _placeholders(app, [it for it in fields if _needs_name(it, toolkit.role(it))])
    unnamed = [it for it in unnamed if not it.name]
    if not (controls := [it for it in unnamed if _needs_name(it, toolkit.role(it))]):
        return
    await page_labels.infer(app, [it for it in controls if _is_on_page(it)])
    await _from_wrappers(app, [it for it in controls if not _is_on_page(it)])
    pressed = (it for it in controls if toolkit.role(it) in ("button", "link"))
    await _from_icons(app, [it for it in pressed if it.in_page and not it.inferred])


def _needs_name(raw: Raw, role: str) -> bool:
    if role not in _NAMED or not raw.parent or raw.parent.role == Role.COMBO_BOX:
        return False
    if role in roles.FIELDS:
        return _is_on_page(raw) or not raw.states & State.MULTI_LINE
    said = (it.name or (it.text or "").strip(EMBEDDED) for it in (raw, *raw.descendants()))
    return not any(said)


def _is_on_page(raw: Raw) -> bool:
    return raw.parent is not None and raw.parent.role == Role.PAGE


async def _from_wrappers(app: App, controls: Sequence[Raw]) -> None:
    """The tooltip is often on a box that holds the control and nothing else."""
    pairs = [(raw, box) for raw in controls for box in _wrappers(raw)]
    unasked = [box for _, box in pairs if box.description is None]
    answers = await app.gateway.ask([(box.ref, protocol.DESCRIPTION) for box in unasked])
    for box, description in zip(unasked, answers, strict=True):
        box.description = description or ""
    for raw, box in pairs:
        if not raw.inferred and (tooltip := (box.description or "").strip()):
            raw.inferred = "tooltip", _EXPLANATION.split(tooltip)[0]


def _wrappers(raw: Raw) -> list[Raw]:
    found: list[Raw] = []
    while (box := raw.parent) and box.role in _WRAPPERS and len(found) < _MOST_WRAPPERS:
        if len(box.children) != 1 or box.omitted:
            break
        found.append(raw := box)
    return found


async def _placeholders(app: App, fields: Sequence[Raw]) -> None:
    answers = await app.gateway.ask([(raw.ref, protocol.GET_ATTRIBUTES) for raw in fields])
    for raw, told in zip(fields, answers, strict=True):
        raw.placeholder = (told or {}).get("placeholder-text", "")


async def _from_icons(app: App, controls: Sequence[Raw]) -> None:
    pairs = [(raw, part) for raw in controls for part in (raw, *raw.children[:1])]
    answers = await app.gateway.ask([(part.ref, protocol.GET_ATTRIBUTES) for _, part in pairs])
    for (raw, _), told in zip(pairs, answers, strict=True):
        if told and (name := icon_name(told.get("class", ""), told.get("src", ""))):
            raw.inferred = "icon", name
