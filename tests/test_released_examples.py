"""The examples of version 0.1.0's manual, word for word, still do what it said."""

import shutil
from pathlib import Path

import pytest

from rig import until
from rig.transcripts import replay, shell

EXAMPLES = Path(__file__).parent / "stored" / "examples-0.1.0"
CLIENTS = Path(__file__).parents[1] / "clients"

# The manual made this app up.
ORDER_FORM = """#!/usr/bin/python3
import gi; gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
window, box = Gtk.Window(title="Order"), Gtk.Box(orientation=1)
def add(name, widget):
    box.add(Gtk.Label(label=name, mnemonic_widget=widget)); box.add(widget)
    return widget
name, password = add("Name", Gtk.Entry()), add("Password", Gtk.Entry(visibility=False))
country, button = add("Country", Gtk.ComboBoxText()), Gtk.Button(label="Send")
for it in ("Norway", "Japan"): country.append_text(it)
def send(_):
    dialog = Gtk.Dialog(title="Receipt", transient_for=window, modal=True)
    dialog.add_button("OK", Gtk.ResponseType.OK)
    serial = Gtk.Entry(text="007"); serial.get_accessible().set_name("Serial")
    for it in (Gtk.Label(label="Sent"), serial): dialog.get_content_area().add(it)
    def answered(*_):
        with open(__file__ + ".txt", "w") as order:
            print(name.get_text(), password.get_text(), country.get_active_text(), file=order)
        dialog.destroy()
    dialog.connect("response", answered); dialog.show_all()
button.connect("clicked", send); box.add(button)
window.add(box); window.show_all(); Gtk.main()
"""

# The manual showed the body of this program.
C_PROGRAM = """
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include "deskhand.h"
int main(void) {
#include "launch.c"
}
"""


@pytest.fixture
def home(headless):
    return Path(shutil.copytree(EXAMPLES, headless.env["HOME"], dirs_exist_ok=True))


def run(hand, command):
    done = shell(hand, command)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_the_readmes_commands_save_a_note(headless, home):
    # The changelog tells of this new route.
    old = (home / "readme.txt").read_text()
    replay(headless, old.replace('"Save As" (keys)', '"Save As" (api)'))


def test_the_python_example_saves_a_note(headless, home):
    run(headless, "python hello.py")
    assert until((home / "hello.txt").exists)
    assert (home / "hello.txt").read_text() == "hello"


def test_a_flow_is_run_from_python(headless, home):
    (home / "order-form").write_text(ORDER_FORM)
    (home / "order-form").chmod(0o700)
    run(headless, "PATH=$PATH:$HOME DESKHAND_SECRET_PW=hunter2 python order.py")
    assert (home / "order-form.txt").read_text() == "Ada hunter2 Japan\n"


def test_the_pool_greets_each_name(headless, home):
    assert run(headless, "python letters.py") == "['Dear Ada', 'Dear Grace']\n"


def test_the_pytest_example_passes(headless, home):
    assert "2 passed" in run(headless, "pytest mousepad_tests.py")


def test_the_c_example_launches_an_app(headless, home):
    shutil.copytree(CLIENTS / "c", home / "c")
    (home / "app.c").write_text(C_PROGRAM)
    run(headless, "cc -shared -fPIC c/deskhand.c -o libdeskhand.so")
    run(headless, "cc -Ic app.c -L. -ldeskhand -o app")
    assert run(headless, "LD_LIBRARY_PATH=. ./app") == ""
