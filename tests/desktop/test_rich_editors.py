"""GTK 3 editors that hold formats, pictures and other controls."""

EDITOR = """
    view = Gtk.TextView(width_request=400, height_request=200); add(view); text = view.get_buffer()
    view.get_accessible().set_name("Body")
    bold = text.create_tag("bold", weight=700)
    def bold_words():
        at, found = text.get_start_iter(), ""
        while not at.is_end():
            found += at.get_char() * at.has_tag(bold); at.forward_char()
        return found
    on_signal(lambda: log([text.get_slice(*text.get_bounds(), True), bold_words()]))
"""
TABLE = """
    for words in ("Mix ", " flour ", " and milk"):
        text.insert(text.get_end_iter(), words)
        if words != " and milk":
            anchor = text.create_child_anchor(text.get_end_iter())
            view.add_child_at_anchor(cell := Gtk.TextView(width_request=40), anchor)
    cell.get_accessible().set_name("Cell"); later(0, cell.grab_focus)
"""


def state(case):
    case.signal()
    return case.log[-1]


def test_text_behind_a_control_is_selected_and_replaced(hand, open_case):
    case = open_case("gtk3", EDITOR + TABLE)
    assert hand("replace", "milk", "tea", "--in", "Body")["verified"] is True
    assert hand("select-text", "flour", "--in", "Body")["verified"] is True
    hand("type", "rye")
    assert state(case)[0] == "Mix \ufffc rye \ufffc and tea"


def test_a_control_among_the_words_is_not_replaced_with_them(hand, open_case):
    case = open_case("gtk3", EDITOR + TABLE)
    hand.fails("unsupported", "replace", "flour  and", "rye", "--in", "Body")
    assert state(case)[0] == "Mix \ufffc flour \ufffc and milk"


def test_a_table_among_the_words_is_read(hand, open_case):
    open_case("gtk3", EDITOR + """
    text.set_text("Bought ")
    rows = Gtk.ListStore(str); rows.append(["Bike"]); table = Gtk.TreeView(model=rows)
    table.append_column(Gtk.TreeViewColumn("Item", Gtk.CellRendererText(), text=0))
    view.add_child_at_anchor(table, text.create_child_anchor(text.get_end_iter()))
    """)  # fmt: skip
    told = hand("text", "Body")
    assert (told["text"].split(), told["complete"]) == (["Bought", "Item", "Bike"], False)
    assert hand.one("Bike")["role"] == "listitem"


def test_the_size_of_a_stretch_is_in_points(hand, open_case):
    open_case("gtk3", EDITOR + """
    text.insert_with_tags(text.get_end_iter(), "Large", text.create_tag(None, size_points=18))
    """)  # fmt: skip
    hand("select-text", "Large", "--in", "Body")
    assert hand("get", "format", "Body")["value"]["size"] == 18


def test_an_editor_has_not_the_focus_of_a_field_in_it(hand, open_case):
    case = open_case("gtk3", EDITOR + TABLE)
    hand("focus", "Cell")
    hand("focus", "Body")
    hand("type", "!")
    assert "!" in state(case)[0]


def test_a_new_format_is_a_change(hand, open_case):
    case = open_case("gtk3", EDITOR + """
    text.set_text("Mix a and b"); add(button := Gtk.Button(label="Bold", can_focus=False))
    button.connect("clicked", lambda _: text.apply_tag(bold, *text.get_selection_bounds()))
    """)  # fmt: skip
    hand("select-text", "and")
    assert hand("click", "Bold")["changed"] is True
    assert hand("click", "Bold")["changed"] is False
    assert state(case)[1] == "and"


def test_new_words_keep_the_format_of_the_old_and_not_that_of_the_caret(hand, open_case):
    case = open_case("gtk3", EDITOR + """
    text.insert_with_tags(text.get_end_iter(), "Home", bold)
    text.insert(text.get_end_iter(), " again")
    def format_as_caret(_, end, new, size):
        start = end.copy(); start.backward_chars(len(new))
        caret = text.get_iter_at_mark(text.get_insert())
        (text.apply_tag if caret.has_tag(bold) else text.remove_tag)(bold, start, end)
    text.connect_after("insert-text", format_as_caret)
    """)  # fmt: skip
    hand("replace", "Home", "Start")
    assert state(case) == ["Start again", "Start"]
