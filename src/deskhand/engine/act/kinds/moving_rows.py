"""A page that sorts or filters its rows at each key may hand the focused field to another row."""

from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import comparing
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Node


def may_move(act: Act, field: Node) -> bool:
    is_on_page = any(it.role == "document" for it in field.ancestors())
    is_plain = not field.shares_text and "password" not in field.states
    return is_on_page and is_plain and act.view.identities.row_of(field) is not None


async def has_moved(act: Act, field: Node, value: str, typed: str) -> bool:
    """Whether the field, which holds `value` after `typed` was sent to it, is another row's."""
    if not (row := act.view.identities.row_of(field)) or not may_move(act, field):
        return False
    if value == typed or comparing.is_inserted(field.value or "", value, typed):
        return False
    others = (it for it in (row.parent or row).walk() if it is not field and it.role == field.role)
    is_anothers = value not in ("", field.value) and any(it.value == value for it in others)
    is_foreign = not comparing.reformatting(value, typed) and not value.startswith(typed)
    if is_anothers == is_foreign:
        return is_anothers
    # One of the two signs may be chance, as may a change in the row's words, such as of a sum.
    await act.watch.look()
    if not (fresh := act.watch.now.by_key.get(field.key)):
        return False
    then, now = act.view.identities.of(field, False), act.watch.now.identities.of(fresh, False)
    return not then.row._replace(values=()).fits(now.row._replace(values=()))


def refusal(act: Act, field: Node, typed: int) -> DeskhandError:
    message = f"the page moved its rows after {typed} keys, and {act.describe(field)} is another's"
    hint = "find the row's field again, and use `select-all` and `paste`, which is one change"
    return DeskhandError("no_effect", message, hint, typed=typed)
