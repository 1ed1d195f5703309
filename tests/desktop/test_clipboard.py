"""The clipboard, with xclip and real apps as witnesses."""

import pytest

from rig import until


def held(desktop, target="UTF8_STRING"):
    return desktop.run("xclip", "-o", "-selection", "clipboard", "-t", target)


def user_copies(desktop, text):
    (desktop.home / "copied").write_text(text)
    owner = desktop.spawn("xclip", "-quiet", "-selection", "clipboard", "copied")
    assert until(lambda: held(desktop) == text)
    return owner


@pytest.mark.parametrize(
    "toolkit",
    ["gtk3", "chromium"]
    + [pytest.param(it, marks=pytest.mark.slow) for it in ("gtk4", "qt", "firefox", "tk")],
)
def test_paste_puts_back_what_was_there(desktop, hand, open_app, toolkit):
    form, large = open_app(toolkit), "zażółć 世界\n" * 100_000
    user_copies(desktop, large)
    hand("paste", "héllo 世界", *(() if toolkit == "tk" else ("--into", "Name")))
    form.reaches(name="héllo 世界")
    assert held(desktop) == large
