"""What was not read is not said to be absent, and what does not show is not said to be there."""

import pytest

from rig import WEB, until

NOW = ("--timeout", "0ms")
ENTRIES = """
    f = Gtk.SignalListItemFactory()
    f.connect('setup', lambda _, it: it.set_child(Gtk.Label(width_request=90, height_request=50)))
    f.connect('bind', lambda _, it: it.get_child().set_text(it.get_item().get_string()))
    rows = Gtk.NoSelection(model=Gtk.StringList.new([f'Entry {{n}}' for n in range({})]))
    add(pane := Gtk.ScrolledWindow(child=Gtk.{}(model=rows, factory=f)))
    pane.set_size_request(320, 200)
    pane.get_vadjustment().connect('value-changed', lambda it: log(it.get_value()))
"""


def check_absence_is_refused(hand, selector):
    for claim in (["expect", selector, "--count", "0"], ["wait", selector, "--gone"]):
        answer = hand.tries(*claim, *NOW)
        assert not answer["ok"] and "cannot be told" in answer["error"]["message"], answer


def test_a_list_that_was_read_in_part_and_a_crash_prove_nothing(desktop, hand, open_case):
    case = open_case("gtk4", ENTRIES.format(1000, "ListView"))
    assert hand("find", "Entry", "--timeout", "100ms")["complete"] is False
    check_absence_is_refused(hand, "Entry 900")
    case.process.kill()
    assert until(lambda: not desktop.ids("^Case"))
    hand.fails("window_gone", "expect", "Entry 1", "--count", "0", *NOW)


LAZY = """
    <div id=pane {} style='height: 200px; width: 300px; overflow: auto'>
    <div id=rows {} style='height: {}px; position: relative'></div></div>
    <ul aria-label=Short><li>Ann<li>Bo<li>Cy<li>Di<li>Ed</ul>
    <script>(pane.onscroll = () => {{
        const first = Math.floor(pane.scrollTop / 20)
        rows.innerHTML = Array.from({{length: 14}}, (_, n) => first + n).map(n =>
            `<div {} style='position: absolute; height: 20px; top: ${{n * 20}}px'>
             Entry ${{n}}</div>`
        ).join('')
    }})()</script>
"""
SHAPES = {
    "counted": ("", "role=list", 20000, "role=listitem aria-setsize=1000"),
    "roomy": ("role=list", "", 20000, "role=listitem"),
    "bare": ("", "", 20000, ""),
}


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("browser", WEB)
def test_a_lazy_list_in_a_page_is_not_complete(hand, open_case, browser, shape):
    open_case(browser, LAZY.format(*SHAPES[shape]))
    assert hand("find", "Entry", "--timeout", "100ms")["complete"] is False
    check_absence_is_refused(hand, "Entry 900")
    hand("expect", "Short >> Flo", "--count", "0")


DEEP = {
    "gtk3": """
        inner = Gtk.Button(label='Bottom')
        for _ in range(220): outer = Gtk.Box(); outer.add(inner); inner = outer
        add(inner); add(Gtk.Label(label='Top'))
    """,
    **dict.fromkeys(WEB, "<div role=group aria-label=Level>" * 500 + "Bottom" + "</div>" * 500),
}


@pytest.mark.parametrize(
    "toolkit",
    ["gtk3", *(pytest.param(it, marks=pytest.mark.slow) for it in WEB)],
)
def test_what_is_nested_too_deeply_is_noted(hand, open_case, toolkit):
    open_case(toolkit, DEEP[toolkit])
    assert "too deeply" in hand.text("snapshot", "--max-output", "0")
    assert hand("text")["complete"] is False
    check_absence_is_refused(hand, "Bottom")


def test_a_tile_that_is_scrolled_away_is_not_visible(hand, open_case):
    case = open_case("gtk4", ENTRIES.format(60, "GridView"))
    near, far = "name='Entry 1'", "name='Entry 50'"

    def visible():
        return [hand.raw("is", "visible", it).stdout.strip() for it in (near, far)]

    assert visible() == ["true", "false"]
    assert hand("scroll-to", far)["verified"] is True
    assert case.log[-1] > 500
    assert visible() == ["false", "true"]


def test_hidden_columns_are_left_out_however_many_there_are(hand, open_case):
    open_case("qt", """
        t = QTableWidget(1, 400); add(t); t.setHorizontalHeaderLabels(f'H{n}' for n in range(400))
        for n in range(400): t.setItem(0, n, QTableWidgetItem(f'v{n}'))
        for n in (1, 300): t.hideColumn(n)
    """)  # fmt: skip
    shown = [n for n in range(400) if n not in (1, 300)]
    assert hand("table")["rows"] == [[f"{kind}{n}" for n in shown] for kind in "Hv"]
    names = [hand.one(f"role=table >> cell={it}")["name"] for it in ("B1", "KN2")]
    assert names == ["H2", "v301"]
    assert '"H1"' not in hand.text("snapshot")
