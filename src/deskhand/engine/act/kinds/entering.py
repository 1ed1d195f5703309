"""Making keys go to a document, which a selection by a call does not do."""

from deskhand.engine.act import keys
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import judge
from deskhand.engine.find import texts
from deskhand.model.native import Node

_OPEN_LIMIT = 1.5


async def enter_document(act: Act, node: Node) -> None:
    """For one of its paragraphs, also into the shape that this is in."""
    if (document := texts.around(node)).role != "document":
        return
    holder = act.watch.now.focused
    if not texts.is_comment(node) and act.send.may_input:
        if any("focused" in it.states and texts.is_comment(it) for it in act.watch.now.nodes):
            # It keeps the keys, wherever a call puts the caret.
            await keys.press(act, "escape")
            await act.watch.finish_settling()
    if holder and all(it.key != document.key for it in (holder, *holder.ancestors())):
        body = (await act.watch.texts.before(act.view, document)).body
        if not await act.send.by_route(body.route, document, body.take_focus):
            if not await _by_keys_to_edit(act, document):
                await act.send.anyway(document, lambda it: it.focus(document))
    if node is not document and act.send.may_input:
        await _open_shape(act, node)


async def _open_shape(act: Act, paragraph: Node) -> None:
    """A call that puts the caret into an empty placeholder would make text of its prompt."""
    shape = paragraph.whole
    if not shape or not act.call.of(paragraph).controls.keys_to_edit(paragraph):
        return

    async def is_open() -> bool:
        fresh = await act.watch.current(shape)
        return fresh is not None and any(map(judge.has_focus, fresh.parts))

    await act.send.device()
    if not await is_open() and await act.send.anyway(shape, lambda it: it.focus(shape)):
        await _by_keys_to_edit(act, paragraph)
        await act.watch.settle(is_open, _OPEN_LIMIT)


async def _by_keys_to_edit(act: Act, node: Node) -> bool:
    chords = act.call.of(node).controls.keys_to_edit(node)
    return bool(chords) and act.send.may_input and await keys.press(act, *chords)
