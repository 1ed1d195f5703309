"""Which window a command is about."""

from collections.abc import Sequence
from dataclasses import replace

from deskhand.engine.session import policy
from deskhand.engine.session.call import Call
from deskhand.engine.session.state import owners
from deskhand.model.errors import DeskhandError
from deskhand.model.names import folded
from deskhand.model.native import Frame
from deskhand.model.quoting import quote
from deskhand.model.selectors import WORDS, Term, parse_ref, split_terms

_KEYS = ("ref", "title", "title~", "app", "class", "pid", "id")


def matching(call: Call, selector: str, frames: list[Frame]) -> list[Frame]:
    if ref := parse_ref(selector):
        terms: Sequence[Term] = [Term("ref", ref)]
    else:
        terms, *more = split_terms(selector, _KEYS)
        if more:
            raise DeskhandError("usage", "a window selector has no >>", "deskhand help windows")
    tests = [_checked(term) for term in terms]
    return [frame for frame in frames if all(_holds(call, frame, term) for term in tests)]


def select(call: Call, selector: str, frames: list[Frame]) -> Frame:
    found = matching(call, selector, frames)
    ref = parse_ref(selector.removeprefix("ref="))
    if not found:
        _check_not_denied(call, selector)
    if not found and ref and ref[1] == "w" and call.refs.was_issued(ref):
        raise DeskhandError("window_gone", f"{ref} has closed", "deskhand windows")
    return _only(call, f"matches {quote(selector)}", found, frames)


def of_app(name: str, frames: list[Frame]) -> list[Frame]:
    """A whole name wins over a part of one, so `--app code` does not also mean `barcode`."""
    name = name.lower()
    whole = [frame for frame in frames if name in frame.aliases or name == frame.app]
    return whole or [it for it in frames if any(name in alias for alias in (it.app, *it.aliases))]


def named(call: Call, frames: list[Frame]) -> Frame | None:
    """The window that `--window` and `--app` name."""
    app, window = call.options.app, call.options.window
    if app is None:
        return None if window is None else select(call, window, frames)
    found = of_app(app, frames)
    if not found and of_app(app, policy.current().hidden):
        raise policy.denied("does not allow this app")
    if window is not None:
        found = matching(call, window, found)
    elif current := [frame for frame in found if frame.key in call.session.current[:1]]:
        found = current
    return _only(call, f"belongs to {quote(app)}", found, frames)


def chosen(call: Call, frames: list[Frame], *, acting: bool) -> Frame:
    """The window that was named, or else the current one."""
    if frame := named(call, frames):
        return frame
    by_key = {frame.key: frame for frame in frames}
    if current := call.session.current:
        policy.current().check_window(current[0])
        if frame := next((by_key[key] for key in current if key in by_key), None):
            return frame
        kin = [it for it in frames if it.pid and it.pid == current[0][1]]
        heads = [it for it in kin if not owners(it, frames)]
        if call.session.awaits_owner and len(heads) == 1:
            call.session.make_current(heads[0], frames)
            return heads[0]
        heir = call.window_ref(kin[-1]) if kin else None
        raise DeskhandError(
            "window_gone",
            "the current window has closed"
            + (f"; its app has {heir} {quote(kin[-1].title)} open" if kin else ""),
            f"deskhand grab {heir or 'WINDOW'}",
            candidates=[call.window(frame) for frame in frames],
        )
    active = next((frame for frame in frames if "focused" in frame.states), None)
    if active and not acting:
        return active
    if not frames and not acting:
        raise DeskhandError(
            "not_found", "there are no windows", "deskhand launch APP", candidates=[]
        )
    raise DeskhandError(
        "usage" if acting else "not_found",
        "no window has been chosen" + (", and the active one may be your own" if acting else ""),
        "deskhand grab WINDOW" if frames else "deskhand launch APP, or deskhand grab WINDOW",
        candidates=[call.window(frame) for frame in frames],
    )


def front(frame: Frame, frames: list[Frame]) -> Frame:
    """The window itself, or the modal dialog that keeps it from being used."""
    modals = [it for it in frames if "modal" in it.states and "minimized" not in it.states]
    if not modals:
        return frame
    line = [frame, *owners(frame, frames)]
    blocking = [it for it in modals if it not in line and line[-1] in owners(it, frames)]
    if "modal" in frame.states:
        # Of two modal dialogs of one window, the later is on top.
        blocking = [it for it in blocking if frames.index(it) > frames.index(frame)]
    return max(reversed(blocking), key=lambda it: len(owners(it, frames)), default=frame)


def family(frame: Frame, frames: list[Frame]) -> list[Frame]:
    """A window's owners and dialogs, nearest first."""
    line = owners(frame, frames)
    head = line[-1] if line else frame
    others = (it for it in frames if it.is_dialog and it is not frame and it not in line)
    return [*line, *(it for it in others if head in owners(it, frames))]


def _check_not_denied(call: Call, selector: str) -> None:
    # A part of a title is not enough, or the title could be spelt out by asking.
    rules = policy.current()
    for frame in matching(call, selector, rules.hidden):
        is_whole = frame.title.casefold() in selector.casefold()
        if is_whole or matching(call, selector, [replace(frame, title="")]):
            rules.check_window(frame.key)


def _only(call: Call, what: str, found: list[Frame], frames: list[Frame]) -> Frame:
    # Naming an app names its main window, and not that window's dialogs as well.
    found = [it for it in found if not any(owner in found for owner in owners(it, frames))]
    if len(found) == 1:
        return found[0]
    candidates = [call.window(frame) for frame in found or frames]
    if found:
        message = f"more than one window {what}"
        hint = f"deskhand grab {candidates[0].ref}"
        raise DeskhandError("ambiguous", message, hint, candidates=candidates)
    raise DeskhandError("not_found", f"no window {what}", "deskhand windows", candidates=candidates)


def _checked(term: Term) -> Term:
    key, value = term
    if not value:
        raise DeskhandError("usage", f"{key}= needs a value", "deskhand help windows")
    if key not in ("pid", "id"):
        return term
    try:
        return Term(key, str(int(value, 0)))
    except ValueError:
        raise DeskhandError(
            "usage", f"{key}= takes a number, not {quote(value)}", "deskhand windows"
        ) from None


def _holds(call: Call, frame: Frame, term: Term) -> bool:
    key, value = term
    title = call.session.secrets.for_selectors(frame.title)
    titled = folded(value) in folded(title)
    if key == "ref":
        return call.refs.windows.get(frame.key) == parse_ref(value)
    if key in ("pid", "id"):
        return str(getattr(frame, key)) == value
    if key == WORDS and value == "focused":
        return "focused" in frame.states
    if key in ("title", "title~"):
        return titled
    return (key == WORDS and titled) or bool(of_app(value, [frame]))
