"""Other ways in"""

from importlib import resources
from pathlib import Path
from typing import Annotated

from msgspec import Struct

from deskhand.commands.core.declare import Arg, command
from deskhand.commands.read import PlainText
from deskhand.daemon.commands import Local
from deskhand.engine.session import files
from deskhand.model.errors import DeskhandError
from deskhand.model.quoting import escape, quote

# Claude Code reads the first; Codex and others read the second.
_USUAL_FOLDERS = (".claude/skills", ".agents/skills")


class Installed(Struct):
    paths: list[str]


def _skill() -> str:
    return resources.files("deskhand.frontends").joinpath("SKILL.md").read_text("utf-8")


@command(local=True, aliases=["skills"], example="skill", text=lambda it: it.text.splitlines())
async def skill(_: Local) -> PlainText:
    """Print a short guide for an agent that has a shell."""
    return PlainText(_skill())


@command(
    name="skill install",
    local=True,
    effect="changes",
    example="skill install .claude/skills",
    text=lambda result: [f"installed {escape(path)}" for path in result.paths],
)
async def install(
    local: Local,
    folder: Annotated[
        str | None, Arg("default: ~/.claude/skills and ~/.agents/skills", metavar="DIR")
    ] = None,
    *,
    force: Annotated[bool, Arg("replace one that differs")] = False,
) -> Installed:
    """Save that guide as DIR/deskhand/SKILL.md, where agents find their skills."""
    home = Path(local.caller.env.get("HOME") or Path.home())
    folders = (
        [files.resolve(local.caller, folder)] if folder else map(home.joinpath, _USUAL_FOLDERS)
    )
    paths, data = [it / "deskhand" / "SKILL.md" for it in folders], _skill().encode()
    for path in paths:
        if not force and path.exists() and path.read_bytes() != data:
            message = f"{quote(str(path))} is of another version, or has been edited"
            raise DeskhandError("usage", message, "add --force to replace it")
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    return Installed([str(path) for path in paths])
