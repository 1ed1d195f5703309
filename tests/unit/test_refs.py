"""A ref means its first element, or is stale."""

from hypothesis import given, settings
from hypothesis import strategies as st

from deskhand.backends.mock.widgets import Widget

EDITS = st.lists(
    st.tuples(
        st.sampled_from(
            ["add", "remove", "rebuild", "recycle", "relabel", "reverse", "look", "press"]
        ),
        st.integers(0, 50),
    ),
    max_size=25,
)


class Orders:
    """Rows of a title and a button. Pressing one records what a person would say was pressed."""

    def __init__(self, row_role):
        self.holder, self.pressed = Widget("list" if row_role == "listitem" else "generic"), []
        self._role, self._made = row_role, 0

    def title(self):
        self._made += 1
        return f"Order {self._made}"

    def row(self, title, verb="Remove"):
        text, button = Widget("text", title), Widget("button", verb)
        button.on_press = lambda: self.pressed.append((text.name, button.name))
        return Widget(self._role, parts=[text, button])

    def meanings(self):
        return [tuple(part.name for part in row.parts) for row in self.holder.parts]

    def edit(self, kind, number):
        rows = self.holder.parts
        if kind == "add" or not rows:
            rows.insert(number % (len(rows) + 1), self.row(self.title()))
        elif kind == "remove":
            del rows[number % len(rows)]
        elif kind == "rebuild":
            self.holder.parts = [self.row(*meaning) for meaning in self.meanings()]
        elif kind == "recycle":
            rows[number % len(rows)].parts[0].name = self.title()
        elif kind == "relabel":
            rows[number % len(rows)].parts[1].name = "Erase"
        else:
            rows.reverse()


@settings(max_examples=150)
@given(EDITS)
def test_under_any_edits_a_ref_means_what_was_shown_or_is_stale(bench, edits):
    orders = Orders("listitem")
    run, shown = bench(orders.holder), {}
    for kind, number in [("add", 0), ("add", 0), ("look", 0), *edits]:
        if kind == "look":
            buttons = [it["ref"] for it in run("snapshot")["elements"] if it["role"] == "button"]
            shown |= dict(zip(buttons, orders.meanings(), strict=True))
        elif kind == "press":
            ref, orders.pressed = sorted(shown)[number % len(shown)], []
            answer = run.answer("click", ref)
            assert orders.pressed == ([] if answer.error else [shown[ref]])
            assert not answer.error or answer.error.code == "stale_ref"
        else:
            orders.edit(kind, number)


def test_a_ref_follows_a_rebuilt_element_that_is_one_of_a_kind(bench):
    orders = Orders("listitem")
    orders.holder.parts = [orders.row("Ann"), orders.row("Bo"), orders.row("Bo")]
    run = bench(orders.holder)
    ann, bo, _ = run.refs("Remove")
    orders.edit("rebuild", 0)
    assert (run("click", ann)["target"]["ref"], run("click", bo)) == (ann, "stale_ref")
    assert orders.pressed == [("Ann", "Remove")]


def test_a_row_that_is_only_a_box_is_known_by_its_text(bench):
    orders = Orders("generic")
    orders.holder.parts = [orders.row("Ann"), orders.row("Bo")]
    run = bench(orders.holder)
    ann, bo = run.refs("Remove")
    orders.holder.parts[0].parts[0].name = "Cy"
    assert run("click", ann) == "stale_ref"
    run("click", bo)
    assert orders.pressed == [("Bo", "Remove")]


def test_a_dialog_that_is_used_again_for_another_question_has_stale_buttons(bench):
    question = Widget("text", "Delete a.txt?")
    run = bench(Widget("dialog", "Sure?", parts=[question, Widget("button", "Delete")]))
    (ref,) = run.refs("role=button")
    question.name = "Delete b.txt?"
    assert run("click", ref) == "stale_ref"


def test_a_change_that_was_cut_from_the_answer_was_not_shown(bench):
    last = Widget("button", "Keep")
    run = bench(*(Widget("text", f"Line {number}") for number in range(100)), last)
    (ref,) = run.refs("Keep")
    last.name = "Erase"
    assert "Erase" not in run.text("snapshot", "--max-output", "300")
    assert run("click", ref) == "stale_ref"


def test_text_that_appears_inside_one_field_does_not_change_what_the_next_means(bench):
    search, replace = Widget("textbox", value=""), Widget("textbox", value="")
    hand = bench(Widget("generic", parts=[Widget("text", "Replace"), search, replace]))
    _, second = hand.refs("role=textbox")
    search.parts.append(Widget("text", "0 of 2"))
    assert hand("fill", second, "dog")["verified"] is True
    assert (search.value, replace.value) == ("", "dog")


def test_a_nameless_list_is_the_same_list_whatever_its_rows_say(bench):
    lists = [Widget("table", parts=[Widget("row", parts=[Widget("cell", it)])]) for it in "ab"]
    hand = bench(*(Widget("generic", parts=[it]) for it in lists))
    first, _ = hand.refs("role=table")
    lists[0].parts[0].parts[0].name = "edited"
    assert hand("click", f"{first} >> cell=A1")["target"]["name"] == "edited"
