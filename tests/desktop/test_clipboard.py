"""The clipboard, with xclip and real apps as witnesses."""

import json
import os
import signal

import psutil
import pytest

from rig import Hand, pixels, until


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


@pytest.mark.parametrize("receiver", ["Gtk.TextView()", "Gtk.DrawingArea(can_focus=True)"])
def test_a_busy_app_that_reads_twice_never_gets_the_old_content(desktop, hand, open_case, receiver):
    case = open_case(
        "gtk3",
        f"""
        import threading, time
        from gi.repository import Gdk
        add(it := {receiver}); it.set_size_request(200, 200); add(said := Gtk.Label(label='Idle'))
        if is_text := isinstance(it, Gtk.TextView): it.get_buffer().set_text('word ' * 2000)
        read = Gtk.Clipboard.get(Gdk.SELECTION_CLIPBOARD).wait_for_text
        def work():
            end = time.monotonic() + 3.5
            while time.monotonic() < end: hashlib.sha1(bytes(1 << 20))
            later(0, lambda: log(read()))
        def on_key(_, key):
            if key.keyval == Gdk.KEY_v:
                read(); said.set_text('Pasting'); threading.Thread(target=work).start()
                if is_text: it.get_buffer().place_cursor(it.get_buffer().get_start_iter())
                return True
        import hashlib; w.connect('key-press-event', on_key); it.grab_focus()
        """,
    )
    user_copies(desktop, "the user's own")
    hand.tries("paste", "ours")
    assert until(lambda: case.log) == ["ours"]
    assert held(desktop) == "the user's own"


def keepers(desktop):
    wanted = ["deskhand.backends.linux.x11.clipboard_owner", desktop.env["DISPLAY"]]
    # In another network namespace, another display may have the same number.
    return [
        it
        for it in psutil.process_iter(["cmdline", "environ"])
        if (it.info["cmdline"] or [])[-2:] == wanted
        and (it.info["environ"] or {}).get("HOME") == desktop.env["HOME"]
    ]


def test_large_text_goes_both_ways(desktop, hand):
    large = "zażółć 世界\n" * 200_000
    hand("clipboard", "write", "--stdin", stdin=large)
    assert held(desktop) == large
    user_copies(desktop, large + "more")
    assert hand("clipboard", "read")["text"] == large + "more"
    hand("clipboard", "clear")
    assert held(desktop, "TARGETS") == ""
    assert hand("clipboard", "get")["text"] is None


def test_a_reader_gets_all_of_what_was_replaced_as_it_read(desktop, hand):
    hand("clipboard", "set", "--stdin", stdin="x" * 15_000_000)
    (keeper,) = keepers(desktop)
    idle = keeper.num_ctx_switches().voluntary
    with (desktop.home / "read").open("wb") as file:
        reader = desktop.spawn("xclip", "-o", "-selection", "clipboard", stdout=file)
    assert until(lambda: keeper.num_ctx_switches().voluntary > idle + 20)
    reader.send_signal(signal.SIGSTOP)
    user_copies(desktop, "other")
    reader.send_signal(signal.SIGCONT)
    assert reader.wait(20) == 0
    assert (desktop.home / "read").stat().st_size == 15_000_000


def test_it_outlives_the_daemon_and_ends_when_replaced_or_with_the_display(desktop, hand):
    hand("clipboard", "set", "kept")
    hand("daemon", "stop")
    assert held(desktop) == "kept"
    assert len(keepers(desktop)) == 1
    user_copies(desktop, "other")
    assert until(lambda: not keepers(desktop))
    hand("clipboard", "set", "again")
    desktop.server.terminate()
    assert until(lambda: not keepers(desktop))


def test_pictures_go_both_ways(desktop, hand):
    desktop.run("convert", "-size", "400x300", "-seed", "1", "plasma:", "-depth", "8", "in.bmp")
    hand("clipboard", "set", "--image", "in.bmp")
    desktop.run("sh", "-c", "xclip -o -selection clipboard -t image/png > seen.png")
    assert pixels.differing(desktop.home / "in.bmp", desktop.home / "seen.png") == 0
    hand("clipboard", "clear")
    hand.fails("not_found", "clipboard", "get", "--image", "out.png")
    desktop.spawn("xclip", "-quiet", "-selection", "clipboard", "-t", "image/bmp", "in.bmp")
    assert until(lambda: "image/bmp" in held(desktop, "TARGETS"))
    saved = hand("clipboard", "get", "--image", "out.png")["image"]
    assert pixels.differing(desktop.home / "in.bmp", saved) == 0


