"""What an action answers."""

from deskhand.backends.seam.reading import Scope
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging.goals import ElementGoal
from deskhand.engine.act.judging.judge import Unverifiable, Verdict, Verified
from deskhand.engine.act.watching.scene import Scene
from deskhand.engine.session.call import Call
from deskhand.engine.tree import diff
from deskhand.engine.tree.view import OUTDATED, View
from deskhand.model import roles
from deskhand.model.elements import Diff, Element, Outcome
from deskhand.model.native import Node

_MISLEADING = (*OUTDATED, "popup")


def unreported(call: Call, before: Scene) -> Diff:
    """What the app has changed by itself since the last answer, windows that it opened included."""
    session, last = call.session, call.session.last_shown
    parts = [diff.compare(last[key], now) for key, now in before.elements.items() if key in last]
    pids = {view.frame.pid for view in before.views.values()} - {None}
    for frame in before.frames if session.known_windows is not None else ():
        is_known = frame.key in (session.known_windows or ()) or frame.key in session.told
        if frame.pid in pids and not is_known and frame.key not in before.views:
            parts.append(Diff(added=call.on_screen(View(frame, None, Scope()))))
    return diff.merge(parts)


def report(act: Act) -> Diff:
    call, scene = act.call, act.watch.scene
    changes = diff.abridge(act.watch.diff())
    act.watch.texts.add_to(changes, scene.views, act.node)
    for key, view in scene.views.items():
        call.session.last_shown[key] = scene.elements[key]
        call.showing(view, (*changes.added, *changes.changed))
        if changes.changed and not changes.omitted:
            call.refs.follow_rows(view, (it.ref for it in scene.elements[key]))
    return changes


def of(act: Act, verdict: Verdict, changes: Diff, earlier: Diff, names_target: bool) -> Outcome:
    call, watch = act.call, act.watch
    for frame in watch.scene.opened_since(watch.before):
        if frame.key in watch.scene.views and (frame.is_dialog or watch.is_closed):
            call.session.make_current(frame, watch.scene.frames)
    call.session.last_action_at = act.delivery.sent_at or call.session.last_action_at
    if changes.added:
        call.session.last_opening_at = call.session.last_action_at
    call.session.known_windows = {frame.key for frame in watch.scene.frames}
    if earlier:
        superseded = {it.ref for it in (*changes.changed, *changes.removed)}
        earlier.added = [it for it in earlier.added if it.ref not in superseded]
        earlier.changed = [it for it in earlier.changed if it.ref not in superseded]
        earlier = diff.abridge(earlier)
    return Outcome(
        target=_target(act) if names_target or act.has_target else None,
        window=call.window(act.frame),
        route=act.delivery.route,
        changed=bool(changes or watch.paint.painted)
        or watch.has_unlisted_change
        or watch.texts.has_unlisted_change
        or _has_changed_unseen(act),
        settled=watch.settled and not watch.paint.is_restless,
        verified=True if isinstance(verdict, Verified) else None,
        diff=changes,
        earlier=earlier or None,
        unverified=(verdict.reason or None) if isinstance(verdict, Unverifiable) else None,
        painted=watch.paint.painted,
        notes=_notes(act),
    )


def _notes(act: Act) -> list[str]:
    """On what only seems to have gone or changed, and what has come and is in no diff."""
    notes = []
    for key, view in act.watch.scene.views.items():
        old = act.watch.before.views.get(key)
        known = {(it.kind, it.node.key) for it in old.gaps} if old else set()
        new = (it for it in view.gaps if (it.kind, it.node.key) not in known)
        notes += act.call.notes_on(view, (it for it in new if it.kind in _MISLEADING))
    return notes


def _read_back(act: Act) -> tuple[Node, Node] | None:
    """The goal's element before and after, which is known even if it is not on the screen."""
    for goal, seen, count in reversed(act.read_backs):
        if isinstance(goal, ElementGoal) and seen.node and count == act.delivery.count:
            return goal.node, seen.node
    return None


def _has_changed_unseen(act: Act) -> bool:
    """No diff shows a password, or an element that is scrolled away."""
    if not act.delivery.route or not (pair := _read_back(act)):
        return False
    old, new = ((it.value, it.length, it.states - {"focused", "offscreen"}) for it in pair)
    return old != new


def _target(act: Act) -> Element:
    """The element that was acted on, with its value and states as they are now."""
    element, pair = act.call.element(act.view, act.node), _read_back(act)
    now = (
        pair[1] if pair and pair[0].key == act.node.key else act.watch.now.by_key.get(act.node.key)
    )
    if now and now.role == act.node.role:
        element.value = now.value
        element.length = None if "password" in now.states else now.length
        element.states = [state for state in roles.STATES if state in now.states]
        element.bounds = now.bounds or element.bounds
    return element
