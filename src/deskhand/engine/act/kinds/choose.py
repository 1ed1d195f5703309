"""Choosing among options: drop-downs, lists, tabs and groups of radio buttons."""

from collections.abc import Sequence
from functools import partial

from deskhand.backends.seam.elements import Actor
from deskhand.backends.seam.reading import Reach
from deskhand.engine.act import keys, read_back
from deskhand.engine.act.approach import scrolling
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import goals
from deskhand.engine.act.judging.goals import Goal, NoGoal
from deskhand.engine.act.kinds import form_fields, leaving, pointer, popups, toggle, writing
from deskhand.engine.act.kinds.focus import editor_of, return_to_filled, take_focus, takes_text
from deskhand.engine.content.tables import is_header
from deskhand.engine.find import paging
from deskhand.engine.tree.view import View
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.keys import parse_key
from deskhand.model.names import plain
from deskhand.model.native import Node
from deskhand.model.quoting import quote

HOLDERS = roles.COLLECTIONS | {"combobox", "tablist", "group", "radio"}
_OPTIONS = roles.ROWS | {"tab", "radio", "cell"}
_MOST_LISTED = 40
_DEEPEST = 4
_NEAR, _SLIVER = 32, 8
_CALL_PATIENCE = 1.0
_CHOSEN_ALREADY = goals.Untellable("it was chosen already, and others stay chosen beside it")


def one_named(options: Sequence[Node], name: str, holder: str, kind: str = "option") -> Node:
    found = _called(options, name)
    found = [it for it in found if it.name == name] or found
    if len(found) == 1:
        return found[0]
    if found:
        message = f"{holder} has {len(found)} entries named {quote(name)}"
        hint = "open it with deskhand click, and then click one by its ref"
        raise DeskhandError("ambiguous", message, hint)
    names = [option.name for option in options if option.name]
    near = sorted(names, key=lambda it: plain(name) not in plain(it))[:_MOST_LISTED]
    more = f", and {len(names) - len(near)} more" if len(names) > len(near) else ""
    there = f"it has {', '.join(map(quote, near))}{more}" if names else "it has none with a name"
    raise DeskhandError(
        "not_found",
        f"{holder} has no {kind} {quote(name)}; {there}",
        "give one of those names" if names else "deskhand screenshot",
        candidates=[{"name": it} for it in near],
    )


def _called(options: Sequence[Node], name: str) -> list[Node]:
    whole = [option for option in options if plain(option.name) == plain(name)]
    return whole or [it for it in options if plain(_title_of(it)) == plain(name)]


def _title_of(option: Node) -> str:
    """The option of a drop-down may be named after a line of explanation too."""
    texts = (it.name for it in option.walk_parts() if it.role == "text" and it.name)
    first = next(texts, "") if option.floating and option.role == "listitem" else ""
    return first if first and option.name.startswith(first) else option.name


async def select(act: Act, name: str) -> Goal:
    if act.node.role == "combobox":
        return await from_drop_down(act, act.node, name)
    holder = act.node.parent if act.node.role == "radio" and act.node.parent else act.node
    if holder.omitted:
        view = await act.call.session.look(act.frame, act.call.scope(Reach.EVERYTHING))
        holder = view.by_key.get(holder.key, holder)
    # Toolkits that show radio buttons as check boxes have only those to offer.
    options = [it for it in holder.walk() if it is not holder and it.role in _OPTIONS]
    options = options or [it for it in holder.walk() if it.role == "checkbox"]
    if holder.role == "tablist":
        # It may hold its pages too.
        options = [it for it in holder.children if it.role == "tab"] or options
    if not options and act.node.role not in roles.COLLECTIONS:
        raise act.fail("unsupported", "has nothing to choose from")
    if not _called(options, name):
        if found := await _seek(act, holder, name):
            holder, options = found
        elif holder.gap == "lost":
            ref = act.call.ref(act.view, act.node)
            hint = f"deskhand scroll down --on {ref} --screenshot, and then click X,Y --on {ref}"
            why = f"tells of no {quote(name)}, and has more items than it tells of"
            raise act.fail("not_found", why, hint, candidates=[{"name": it.name} for it in options])
    option = one_named(options, name, act.describe())
    if "disabled" in option.states:
        raise act.fail("disabled", f"has {quote(option.name)} disabled")
    if option.role in roles.TOGGLES:
        act.retarget(act.view.by_key.get(option.key, option))
        return await toggle.set_checked(act, True)
    if await _may_turn_off(act, option, holder):
        return goals.Untellable("it was selected already, and others stay selected beside it")
    return await _select_item(act, option, holder)


async def _may_turn_off(act: Act, option: Node, holder: Node) -> bool:
    """Where a page's script allows several, a click on a chosen one most often takes it away."""
    chosen = [it for it in holder.walk() if "selected" in it.states and it.role == option.role]
    if option not in chosen or len(chosen) == 1 or leaving.is_native(option):
        return False
    return not await act.call.of(option).controls.is_html_option(option)


