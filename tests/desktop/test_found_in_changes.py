"""Changes that passed for none, and values that did not last."""


def test_what_happens_to_windows_is_a_change(hand, open_case, desktop):
    open_case(
        "gtk3",
        """
        other = Gtk.Window(title='Effects'); other.add(Gtk.Label(label='None'))
        for label, do in ('Show', other.show_all), ('Hide', other.hide), ('Grow', w.maximize):
            add(it := Gtk.Button(label=label)); it.connect('clicked', lambda _, do=do: do())
        """,
    )
    hand("click", "Show")
    desktop.window("^Effects$")
    removed = hand("click", "Hide", "--window", "Case")["diff"]["removed"]
    assert [it["name"] for it in removed] == ["Effects"]
    assert 'window "Case" [maximized]' in hand.text("click", "Grow")


def test_a_sorted_column_is_a_change_though_no_row_moves(hand, open_case):
    case = open_case(
        "qt",
        """
        add(tree := QTreeWidget()); tree.setHeaderLabels(['Name', 'Size'])
        tree.setSortingEnabled(True)
        tree.header().sortIndicatorChanged.connect(lambda at, _: log(at))
        """,
    )
    assert hand("click", "Size")["painted"]
    assert case.log == [1]


def test_scrolling_to_an_end_is_read_back(hand, open_case):
    case = open_case(
        "gtk3",
        """
        add(pane := Gtk.ScrolledWindow(height_request=150)); pane.add(text := Gtk.TextView())
        text.get_buffer().set_text('line\\n' * 200); bar = pane.get_vadjustment()
        on_signal(lambda: log(bar.get_value() + bar.get_page_size() == bar.get_upper()))
        """,
    )
    assert hand("scroll", "bottom")["verified"]
    case.signal()
    assert case.log == [True]
    assert hand("scroll", "top")["verified"]


def test_a_change_that_only_pixels_show_is_a_change(hand, open_case):
    open_case(
        "gtk3",
        """
        add(text := Gtk.TextView(width_request=300, height_request=200))
        dark = Gtk.CssProvider(); dark.load_from_data(b'text { background: black }')
        add(it := Gtk.Button(label='Dark')); add(Gtk.Button(label='Nothing'))
        it.connect('clicked', lambda _: text.get_style_context().add_provider(dark, 800))
        """,
    )
    for via in ("api", "input"):
        assert not hand("click", "Nothing", "--via", via)["changed"]
    done = hand("click", "Dark")
    assert done["changed"]
    assert done["painted"]["width"] >= 290


def test_a_mark_that_moves_to_the_target_is_a_change(hand, open_case):
    case = open_case("qt", """
        days = [QToolButton(text=str(it), clicked=lambda _, it=it: mark(it)) for it in range(3)]
        def mark(chosen):
            log(chosen)
            for at, day in enumerate(days):
                day.setStyleSheet("border: 0; background:" + ("blue" if at == chosen else "white"))
        for day in days: day.setFixedSize(24, 24); add(day); add(QLabel())
        mark(0)
    """)  # fmt: skip
    assert hand("click", "name=2")["changed"] is True
    assert hand("click", "name=2")["changed"] is False
    assert case.log == [0, 2, 2]


def test_a_selection_in_a_window_that_is_not_active_is_a_change(hand, open_case, bystander):
    open_case("gtk3", "add(it := Gtk.TextView()); it.get_buffer().set_text('one two')")
    bystander()
    assert hand("press", "ctrl+a")["diff"]["caret"]["selected"] == "one two"


def test_a_field_that_drops_its_text_with_the_focus_keeps_the_focus(hand, open_case, bystander):
    case = open_case(
        "gtk3",
        """
        add(zoom := Gtk.Entry(text='100%'))
        zoom.connect('focus-out-event', lambda *_: zoom.set_text('100%'))
        zoom.connect('activate', lambda _: log(zoom.get_text()))
        """,
    )
    bystander()
    assert hand("fill", "role=textbox", "50%", "--via", "input")["verified"]
    hand("press", "enter")
    assert case.log == ["50%"]


def test_pixels_are_compared_in_a_window_that_is_only_lent_the_focus(hand, open_case, bystander):
    open_case(
        "gtk3",
        """
        add(label := Gtk.Label(label='\\n'.join(['many words in a row'] * 12)))
        def on_key(_, key):
            if key.string == 'i':
                label.set_markup(f'<span background="black">{label.get_text()}</span>')
        w.connect('key-press-event', on_key)
        """,
    )
    bystander()
    assert not hand("press", "a")["changed"]
    assert hand("press", "i")["changed"]


def test_a_fill_outlasts_the_return_of_a_focus_that_was_owed(hand, open_case, bystander):
    open_case(
        "gtk3",
        """
        add(zoom := Gtk.Entry(text='100%')); add(Gtk.Button(label='Menu'))
        zoom.connect('focus-out-event', lambda *_: zoom.set_text('100%'))
        """,
    )
    bystander()
    hand("hover", "Menu")
    assert hand("fill", "role=textbox", "50%")["verified"]
    hand("wait", "--stable")
    assert hand.one("role=textbox")["value"] == "50%"
