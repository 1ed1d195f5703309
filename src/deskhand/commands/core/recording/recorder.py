"""Records one command after another. Whatever goes wrong here, the command's answer stands."""

import contextlib
import time
from collections.abc import AsyncIterator, Hashable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal

import msgspec

from deskhand.commands.core import lines
from deskhand.commands.core.answers import Answer
from deskhand.commands.core.binding import Request
from deskhand.commands.core.declare import Text
from deskhand.commands.core.failures import internal
from deskhand.commands.core.recording import pictures, replay, tracefile
from deskhand.commands.core.recording.withholding import Withholding
from deskhand.engine.find import naming, windows
from deskhand.engine.find.finder import Finder
from deskhand.engine.session.call import Call
from deskhand.engine.session.state import Session
from deskhand.model.elements import Diff, Outcome
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point
from deskhand.model.native import Frame
from deskhand.model.traces import Failure, Replay, Step

_MOST_LINES = 200
_LONGEST_LINE = 2000
# The clipboard may hold what a password manager has put there.
_UNTOLD = {"clipboard get", "clipboard copy"}


class Recorder:
    def __init__(self, session: Session) -> None:
        assert session.trace
        self._session, self._folder = session, Path(session.trace.folder)
        self._pictures = session.trace.pictures
        used: set[str] = set()
        with contextlib.suppress(DeskhandError, OSError):
            steps = tracefile.read(self._folder).steps
            used = {it.given.get("secret", "") for step in steps for it in step.replay}
        self._withholding = Withholding(used)
        self._secrets = self._withholding.secrets
        # The steps that could be neither written nor marked as missing.
        self._unmarked: list[Step] = []

    @contextlib.asynccontextmanager
    async def step(self, answer: Answer, text: Text | None) -> AsyncIterator[None]:
        """Around the command's run, which leaves its result or its error in the answer."""
        request, call = answer.request, answer.call
        assert request and call
        self._withholding.learn(call.caller.env, self._session.secrets)
        step = Step(request.command.name, replay.as_given(request), time.time(), 0)
        self._mark(step)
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
                self._withholding.learn(call.caller.env, self._session.secrets)
                self._withholding.apply(step, answer, text)
                try:
                    if ended and self._wants_picture(answer):
                        with _harmless():
                            await self._after(step, own, call)
                finally:
                    self._write(step, answer, ended)
                    is_written = True
                    self._unmarked = [it for it in self._unmarked if it is not step]
            if not is_written and (trace := self._session.trace):
                self._session.trace = msgspec.structs.replace(trace, lost=trace.lost + 1)

    def _current(self) -> str | None:
        session = self._session
        return session.refs.windows.get(session.current[0]) if session.current else None

    async def _before(self, step: Step, call: Call, request: Request) -> None:
        step.was_in = self._current()
        if not replay.is_replayed(request.command):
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

    def _write(self, step: Step, answer: Answer, ended: bool) -> None:
        assert answer.request
        error = answer.error
        if not ended:
            message = "the caller left before the command had ended"
            error = DeskhandError("session_lost", message, "deskhand snapshot", delivered="unknown")
        if error:
            error = self._secrets.masked_error(error)
            step.error = Failure(error.code, error.message, error.hint, error.delivered)
            step.diff = error.details.get("diff")
            details = {key: it for key, it in error.details.items() if key != "diff"}
            output = lines.error(DeskhandError(error.code, "", "", **details))[1:-1]
        elif step.command in _UNTOLD:
            output = ["(what the clipboard holds is not recorded)"]
        else:
            result = self._secrets.masked(answer.result)
            if isinstance(result, Outcome):
                step.diff, result = result.diff, msgspec.structs.replace(result, diff=Diff())
            output = list(answer.request.command.text(result))
        if len(output) > _MOST_LINES:
            output[_MOST_LINES:] = [f"(+{len(output) - _MOST_LINES} more lines)"]
        step.output = [line[:_LONGEST_LINE] for line in output]
        copied = self._withholding.take_echoed_copy(answer.call.act if answer.call else None)
        if self._withholding.has_news or copied:
            self._revise_earlier_steps(copied)
        tracefile.append(self._folder, self._secrets.masked(step))

    def _mark(self, step: Step) -> None:
        self._unmarked.append(step)
        self.mark_missing()

    def mark_missing(self) -> None:
        with _harmless():
            while self._unmarked:
                tracefile.begin(self._folder, self._unmarked[-1])
                self._unmarked.pop()

    def _revise_earlier_steps(self, copied: tuple[float, str] | None) -> None:
        """A password may have been in the wrong field before it was known, or a copy be none."""
        trace = tracefile.read(self._folder)
        masked = self._secrets.masked(trace.steps)
        changed = [at for at, step in enumerate(masked) if step != trace.steps[at]]
        for step in masked[changed[0] :] if changed else ():
            while step.pictures:
                if path := tracefile.picture(self._folder, step.pictures.pop().file):
                    path.unlink()
        for step in masked:
            if copied and step.started == copied[0]:
                step.given["text"] = step.replay[0].given["text"] = self._secrets.mask(copied[1])
        if changed or copied:
            tracefile.rewrite(self._folder, trace.header, masked)
        self._withholding.has_news = False


@contextlib.contextmanager
def _harmless() -> Iterator[None]:
    try:
        yield
    except (DeskhandError, OSError):
        pass
    except Exception as error:
        # For the log only.
        internal(error, may_have_acted=False)
