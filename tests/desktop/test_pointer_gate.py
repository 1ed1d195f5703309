"""The pointer hits its target, or nothing."""

import pytest

from rig import WEB

pytestmark = pytest.mark.every_compositor


def test_what_lies_on_top_does_not_take_the_click(hand, open_case):
    case = open_case("qt", """
        area = QMdiArea(minimumWidth=400, minimumHeight=200); add(area)
        for name in ('March', 'April'):
            paid = QCheckBox('Paid in ' + name, clicked=lambda _, name=name: log(name))
            inner = area.addSubWindow(paid); inner.setWindowTitle(name)
            inner.setGeometry(10, 10, 300, 120)
        rows = QListWidget(contextMenuPolicy=Qt.ContextMenuPolicy.ActionsContextMenu); add(rows)
        rows.addItems(['First', 'Second', 'Third'])
        rows.itemClicked.connect(lambda it: it.text() == 'First' or log(it.text()))
        rows.addActions([QAction('Erase', rows, triggered=lambda: log('erased')) for _ in range(4)])
        t = QTabWidget(); add(t); t.addTab(QLabel('one'), 'Open'); t.addTab(QLabel('two'), 'Admin')
        t.setTabEnabled(1, False); t.currentChanged.connect(log)
    """)  # fmt: skip
    hand("check", "Paid in March")
    third, box = hand.one("name=Third")["ref"], hand.one("name=First")["bounds"]
    hand("right-click", f"{box['x'] + box['width'] // 2 - 30},{box['y'] + 3}")
    hand("click", third)
    hand.tries("click", "Admin", "--timeout", "0ms")
    assert case.log == ["March", "Third"]


def test_a_control_that_is_still_moving_is_not_missed(hand, open_case):
    case = open_case("qt", """
        class Floor(QWidget):
            def mousePressEvent(self, _): log('missed')
        floor = Floor(minimumWidth=200, minimumHeight=900); add(floor)
        b = QPushButton('Pay', floor, clicked=lambda: log('paid')); b.setFixedHeight(16)
        def step():
            if b.y() < 860: b.move(0, b.y() + 6); later(4, step)
        on_signal(step)
    """)  # fmt: skip
    ref = hand.one("Pay")["ref"]
    hand("hover", ref)
    case.process.send_signal(10)
    hand("click", ref, "--via", "input")
    assert case.log == ["paid"]


@pytest.mark.slow
@pytest.mark.parametrize("browser", WEB)
def test_in_a_page(hand, open_case, browser):
    bar = "position: fixed; left: 0; width: 100%; height: 30%; background: grey"
    case = open_case(browser, f"""
        <div style='height: 35vh'></div>
        <p style='width: 30ch; font: 20px/2 monospace'
           oncontextmenu='log(event.target.tagName); return false'>
        aaaaaaaaaaaaaaaaaaaaaaaa <a href=#>read this</a> bbbbbbbbbbbbbbbbbbbb</p>
        <button style='position: absolute; top: 85vh' onclick="log('sign')">Sign</button>
        <button style='position: absolute; top: 45vh; left: 50%' onclick="log('up')">Up</button>
        <button style='position: fixed; top: 60vh; left: 0; transition: left 1.2s linear' id=pay
                onclick="log('pay')">Pay</button>
        <button style='position: fixed; top: 50vh; right: 0'
                onclick="pay.style.left = '90vw'">Slide</button>
        <div style='height: 300vh'></div>
        <nav style='{bar}; top: 0' onclick="log('bar')">Top</nav>
        <footer style='{bar}; bottom: 0' onclick="log('bar')">End</footer>
    """)  # fmt: skip
    hand("right-click", "role=link name='read this'")
    for name in ("Sign", "Up", "Slide", "Pay"):
        hand("click", name, "--via", "input")
    assert case.log == ["A", "sign", "up", "pay"]


@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4"])
def test_a_target_under_a_floating_bar_is_brought_out(hand, open_case, toolkit):
    case = open_case(toolkit, """
        rows = Gtk.Box(orientation=1); put = getattr(rows, 'append', None) or rows.add
        put(Gtk.Box(height_request=250)); put(sign := Gtk.Button(label='Sign'))
        put(Gtk.Box(height_request=900)); sign.connect('clicked', lambda _: log('sign'))
        pane = Gtk.ScrolledWindow(child=rows, height_request=300, width_request=300)
        bar = Gtk.Button(label='Bar', valign=Gtk.Align.END, height_request=90)
        bar.connect('clicked', lambda _: log('bar'))
        both = Gtk.Overlay(child=pane); both.add_overlay(bar); add(both)
    """)  # fmt: skip
    hand("click", "Sign", "--via", "input")
    assert case.log == ["sign"]


@pytest.mark.parametrize("toolkit", ["chromium", "firefox"])
def test_a_button_under_the_bar_of_an_inner_pane_is_scrolled_clear(toolkit, open_case, hand):
    case = open_case(toolkit, """
        <div id=pane style="height: 150px; width: 300px; overflow: auto">
        <div style="position: sticky; top: 0; height: 60px; background: pink">Files</div>
        <div style="height: 200px"></div><button onclick="log('open')">Open</button>
        <div style="height: 400px"></div></div><script>pane.scrollTop = 245</script>
    """)  # fmt: skip
    hand("click", "Open", "--via", "input")
    assert case.log == ["open"]