async def select_several(act: Act, names: Sequence[str]) -> Goal:
    holder = act.node
    if holder.role not in roles.COLLECTIONS:
        raise act.fail("usage", "takes one option", "give only one")
    if holder.omitted:
        view = await act.call.session.look(act.frame, act.call.scope(Reach.EVERYTHING))
        holder = view.by_key.get(holder.key, holder)
    names = list(dict.fromkeys(names))
    options = [it for it in holder.walk() if it is not holder and it.role in _OPTIONS]
    # All are checked first, as far as they are known before the list is paged through.
    for name in names:
        if _called(options, name) or paging.is_lazy(holder) is False:
            if "disabled" in one_named(options, name, act.describe()).states:
                raise act.fail("disabled", f"has {quote(name)} disabled")
    items: list[Node] = []
    for name in names:
        if paging.is_lazy(holder) is not False:
            holder, options = await _seek(act, holder, name) or (holder, options)
        items.append(item := one_named(options, name, act.describe()))
        if len(items) == 1:
            await _select_item(act, item, holder)
        elif not await act.send.by_call(item, partial(_select_too, item)):
            await pointer.tap(act, item, modifiers=[parse_key("mod")])
    return goals.ChoseOnly(act.node, tuple(items))


async def _select_too(item: Node, actor: Actor) -> bool:
    return await actor.select_too(item)


async def _seek(act: Act, holder: Node, name: str) -> tuple[Node, list[Node]] | None:
    if holder.role not in roles.COLLECTIONS or paging.is_lazy(holder) is False:
        return None

    async def named(view: View) -> list[Node]:
        rows = view.by_key[holder.key].walk()
        return _called([it for it in rows if it.role in _OPTIONS], name)

    view = await paging.through(act.call, act.watch.activity, act.frame, holder, named)
    await act.watch.look()
    return (view.by_key[holder.key], await named(view)) if view else None


async def select_all(act: Act) -> Goal:
    node = act.node
    if node.role in roles.COLLECTIONS:
        return await _select_all_items(act)
    if node is not act.view.root:
        if node.role not in writing.EDITABLE | {"document"}:
            raise act.fail("unsupported", "has nothing to select")
        if node.role != "document":
            await take_focus(act, editor_of(node))
    else:
        await return_to_filled(act)
    await keys.press(act, "mod+a")
    return NoGoal()


async def _select_all_items(act: Act) -> Goal:
    node = act.node

    async def by_call() -> bool:
        return await act.send.by_call(node, lambda it: it.select_all(node))

    async def by_keys() -> bool:
        rows = (it for it in node.walk() if it.role in roles.ROWS and not is_header(it))
        await pointer.tap(act, next(rows, node))
        # A list in a web page takes only the first two, and some other lists only the last.
        return await keys.press(act, "home", "shift+end", "mod+a")

    return await read_back.pursue(act, goals.AllSelected(node), by_call, by_keys, repeatable=True)


async def _select_item(act: Act, option: Node, holder: Node) -> Goal:
    goal: Goal = goals.HasState(option, "selected")
    chosen = [it for it in holder.walk() if "selected" in it.states]
    if option in chosen and all(it is option or it is option.parent for it in chosen):
        return goal
    if chosen == [option.parent]:
        return goals.HasState(chosen[0], "selected")
    is_plain_row = not option.selectable and option.role != "tab"
    await scrolling.reveal(act, option, must=is_plain_row and act.send.may_point)
    if is_plain_row:
        goal = goals.Picked(option, act.watch.scene.contents)

    async def by_call() -> bool:
        if act.send.may_point and act.call.of(option).controls.is_chosen_by_click(option):
            return False
        if await act.send.by_call(option, lambda it: it.select(option)):
            return True
        return await act.send.by_call(option, lambda it: it.press(option), presses=True)

    by_pointer = partial(pointer.tap_or_select, act, option)
    return await read_back.pursue(act, goal, by_call, by_pointer, repeatable=True)


async def from_drop_down(act: Act, node: Node, name: str) -> Goal:
    goal = goals.Chose(node, name)
    if suggested := await _suggestions(act, node, name):
        return await _take_suggestion(act, node, name, suggested)
    if node.value == name:
        return goal
    # Some apps fill the list only when it is opened, so what is missing here may yet be there.
    offers = await _offers(act, node)
    is_nested = any(offers.values())
    known = [one_named([*offers], name, act.describe())] if is_nested else _called([*offers], name)
    headings = offers[known[0]] if len(known) == 1 else ()
    # A call would leave its list open.
    is_open = act.frame.popups and act.send.may_point and any(it.floating for it in node.children)
    if len(known) == 1 and not headings and not is_open and "disabled" not in known[0].states:
        # A page that puts its drop-down back has acted on the choice all the same.
        is_sure = await act.call.of(known[0]).controls.is_html_option(known[0])
        if await act.send.by_call(known[0], lambda it: it.select(known[0])):
            if is_sure or await read_back.meets(act, goal, _CALL_PATIENCE):
                return goal
            if act.frame.popups and not act.view.frame.popups:
                # It was a command, such as one for more options, and must not be chosen twice.
                return goals.Untellable("the app has answered by opening a list")
    try:
        option = await _opened_option(act, node, name, [*offers], headings)
        if _is_one_of_several(option, node) or _is_tag_already(option, node):
            # A click would take it away.
            await popups.close_popups(act)
            return _CHOSEN_ALREADY
        await pointer.tap(act, option)
    except DeskhandError as error:
        if error.code == "not_found" and takes_text(node) and not leaving.is_native(node):
            if typed := await _by_typing(act, node, name):
                return typed
        await popups.close_popups(act)
        raise
    goal = goals.Chose(node, name, title=_title_of(option))
    if node.gap == "field":
        await act.watch.settle(partial(popups.are_closed, act))
        return goals.Earlier(goal, await form_fields.read(act, node))
    if takes_text(node) and option.parent:
        goal = goals.Chose(node, name, tuple(it.name for it in option.parent.children))
    if not await read_back.meets(act, goal):
        await popups.close_popups(act)
    return goal


