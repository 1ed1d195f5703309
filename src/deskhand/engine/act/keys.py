"""Sending keys, as far as the policy allows them."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from deskhand.engine.act import motion
from deskhand.engine.act.attempt import Act
from deskhand.engine.session import policy
from deskhand.model.errors import DeskhandError
from deskhand.model.keys import MODIFIERS, Chord, parse_chord

_KEY_OF = {"\n": "enter", "\t": "tab"}
# The names of terminals that publish no tree to tell them by.
_TERMINAL = re.compile(r"term(inal)?\b|^(alacritty|kitty|konsole|foot|ghostty|st)\b")
# These have no keys for the clipboard, and take the chords as control characters even with shift.
_BARE_TERMINALS = frozenset({"xterm", "uxterm", "rxvt", "urxvt"})


def check_allowed(act: Act, chords: Iterable[Chord], force: bool = False) -> None:
    """Judge chords as the app will see them, with the keys that are being held down."""
    device = act.call.desktop.input
    held = device.held_keys if device else ()
    seen = set()
    for modifiers, key in set(chords):
        down = {*modifiers, *held, key, *(["shift"] if key != key.lower() else [])}
        together = tuple(modifier for modifier in MODIFIERS if modifier in down)
        seen |= {Chord(together, it.lower()) for it in {key, *held} - set(MODIFIERS)}
        seen.add(Chord(modifiers, key))
    policy.current().check_keys(seen, force=force)


async def press(act: Act, *chords: Chord | str, force: bool = False) -> bool:
    parsed = [parse_chord(it) if isinstance(it, str) else it for it in chords]
    check_allowed(act, parsed, force)
    draws_menu = any(it.takes_input for it in act.watch.now.everything)
    return await act.send.by_input(
        "keys", lambda device: device.press(replace(act.frame, draws_menu=draws_menu), parsed)
    )


async def press_chords(act: Act, chords: Sequence[Chord], force: bool) -> None:
    shows_focus = "focused" in act.frame.states or bool(act.frame.popups)
    act.watch.moves_focus = shows_focus or any(it.key == "tab" for it in chords)
    await press(act, *chords, force=force)


async def hold(act: Act, key: str) -> None:
    check_allowed(act, [Chord((), key)])
    await act.send.by_input("keys", lambda device: device.key(act.frame, key, True))


def check_text(act: Act, text: str) -> None:
    check_allowed(act, (Chord((), _KEY_OF.get(char, char)) for char in set(text)))


async def send_text(act: Act, text: str, delay: float | None = None, before: int = 0) -> bool:
    """`before` is how many keys of the same text have gone ahead."""
    check_text(act, text)
    pause: Callable[[], float] | None = None
    if delay:
        pause = lambda: delay  # noqa: E731
    elif act.call.options.human:
        pause = motion.human_pause
    try:
        return await act.send.by_input("keys", lambda device: device.type(act.frame, text, pause))
    except DeskhandError as error:
        if typed := error.details.get("typed", 0) + before:
            error.message += f"; {typed} keys were sent"
        error.details["typed"] = typed
        raise


async def press_clipboard_key(act: Act, letter: str) -> None:
    """In a terminal the usual chords are control characters, and one of them ends the program."""
    if act.frame.aliases & _BARE_TERMINALS:
        raise DeskhandError(
            "unsupported", f"{act.frame.app} has no keys for the clipboard", "deskhand type TEXT"
        )
    await press(act, f"ctrl+shift+{letter}" if go_to_terminal(act) else f"mod+{letter}")


def go_to_terminal(act: Act) -> bool:
    if not act.view.has_tree:
        return any(_TERMINAL.search(name) for name in (act.frame.app, *act.frame.aliases))
    view = act.watch.now
    # A window that is not the active one may tell of no focus.
    receivers = [view.focused] if view.focused else view.nodes
    return any(it.role == "terminal" for it in receivers)
