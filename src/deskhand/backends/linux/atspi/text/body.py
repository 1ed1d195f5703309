"""Selecting and changing a stretch of a text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import while_alive
from deskhand.backends.linux.atspi.link.protocol import Ref, Role, State
from deskhand.backends.linux.atspi.raw import Raw, rect_of
from deskhand.backends.linux.atspi.text import attributes, scrollback
from deskhand.backends.linux.atspi.text.runs import Run
from deskhand.backends.seam.documents import Body, Change, Place, Side
from deskhand.model.documents import Format, Span
from deskhand.model.errors import DeskhandError

_BEYOND_BMP = re.compile("[\U00010000-\U0010ffff]")
_TOP_EDGE, _ANYWHERE = 2, 6
_MOST_FORMATS = 500
# So much of a stretch is read again before it is touched.
_CHECKED = 200


class AtspiBody(Body):
    def __init__(self, app: App, raw: Raw, runs: list[Run]) -> None:
        super().__init__("".join(run.text for run in runs))
        self._app, self._gateway, self._toolkit = app, app.gateway, app.toolkit
        self._raw, self._runs = raw, runs
        self.starts = [0, *accumulate(len(run.text) for run in runs)]

    async def selection(self) -> Span | None:
        refs = list(dict.fromkeys(run.ref for run in self._runs if run.ref))
        facts = protocol.SELECTION_COUNT, protocol.CARET
        with while_alive():
            told = await self._gateway.ask([(ref, fact) for ref in refs for fact in facts])
            holders = [ref for ref, count in zip(refs, told[::2], strict=True) if count]
            spans = await self._gateway.ask([(it, protocol.GET_SELECTION, 0) for it in holders])
        selected = {ref: sorted(span) for ref, span in zip(holders, spans, strict=True) if span}
        carets = {ref: at for ref, at in zip(refs, told[1::2], strict=True) if at is not None}
        if self._toolkit.miscounts_selections:
            selected = {
                ref: self._recounted(ref, it, carets.get(ref)) for ref, it in selected.items()
            }
            if [0, 0] in selected.values():
                return None
        if self._toolkit.counts_bullet(self._raw) and (ends := selected.get(self._raw.ref)):
            if (bullet := self._bullet_in(ends, carets.get(self._raw.ref, -1))) is None:
                return None
            selected[self._raw.ref] = [at - bullet for at in ends]
        edges, caret = [], None
        for start, run in zip(self.starts, self._runs, strict=False):
            if run.ref in selected:
                first, last = (start + run.characters_to(it) for it in selected[run.ref])
                edges += [first, last] * (first < last)
            if run.ref and run.offset <= (at := carets.get(run.ref, -1)):
                # What holds the object with the caret has it too, at that object's place.
                if at <= run.own_offset(len(run.text)):
                    caret = start + run.characters_to(at)
        if edges:
            return Span(edges[0], edges[-1])
        if self._raw.role == Role.DOCUMENT_FRAME and not holders:
            # A viewer has no caret.
            return Span(0, 0)
        # A terminal cannot place a selection that reaches into its scrollback.
        is_unplaced = self._raw.role == Role.TERMINAL and holders
        return None if caret is None or is_unplaced else Span(caret, caret)

    async def select(self, span: Span, caret: Side | None = None) -> bool:
        (ref, start), (last, end) = self._place(span.start, False), self._place(span.end, True)
        deliver = self._gateway.deliver
        with while_alive():
            await self._check(span)
            if await self._has_bullet():
                # No call reaches the end of such a paragraph. The caret is at its start by now.
                return (span.start if caret == "before" else span.end) == 0
            if caret or span.start == span.end:
                return await self._put_caret(*((last, end) if caret == "after" else (ref, start)))
            # A viewer would select from the line above.
            if ref != last or self._raw.role == Role.DOCUMENT_FRAME:
                return False
            if self._raw.in_page:
                self._app.last_selection = ref, [start, end]
                return await deliver(ref, protocol.SET_SELECTION, 0, start, end)
            # This also scrolls there.
            moved = await self._put_caret(ref, start)
            return await deliver(ref, protocol.ADD_SELECTION, start, end) or moved

    async def reveal(self, span: Span) -> tuple[Place, Place] | None:
        (ref, start), (last, end) = self._place(span.start, False), self._place(span.end, True)
        gateway, kind = self._gateway, self._toolkit.coordinates
        with while_alive():
            await gateway.deliver(ref, protocol.SCROLL_TEXT, start, start + 1, _TOP_EDGE)
            await gateway.deliver(last, protocol.SCROLL_TEXT, end - 1, end, _ANYWHERE)
            await gateway.deliver(ref, protocol.REMOVE_SELECTION, 0)
            told = await gateway.ask(
                [
                    (self._raw.ref, protocol.GET_EXTENTS, kind),
                    (ref, protocol.CHARACTER_EXTENTS, start, kind),
                    (last, protocol.CHARACTER_EXTENTS, end - 1, kind),
                ]
            )
        box, first, final = map(rect_of, told)
        if not (
            box and first and final and box.contains(first.center) and box.contains(final.center)
        ):
            return None
        return (
            ((first.x + 1 - box.x) / box.width, (first.center.y - box.y) / box.height),
            ((final.right - box.x) / box.width, (final.center.y - box.y) / box.height),
        )

    async def replace(self, changes: Sequence[Change]) -> bool:
        ends = [(self._place(a, False)[0], self._place(b, True)[0]) for (a, b), _ in changes]
        if not self._toolkit.takes_text(self._raw) or any(first != last for first, last in ends):
            return False
        with while_alive():
            if await self._has_bullet():
                return False
            for change in changes:
                await self._check(change.span)
            if not await self._write(changes[-1]):
                return False
            for change in reversed(changes[:-1]):
                await self._write(change)
        return True

    async def is_plain(self, span: Span) -> bool:
        raw, gateway = self._raw, self._gateway
        with while_alive():
            if raw.in_page:
                told = await gateway.one(raw.ref, protocol.GET_ATTRIBUTES) or {}
                return told.get("tag") in ("input", "textarea")
            if len(self._runs) > 1:
                return False
            if not raw.states & State.MULTI_LINE:
                return True
            run, usual = self._runs[0], await gateway.one(raw.ref, protocol.DEFAULT_ATTRIBUTES)
            if attributes.is_of_source(usual or {}) and not self._toolkit.pastes_keep_format:
                return True
            if not self._toolkit.tells_formats:
                return False
            # What is pasted looks like the character before it.
            span = Span(max(span.start - 1, 0), span.end)
            if not (told := await self._attribute_run(run, span.start)):
                return True
            looks, _, end = told
            if looks and not self._toolkit.pastes_keep_format:
                return False
            if end >= run.own_offset(span.end) or end <= 0:
                return True
            # Qt ends a run with each line, in its own units.
            lines = self.text[span.start : span.end].split("\n")
            sizes = [run._replace(text=it, offset=0).own_offset(len(it)) + 1 for it in lines]
            starts = list(accumulate(sizes, initial=run.own_offset(span.start)))
            asked = [(raw.ref, protocol.ATTRIBUTE_RUN, at, False) for at in starts[:-1]]
            return all(
                it and it[0] == looks and it[2] >= following - 1
                for it, following in zip(await gateway.ask(asked), starts[1:], strict=True)
            )

    def hides_something(self, span: Span) -> bool:
        if self._raw.in_page:
            # Two runs of one object are parted by something that has no text.
            runs = (it[0] for it in self._runs_in(span))
            return any(one.ref and one.ref == two.ref for one, two in pairwise(runs))
        is_holed = self._toolkit.leaves_holes and self._raw.role == Role.TEXT
        return is_holed and len(list(self._runs_in(span))) > 1

    def ends_link(self, span: Span) -> bool:
        inside = list(self._runs_in(span))
        return len(inside) == 1 and inside[0][0].is_link and inside[0][2] == len(inside[0][0].text)

    def risks_next_space(self, span: Span) -> bool:
        return self._toolkit.changes_next_space and self.text[span.end : span.end + 1] == " "

    async def format(self) -> Format:
        if not self._toolkit.tells_formats or not (span := await self.selection()):
            return Format()
        if span.start == span.end:
            # What is typed at the caret looks like what is before it.
            span = Span(at := max(span.start - 1, 0), at + 1)
        formats: list[Format] = []
        for run, at, end in self._runs_in(span):
            while at < end:
                with while_alive():
                    told = await self._attribute_run(run, at, with_defaults=True)
                if not told or len(formats) == _MOST_FORMATS:
                    return Format()
                formats.append(attributes.format_of(told[0]))
                at = max(run.characters_to(told[2]), at + 1) if told[2] > 0 else end
        return Format.shared_by(formats)

    async def with_scrollback(self) -> str | None:
        with while_alive():
            return await scrollback.read(self._gateway, self._raw)

    def _recounted(self, ref: Ref, told: list[int], caret: int | None) -> list[int]:
        """The caret, which is at one end and is told rightly, shows whether the app has erred."""
        wide = [
            run.offset + it.start()
            for run in self._runs
            if run.ref == ref
            for it in _BEYOND_BMP.finditer(run.text)
        ]
        true = [at + bisect_left(wide, at) for at in told]
        if told == [0, 0] and self._app.last_selection:
            # It tells nothing of an end that it takes for the middle of such a character.
            holder, asked = self._app.last_selection
            return asked if (holder, asked[1]) == (ref, caret) else told
        return told if caret in told and caret not in true else true

    async def _has_bullet(self) -> bool:
        """Only the caret tells, which this puts at the start."""
        ref = self._raw.ref
        if not self._toolkit.counts_bullet(self._raw) or not await self._put_caret(ref, 0):
            return False
        size, _ = await self._gateway.one(ref, protocol.GET_SELECTION, 0) or (0, 0)
        self._app.last_bullet = ref, size
        return bool(size)

    def _bullet_in(self, told: list[int], caret: int) -> int | None:
        """The caret is at one end of the selection."""
        sizes = [at - caret for at in told if at >= caret >= 0]
        known = (it for it in sizes if (self._raw.ref, it) == self._app.last_bullet)
        return sizes[0] if len(sizes) == 1 else next(known, None)

    async def _put_caret(self, ref: Ref, at: int) -> bool:
        is_taken = await self._gateway.deliver(ref, protocol.SET_CARET, at)
        # Kate keeps its selection.
        if not self._raw.in_page and await self._gateway.one(ref, protocol.SELECTION_COUNT):
            await self._gateway.deliver(ref, protocol.REMOVE_SELECTION, 0)
        return is_taken

    async def _attribute_run(
        self, run: Run, at: int, *, with_defaults: bool = False
    ) -> tuple[dict[str, str], int, int] | None:
        assert run.ref
        told: tuple[dict[str, str], int, int] | None = await self._gateway.one(
            run.ref, protocol.ATTRIBUTE_RUN, run.own_offset(at), with_defaults
        )
        return told

    async def _write(self, change: Change) -> bool:
        (span, new), deliver = change, self._gateway.deliver
        (ref, start), (_, end) = self._place(span.start, False), self._place(span.end, True)

        async def insert(at: int) -> bool:
            return await deliver(ref, protocol.INSERT_TEXT, at, new, self._toolkit.text_length(new))

        if not new or await self.is_plain(span):
            if (is_taken := await deliver(ref, protocol.DELETE_TEXT, start, end)) and new:
                await insert(start)
            return is_taken
        # Text takes the format of what is around it, so it goes in behind the first old character.
        _, second = self._place(span.start + 1, True)
        if self._toolkit.formats_by_caret:
            await self._put_caret(ref, second)
        size = await self._gateway.one(ref, protocol.CHARACTER_COUNT)
        if not await insert(second):
            return False
        if grown := await self._gateway.one(ref, protocol.CHARACTER_COUNT) - size:
            if second < end:
                await deliver(ref, protocol.DELETE_TEXT, second + grown, end + grown)
            await deliver(ref, protocol.DELETE_TEXT, start, second)
        return True

    async def _check(self, span: Span) -> None:
        """The text may have changed, or count pictures that it does not give."""
        for run, first, last in self._runs_in(span):
            assert run.ref
            for at in {first, max(last - _CHECKED, first)}:
                to = min(at + _CHECKED, last)
                offsets = run.own_offset(at), run.own_offset(to)
                there = await self._gateway.one(run.ref, protocol.GET_TEXT, *offsets)
                if (there or "").replace("\ufeff", "") != run.text[at:to].replace("\ufeff", ""):
                    message = "the app's text is not where it was read; nothing was done"
                    raise DeskhandError("stale_ref", message, "try again", candidates=[])

    def _runs_in(self, span: Span) -> Iterator[tuple[Run, int, int]]:
        for index in range(bisect_right(self.starts, span.start) - 1, len(self._runs)):
            start, run = self.starts[index], self._runs[index]
            if start >= span.end:
                return
            if run.ref and run.text:
                yield run, max(span.start - start, 0), min(span.end - start, len(run.text))

    def _place(self, offset: int, is_end: bool) -> tuple[Ref, int]:
        """Between two runs, a start belongs to the later one and an end to the earlier."""
        first = max(bisect_left(self.starts, offset) - 1, 0)
        touching = range(first, min(bisect_right(self.starts, offset), len(self._runs)))
        index = next(it for it in (touching if is_end else touching[::-1]) if self._runs[it].ref)
        run = self._runs[index]
        assert run.ref
        return run.ref, run.own_offset(offset - self.starts[index])
