import asyncio
import pickle
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

from deskhand import AsyncDesktop, Desktop, errors, expect
from deskhand.model.errors import Code

from rig import App
from rig.leftovers import leftovers

ROOT = Path(__file__).parents[2]


def python(hand, *argv):
    return subprocess.run(
        [sys.executable, "-B", *map(str, argv)],
        env=hand.env,
        cwd=hand.env["HOME"],
        capture_output=True,
        text=True,
        timeout=300,
    )


def test_reading_only_a_part_of_a_list_warns(desktop):
    App(desktop, "gtk4", "gallery")
    with Desktop(env=desktop.env) as ours:
        gallery = ours.window("title=Gallery")
        gallery.locator("Last").wait_for(timeout="60s")
        for read in gallery.text, gallery.locator("Songs").table:
            with pytest.warns(UserWarning, match="may have more"):
                assert "Song 1" in str(read())


def test_the_inside_of_a_text(desktop):
    form = App(desktop, "gtk3")
    with Desktop(env=desktop.env) as ours:
        window = ours.window(f"id={form.xid}")
        notes = window.get_by_label("Notes")
        notes.fill("one two\nthree two")
        assert [it.line for it in window.matches("two")] == [1, 2]
        assert window.matches("four") == []
        notes.replace("two", "2", nth=2)
        notes.select_text("three")
        assert (notes.selection(), notes.text(lines="2")) == ("three", "three 2")
        assert notes.format().bold is False
    form.reaches(notes="one two\nthree 2")


def test_locators_work_a_form(desktop):
    app = App(desktop, "gtk3")
    with Desktop(env=desktop.env | {"DESKHAND_SECRET_PW": "hunter2!"}) as ours:
        form = ours.window("title=Order form")
        name = form.get_by_role("textbox", name="Name")
        assert name.fill("Ad", timeout="60s").verified
        name.press("end", "a")
        form.locator("Password").fill(secret="PW")
        form.get_by_label("Subscribe").check()
        form.locator("Country").select_option("Japan")
        assert [it.is_enabled() for it in form.locator("Remove").all()] == [True, True]
        form.locator("Order 2").locator("Remove").click()
        form.locator("Ask").click()
        assert "Send the order?" in form.dialog().text
        form.accept_dialog()
        assert (name.value(), form.title(), form.dialog()) == ("Ada", "Order form", None)
        assert name.screenshot().startswith(b"\x89PNG")
        with pytest.raises(errors.Disabled, match="try: "):
            form.locator("Locked").click(timeout=100)
    app.stays(
        name="Ada", password="hunter2!", subscribe=True, country="Japan", removed=[2], answer="ok"
    )
    assert leftovers(desktop.env) == []
    with pytest.raises(errors.SessionLost):
        name.value()


def test_an_expectation_waits_and_fails_when_it_is_untrue(desktop, open_app):
    open_app()
    with Desktop(env=desktop.env) as ours:
        find = ours.window("title=Order form").locator
        find("Later").click()
        expect(find("Finished")).to_be_visible()
        cases = [
            ("Idle", "to_be_hidden", (), "Count"),
            ("Count", "to_be_visible", (), "Coun"),
            ("Count", "to_be_enabled", (), "Locked"),
            ("Locked", "to_be_disabled", (), "Count"),
            ("Small", "to_be_checked", (), "Large"),
            ("Large", "not_to_be_checked", (), "No such thing"),
            ("Serial", "to_have_value", ("SN-1",), "Name"),
            ("Name", "to_have_value", ("",), "Serial"),
            ("name~=Clicks", "to_have_text", ("Clicks: 0",), "Count"),
            ("Items", "to_contain_text", ("Item 29",), "Order 1"),
            ("Remove", "to_have_count", (2,), "Count"),
        ]
        for true_of, assertion, arguments, untrue_of in cases:
            getattr(expect(find(true_of)), assertion)(*arguments)
            with pytest.raises(AssertionError, match="waited"):
                getattr(expect(find(untrue_of)), assertion)(*arguments, timeout=100)
        with pytest.raises(errors.Ambiguous):
            expect(find("Remove")).to_be_enabled()
        with pytest.raises(errors.Unsupported):
            expect(find("Password")).to_have_value("")


