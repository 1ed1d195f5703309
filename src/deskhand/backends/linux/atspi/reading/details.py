"""Fetches what the objects that were kept still lack: labels, texts, numbers and the like."""

import asyncio
from collections.abc import Sequence

from deskhand.backends.linux.atspi import extents
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Gateway
from deskhand.backends.linux.atspi.link.protocol import Ref, Role, State
from deskhand.backends.linux.atspi.lists import calc, grids
from deskhand.backends.linux.atspi.pages import old_names, row_order
from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.linux.atspi.raw import Raw, is_object
from deskhand.backends.linux.atspi.reading import canvases, choices, gaps, order
from deskhand.backends.linux.atspi.text import label_links, texts
from deskhand.backends.seam.reading import Scope
from deskhand.model import roles

_NUMERIC = frozenset({"slider", "spinbutton", "progressbar"})
_TYPED = frozenset({"textbox", "spinbutton", "terminal"})
_LABELLED = roles.FIELDS | roles.COLLECTIONS | {"switch", "progressbar"}
_DESCRIBED = roles.FIELDS | roles.TOGGLES | {"button", "link", "image", "tab"}
_PANES = (Role.INTERNAL_FRAME, Role.NOTIFICATION, Role.ALERT)
_PROSE = frozenset({"paragraph", "text", "heading"})
_INLINE = _PROSE | roles.ITEMS | {"generic", "group", "document", "form", "region", "article"}
_INLINE |= {"dialog", "alert", "status", "tooltip"}


async def complete(gateway: Gateway, toolkit: Toolkit, raws: Sequence[Raw], scope: Scope) -> None:
    await label_links.describe(gateway, [it for it in raws if label_links.is_one(it, toolkit)])
    labelled, described, typed, prose, numeric, drop_downs = [], [], [], [], [], []
    toggles: list[Raw] = []
    blank: list[Raw] = []
    buttons = [raw for raw in raws if toolkit.needs_attributes(raw)]
    for raw in raws:
        role = toolkit.role(raw)
        if toolkit.hides_toggles and _may_toggle(raw):
            toggles.append(raw)
            role = "switch" if role == "button" else role
        by_value = role == "combobox" and toolkit.names_combo_by_value
        nameless = by_value or not raw.name or toolkit.makes_up_names
        is_related = raw.role == Role.MENU_ITEM and toolkit.relates_menus
        if is_related or (role in _LABELLED and (by_value or not raw.name)):
            labelled.append(raw)
        is_described = (role in _DESCRIBED and nameless) or toolkit.needs_description(raw)
        if raw.description is None and is_described:
            described.append(raw)
        if canvases.may_be_one(raw, role, toolkit):
            blank.append(raw)
        if role in _NUMERIC:
            numeric.append(raw)
        if (
            role in _TYPED
            or (role == "combobox" and raw.states & State.EDITABLE)
            or toolkit.may_be_blank(raw)
        ):
            typed.append(raw)
        elif role == "combobox":
            drop_downs.append(raw)
        elif _holds_prose(raw, role, toolkit):
            prose.append(raw)
    unsorted = [raw for raw in raws if toolkit.lists_out_of_order and order.is_free(raw)]
    sortable = (it for raw in unsorted for it in raw.children if not toolkit.has_no_place(it))
    shown = (raw for raw in raws if (scope.bounds and not raw.away) or toolkit.needs_place(raw))
    placed = list(dict.fromkeys([*shown, *sortable, *blank]))
    jobs = (
        (_labels, labelled),
        (_descriptions, described),
        (texts.read_fields, typed),
        (texts.read_prose, prose),
        (_numbers, numeric),
        (choices.read, drop_downs),
        (_toggles, toggles),
        (_kinds_of_button, buttons),
        (measure, [raw for raw in placed if not raw.extents or _is_astray(raw, toolkit)]),
        (old_names.renew, raws if toolkit.keeps_old_names else ()),
        (_ids, raws if scope.ids else ()),
    )
    await asyncio.gather(*(job(gateway, toolkit, subjects) for job, subjects in jobs if subjects))
    if parts := [it for it in numeric if is_date_part(it, toolkit)]:
        await _date_parts(gateway, parts)
    if toolkit.keeps_old_numbers and (fields := [it for it in numeric if it.text is not None]):
        await _number_fields(gateway, fields)
    for raw in prose:
        if raw.position and raw.text and raw.states & State.FOCUSED:
            await calc.drop_stale_text(gateway, raw)
    await _drop_stale_focus(gateway, raws)
    if toolkit.tells_only_active_part:
        _drop_focus_of_page(raws)
    for raw in unsorted:
        order.arrange(raw)
    if tables := [it for it in raws if it.in_page and it.role == Role.TABLE]:
        await row_order.arrange(gateway, toolkit, tables)
    if scope.gaps:
        await gaps.mark(gateway, toolkit, raws)


def _is_astray(raw: Raw, toolkit: Toolkit) -> bool:
    """Whether the place that the walk was told needs a correction."""
    return bool(toolkit.island(raw)) or toolkit.borrows_place(raw)


async def _drop_stale_focus(gateway: Gateway, raws: Sequence[Raw]) -> None:
    """A paragraph in a new table of Writer's may go on claiming it when the caret has left."""
    claiming = (it for it in raws if it.states & State.FOCUSED and it.role == Role.PARAGRAPH)
    doubted = [it for it in claiming if it.ancestor(Role.TABLE) and it.ancestor(Role.DOCUMENT_TEXT)]
    carets = await gateway.ask([(raw.ref, protocol.CARET) for raw in doubted])
    for raw, caret in zip(doubted, carets, strict=True):
        raw.states &= ~State.FOCUSED if caret == -1 else raw.states


