"""What a command comes to, as an envelope or as text, cut to size."""

from dataclasses import dataclass, field
from secrets import token_hex
from typing import Any, Literal, NamedTuple

import msgspec

from deskhand.commands.core import lines
from deskhand.commands.core.binding import Request
from deskhand.engine.session.call import Call
from deskhand.model.errors import DeskhandError
from deskhand.model.secrets import Secrets

TEXT_LIMIT = 20_000
_CUTTABLE = ("elements", "rows", "windows", "items", "text", "value")

Form = Literal["data", "text", "both"]


class Reply(NamedTuple):
    """An answer for a program. A form that it did not ask for is empty, but an error has text."""

    ok: bool
    envelope: dict[str, Any]
    text: str


@dataclass
class Answer:
    command: str
    result: Any = None
    error: DeskhandError | None = None
    request: Request | None = None
    call: Call | None = None
    log: list[str] = field(default_factory=list)

    @property
    def status(self) -> int:
        return self.error.exit_status if self.error else 0

    def mask(self, secrets: Secrets) -> "Answer":
        """The one way out. All that is printed, sent or recorded is made from what this leaves."""
        self.result, self.log[:] = secrets.masked(self.result), secrets.masked(self.log)
        self.error = self.error and secrets.masked_error(self.error)
        if self.request:
            self.request.line = secrets.mask(self.request.line)
        return self

    def envelope(self) -> dict[str, Any]:
        """Plain data. The caller is taken to have seen every ref in it."""
        body = msgspec.to_builtins(self.error.data() if self.error else self.result)
        envelope = {"ok": not self.error, "command": self.command}
        envelope["error" if self.error else "data"] = body
        options = self.request.options if self.request else None
        if options and options.content_boundary:
            envelope["boundary"] = token_hex(8)
        if options and options.max_output and not self.error:
            _cut_data(envelope, options.max_output)
        if self.call and self.call.has_news:
            self._seen(msgspec.json.encode(envelope).decode())
        return envelope

    def text(self) -> str:
        return self.main_text() + self.asides()

    def asides(self) -> str:
        tell = self.request.command.asides if self.request and not self.error else None
        text = "".join(f"note: {note}\n" for note in tell(self.result)) if tell else ""
        self._seen(text)
        return text

    def main_text(self) -> str:
        request = self.request
        if self.error or not request:
            assert self.error
            body = lines.error(self.error)
        else:
            body = list(request.command.text(self.result))
        opening = closing = ""
        if request and request.options.content_boundary:
            nonce = token_hex(8)
            opening, closing = f"<<<app text {nonce}>>>\n", f"<<<end of app text {nonce}>>>\n"
        limit = request.options.max_output if request else None
        limit = TEXT_LIMIT if limit is None else limit
        text = "".join(line + "\n" for line in body)
        spare = len(opening + closing)
        if limit and len(text) + spare > limit and request and not request.command.local:
            text = _cut_text(text, limit - spare, self._way_to_see(len(text) + spare))
        if request and request.command.can_add_picture and not self.error:
            text += "".join(f"{it}\n" for it in lines.added_picture(self.result))
        self._seen(text)
        return opening + text + closing

    def reply(self, form: Form) -> Reply:
        return Reply(
            not self.error,
            {} if form == "text" else self.envelope(),
            "" if form == "data" and not self.error else self.text(),
        )

    def _way_to_see(self, size: int) -> str:
        assert self.request
        # What acts must not be run again just to see the rest of its answer.
        if self.request.command.effect != "reads":
            return "deskhand snapshot"
        line, option = self.request.line, f"--max-output {size}"
        if not line or len(line) > 120:
            return f"ask again with {option}"
        return line.replace(" -- ", f" {option} -- ", 1) if " -- " in line else f"{line} {option}"

    def _seen(self, output: str) -> None:
        # Trying the same stale ref again must fail again, so that error changes no meanings.
        if self.call and not (self.error and self.error.code == "stale_ref"):
            self.call.commit(output)


def _cut_text(text: str, limit: int, way_to_see: str) -> str:
    room = max(limit - len(way_to_see) - 40, 0)
    end = text.rfind("\n", 0, room) + 1
    if end > room // 2 or text.startswith("@"):
        return f"{text[:end]}(+{text.count(chr(10), end)} more lines: {way_to_see})\n"
    return f"{text[:room]}\n(+{len(text) - room} more characters: {way_to_see})\n"


def _cut_data(envelope: dict[str, Any], limit: int) -> None:
    data = envelope["data"]
    key = next((key for key in _CUTTABLE if isinstance(data.get(key), list | str)), None)
    if not key or len(msgspec.json.encode(envelope).decode()) < limit:
        return
    whole, omitted = data[key], data.get("omitted", 0)
    fewest, most = 0, len(whole)
    while True:
        count = (fewest + most + 1) // 2
        data.update({key: whole[:count], "omitted": omitted + len(whole) - count, "cut": True})
        if fewest == most:
            return
        if len(msgspec.json.encode(envelope).decode()) < limit:
            fewest = count
        else:
            most = count - 1
