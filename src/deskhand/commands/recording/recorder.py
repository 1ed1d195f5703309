"""Records one command after another. Whatever goes wrong here, the command's answer stands."""

import contextlib
import time
from collections.abc import AsyncIterator, Hashable, Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

import msgspec

from deskhand.commands import lines
from deskhand.commands.answers import Answer
from deskhand.commands.binding import Request
from deskhand.commands.declare import Text
from deskhand.commands.dispatch import internal
from deskhand.commands.recording import passwords, pictures, replay
from deskhand.engine import naming, tracefile, windows
from deskhand.engine.call import Call
from deskhand.engine.finder import Finder
from deskhand.engine.outline import MASK
from deskhand.engine.session import Session
from deskhand.model.elements import Diff, Outcome
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point
from deskhand.model.keys import Chord
from deskhand.model.native import Frame
from deskhand.model.traces import Failure, Replay, Step

_MOST_LINES = 200
_LONGEST_LINE = 2000
_LONGEST_TEXT = 200_000


class Recorder:
    def __init__(self, session: Session) -> None:
        assert session.trace
        self._session, self._folder = session, Path(session.trace.folder)
        self._pictures = session.trace.pictures
        used: set[str] = set()
        with contextlib.suppress(DeskhandError, OSError):
            steps = tracefile.read(self._folder).steps
            used = {it.given.get("secret", "") for step in steps for it in step.replay}
        self._secrets = passwords.Withheld(used)
        # The password field that is being typed into key by key, and what it has been sent.
        self._typing: tuple[Hashable, str] | None = None
        self._has_news = False

    @contextlib.asynccontextmanager
    async def step(self, answer: Answer, text: Text | None) -> AsyncIterator[None]:
        """Around the command's run, which leaves its result or its error in the answer."""
        request, call = answer.request, answer.call
        assert request and call
        self._has_news |= self._secrets.keep_named(call.caller.env)
        step = Step(request.command.name, replay.as_given(request), time.time(), 0)
        # What is looked at for the trace has not been shown to the caller.
        own = Call(self._session, replace(call.options, verbose=False), call.caller)
        with _harmless():
            await self._before(step, own, request)
        began, ended = time.monotonic(), False
        try:
            yield
            ended = True
        finally:
            step.seconds = round(time.monotonic() - began, 4)
            step.now_in = self._current()
            is_written = False
            with _harmless():
                self._withhold(step, answer, text)
                try:
                    if ended and self._wants_picture(answer):
                        with _harmless():
                            await self._after(step, own, call)
                finally:
                    self._write(step, answer, ended)
                    is_written = True
            if not is_written and (trace := self._session.trace):
                self._session.trace = msgspec.structs.replace(trace, lost=trace.lost + 1)

    def _current(self) -> str | None:
        session = self._session
        return session.refs.windows.get(session.current[0]) if session.current else None

    async def _before(self, step: Step, call: Call, request: Request) -> None:
        step.was_in = self._current()
        if not replay.is_replayed(request):
            return
        step.replay = [Replay(step.command, dict.fromkeys(step.given))]
        finder = await Finder.begin(call, acting=request.command.effect != "reads")
        given = step.replay[0].given = await replay.lasting(finder, request)
        if replay.relies_on_current(request, given):
            with contextlib.suppress(DeskhandError):
                frame = windows.chosen(call, finder.frames, acting=False)
                step.grab = naming.of_window(call, frame, finder.frames)
        target = replay.target_of(request)
        if self._pictures == "all" and target and not request.arguments.get("in_image"):
            view, node = await finder.one(target)
            mark = target if isinstance(target, Point) else node.key
            await self._picture(step, view.frame, "before", mark)

    def _wants_picture(self, answer: Answer) -> bool:
        return self._pictures == "all" or (self._pictures == "failures" and bool(answer.error))

    async def _after(self, step: Step, own: Call, call: Call) -> None:
        finder, act = await Finder.begin(own), call.act
        frame = next((it for it in finder.frames if act and it.key == act.frame.key), None)
        frame = windows.front(frame, finder.frames) if frame else finder.front()
        await self._picture(step, frame, "after", act.node.key if act else None)

    async def _picture(
        self, step: Step, frame: Frame, when: Literal["before", "after"], mark: Hashable
    ) -> None:
        session, secrets = self._session, self._secrets
        step.pictures.append(await pictures.take(session, secrets, self._folder, frame, when, mark))

    def _withhold(self, step: Step, answer: Answer, text: Text | None) -> None:
        assert answer.request and answer.call
        arguments = answer.request.arguments
        if step.command in ("press", "key-down", "key-up"):
            chords = arguments.get("chords") or [Chord((), arguments["key"])]
            self._withhold_keys(step, answer.call, [*chords] * arguments.get("repeat", 1))
            return
        if step.replay:
            self._typing = None
            if step.replay[0].given.pop("stdin", False):
                step.replay[0].given["text"] = None
        if text and text.secret:
            self._has_news |= self._secrets.keep(text.value)
        elif text:
            self._withhold_text(step, answer.call, text)

    def _withhold_text(self, step: Step, call: Call, text: Text) -> None:
        act, value, given = call.act, text.value, step.replay[0].given
        if act and text.piped and step.command == "fill" and "multiline" not in act.node.states:
            value = value.removesuffix("\n").removesuffix("\r")
        may_move = step.command == "type" and ("\t" in value or "\n" in value)
        field = passwords.receiver(act, may_move=may_move) if act and value else None
        name = self._secrets.name_for(field, value) if field else self._secrets.names.get(value)
        if name:
            self._has_news |= self._secrets.keep(value)
            given.pop("text", None)
            step.given["text"], given["secret"] = MASK, name
        elif not act or (act.delivered == "no" and not act.verified and _has_password(call)):
            # It went nowhere, so nothing tells what it was meant for.
            step.given["text"], given["text"] = MASK, None
        else:
            step.given["text"] = value[:_LONGEST_TEXT]
            given["text"] = value if len(value) <= _LONGEST_TEXT else None

    def _withhold_keys(self, step: Step, call: Call, chords: list[Chord]) -> None:
        typed = [passwords.character(it) for it in chords]
        act, key = call.act, "chords" if step.command == "press" else "key"
        field = passwords.receiver(act, may_move=not all(typed)) if act and any(typed) else None
        if not any(typed) or (act and not field):
            self._typing = self._typing if chords == [Chord((), "shift")] else None
            return
        runs = [(is_text, list(run)) for is_text, run in groupby(chords, _is_text)]
        step.given[key] = [it for text, run in runs for it in ([MASK] if text else map(str, run))]
        shared = {k: it for k, it in step.replay[0].given.items() if k not in (key, "repeat")}
        step.replay = []
        if not field or step.command == "key-up":
            return
        for is_text, run in runs:
            if not is_text:
                self._typing = None
                step.replay.append(Replay("press", shared | {"chords": [*map(str, run)]}))
                continue
            so_far = self._typing[1] if self._typing and self._typing[0] == field.key else ""
            self._typing = field.key, so_far + "".join(map(passwords.character, run))
            self._has_news |= self._secrets.keep(self._typing[1])
            if not so_far:
                given = shared | {"secret": self._secrets.name_for(field)}
                given.pop("force", None)
                step.replay.append(Replay("type", given))
        for earlier in step.replay[:-1]:
            earlier.given = {k: it for k, it in earlier.given.items() if not k.startswith("expect")}

    def _write(self, step: Step, answer: Answer, ended: bool) -> None:
        assert answer.request
        error = answer.error
        if not ended:
            message = "the caller left before the command had ended"
            error = DeskhandError("session_lost", message, "deskhand snapshot", delivered="unknown")
        if error:
            step.error = Failure(error.code, error.message, error.hint, error.delivered)
            step.diff = error.details.get("diff")
            details = {key: it for key, it in error.details.items() if key != "diff"}
            plain = DeskhandError(error.code, "", "")
            plain.details = details | {
                "candidates": [self._masked(it) for it in details.get("candidates", ())]
            }
            output = lines.error(plain)[1:-1]
        else:
            result = self._masked(answer.result)
            if isinstance(result, Outcome):
                step.diff, result = result.diff, msgspec.structs.replace(result, diff=Diff())
            output = list(answer.request.command.text(result))
        if len(output) > _MOST_LINES:
            output[_MOST_LINES:] = [f"(+{len(output) - _MOST_LINES} more lines)"]
        step.output = [self._secrets.mask(it)[:_LONGEST_LINE] for it in output]
        if self._has_news:
            self._mask_earlier_steps()
        tracefile.append(self._folder, self._masked(step))

    def _masked(self, record: Any) -> Any:
        for secrets in (self._secrets, self._session.secrets):
            if secrets:
                plain = passwords.masked(secrets, msgspec.to_builtins(record))
                record = msgspec.convert(plain, type(record))
        return record

    def _mask_earlier_steps(self) -> None:
        """A password may have been on the clipboard, or in the wrong field, before it was known."""
        trace = tracefile.read(self._folder)
        masked = [self._masked(step) for step in trace.steps]
        if masked != trace.steps:
            first = next(at for at, step in enumerate(masked) if step != trace.steps[at])
            for step in masked[first:]:
                while step.pictures:
                    if path := tracefile.picture(self._folder, step.pictures.pop().file):
                        path.unlink()
            trace.steps = masked
            tracefile.rewrite(self._folder, trace)
        self._has_news = False


@contextlib.contextmanager
def _harmless() -> Iterator[None]:
    try:
        yield
    except (DeskhandError, OSError):
        pass
    except Exception as error:
        # For the log only.
        internal(error, may_have_acted=False)


def _is_text(chord: Chord) -> bool:
    return bool(passwords.character(chord))


def _has_password(call: Call) -> bool:
    return bool(call.act and any("password" in it.states for it in call.act.view.nodes))