def test_an_async_call_can_be_cancelled_and_a_wait_holds_none_up(mock):
    async def run():
        async with AsyncDesktop("default", env=mock.env) as ours:
            waiting = asyncio.create_task(expect(ours.locator("milk")).to_be_visible())
            steps = [
                ["fill", "New task", "milk"],
                ["wait", "role=listitem name=milk"],
                ["fill", "New task", "never"],
            ]
            cancelled = asyncio.create_task(ours.call("batch", steps=steps))
            await asyncio.to_thread(mock, "expect", "New task", "--value", "milk")
            cancelled.cancel()
            await ours.locator("Add").click()
            await waiting
            await ours.call("wait", stable=True)

    asyncio.run(run())
    assert mock("get", "value", "New task")["value"] == ""


def test_a_number_is_milliseconds_however_small(mock):
    with Desktop("default", env=mock.env, timeout=0) as ours:
        assert ours.call("wait", target=5)["slept"] == 0.005
        with pytest.raises(AssertionError, match="waited 33ms"):
            expect(ours.locator("Nothing")).to_be_visible(timeout=100 / 3)
    mock.fails("usage", "wait", "Nothing", "--timeout", "5")


def test_each_error_code_has_a_class_that_can_cross_processes():
    classes = {errors.class_of(code) for code in get_args(Code)}
    assert len(classes - {errors.Error}) == len(get_args(Code))
    data = {"code": "disabled", "message": "m", "hint": "h", "delivered": "no", "details": {}}
    copy = pickle.loads(pickle.dumps(errors.Disabled(data, "text")))
    assert (type(copy), copy.data(), str(copy)) == (errors.Disabled, data, "text")


def test_a_desktop_that_is_never_closed_goes_with_its_program(mock):
    done = python(mock, "-c", "import deskhand; print(deskhand.Desktop().windows()[0].title)")
    assert (done.stdout, done.stderr) == ("To do\n", "")
    assert leftovers(mock.env) == []


@pytest.mark.slow
def test_a_type_checker_knows_which_calls_are_awaited(headless):
    script = """
from typing import assert_type
from deskhand import AsyncDesktop, Desktop, expect

assert_type(Desktop().launch("a").locator("b").first.count(), int)
async def main() -> None:
    window = await AsyncDesktop().launch("a")
    assert_type(await window.locator("b").text(), str)
    await expect(window.locator("b")).to_have_value("c", timeout="1s")
    await window.locator("b").fill(1)  # type: ignore[arg-type]
"""
    done = python(headless, "-m", "mypy", "--strict", "-c", script)
    assert done.returncode == 0, done.stdout


def test_the_example_suite_passes_under_xdist_and_a_failure_keeps_its_evidence(headless):
    home = Path(headless.env["HOME"])
    failing = '\n\ndef test_wrong(editor):\n    assert editor.title() == "Nothing"\n'
    example = (ROOT / "examples/pytest/test_mousepad.py").read_text()
    (home / "test_mousepad.py").write_text(example + failing)
    done = python(headless, "-m", "pytest", "-n", "2", "test_mousepad.py")
    assert "1 failed, 2 passed" in done.stdout, done.stdout
    (kept,) = (home / "test-results").iterdir()
    assert str(kept) in done.stdout
    assert '"milk"' in (kept / "tree.txt").read_text()
    assert (kept / "screen.png").read_bytes().startswith(b"\x89PNG")
    assert leftovers(headless.env) == []


def test_the_plugin_loads_nothing_for_tests_that_do_not_use_it(headless):
    test = """
import sys
def test_modules():
    ours = {name for name in sys.modules if name.startswith("deskhand")}
    assert ours == {"deskhand", "deskhand.sdk", "deskhand.sdk.pytest_plugin"}
"""
    Path(headless.env["HOME"], "test_plain.py").write_text(test)
    done = python(headless, "-m", "pytest", "-W", "error", "test_plain.py")
    assert done.returncode == 0, done.stdout
