"""About deskhand"""

from typing import Annotated

from msgspec import Struct

from deskhand.commands.core.declare import Arg, command
from deskhand.engine.desktop import checkup
from deskhand.engine.session import policy
from deskhand.engine.session.call import Call
from deskhand.model.errors import DeskhandError
from deskhand.model.quoting import escape
from deskhand.model.shell import Check

_CONSENT_LIMIT = 120.0

Fix = Annotated[bool, Arg("turn accessibility on, install the extension on GNOME, and say so")]
Quick = Annotated[bool, Arg("do not start each toolkit")]


class Checkup(Struct):
    checks: list[Check]
    # Whether every check passed that is not optional.
    healthy: bool

    @classmethod
    def of(cls, checks: list[Check]) -> "Checkup":
        return cls(checks, all(it.ok or it.optional for it in checks))


class Permissions(Struct):
    permissions: dict[str, bool]
    notes: list[str]


def checkup_text(result: Checkup) -> list[str]:
    lines = []
    for it in result.checks:
        mark = "ok" if it.ok else "warn" if it.optional else "FAIL"
        lines.append(f"{mark:4} {it.name}: {escape(it.detail)}")
        lines += [f"     changed: {it.changed}"] if it.changed else []
        lines += [f"     fix: {escape(it.fix)}"] if it.fix else []
    return [*lines, "ready" if result.healthy else "not ready"]


@command(effect="changes", hidden=True, exempt=True, example="check-desktop", text=checkup_text)
async def check_desktop(call: Call, *, fix: Fix = False, quick: Quick = False) -> Checkup:
    """Try each part of the desktop. `doctor` uses this, once there is one."""
    if fix:
        policy.enter(call.caller.env, call.caller.cwd).check_change()
    installed = await call.desktop.equip() if fix and call.desktop.equip else None
    checks = await checkup.checks(call, fix=fix, quick=quick)
    for check in checks:
        if check.name == "compositor":
            check.changed = installed
    return Checkup.of(checks)


def _permissions_text(result: Permissions) -> list[str]:
    states = (f"{name}: {'on' if on else 'off'}" for name, on in result.permissions.items())
    return [*states, *(f"note: {it}" for it in result.notes)]


@command(aliases=["check-permissions"], example="permissions", text=_permissions_text)
async def permissions(call: Call) -> Permissions:
    """Say what the system lets deskhand do."""
    desktop = call.desktop
    asked = await desktop.health.permission() if desktop.health else None
    refused = await desktop.health.refusals() if desktop.health else {}
    granted = {
        "accessibility": await desktop.tree.windows.is_available() and (not asked or asked.ok),
        "input": desktop.input is not None and "input" not in refused,
        "capture": desktop.screen is not None and "capture" not in refused,
    }
    reasons = [*([asked.detail] if asked and not asked.ok else []), *refused.values()]
    notes = [f"{it}; try deskhand permissions grant" for it in dict.fromkeys(reasons)]
    return Permissions(granted, notes)


@command(
    name="permissions grant", effect="changes", example="permissions grant", text=_permissions_text
)
async def grant(call: Call) -> Permissions:
    """Turn accessibility on for every app. This is a saved setting of the desktop.

    Where keys and pictures need the user's consent, as on KDE, the desktop asks for it now.
    """
    changed = await call.desktop.need(call.desktop.health, "permissions to grant").grant()
    consent = call.desktop.consent
    allowed = await consent.ask(call.options.timeout_or(_CONSENT_LIMIT)) if consent else []
    result = await permissions(call)
    if not result.permissions["accessibility"]:
        message = "accessibility could not be turned on" + (f": {changed}" if changed else "")
        raise DeskhandError("no_effect", message, "deskhand doctor")
    result.notes += [*filter(None, [changed]), *allowed] or ["nothing had to be changed"]
    return result
