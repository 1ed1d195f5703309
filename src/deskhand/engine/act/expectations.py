"""`--expect` and `--expect-gone`. What was already so before the action is no proof of it."""

from collections import Counter
from typing import NamedTuple

from deskhand.engine.act.attempt import Act
from deskhand.engine.act.watching.scene import Scene
from deskhand.engine.find.finder import Finder
from deskhand.engine.session.activity import persist
from deskhand.engine.session.call import Call
from deskhand.engine.wait.census import check_app_lives
from deskhand.model.durations import format_duration
from deskhand.model.errors import DeskhandError
from deskhand.model.quoting import quote
from deskhand.model.selectors import Selector

Signatures = Counter[tuple[object, ...]]


class Baseline(NamedTuple):
    there: Signatures
    to_go: Signatures


async def baseline(call: Call, scene: Scene) -> Baseline:
    there = await _matches(call, scene, call.options.expect)
    return Baseline(there, await _matches(call, scene, call.options.expect_gone))


async def prove(act: Act, before: Baseline) -> None:
    options, watch = act.call.options, act.watch
    if not options.expect and not options.expect_gone:
        return
    fresh = watch.scene is not watch.before

    async def attempt() -> None:
        nonlocal fresh
        if not fresh:
            await watch.look()
        fresh = False
        there, left = await baseline(act.call, watch.scene)
        if options.expect and not there - before.there:
            why = "was already there, and has not changed" if there else "did not appear"
            raise DeskhandError("not_found", f"{quote(options.expect.text)} {why}", "")
        if options.expect_gone:
            await _check_gone(act, options.expect_gone, before.to_go, left)

    seconds = options.timeout_or()
    try:
        await persist(watch.activity, attempt, seconds, "not_found", "app_unresponsive")
    except DeskhandError as error:
        if error.code != "not_found":
            raise
        message = f"after {format_duration(seconds)}, {error.message}"
        raise DeskhandError("timeout", message, "deskhand snapshot") from None
    if watch.scene.is_unfinished(watch.before):
        await watch.look()


async def _check_gone(act: Act, selector: Selector, to_go: Signatures, left: Signatures) -> None:
    is_unreadable = act.view.has_tree and not act.watch.now.has_tree
    if left or not to_go or is_unreadable:
        why = (
            "is still there"
            if left
            else "cannot be read"
            if to_go
            else "was not there to begin with"
        )
        raise DeskhandError("not_found", f"{quote(selector.text)} {why}", "")
    # Whoever expects the window or the pressed button to go has meant the app to end.
    meant = {(it.role, it.name) for it in (act.node, act.view.root)}
    if not any(signature[1:3] in meant for signature in to_go):
        check_app_lives(act.watch.scene.frames, {act.frame.pid})


async def _matches(call: Call, scene: Scene, selector: Selector | None) -> Signatures:
    found: Signatures = Counter()
    if selector:
        finder = Finder(call, scene.frames)
        for view in scene.views.values():
            for node in await finder.match(view, selector, loose=True):
                states = node.states - {"focused", "offscreen"}
                found[view.frame.key, node.role, node.name, node.value, states] += 1
    return found
