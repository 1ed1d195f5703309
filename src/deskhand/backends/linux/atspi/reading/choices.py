"""What each drop-down has been set to."""

import asyncio
from collections.abc import Sequence
from typing import Any

from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Call, Gateway
from deskhand.backends.linux.atspi.link.protocol import Ref, Role, State
from deskhand.backends.linux.atspi.pages import page_choices
from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.linux.atspi.raw import Raw, is_object, state_bits


async def read(gateway: Gateway, toolkit: Toolkit, raws: Sequence[Raw]) -> None:
    """A drop-down's choice is what is selected in its list, which is hidden while it is closed."""
    if toolkit.has_option_menus:
        raws = await _without_option_menus(gateway, raws)
    holders = [raw.ref for raw in raws]
    chosen: list[Any]
    if toolkit.crashes_on_selection:
        search = protocol.matching(State.SELECTED, most=1, deep=True)
        matches = await gateway.ask([(holder, *search) for holder in holders])
        chosen = [refs[0] if refs else None for refs in matches]
    else:
        if toolkit.picks_showing:
            lists = await gateway.ask([(holder, protocol.GET_CHILD, 0) for holder in holders])
            holders = [it if is_object(it) else own for own, it in zip(holders, lists, strict=True)]
        chosen = await gateway.ask([(holder, protocol.SELECTED_CHILD, 0) for holder in holders])
        for at, raw in enumerate(raws):
            if raw.in_page and toolkit.forgets_choices and not is_object(chosen[at]):
                chosen[at] = await _option_by_number(gateway, raw, holders[at]) or chosen[at]
    for raw, option in zip(raws, chosen, strict=True):
        raw.has_no_choice = option is not None and not is_object(option)
    # A drop-down that a page has made out of plain elements has no list, and shows its choice.
    asked: list[tuple[Raw, Call]] = [
        (raw, (option, protocol.NAME) if is_object(option) else (raw.ref, protocol.GET_TEXT, 0, -1))
        for raw, option in zip(raws, chosen, strict=True)
        if is_object(option) or raw.in_page or toolkit.forgets_choices
    ]
    answers = await gateway.ask([call for _, call in asked])
    for (raw, _), text in zip(asked, answers, strict=True):
        raw.text = (text or "").replace(protocol.EMBEDDED, "")
    nested = (raw for (raw, _), text in zip(asked, answers, strict=True) if text and not raw.text)
    await asyncio.gather(*(page_choices.read(gateway, raw) for raw in nested if raw.in_page))
    if toolkit.names_popup_by_choice:
        await _named_popups(gateway, [it for it in raws if not it.text])
    for raw in raws if toolkit.names_combo_by_value else ():
        if raw.in_page:
            raw.text = await _marked_option(gateway, raw)
    if toolkit.names_combo_by_value:
        # Where the choice is in a submenu, what is selected is only its heading.
        unlike = [(raw, call[0]) for raw, call in asked if raw.name and raw.name != raw.text]
        kinds = await gateway.ask([(option, protocol.GET_ROLE) for _, option in unlike])
        for (raw, _), role in zip(unlike, kinds, strict=True):
            raw.text = raw.name if role == Role.MENU else raw.text


async def _named_popups(gateway: Gateway, raws: Sequence[Raw]) -> None:
    """Such a drop-down makes its options only when it is opened."""
    popups = await gateway.ask([(raw.ref, protocol.GET_CHILD, 0) for raw in raws])
    pairs = [(raw, it) for raw, it in zip(raws, popups, strict=True) if is_object(it)]
    facts = (protocol.GET_ROLE, protocol.NAME)
    told = await gateway.ask([(popup, fact) for _, popup in pairs for fact in facts])
    for (raw, _), role, name in zip(pairs, told[::2], told[1::2], strict=True):
        if role == Role.MENU and name and name != raw.name:
            raw.text, raw.has_no_choice = name, False


async def _option_by_number(gateway: Gateway, raw: Raw, holder: Ref) -> Ref | None:
    """A drop-down tells which of its options it shows as if that were its own place in a set."""
    told = await gateway.one(raw.ref, protocol.GET_ATTRIBUTES) or {}
    if told.get("tag") != "select" or not (number := int(told.get("posinset", 0))):
        return None
    options = await gateway.one(holder, *protocol.matching(State.SELECTABLE, deep=True)) or []
    return options[number - 1] if number <= len(options) == int(told.get("setsize", 0)) else None


async def _without_option_menus(gateway: Gateway, raws: Sequence[Raw]) -> list[Raw]:
    """Those tell their choice as their text, and log an error if asked what is selected."""
    told = await gateway.ask([(raw.ref, protocol.GET_INTERFACES) for raw in raws])
    wanted = protocol.SELECTED_CHILD.interface
    menus = [raw for raw, it in zip(raws, told, strict=True) if wanted not in (it or ())]
    answers = await gateway.ask([(raw.ref, protocol.GET_TEXT, 0, -1) for raw in menus])
    for raw, text in zip(menus, answers, strict=True):
        raw.text = text
    return [raw for raw in raws if raw not in menus]


async def _marked_option(gateway: Gateway, raw: Raw) -> str:
    """QtWebEngine tells a drop-down's choice only by that option's state."""
    holder = await gateway.one(raw.ref, protocol.GET_CHILD, 0)
    options = await gateway.one(holder, protocol.GET_CHILDREN) or [] if is_object(holder) else []
    states = await gateway.ask([(it, protocol.GET_STATE) for it in options])
    marked = [
        it for it, told in zip(options, states, strict=True) if state_bits(told) & State.SELECTED
    ]
    return "".join(filter(None, await gateway.ask([(it, protocol.NAME) for it in marked[:1]])))
