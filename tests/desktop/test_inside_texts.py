"""Finding, selecting and replacing inside editors, pages, viewers and terminals."""

import pytest

from rig import documents, until
from rig.apps import WEB

slow = pytest.mark.slow
EDITORS = ["mousepad", "gnome-text-editor", "featherpad"]


@pytest.mark.parametrize(
    "editor", [*EDITORS, *(pytest.param(it, marks=slow) for it in ("kate", "geany"))]
)
def test_a_long_file_is_changed_where_it_is_not_on_screen(desktop, hand, open_file, save, editor):
    path = open_file(editor, documents.source(desktop.home))
    before = path.read_text()
    hand("wait", "role=textbox value~=needle", "--timeout", "30s")
    (match,) = hand("find", "NEEDLE")["matches"]
    assert (match["line"], match["context"]) == (2000, "def f2000(): return '😀 needle'")
    assert hand("text", "--lines", "3000-3005")["text"] == "def f3000(): return 'x'"
    assert "has 3000 lines" in hand.fails("not_found", "text", "--lines", 3002)["message"]
    twins = hand.fails("ambiguous", "replace", "return", "yield")["details"]["candidates"]
    assert [it["line"] for it in twins[:2]] == [1, 2]
    near = hand.fails("not_found", "replace", "neadle", "x")["details"]["candidates"]
    assert near[0]["line"] == 2000

    assert hand("replace", "return", "yield", "--all")["verified"] is True
    undone = hand("press", "ctrl+z")["diff"]
    assert (undone["lines"][0]["text"], undone["omitted"]) == ("def f1(): return 'x'", 2992)
    assert """line 2000: "def f2000(): return '😀 (teh'\"""" in hand.text(
        "replace", "needle", "(teh"
    )
    assert "line 7, column 7" in hand.text("select-text", "def f7", "--nth", 1, "--after")
    hand("type", "7")
    expected = before.replace("needle", "(teh").replace("f7()", "f77()")
    assert save(path).read_text() == expected


TEXT_VIEW = """
    view = Gtk.TextView(width_request=300, height_request=80); add(view); text = view.get_buffer()
    text.set_text("one 😀 red three"); red = text.create_tag(foreground="red", weight=700)
    text.apply_tag(red, text.get_iter_at_offset(6), text.get_iter_at_offset(9))
    def tagged():
        places = map(text.get_iter_at_offset, range(text.get_char_count()))
        log([text.props.text, "".join(it.get_char() for it in places if it.has_tag(red))])
    on_signal(tagged)
"""
TEXT_EDIT = """
    edit = QTextEdit(); edit.setHtml("one 😀 <b>red</b> three"); add(edit)
    on_signal(lambda: log([edit.toPlainText(), edit.toMarkdown().split("**")[1]]))
"""


@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4", "qt"])
def test_formatted_text_keeps_its_format(hand, open_case, toolkit):
    case = open_case(toolkit, TEXT_EDIT if toolkit == "qt" else TEXT_VIEW)
    hand("select-text", "red")
    assert hand("get", "selection")["value"] == "red"
    # GTK 4 would crash if it were asked.
    assert hand("get", "format")["value"]["bold"] is (None if toolkit == "gtk4" else True)
    hand("replace", "red three", "green three")
    case.signal()
    assert until(lambda: case.log)[-1] == ["one 😀 green three", "green"]


PAGE = """<textarea aria-label=Notes oninput=log(value)>one 😀two three two</textarea>
<textarea aria-label=Terms readonly>fixed</textarea><input type=password aria-label=Pin value=two>
<div contenteditable role=textbox aria-label=Rich oninput=log(innerHTML)><p>Pay 😀 <b>ten euros</b>
today or <a href=#>in euros</a></p><p>Second line</p></div><h1>Plain <em>static</em></h1>"""


@pytest.mark.parametrize("browser", WEB)
def test_text_on_a_page(hand, open_case, browser):
    case = open_case(browser, PAGE)
    hand.fails("ambiguous", "replace", "euros", "pounds", "--all")
    hand.fails("read_only", "replace", "fixed", "x", "--in", "Terms")
    hand.fails("unsupported", "select-text", "two", "--in", "Pin")
    assert case.log == []
    hand("select-text", "static")
    assert hand("get", "format", "role=document")["value"]["italic"] is True
    assert hand("select-text", "two", "--in", "Notes", "--nth", 1)["verified"] is True
    hand("type", "2")
    assert until(lambda: case.log[-1:] == ["one 😀2 three two"])
    hand("select-text", "today", "--to", "Second", "--in", "Rich")
    assert hand("get", "selection")["value"] == "today or in euros\nSecond"
    verified = hand("replace", "euros", "pounds", "--all")["verified"]
    expected = (
        '<p>Pay 😀 <b>ten pounds</b> today or <a href="#">in pounds</a></p><p>Second line</p>'
    )
    assert until(lambda: " ".join(case.log[-1].replace("&nbsp;", " ").split()) == expected)
    assert verified is (None if "&nbsp;" in case.log[-1] else True)
    assert verified or browser != "firefox"


