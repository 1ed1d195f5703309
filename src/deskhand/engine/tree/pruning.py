"""Makes the nodes of a reading from a backend's drafts, pruned to what a person sees.

There are no wrappers, nothing is said twice, and what has no name gets one. A node that is pruned
away has, as its `parent`, the nearest one that stays. Only this module sets a node's fields, and
only before it hands the node out.
"""

from collections.abc import Hashable, Mapping

from msgspec.structs import force_setattr as _set

from deskhand.engine.tree import labels, sentences
from deskhand.model import roles
from deskhand.model.names import plain
from deskhand.model.native import Draft, Node
from deskhand.model.quoting import MASKING
from deskhand.model.secrets import MASK

_NEVER = frozenset({"separator", "scrollbar", "tooltip"})
# Worth a line only if they have a name.
_WRAPPERS = frozenset(
    {"generic", "group", "paragraph", "form", "region", "article", "tabpanel", "document"}
)
_CONTENT = frozenset({"text", "image"})
# These are named by what is written in them.
_LABELLED_WITHIN = (roles.CONTROLS - roles.FIELDS - {"row", "menu"}) | {"heading"}
_LABELLED_BESIDE = roles.FIELDS | roles.TOGGLES | roles.COLLECTIONS | {"group", "progressbar"}
_WORTH_A_TOOLTIP = roles.FIELDS | roles.TOGGLES | {"button", "link", "tab"}
_LONGEST_TOOLTIP = 80


def prune(top: Draft, long_values: Mapping[Hashable, str | None] | None = None) -> list[Node]:
    """Every node, pruned or not, in reading order."""
    everything: list[Node] = []
    # Each draft's node, and what that comes to: itself, what it holds, or nothing.
    made: dict[Draft, tuple[Node, list[Node]]] = {}
    drafts = list(top.walk_parts())
    bars = ([it for it in bar.parts if it.role == "tab"] for bar in drafts if bar.role == "tablist")
    # Some toolkits keep the page inside its tab, which has no label when it is the only one.
    in_bars = {tab for tabs in bars if len(tabs) > 1 for tab in tabs}
    for draft in reversed(drafts):
        if draft.parts:
            below = [made.pop(part) for part in draft.parts]
            node = draft.frozen(tuple([part for part, _ in below]))
            children = []
            for part, remains in below:
                _set(part, "whole", node)
                children += remains
            _set(node, "children", tuple(_without_echoes(node, children)))
        else:
            node = draft.frozen()
        if long_values and draft.key in long_values:
            _amend(node, value=long_values[draft.key], length=None)
        made[draft] = node, [node] if draft is top else _remains(node, draft in in_bars)
        everything.append(node)
    everything.reverse()
    staying = set(everything[0].walk())
    for node in everything[1:]:
        assert node.whole
        _set(node, "parent", node.whole if node.whole in staying else node.whole.parent)
    for node in staying:
        if node.placeholder and not node.name:
            _amend(node, name=MASKING.get()(node.placeholder), inferred="placeholder")
        for child in node.children:
            _set(child, "parent", node)
    for node in everything:
        if node.omitted and node not in staying and node.parent:
            _set(node.parent, "omitted", node.parent.omitted + node.omitted)
            _set(node, "omitted", 0)
    return everything


def inside(draft: Draft, parent: Node) -> Node:
    """A node that was read by itself, such as a cell or the item of a closed menu."""
    node = prune(draft)[0]
    _amend(node, parent=parent, whole=parent)
    return node


def in_place_of(draft: Draft, old: Node) -> Node:
    """An element that was read again by itself, where the old reading had it."""
    if old.whole is None:
        return prune(draft)[0]
    node = prune(Draft(None, "window", parts=[draft]))[1]
    _amend(node, parent=old.parent, whole=old.whole, bounds=old.bounds, id=old.id)
    # A name that was borrowed from a neighbour, or a role from its table, is not in this reading.
    if (not node.name or node.placeholder) and (old.value is not None or old.inferred):
        _amend(node, name=old.name, inferred=old.inferred)
    _amend(node, role=old.role if old.position else node.role)
    return node


def _amend(node: Node, **fields: object) -> None:
    for name, value in fields.items():
        _set(node, name, value)


def _remains(node: Node, is_in_bar: bool) -> list[Node]:
    role = node.role
    if role in _NEVER:
        return []
    if role in roles.FIELDS:
        _fold_field(node)
    elif role in _LABELLED_WITHIN and node.children:
        _fold_label(node)
    elif role == "menu":
        items = (it for it in node.children if it.role != "text" or it.name != node.name)
        _set(node, "children", tuple(it for child in items for it in _opened(node, child)))
    if not node.name and role in _WORTH_A_TOOLTIP and node.description:
        _amend(node, name=MASKING.get()(node.description)[:_LONGEST_TOOLTIP], inferred="tooltip")
    children = list(node.children)
    if role in _WRAPPERS:
        _lend_labels(node, children)
        if not node.is_paged and (not node.name or not (children or node.omitted)):
            return children
        if len(children) == 1 and children[0].name == node.name and role != "document":
            return children
        _set(node, "role", "group" if role in ("generic", "paragraph") else role)
    elif role == "cell" and not node.name and [it.role for it in children] == ["cell"]:
        # A grid's slot, and the tile in it.
        _set(children[0], "states", children[0].states | node.states)
        return children
    elif role == "tab" and children:
        return [node] if node.name or is_in_bar else children
    elif not node.name and node.value is None and _says_nothing(node):
        return children
    return [node]


