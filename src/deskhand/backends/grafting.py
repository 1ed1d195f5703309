"""What the trees have in common that wrap another, and graft nodes of their own into it."""

from typing import Any, cast

from deskhand.backends.base import Tree
from deskhand.model.native import Node


class Grafting:
    """A call about a node from `source` goes to `grafts`, and any other to the inner tree."""

    def __init__(self, inner: Tree, source: str, grafts: Tree) -> None:
        self._inner, self._source, self._grafts = inner, source, grafts

    def as_tree(self) -> Tree:
        return cast(Tree, self)

    def __getattr__(self, name: str) -> Any:
        passed_on = getattr(self._inner, name)
        if not callable(passed_on):
            return passed_on

        def route(*arguments: Any, **named: Any) -> Any:
            ours = any(map(self._is_ours, arguments))
            return (getattr(self._grafts, name) if ours else passed_on)(*arguments, **named)

        return route

    def _is_ours(self, argument: object) -> bool:
        if isinstance(argument, list):
            return any(map(self._is_ours, argument))
        return isinstance(argument, Node) and argument.source == self._source