def _drop_focus_of_page(raws: Sequence[Raw]) -> None:
    """One of its fields may go on claiming it when the browser's own has it."""
    claiming = [it for it in raws if it.states & State.FOCUSED]
    if any(it.role == Role.ENTRY and not it.in_page for it in claiming):
        for raw in claiming:
            raw.states &= ~State.FOCUSED if raw.in_page else raw.states


def is_date_part(raw: Raw, toolkit: Toolkit) -> bool:
    is_hidden = toolkit.hides_date_parts and raw.role == Role.SPIN_BUTTON
    return is_hidden and raw.ancestor(Role.DATE_EDITOR) is not None


async def _date_parts(gateway: Gateway, raws: Sequence[Raw]) -> None:
    """An empty one has the number 0, as the minutes of a full hour have, and PM has 2."""
    answers = await gateway.ask([(raw.ref, protocol.GET_ATTRIBUTES) for raw in raws])
    for raw, told in zip(raws, answers, strict=True):
        if (shown := (told or {}).get("valuetext", "")) == "0":
            raw.text, raw.number = "", None
        elif not shown.isdecimal():
            raw.text = shown


async def _number_fields(gateway: Gateway, raws: Sequence[Raw]) -> None:
    answers = await gateway.ask([(raw.ref, protocol.GET_ATTRIBUTES) for raw in raws])
    for raw, told in zip(raws, answers, strict=True):
        if told and told.get("text-input-type") == "number":
            raw.text = told.get("valuetext", "")


def _may_toggle(raw: Raw) -> bool:
    if raw.role == Role.TABLE_CELL:
        return not raw.name and not raw.children
    return raw.role == Role.TOGGLE_BUTTON and not raw.children


async def _toggles(gateway: Gateway, _: Toolkit, raws: Sequence[Raw]) -> None:
    answers = await gateway.ask([(raw.ref, protocol.ACTION_NAME, 0) for raw in raws])
    for raw, action in zip(raws, answers, strict=True):
        raw.toggles = action == "toggle"


async def _kinds_of_button(gateway: Gateway, _: Toolkit, raws: Sequence[Raw]) -> None:
    answers = await gateway.ask([(raw.ref, protocol.GET_ATTRIBUTES) for raw in raws])
    for raw, told in zip(raws, answers, strict=True):
        if (told or {}).get("xml-roles") == "switch":
            raw.role = Role.SWITCH
        raw.toggles = (told or {}).get("pressed") in ("true", "false", "mixed")


def _holds_prose(raw: Raw, role: str, toolkit: Toolkit) -> bool:
    if raw.position and raw.parent and grids.is_sheet(raw.parent):
        return True
    if raw.role == Role.PAGE or toolkit.needs_text(raw):
        return True
    if toolkit.inline_text:
        # Thunderbird's own panes and notices are pages in all but their role.
        is_in_pane = raw.role == Role.SECTION and (not raw.children or bool(raw.ancestor(*_PANES)))
        if role in ("link", "button") and raw.in_page:
            return any(it.role != Role.IMAGE for it in raw.children)
        return role in _INLINE and (raw.in_page or role in _PROSE or is_in_pane)
    is_icon = raw.role == Role.ICON and role in roles.ITEMS
    return (role in _PROSE or is_icon) and not raw.name and not raw.children


async def _labels(gateway: Gateway, toolkit: Toolkit, raws: Sequence[Raw]) -> None:
    hidden = {raw: at for raw in raws if (at := toolkit.stand_in_of(raw)) is not None}
    refs = await gateway.ask([(raw.ref, protocol.GET_CHILD, at) for raw, at in hidden.items()])
    labelled = {raw: ref for raw, ref in zip(hidden, refs, strict=True) if is_object(ref)}
    answers = await gateway.ask([(labelled.get(it, it.ref), protocol.GET_RELATIONS) for it in raws])
    pairs: list[tuple[Raw, Ref]] = []
    for raw, answer in zip(raws, answers, strict=True):
        relations = dict(answer or ())
        raw.controls = protocol.CONTROLLER_FOR in relations
        pairs += ((raw, it) for it in relations.get(protocol.LABELLED_BY, ())[:1] if is_object(it))
    names = await gateway.ask([(label, protocol.NAME) for _, label in pairs])
    for (raw, label), name in zip(pairs, names, strict=True):
        # In GTK 4 a label that is only there for show has text, and no name.
        raw.label = name or await gateway.one(label, protocol.GET_TEXT, 0, -1) or ""


async def _descriptions(gateway: Gateway, _: Toolkit, raws: Sequence[Raw]) -> None:
    answers = await gateway.ask([(raw.ref, protocol.DESCRIPTION) for raw in raws])
    for raw, description in zip(raws, answers, strict=True):
        raw.description = description


async def _numbers(gateway: Gateway, _: Toolkit, raws: Sequence[Raw]) -> None:
    answers = await gateway.ask([(raw.ref, protocol.VALUE) for raw in raws])
    for raw, number in zip(raws, answers, strict=True):
        raw.number = number


async def measure(gateway: Gateway, toolkit: Toolkit, raws: Sequence[Raw]) -> None:
    for raw, place in zip(raws, await extents.of(gateway, toolkit, raws), strict=True):
        raw.extents = place


async def _ids(gateway: Gateway, _: Toolkit, raws: Sequence[Raw]) -> None:
    answers = await gateway.ask(
        [
            (raw.ref, protocol.GET_ATTRIBUTES if raw.in_page else protocol.ACCESSIBLE_ID)
            for raw in raws
        ]
    )
    for raw, answer in zip(raws, answers, strict=True):
        raw.id = (answer.get("id") if isinstance(answer, dict) else answer) or None