def _says_nothing(node: Node) -> bool:
    """Whether a node with no name is better left to its children."""
    if node.role == "cell":
        return len(node.children) <= 1 and not node.checkable and not node.states - {"offscreen"}
    if node.role in _CONTENT or node.role == "heading":
        return True
    if node.role == "tablist":
        return not any(child.role == "tab" for child in node.children)
    if node.role == "canvas":
        return False
    is_frame = node.role not in roles.CONTROLS or node.role == "menu"
    return is_frame and node.role not in roles.COLLECTIONS and not node.children


def _fold_field(field: Node) -> None:
    """A field is one thing, whatever it is made of. Only an open list of options stays."""
    if "password" in field.states:
        _set(field, "value", None if field.length is None else MASK * bool(field.length))
    if field.gap == "embedded":
        return
    if field.role != "combobox":
        controls = (it for it in field.children if it.role in roles.CONTROLS)
        _set(field, "children", tuple(controls) if field.role == "textbox" else ())
        return
    told = bool(field.value) or any(child.role == "textbox" for child in field.children)
    for child in field.children:
        if child.floating:
            continue
        if child.role == "textbox":
            _amend(field, value=child.value, name=field.name or child.name)
        elif not told:
            # The choice comes last, after any title and explanation.
            said = (it.name for it in child.walk() if it.role in ("text", "button", "listitem"))
            choices = [it for it in said if it and it != field.name]
            _set(field, "value", choices[-1] if choices else field.value)
        _set(field, "states", field.states | (child.states & {"focused"}))
    _set(field, "children", tuple(child for child in field.children if child.floating))


def _fold_label(node: Node) -> None:
    content = [child for child in node.children if child.role in _CONTENT and not child.children]
    words = sentences.own_words(node)
    said = " ".join(sentences.joined(words, plainly=True).split())
    if any(it.verbatim for it in words) and node.name in ("", said):
        _set(node, "verbatim", sentences.joined(words))
    if node.name and words:
        _set(node, "name", sentences.marked(node.name, words))
    if not node.name:
        if len(content) < len(node.children) and node.role in ("cell", "tab"):
            return
        _set(node, "name", said or " ".join(child.name for child in content))
        if node.name and not said and node.role not in roles.ITEMS:
            _set(node, "inferred", "icon")
    elif node.role == "tab":
        # What else is in a tab may be its page.
        content = [child for child in content if child.name == node.name]
    # Text that the name leaves out stays, such as the second line of a row.
    name = node.name.casefold()
    extra = node.role in roles.ITEMS or "expanded" in node.states
    texts = (it for it in content if it.role == "text" and (extra or _is_more(node, it)))
    folded = set(content).difference(it for it in texts if it.name.casefold() not in name)
    _set(node, "children", tuple(it for it in node.children if it not in folded))


def _is_more(link: Node, words: Node) -> bool:
    """A page may name a link apart from what it shows. One word is likely the name of an icon."""
    return link.role == "link" and (" " in words.name or any(map(str.isdigit, words.name)))


def _opened(menu: Node, child: Node) -> list[Node]:
    """An open menu holds its items, without the popup around them."""
    is_popup = child.role == "menu" and child.children and child.name in ("", menu.name)
    return list(child.children) if is_popup else [child]


def _lend_labels(box: Node, children: list[Node]) -> None:
    for label, control in labels.pairs(children):
        _amend(control, name=label.name, inferred="beside")
        if not _shows_without(label, control):
            children.remove(label)
            _set(box, "children", tuple(children))


def _shows_without(label: Node, control: Node) -> bool:
    """A reading of the screen alone has such a label, so a wider one must keep it too."""
    return "offscreen" in control.states and "offscreen" not in label.states


def _without_echoes(node: Node, children: list[Node]) -> list[Node]:
    """Drop text that only repeats the name of what holds it, or of the field that it labels."""
    texts = [child for child in children if child.role == "text"]
    if not texts or node.role in _LABELLED_WITHIN:
        return children
    named = [it for it in children if it.role in _LABELLED_BESIDE]
    named += [node] if node.role in _WRAPPERS - {"document"} else []
    named.sort(key=lambda it: "offscreen" not in it.states)
    if not (by_name := {plain(it.name): it for it in named if it.name}):
        return children
    in_sentences = {it for run in sentences.among(children) for it in run}
    pairs = ((it, by_name.get(plain(it.name))) for it in texts if it not in in_sentences)
    echoes = {text for text, namesake in pairs if namesake and not _shows_without(text, namesake)}
    return [it for it in children if it not in echoes] or children
