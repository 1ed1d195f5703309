"""The `desktop` fixture. Every pytest run loads this, so it imports the SDK only when asked."""

from __future__ import annotations

import contextlib
import re
import zlib
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from deskhand.sdk.desktop import Desktop


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("deskhand").addoption(
        "--deskhand-output",
        default="test-results",
        metavar="DIR",
        help="where a failed test's screenshot and tree are kept (default: test-results)",
    )


@pytest.fixture
def desktop_options() -> dict[str, Any]:
    """Override this to give `Desktop` other arguments, such as `size` or `timeout`."""
    return {}


@pytest.fixture
def desktop(request: pytest.FixtureRequest, desktop_options: dict[str, Any]) -> Iterator[Desktop]:
    """A virtual desktop for this test alone, with an empty home folder."""
    from deskhand.sdk.desktop import Desktop

    options: dict[str, Any] = {"virtual": True, **desktop_options}
    with Desktop(**options) as opened:
        request.node.deskhand_desktop = opened
        yield opened


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    report = (yield).get_result()
    # By the time of our own teardown, other fixtures would have closed their apps.
    if report.failed and report.when != "teardown":
        if opened := getattr(item, "deskhand_desktop", None):
            report.sections.append(("deskhand", _keep(opened, _folder(item))))


def _folder(item: pytest.Item) -> Path:
    name = re.sub(r"[^A-Za-z0-9_.]+", "-", item.nodeid)[-120:].strip("-.")
    digest = zlib.crc32(item.nodeid.encode(errors="replace"))
    output: str = item.config.getoption("--deskhand-output")
    return item.config.invocation_params.dir / output / f"{name}-{digest:08x}"


def _keep(opened: Desktop, folder: Path) -> str:
    from deskhand.model.errors import DeskhandError

    try:
        folder.mkdir(parents=True, exist_ok=True)
        opened.screenshot(folder / "screen.png")
        trees = []
        for window in opened.windows():
            with contextlib.suppress(DeskhandError):
                trees.append(opened.window(window.ref).tree())
        # A window and its modal dialog both show the dialog.
        (folder / "tree.txt").write_text("\n\n".join(dict.fromkeys(trees)) + "\n", "utf-8")
    except (DeskhandError, OSError) as error:
        return f"the screenshot and tree could not be kept: {error}"
    return f"{folder / 'screen.png'}\n{folder / 'tree.txt'}"