def _is_one_of_several(option: Node, drop_down: Node) -> bool:
    value, others = drop_down.value or "", option.parent.children if option.parent else ()
    pieces = set(value.split(", "))
    is_among = len(pieces) > 1 and option.name in pieces and pieces <= {it.name for it in others}
    return is_among and not leaving.is_native(option) and not _called(others, value)


def _is_tag_already(option: Node, field: Node) -> bool:
    """A field that takes several may show each as a tag beside itself."""
    if "selected" not in option.states or leaving.is_native(option) or not field.whole:
        return False
    tags = (it for it in field.whole.parts if it is not field and it.role in ("button", "listitem"))
    return any(it.name == option.name for it in tags)


async def _by_typing(act: Act, node: Node, name: str) -> Goal | None:
    """Some fields suggest nothing until they are typed in. On failure the text is put back."""
    field, suggested = editor_of(node), list[Node]()

    async def suggests() -> bool:
        now = act.watch.now.by_key.get(node.key)
        suggested[:] = await _suggestions(act, now, name) if now else []
        return bool(suggested)

    await take_focus(act, field)
    await writing.replace_all(act, field, name, False)
    if not await act.watch.settle(suggests, read_back.GOAL_LIMIT):
        await writing.replace_all(act, field, field.value or "", False)
        return None
    return await _take_suggestion(act, node, name, suggested)


async def _take_suggestion(act: Act, node: Node, name: str, suggested: list[Node]) -> Goal:
    if _is_tag_already(option := one_named(suggested, name, act.describe()), node):
        return _CHOSEN_ALREADY
    await pointer.tap(act, option)
    return goals.Chose(node, name, tuple(it.name for it in suggested))


async def _suggestions(act: Act, field: Node, name: str) -> list[Node]:
    """Those that a page shows next to the field, if one of them has the name."""
    if "expanded" not in field.states or not takes_text(field) or leaving.is_native(field):
        return []
    place = await act.locate(field)
    for holder in (it for it in act.watch.now.nodes if it.role == "list"):
        options = [it for it in holder.walk() if it.role in _OPTIONS]
        if place and _called(options, name) and (box := await act.locate(holder)):
            # The list that a script has put its own in place of is kept, with no width.
            if box.width > _SLIVER and box.overlap(place.grown(0, 0, _NEAR, _NEAR)):
                return options
    return []


async def _opened_option(
    act: Act, node: Node, name: str, offers: list[Node], headings: Sequence[str]
) -> Node:
    choices = [it for it in node.walk() if it.floating and it.name]
    choices = choices or await popups.open_popup(act, node)
    if not choices and offers:
        one_named(offers, name, act.describe())
        raise act.fail("no_effect", "did not open")
    for heading in headings:
        submenu = one_named([it for it in choices if it.role == "menu"], heading, act.describe())
        choices = list(submenu.children) or await popups.open_popup(act, submenu)
    choices = [it for it in choices if it.role != "menu"]
    if choices and (holder := choices[0].parent) and not _called(choices, name):
        # The list may have been read only as far as it shows, or while it was being filled.
        others = (it for it in act.watch.now.nodes if it.omitted and it.key != holder.key)
        scope = act.call.scope(Reach.EVERYTHING if holder.omitted else Reach.SCROLLED)
        scope = scope._replace(passed_over=frozenset(it.key for it in others))
        view = await act.call.session.look(act.frame, scope)
        holder = view.by_key.get(holder.key, holder)
        listed = [it for it in holder.children if it.role == choices[0].role]
        choices = listed if _called(listed, name) else choices
        if not _called(choices, name):
            _, choices = await _seek(act, holder, name) or (None, choices)
    option = one_named(choices, name, act.describe())
    if "disabled" in option.states:
        raise act.fail("disabled", f"has {quote(option.name)} disabled")
    return option


async def _offers(
    act: Act, holder: Node, above: tuple[str, ...] = ()
) -> dict[Node, tuple[str, ...]]:
    """Each option of a closed drop-down, with the headings of the submenus that it is in."""
    offers = {}
    for option in await popups.options_of(act, holder):
        if option.role != "menu":
            offers[option] = above
        elif len(above) < _DEEPEST:
            offers |= await _offers(act, option, (*above, option.name))
    return offers
