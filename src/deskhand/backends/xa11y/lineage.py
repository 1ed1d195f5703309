"""Which element of a new reading is which of the last one.

The library's elements cannot be compared, and their ids may be missing or shared. So an element
keeps its key only where one thing about it picks it out among its siblings, both then and now.
In doubt it gets a new key: a ref that goes stale costs a call, and one that strays does harm.
"""

import itertools
from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from deskhand.backends.xa11y.messages import Item

_keys = itertools.count(1)
_MUTE = frozenset({"static_text", "image", "group", "unknown"})
_ROWS = frozenset({"tree_item", "list_item", "table_cell"})
# These stay what they are when their titles change.
_RETITLED = frozenset({"web_area", "combo_box", "tab_group"})


def inherit(old: Item | None, new: Item) -> None:
    """Give keys to a reading, given that its root is the same element as `old`."""
    new.key = old.key if old else next(_keys)
    forebears = _pair(old.children, new.children) if old and old.children else {}
    for child in new.children:
        inherit(forebears.get(child), child)


def _pair(old: Sequence[Item], new: Sequence[Item]) -> dict[Item, Item]:
    pairs: dict[Item, Item] = {}
    taken: set[Item] = set()
    ids = _singles(old, _id), _singles(new, _id)

    def join(then: Item, now: Item) -> None:
        differ = _id(then) in ids[0] and _id(now) in ids[1] and then.id != now.id
        # Toolkits make the objects of rows anew each time they are asked for.
        differ = differ and not (now.role in _ROWS and now.name and now.name == then.name)
        if now not in pairs and then not in taken and not differ and _may_become(then, now):
            pairs[now] = then
            taken.add(then)

    for trait in (_id, _label, _wording, _content):
        if len(pairs) == min(len(old), len(new)):
            break
        before, after = _singles(old, trait), _singles(new, trait)
        for value, item in after.items():
            if value in before:
                join(before[value], item)
    # Places count only while nothing is seen to have come, gone or moved.
    if len(old) == len(new) and all(
        then.role == now.role and pairs.get(now, then) is then
        for then, now in zip(old, new, strict=True)
    ):
        for then, now in zip(old, new, strict=True):
            join(then, now)
    return pairs


def _may_become(then: Item, now: Item) -> bool:
    """The buttons of "Order 1" must not turn into those of "Order 3"."""
    if then.name == now.name or now.role in _RETITLED:
        return True
    return all(it.role in _MUTE for child in now.children for it in child.walk())


def _singles(items: Sequence[Item], trait: Callable[[Item], Hashable]) -> dict[Hashable, Item]:
    values = [trait(item) for item in items]
    counts = Counter(values)
    return {
        value: item
        for value, item in zip(values, items, strict=True)
        if value is not None and counts[value] == 1
    }


def _id(item: Item) -> Hashable:
    return (item.role, item.id) if item.id else None


def _label(item: Item) -> Hashable:
    return item.role, item.name


def _wording(item: Item) -> Hashable:
    return tuple(map(_label, item.walk()))


def _content(item: Item) -> Hashable:
    return tuple((it.role, it.name, it.value) for it in item.walk())
