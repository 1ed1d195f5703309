"""Text and keys"""

import re
from collections.abc import Sequence
from typing import Annotated

from deskhand.commands.core import lines
from deskhand.commands.core.common import TargetArg, TextArg, parse_short_duration
from deskhand.commands.core.declare import Arg, Text, command
from deskhand.engine.act import keys
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging.goals import Goal, NoGoal
from deskhand.engine.act.kinds import fill, focus, paragraphs, writing
from deskhand.engine.act.passwords import Written
from deskhand.engine.act.pipeline import Action, perform
from deskhand.engine.session.call import Call
from deskhand.model.elements import Outcome
from deskhand.model.errors import DeskhandError, check_size
from deskhand.model.keys import Chord, parse_chord, parse_key
from deskhand.model.selectors import Target, parse_target

MOST_KEYS = 100_000
Into = Annotated[Target | None, Arg("focus this first", parse_target, "TARGET")]
Key = Annotated[str, Arg("one key, such as shift", parse_key)]


def _with_plain_newlines(text: Text) -> str:
    return text.value.replace("\r\n", "\n")


@command(
    name="fill",
    effect="action",
    aliases=["set-value", "ensure-text", "set"],
    example='fill @t1 "Ada"',
    text=lines.outcome("filled"),
)
async def fill_(call: Call, target: TargetArg, text: TextArg) -> Outcome:
    """Replace the value of a field, slider or cell, and read it back."""

    value = _with_plain_newlines(text)

    async def run(act: Act) -> Goal:
        is_line = text.piped and "multiline" not in act.node.states
        if goal := await paragraphs.fill(act, value):
            return goal
        return await fill.fill(act, value.removesuffix("\n") if is_line else value, text.secret)

    written = Written(value, text.secret, replaces=True)
    return await perform(call, target, Action(run, fill.FILLABLE, edits=True, writes=written))


@command(effect="action", example="clear @t1", text=lines.outcome("cleared"))
async def clear(call: Call, target: TargetArg) -> Outcome:
    """Empty a field or cell."""
    return await fill_(call, target, Text(""))


@command(name="focus", effect="action", example="focus @t1", text=lines.outcome("focused"))
async def focus_(call: Call, target: TargetArg) -> Outcome:
    """Give an element its window's keyboard focus."""
    return await perform(call, target, Action(focus.focus, writing.EDITABLE, places_focus=True))


@command(effect="action", example='type "hello" --into @t1 --submit', text=lines.outcome("typed"))
async def type_(
    call: Call,
    text: TextArg,
    *,
    into: Into = None,
    submit: Annotated[bool, Arg("press Enter afterwards")] = False,
    delay: Annotated[float | None, Arg("time between keys", parse_short_duration, "T")] = None,
) -> Outcome:
    """Type with real keys, at the current window's focus. What is there stays."""
    value = _with_plain_newlines(text)
    check_size("the text to type", len(value), MOST_KEYS)
    if found := re.search(r"[\0-\x08\x0b-\x1f\x7f-\x9f]", value):
        raise DeskhandError(
            "usage",
            f"character {found.start() + 1} is a control character, which no key types",
            "deskhand press KEY, or deskhand paste TEXT",
        )
    action = Action(
        lambda act: writing.type_text(act, value, text.secret, submit, delay),
        writing.EDITABLE,
        sends_keys=True,
        writes=Written(value, text.secret),
    )
    return await perform(call, into, action)


@command(effect="action", example="paste --stdin", text=lines.outcome("pasted"))
async def paste(call: Call, text: TextArg, *, into: Into = None) -> Outcome:
    """Paste text at the focus, and then put the old clipboard back. A secret is typed instead."""
    if text.secret:
        return await type_(call, text, into=into)
    value = _with_plain_newlines(text)
    action = Action(
        lambda act: writing.paste_text(act, value),
        writing.EDITABLE,
        sends_keys=True,
        writes=Written(value),
    )
    return await perform(call, into, action)


@command(
    effect="action",
    aliases=["key", "hotkey"],
    example="press ctrl+s",
    text=lines.outcome("pressed"),
)
async def press(
    call: Call,
    chords: Annotated[Sequence[Chord], Arg("such as enter or ctrl+shift+t", parse_chord, "CHORD")],
    *,
    repeat: Annotated[int, Arg("press them all N times", metavar="N", span=(1, MOST_KEYS))] = 1,
    force: Annotated[bool, Arg("even a chord that may end the login session")] = False,
) -> Outcome:
    """Press keys in the current window. `mod` is cmd on macOS, and ctrl elsewhere."""
    check_size("the sequence", len(chords) * repeat, MOST_KEYS, "keys")

    async def run(act: Act) -> Goal:
        keys.check_allowed(act, chords, force)
        await focus.return_to_filled(act)
        await keys.press_chords(act, [*chords] * repeat, force)
        return NoGoal()

    typed = "".join(it.character or "\t" * (it.key in ("tab", "enter")) for it in chords) * repeat
    return await perform(
        call, None, Action(run, sends_keys=True, writes=Written(typed if typed.strip() else ""))
    )


@command(
    effect="action", aliases=["keydown"], example="key-down shift", text=lines.outcome("held a key")
)
async def key_down(call: Call, key: Key) -> Outcome:
    """Hold a key down until `key-up`, or until the session ends."""

    async def run(act: Act) -> Goal:
        await focus.return_to_filled(act)
        await keys.hold(act, key)
        return NoGoal()

    return await perform(call, None, Action(run, sends_keys=True))


@command(
    effect="action", aliases=["keyup"], example="key-up shift", text=lines.outcome("released a key")
)
async def key_up(call: Call, key: Key) -> Outcome:
    """Let go of a key."""
    device = call.desktop.need(call.desktop.input, "real input")

    async def run(act: Act) -> Goal:
        await act.send.device(activate=False)
        await act.send.by_input("keys", lambda _: device.key(None, key, False))
        return NoGoal()

    try:
        return await perform(call, None, Action(run))
    finally:
        # It must come up even if its window has gone.
        await device.key(None, key, False)
