"""Which of the words in a box are the labels of its nameless controls, going by their order."""

from collections.abc import Sequence
from itertools import pairwise

from deskhand.model import roles
from deskhand.model.native import Node

_LONGEST = 60
_COLONS = (":", "\uff1a")
_FIELDS = roles.FIELDS | {"switch"}


def pairs(children: Sequence[Node]) -> list[tuple[Node, Node]]:
    """Each label, with its control."""
    if len(children) == 2 and _is_nameless(children[0]) and children[0].role in roles.TOGGLES:
        return [(children[1], children[0])] if _is_steady(children[1]) else []
    found = []
    for index, (label, control) in enumerate(pairwise(children)):
        # Where the labels come first and then the fields, the last is not that of the first.
        if label.role != "text" or not _is_nameless(control) or _follows_label(children, index):
            continue
        is_field = control.role in _FIELDS
        # Bare numbers are a readout, such as the pointer's place.
        if is_field and len(children) == 2 and any(map(str.isalpha, label.name)):
            found.append((label, control))
        elif label.name.endswith(_COLONS) and len(label.name) <= _LONGEST:
            # Without the colon, the words beside a button are more often what it would delete.
            if is_field or control.role in ("button", "checkbox"):
                found.append((label, control))
        elif (is_field or control.role == "checkbox") and _is_form(children):
            found.append((label, control))
    return found


def controls_beside(words: Node) -> list[Node]:
    """Those that a person may take them for the label of, though that is not sure."""
    row = words.parent.children if words.parent and words.role == "text" else ()
    if words not in row:
        return []
    at = row.index(words)
    before = (it for it in row[max(at - 1, 0) : at] if it.role in roles.TOGGLES)
    return [*before, *(it for it in row[at + 1 : at + 2] if it.role in roles.TOGGLES | _FIELDS)]


def _follows_label(children: Sequence[Node], index: int) -> bool:
    before = children[index - 1]
    return index > 0 and before.role == "text" and before.name.endswith(_COLONS)


def _is_nameless(node: Node) -> bool:
    return not node.name and not node.gap and "multiline" not in node.states


def _is_steady(label: Node) -> bool:
    """Words with a number in them may change, and a ref would go stale with its name."""
    is_short = label.role == "text" and len(label.name) <= _LONGEST
    return is_short and not any(map(str.isdigit, label.name))


def _is_form(children: Sequence[Node]) -> bool:
    """Whether it is nothing but a label and a control, over and over."""
    return len(children) % 2 == 0 and all(
        _is_steady(label) and control.role in roles.CONTROLS
        for label, control in zip(children[::2], children[1::2], strict=True)
    )
