"""Prunes a tree to what a person sees: no wrappers, and nothing said twice.

It fills in `whole`, `parent` and `children`, and gives names to what has none. A node that is
pruned away gets, as its `parent`, the nearest one that stays.
"""

from deskhand.model import roles
from deskhand.model.native import Node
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
_WORTH_A_TOOLTIP = roles.FIELDS | roles.TOGGLES | {"button", "link", "tab"}
_LONGEST_TOOLTIP = 80


def plain(name: str) -> str:
    """A name as it is compared: no case, no padding, and no trailing colon or dots."""
    words = " ".join(name.split()).casefold()
    return words.removesuffix("...").removesuffix("…").removesuffix(":").rstrip() or words


def prune(root: Node) -> list[Node]:
    """Prune in place, and return every node, pruned or not, in reading order."""
    everything = list(root.walk_parts())
    # What each node comes to: itself, what it holds, or nothing.
    remains: dict[Node, list[Node]] = {}
    for node in reversed(everything):
        children = []
        for part in node.parts:
            part.whole = node
            children += remains.pop(part)
        node.children = _without_echoes(node, children) if children else children
        remains[node] = [node] if node is root else _remains(node)
    staying = set(root.walk())
    for node in everything[1:]:
        assert node.whole
        node.parent = node.whole if node.whole in staying else node.whole.parent
    for node in staying:
        for child in node.children:
            child.parent = node
    for node in everything:
        if node.omitted and node not in staying and node.parent:
            node.parent.omitted, node.omitted = node.parent.omitted + node.omitted, 0
    return everything


def _remains(node: Node) -> list[Node]:
    role = node.role
    if role in _NEVER:
        return []
    if role in roles.FIELDS:
        _fold_field(node)
    elif role in _LABELLED_WITHIN and node.children:
        _fold_label(node)
    elif role == "menu":
        items = (it for it in node.children if it.role != "text" or it.name != node.name)
        node.children = [it for child in items for it in _opened(node, child)]
    if not node.name and role in _WORTH_A_TOOLTIP and node.description:
        node.name = MASKING.get()(node.description)[:_LONGEST_TOOLTIP]
    children = node.children
    if role in _WRAPPERS:
        _lend_label(children)
        if not node.name or not (children or node.omitted):
            return children
        if len(children) == 1 and children[0].name == node.name and role != "document":
            return children
        node.role = "group" if role in ("generic", "paragraph") else role
    elif role == "cell" and not node.name and [it.role for it in children] == ["cell"]:
        # A grid's slot, and the tile in it.
        children[0].states |= node.states
        return children
    elif role == "tab" and children:
        return _tab_and_page(node)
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
        return bool(node.children)
    is_frame = node.role not in roles.CONTROLS or node.role == "menu"
    return is_frame and node.role not in roles.COLLECTIONS and not node.children


def _fold_field(field: Node) -> None:
    """A field is one thing, whatever it is made of. Only an open list of options stays."""
    if "password" in field.states:
        field.value = MASK if field.length else ""
    if field.role != "combobox":
        field.children = [child for child in field.children if child.role in roles.CONTROLS]
        if field.role != "textbox":
            field.children = []
        return
    told = bool(field.value) or any(child.role == "textbox" for child in field.children)
    for child in field.children:
        if child.floating:
            continue
        if child.role == "textbox":
            field.value = child.value
            field.name = field.name or child.name
        elif not told:
            # The choice comes last, after any title and explanation.
            said = (it.name for it in child.walk() if it.role in ("text", "button", "listitem"))
            field.value = next(
                reversed([it for it in said if it and it != field.name]), field.value
            )
        field.states |= child.states & {"focused"}
    field.children = [child for child in field.children if child.floating]


def _fold_label(node: Node) -> None:
    content = [child for child in node.children if child.role in _CONTENT and not child.children]
    said = " ".join(child.name for child in content if child.role == "text")
    if not node.name:
        if len(content) < len(node.children) and node.role in ("cell", "tab"):
            return
        node.name = said or " ".join(child.name for child in content)
    elif node.role == "tab":
        # What else is in a tab may be its page.
        content = [child for child in content if child.name == node.name]
    # Text that the name leaves out stays, such as the second line of a row.
    name = node.name.casefold()
    extra = node.role in roles.ITEMS or "expanded" in node.states
    node.children = [
        child
        for child in node.children
        if child not in content
        or (extra and child.role == "text" and child.name.casefold() not in name)
    ]


def _opened(menu: Node, child: Node) -> list[Node]:
    """An open menu holds its items, without the popup around them."""
    is_popup = child.role == "menu" and child.children and child.name in ("", menu.name)
    return child.children if is_popup else [child]


def _tab_and_page(tab: Node) -> list[Node]:
    # Some toolkits keep the page inside its tab, which then has no label when it is the only one.
    return [tab] if tab.name else tab.children


def _lend_label(children: list[Node]) -> None:
    """A box that holds only a word and a nameless field is that field with its label."""
    if len(children) == 2:
        label, field = children
        if label.role == "text" and field.role in roles.FIELDS | {"switch"} and not field.name:
            if "multiline" not in field.states:
                field.name = label.name
                del children[0]


def _without_echoes(node: Node, children: list[Node]) -> list[Node]:
    """Drop text that only repeats the name of what holds it, or of the field that it labels."""
    texts = [child for child in children if child.role == "text"]
    if not texts or node.role in _LABELLED_WITHIN:
        return children
    names = {plain(node.name)} if node.name and node.role in _WRAPPERS - {"document"} else set()
    labelled = roles.FIELDS | roles.TOGGLES | roles.COLLECTIONS | {"group", "progressbar"}
    names.update(plain(child.name) for child in children if child.role in labelled and child.name)
    if not names:
        return children
    return [it for it in children if it.role != "text" or plain(it.name) not in names] or children
