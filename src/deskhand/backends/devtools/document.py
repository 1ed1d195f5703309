"""One document of a page, reached through the script that `scripts/` puts into it."""

import asyncio
import itertools
from functools import cache
from importlib import resources
from typing import Any, NamedTuple, Protocol

from deskhand.backends.devtools.link import Json, RefusedError, decode
from deskhand.backends.seam.reading import IN_PASSING, Reach, Scope
from deskhand.model.errors import check_size

# Left, top, right and bottom, in CSS pixels.
Box = list[float]

_SCRIPTS = ("places", "survey", "texts", "actions")
# Of a list with more rows than this, only those in view are read.
_LONGEST = {Reach.SCREEN: 150, Reach.SCROLLED: 1000, Reach.EVERYTHING: 250_000}
_IN_FLIGHT = 200
_MOST_ASKED = 50_000
_DEEPEST_CLOSED = 8
# Beside custom ones, the elements that a page can give a shadow tree. Any other's is the browser's.
_HOSTS = frozenset(
    {"article", "aside", "blockquote", "body", "div", "footer", "header", "main", "nav", "p"}
    | {"section", "span", "h1", "h2", "h3", "h4", "h5", "h6"}
)
_serials = itertools.count(1)


class Tab(Protocol):
    """What a document needs of the page that it is in."""

    target: str

    async def call(self, session: str, method: str, /, **params: Any) -> Json: ...

    async def send_input(self, session: str, *events: tuple[str, Json]) -> None: ...

    def tell(self, session: str, method: str, /, **params: Any) -> None: ...

    async def attach(self, target: str) -> str: ...

    async def top(self) -> "Document": ...


class Survey(NamedTuple):
    """What `survey.js` has listed, with the browser's word on each element that needs it."""

    record: Json | None
    title: str
    view: Box
    lens: list[float]
    # By a record's "asked": the element's node in the DOM, and in the accessibility tree.
    asked: dict[int, tuple[int, Json]]


@cache
def _source() -> str:
    folder = resources.files(__package__) / "scripts"
    body = "\n".join((folder / f"{it}.js").read_text() for it in _SCRIPTS)
    return f"function () {{'use strict';\n{body}}}"


class Document:
    """Every method raises `RefusedError` once the document has been left."""

    def __init__(self, page: Tab, session: str, world: int, script: str) -> None:
        self.page, self.session = page, session
        # Part of each key, so that no ref outlives its document.
        self.serial = next(_serials)
        # The document that shows this one, and the number of the frame element there.
        self.host: tuple[Document, int] | None = None
        self.frames: dict[int, Document] = {}
        self._world, self._script = world, script
        self._adopted: set[int] = set()

    @classmethod
    async def enter(cls, page: Tab, session: str, frame: str) -> "Document":
        made = await page.call(
            session, "Page.createIsolatedWorld", frameId=frame, worldName="deskhand"
        )
        world = made["executionContextId"]
        started = await page.call(
            session,
            "Runtime.callFunctionOn",
            functionDeclaration=_source(),
            executionContextId=world,
        )
        # A context's number is used again after a navigation, but an object's is not.
        return cls(page, session, world, _result(started)["objectId"])

    async def answer(self, name: str, *arguments: Any) -> Any:
        result = await self._run(
            "answer", name, *arguments, returnByValue=True, awaitPromise=name == "changed"
        )
        return result.get("value")

    async def about(self, name: str, number: int, *arguments: Any) -> Any:
        result = await self._run("about", name, number, *arguments, returnByValue=True)
        if not result.get("value"):
            raise RefusedError("the element is gone")
        return result["value"][0]

    async def survey(self, number: int, scope: Scope, view: Box | None = None) -> Survey:
        """An element and all below it, or with number 0 the whole document."""
        limits = {
            "view": view,
            "onScreen": scope.reach is Reach.SCREEN,
            "longest": _LONGEST[scope.reach],
            "gaps": scope.gaps,
            "cutAt": IN_PASSING,
        }
        for _ in range(_DEEPEST_CLOSED):
            result = await self._run(
                "survey",
                number,
                limits,
                serializationOptions={"serialization": "deep", "maxDepth": 1},
            )
            self.page.tell(self.session, "Runtime.releaseObject", objectId=result["objectId"])
            text, *elements = (it["value"] for it in result["deepSerializedValue"]["value"])
            hosts = (it for it in elements if "-" in it["localName"] or it["localName"] in _HOSTS)
            roots = [root["value"] for it in hosts if (root := it.get("shadowRoot"))]
            if not await self._adopt([it for it in roots if it["mode"] == "closed"]):
                break
        check_size("the page", len(elements), _MOST_ASKED, "controls")
        nodes = [element["backendNodeId"] for element in elements]
        described: list[Json] = []
        for start in range(0, len(nodes), _IN_FLIGHT):
            described += await asyncio.gather(*map(self._describe, nodes[start:][:_IN_FLIGHT]))
        return Survey(**decode(text), asked=dict(enumerate(zip(nodes, described, strict=True), 1)))

    async def frame(self, number: int, node: int) -> "Document":
        """Enter the document that a frame element shows now."""
        found = await self.page.call(self.session, "DOM.describeNode", backendNodeId=node)
        if not (frame := found["node"].get("frameId")):
            raise RefusedError("the frame is empty")
        # A frame from another site lives in another process, and is a target of its own.
        local = "contentDocument" in found["node"]
        session = self.session if local else await self.page.attach(frame)
        inner = self.frames[number] = await Document.enter(self.page, session, frame)
        inner.host = self, number
        return inner

    def family(self) -> list["Document"]:
        return [self, *(it for inner in self.frames.values() for it in inner.family())]

    async def _describe(self, node: int) -> Json:
        try:
            found = await self.page.call(
                self.session,
                "Accessibility.getPartialAXTree",
                backendNodeId=node,
                fetchRelatives=False,
            )
        except RefusedError:
            return {"ignored": True}
        described: Json = found["nodes"][0]
        return described

    async def _adopt(self, roots: list[Json]) -> bool:
        """Hand the script closed shadow trees, which only the browser can see into."""
        new = {root["backendNodeId"] for root in roots} - self._adopted
        for node in new:
            found = await self.page.call(
                self.session, "DOM.resolveNode", backendNodeId=node, executionContextId=self._world
            )
            await self.page.call(
                self.session,
                "Runtime.callFunctionOn",
                objectId=self._script,
                functionDeclaration="function (root) { this.adopt(root) }",
                arguments=[{"objectId": found["object"]["objectId"]}],
            )
        self._adopted |= new
        return bool(new)

    async def _run(self, entry: str, *arguments: Any, **options: Any) -> Json:
        return _result(
            await self.page.call(
                self.session,
                "Runtime.callFunctionOn",
                objectId=self._script,
                functionDeclaration="function (entry, ...rest) { return this[entry](...rest) }",
                arguments=[{"value": it} for it in (entry, *arguments)],
                **options,
            )
        )


def _result(reply: Json) -> Json:
    if "exceptionDetails" in reply:
        raise RefusedError(reply["result"].get("description"))
    result: Json = reply["result"]
    return result
