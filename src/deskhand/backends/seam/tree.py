"""A desktop's tree: who reads its windows, and who answers for each node in them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from deskhand.backends.seam.elements import Actor, Controls, Geometry, Tables, Texts
from deskhand.backends.seam.reading import Reader, WindowReader
from deskhand.model.native import NATIVE, Node


@dataclass(frozen=True)
class Source:
    """The parts that answer for the nodes of one `Node.source`."""

    reader: Reader
    geometry: Geometry = field(default_factory=Geometry)
    texts: Texts = field(default_factory=Texts)
    controls: Controls = field(default_factory=Controls)
    tables: Tables = field(default_factory=Tables)
    actor: Actor = field(default_factory=Actor)


@dataclass(frozen=True)
class Tree:
    windows: WindowReader
    sources: Mapping[str, Source]

    @classmethod
    def native(cls, windows: WindowReader, source: Source) -> "Tree":
        return cls(windows, {NATIVE: source})

    def grafted(self, windows: WindowReader, name: str, source: Source) -> "Tree":
        """`windows` wraps this tree's reader, and puts the nodes of a new source into its trees."""
        return Tree(windows, {**self.sources, name: source})

    def of(self, node: Node) -> Source:
        return self.sources[node.source]