@pytest.mark.parametrize("browser", WEB)
def test_a_slow_editor_gets_each_replacement_in_its_place(hand, open_case, browser):
    case = open_case(
        browser,
        """<div contenteditable role=textbox aria-label=Rich oninput=log(textContent)
        onkeydown="for (const end = Date.now() + 40; Date.now() < end;);"
        ><b>ten euros</b> or <a href=#>two euros</a> or <a href=#>six euros</a></div>""",
    )
    hand("replace", "euros", "pounds", "--all")
    assert until(
        lambda: (
            case.log[-1].split() == ["ten", "pounds", "or", "two", "pounds", "or", "six", "pounds"]
        )
    )


def test_only_whole_words_are_replaced(desktop, hand, open_file, save):
    (path := desktop.home / "bill.py").write_text("sum(sum_tax, subsum, sum2, sum\u0301) + sum")
    open_file("mousepad", path)
    hand.fails("not_found", "replace", "sub", "x", "--word")
    hand("replace", "sum", "all", "--word", "--all")
    assert save(path).read_text() == "all(sum_tax, subsum, sum2, sum\u0301) + all"


def test_a_secret_is_not_spelt_out_by_searching(desktop, hand, open_file):
    open_file("mousepad", documents.source(desktop.home, 300))
    hand.env = {**hand.env, "DESKHAND_SECRET_KEY": "hunter-9000-zulu"}
    hand("select-text", "needle", "--after")
    said = hand.text("type", "--secret", "KEY") + hand.text("press", "shift+left", "--repeat", 6)
    said += hand.text("get", "selection") + hand.text("find", "needle")
    said += hand.fails("not_found", "select-text", "hunter-9")["details"]["candidates"].__repr__()
    hand.fails("not_found", "find", "9000-z")
    assert "line 200" in said
    assert not any(piece in said for piece in ("hunt", "9000", "zulu"))


def test_a_pdf_is_read_and_its_form_filled(desktop, hand, open_file):
    open_file("evince", documents.pdf(desktop.home))
    hand("wait", "word01")
    field = "role=document >> role=textbox"
    assert hand("text", "role=document")["complete"] is False
    assert hand("get", "value", field)["value"] == "Ada"
    assert hand("fill", field, "Grace")["verified"] is True
    assert until(lambda: "Page 30" in hand("text", "role=document")["text"])
    whole = hand("text", "role=document", "--all")
    assert (whole["complete"], whole["text"][-5:]) == (True, "Grace")
    assert [it["page"] for it in hand("find", "word27")["matches"]] == [27]
    assert hand("text", "--page", 27)["text"] == "Page 27 holds word27 here"
    assert "has 30 pages" in hand.fails("not_found", "text", "--page", 31)["message"]
    hand.fails("read_only", "replace", "word27", "x")
    hand("select-text", "word27")
    assert hand("clipboard", "copy")["text"] == "word27"


@slow
def test_a_viewer_with_no_text_says_so(desktop, hand, open_file):
    open_file("okular", documents.pdf(desktop.home))
    hand("wait", "role=canvas")
    read = hand("text")
    assert read["complete"] is False
    assert "--ocr" in read["notes"][0]


@pytest.mark.parametrize(
    "terminal",
    [
        ("xfce4-terminal", "--", "--disable-server", "-x"),
        pytest.param(("konsole", "--", "-e"), marks=slow),
    ],
    ids=lambda it: it[0],
)
def test_a_terminals_scrollback_is_read_and_gets_no_keys(desktop, hand, terminal):
    typed = desktop.home / "typed"
    script = f"for i in $(seq 90); do echo; seq -s, $i; done; echo done; stty raw; cat > {typed}"
    hand("launch", *terminal, "sh", "-c", script)
    screen = hand("wait", "--text", "done")["element"]["value"]
    expected = "".join(f"\n{','.join(map(str, range(1, it + 1)))}\n" for it in range(1, 91))
    read = hand("text", "role=terminal")
    assert read["complete"] is ("\n1\n" in read["text"])
    read = hand("text", "role=terminal", "--all")
    assert (read["complete"], read["text"].rstrip()) == (True, expected + "done")
    assert hand("get", "value", "role=terminal")["value"] == screen
    hand("select-all")
    assert "done" in hand("clipboard", "copy")["text"]
    hand("press", "x")
    assert until(lambda: typed.exists() and typed.read_text()) == "x"


@pytest.mark.slow
def test_scintilla_keeps_its_line_ends_among_wide_characters(desktop, hand, open_file, save):
    path = desktop.home / "wide.txt"
    path.write_bytes("Zoë 😀 old\r\n東京 old\r\ncafé old 👩‍👩‍👧 end\r\n".encode())
    wanted = path.read_bytes().replace(b"old", b"new")
    open_file("geany", path)
    assert hand("replace", "old", "new", "--all")["verified"]
    assert save(path).read_bytes() == wanted
    assert hand("fill", "role=textbox state=multiline", "one\ntwo\n")["verified"]
    assert save(path).read_bytes() == b"one\r\ntwo\r\n"