def test_paste_puts_back_every_format_of_copied_files(desktop, hand, open_app):
    form, file = open_app(), desktop.home / "a b#世.txt"
    file.touch()
    hand("clipboard", "set", "--file", file.name)
    before = {target: held(desktop, target) for target in held(desktop, "TARGETS").split()[3:]}
    assert before["text/uri-list"] == f"file://{desktop.home}/a%20b%23%E4%B8%96.txt\r\n"
    hand("paste", "ours", "--into", "Name")
    form.reaches(name="ours")
    assert {it: held(desktop, it) for it in held(desktop, "TARGETS").split()[3:]} == before
    assert hand("clipboard", "get")["files"] == [str(file)]


def test_bad_input_leaves_the_clipboard_alone(desktop, hand):
    user_copies(desktop, "mine")
    hand.fails("usage", "clipboard", "set")
    hand.fails("usage", "clipboard", "set", "text", "--file", "copied")
    hand.fails("usage", "clipboard", "set", "--image", "copied")
    hand.fails("not_found", "clipboard", "set", "--file", "missing")
    Hand(desktop.env | {"DESKHAND_SECRET_PIN": "s3cr3t"}).fails(
        "denied", "clipboard", "set", "my s3cr3t"
    )
    assert held(desktop) == "mine"


def test_a_read_by_another_program_is_not_the_paste(desktop, hand, open_app):
    form = open_app()
    user_copies(desktop, "mine")
    hand("focus", "role=button name=Count")
    pasting = hand.start("paste", "ours")
    assert until(lambda: held(desktop) == "ours")
    assert json.loads(pasting.communicate()[0])["error"]["code"] == "no_effect"
    assert held(desktop) == "mine"
    form.stays(name=None)


@pytest.mark.slow
def test_the_old_content_comes_back_if_a_clipboard_manager_took_ours(desktop, hand, open_app):
    open_app()
    user_copies(desktop, "mine")
    hand("focus", "role=button name=Count")
    pasting = hand.start("paste", "ours")
    assert until(lambda: held(desktop) == "ours")
    (desktop.home / "adopted").write_text("ours")
    manager = desktop.spawn("xclip", "-quiet", "-selection", "clipboard", "adopted")
    pasting.communicate()
    assert manager.wait(15) == 0
    assert held(desktop) == "mine"


def test_the_old_content_comes_back_if_the_daemon_dies_in_a_paste(desktop, hand, open_app):
    open_app()
    user_copies(desktop, "mine")
    hand("focus", "role=button name=Count")
    daemon = hand("daemon", "status")["pid"]
    pasting = hand.start("paste", "ours")
    assert until(lambda: held(desktop) == "ours")
    os.kill(daemon, signal.SIGKILL)
    assert until(lambda: held(desktop) == "mine")
    pasting.communicate()


@pytest.mark.slow
def test_paste_stops_rather_than_lose_what_a_frozen_app_holds(desktop, hand, open_app):
    form = open_app()
    owner = user_copies(desktop, "mine")
    owner.send_signal(signal.SIGSTOP)
    hand.fails("app_unresponsive", "paste", "ours", "--into", "Name")
    form.stays(name=None)


def test_copy_and_paste_use_the_apps_own_selection(desktop, hand, open_app):
    form = open_app()
    hand("focus", "Name")
    hand.fails("no_effect", "clipboard", "copy", "--timeout", "1s")
    hand("fill", "Name", "Ada")
    hand("select-all", "Name")
    assert hand("clipboard", "copy")["text"] == "Ada" == held(desktop)
    hand("clipboard", "paste", "--into", "Notes")
    form.reaches(notes="Ada")


def test_a_secret_is_neither_pasted_nor_copied(desktop, hand, open_app):
    form = open_app()
    owner = user_copies(desktop, "mine")
    secretive = Hand(desktop.env | {"DESKHAND_SECRET_PIN": "s3cr3t"})
    secretive("paste", "--secret", "PIN", "--into", "Name")
    form.reaches(name="s3cr3t")
    hand("select-all", "Name")
    hand.fails("denied", "clipboard", "copy")
    # xclip ends as soon as anything else is put on the clipboard.
    assert owner.poll() is None


def test_copy_does_not_interrupt_the_program_in_an_xterm(desktop, hand, bystander):
    typed = bystander()
    hand("grab", "Bystander")
    hand.fails("unsupported", "clipboard", "copy")
    hand("type", "x")
    assert until(typed) == "x"


def test_an_app_that_reads_the_clipboard_twice_gets_our_text_both_times(desktop, hand, open_case):
    case = open_case(
        "gtk3",
        """
        from gi.repository import Gdk
        add(Gtk.Entry()); add(field := Gtk.Entry(text='a'))
        field.get_accessible().set_name('Name')
        read = Gtk.Clipboard.get(Gdk.SELECTION_CLIPBOARD).wait_for_text
        def paste(_):
            field.stop_emission_by_name('paste-clipboard'); read()
            later(400, lambda: (log(text := read()), field.set_text('a' + text)))
        field.connect('paste-clipboard', paste)
        """,
    )
    user_copies(desktop, "private")
    assert hand("paste", "ours", "--into", "Name")["verified"]
    assert case.log == ["ours"]
