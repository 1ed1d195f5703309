"""The grids, editors, trees and calendars that libraries for web pages build."""

import pytest

from rig import WEB

pytestmark = pytest.mark.parametrize("toolkit", WEB)

# It adds the rows that come into view at its end, wherever they are drawn.
GRID = """
<style>[role=row] { height: 30px; display: flex } [role=row] * { width: 90px }</style>
<div id=pane style="height: 240px; overflow: auto"><div id=grid role=grid aria-rowcount=42
  aria-colcount=5 style="position: relative; height: 1260px">
<div role=row style="position: sticky; top: 0; z-index: 1; background: white">
  <div role=columnheader>Name</div><div role=columnheader>State</div></div>
<div role=row style="position: sticky; top: 30px; z-index: 1; background: white">
  <div role=gridcell><input aria-label=Filter></div><div role=gridcell></div></div>
</div></div>
<script>
  const made = new Map();
  (pane.onscroll = () => {
    const first = Math.floor(pane.scrollTop / 30), near = it => it > first - 4 && it < first + 11;
    for (const [at, row] of made) if (!near(at)) { row.remove(); made.delete(at) }
    for (let at = 0; at < 40; at++) if (near(at) && !made.has(at)) {
      grid.insertAdjacentHTML("beforeend", `<div role=row aria-rowindex=${at + 3}
        style="position: absolute; top: ${60 + 30 * at}px">
        <div role=gridcell>Item ${at}</div><div role=gridcell>new</div>`);
      made.set(at, grid.lastChild);
    }
  })();
</script>
"""


def test_a_grid_that_keeps_its_rows_in_any_order_is_read_in_theirs(hand, open_case, toolkit):
    open_case(toolkit, GRID)
    hand("click", "name=Item 20")
    hand.fails("unsupported", "click", "cell=A3")
    read = hand("table", "--all")
    assert [row[0] for row in read["rows"]] == ["Name", "", *(f"Item {it}" for it in range(40))]
    assert not read["complete"]
    assert "columns" in read["notes"][0]
    assert ["Item 20", "new"] in hand("table")["rows"]


def test_an_editor_behind_a_hidden_field_is_never_taken_for_read(hand, open_case, toolkit):
    case = open_case(
        toolkit,
        """<textarea aria-label=Code style="width: 1px; height: 1px; padding: 0; border: 0"
        onpaste="log(event.clipboardData.getData('text')); return false">a = 1</textarea>
        <pre>a = 1\na = 2</pre><textarea aria-label=Chat rows=1>a = 1</textarea>""",
    )
    assert not hand("text", "Code")["complete"]
    assert hand("text", "Chat")["complete"]
    hand.fails("unsupported", "replace", "a", "b", "--all", "--in", "Code")
    assert hand("fill", "Code", "if a:\n  b")["unverified"]
    assert case.log == ["if a:\n  b"]


def test_a_click_on_an_open_branch_hits_none_of_its_items(hand, open_case, toolkit):
    item = "<li role=treeitem aria-label={0} aria-expanded={2}><div>{0}</div>{1}</li>"
    below = "".join(item.format(it, "", "undefined") for it in ("Sent", "Spam", "Bin", "Old"))
    case = open_case(
        toolkit,
        f"""<ul role=tree oncontextmenu="log(event.target.closest('li').ariaLabel); return false">
        {item.format("Mail", f"<ul role=group>{below}</ul>", "true")}</ul>""",
    )
    hand("right-click", "role=treeitem name=Mail")
    assert case.log == ["Mail"]


def test_a_drop_on_the_name_of_a_day_goes_to_the_middle_of_its_cell(hand, open_case, toolkit):
    case = open_case(
        toolkit,
        """<p>Budget</p><table role=grid><tr><td role=gridcell style="width: 200px; height: 100px;
        text-align: right; vertical-align: top; user-select: none"
        onmouseup="log(Math.abs(event.offsetX - 100) < 9)"><span>Seventh</span>
        <td role=gridcell>Eighth</table>""",
    )
    hand("drag", "Budget", "Seventh")
    assert case.log == [True]


GROWING = """
<style>@keyframes grow { from { transform: scale(0.5) } } li { padding: 12px }
  ul { transform-origin: 0 0; animation: grow 0.3s ease-in }</style>
<button aria-haspopup=menu onclick="list.hidden = false">Actions</button>
<ul id=list role=menu hidden onclick="log(event.target.innerText); hidden = true">
  <li role=menuitem>Copy<li role=menuitem>Move<li role=menuitem>Archive<li role=menuitem>Delete</ul>
"""


def test_the_item_of_a_menu_that_grows_is_hit_where_it_comes_to_rest(hand, open_case, toolkit):
    case = open_case(toolkit, GROWING)
    hand("menu", "Actions > Delete")
    hand("click", "Actions")
    hand("click", "Archive", "--via", "input")
    assert case.log == ["Delete", "Archive"]


STAND_INS = """
<div style="position: relative; width: 200px" onclick="popup.hidden = !(owner.ariaExpanded = true)">
  <input id=owner aria-label=Owner role=combobox aria-expanded=false aria-owns=spoken readonly>
  <div id=face style="position: absolute; inset: 0">Ada</div></div>
<div id=popup hidden onclick="log(face.innerText = event.target.innerText); hidden = true;
  owner.ariaExpanded = false">
  <div id=spoken role=listbox style="width: 0; height: 0; overflow: hidden">
  <div role=option aria-label=Ada>1</div><div role=option aria-label=Bob>2</div></div>
  <div class=shown><div>Ada</div><div>Bob</div><div>Cy</div></div></div>
<div role=tooltip>Sure? <button onclick="log('yes')">OK</button></div>
"""


def test_options_that_are_plain_boxes_and_a_question_in_a_tooltip(hand, open_case, toolkit):
    case = open_case(toolkit, STAND_INS)
    hand("select", "Owner", "Bob")
    hand("select", "Owner", "Cy")
    hand("click", "OK")
    assert case.log == ["Bob", "Cy", "yes"]


def test_a_tag_that_is_there_is_not_taken_away(hand, open_case, toolkit):
    case = open_case(
        toolkit,
        """<div class=field><div role=button>Chad</div><input aria-label=Lands role=combobox
        aria-expanded=false onclick="lands.hidden = !(ariaExpanded = true)"></div>
        <ul id=lands role=listbox hidden onclick="log(event.target.innerText)">
        <li role=option aria-selected=true>Chad<li role=option aria-selected=false>Peru</ul>""",
    )
    assert "already" in hand("select", "Lands", "Chad")["unverified"]
    assert case.log == []


def test_a_slider_whose_steps_differ_reaches_its_value(hand, open_case, toolkit):
    case = open_case(
        toolkit,
        """<div role=slider tabindex=0 aria-label=Size aria-valuemin=9 aria-valuemax=72
        aria-valuenow=16 onkeydown="move(this, event.key)">|</div><script>let at = 2;
        const sizes = [9, 12, 16, 17, 18, 20, 22, 24, 26, 30, 36, 44, 72];
        function move(slider, key) {
          at += {ArrowRight: 1, ArrowLeft: -1}[key] ?? 0; log(slider.ariaValueNow = sizes[at]);
        }</script>""",
    )
    assert hand("fill", "Size", "24")["verified"] is True
    assert case.log[-1] == 24


def test_pages_that_a_viewer_has_not_made_are_not_taken_for_read(hand, open_case, toolkit):
    pages = "<div role=region aria-label='Page 1'>One</div>"
    open_case(toolkit, pages + "<div role=region aria-label='Page 2' style='height: 99px'></div>")
    assert not hand("text", "role=document")["complete"]


def test_ordinary_pages_are_not_taken_for_those_widgets(hand, open_case, toolkit):
    case = open_case(
        toolkit,
        """<main>
        <textarea aria-label=Note rows=1 style="padding: 0; border: 0">a\nb\nc\nd</textarea>
        <div style="position: relative"><select aria-label=Plan><option>Free<option>Pro</select>
        <div style="position: absolute; inset: 0" onclick="log('cover')">Locked</div></div>
        <table role=grid><tr tabindex=0 onkeydown="event.key == 'Enter' && log('shipped')">
        <td role=gridcell>Apples<td role=gridcell>3</table></main>
        <section aria-label=Notifications></section>""",
    )
    assert hand("text", "role=document")["complete"]
    hand.fails("covered", "click", "Plan", "--timeout", "0s")
    hand.fails("read_only", "fill", "role=cell name=Apples", "Kiwis")
    assert case.log == []


_FACES = """<style>.face {display: inline-block; width: 40px; height: 20px; background: gray}
    .speck {position: absolute; width: 1px; height: 1px; margin: -1px; clip: rect(0, 0, 0, 0)}
    .none {position: absolute; width: 0; height: 0; opacity: 0}</style>
    <p><label><input type=checkbox class=speck onchange="log(checked)">
    <span class=face></span>Wifi</label>
    <div><div style="display: inline-flex" onclick="event.preventDefault(); turn()">
    <input id=box type=checkbox role=switch class=none aria-label=Sound><span class=face></span>
    </div></div><script>let on = false; function turn() { log(box.checked = on = !on) }</script>"""


@pytest.mark.parametrize("via", ["auto", "input"])
def test_a_hidden_box_is_worked_by_the_face_that_is_drawn_for_it(hand, open_case, toolkit, via):
    case = open_case(toolkit, _FACES)
    assert {"Wifi", "Sound"} <= {it["name"] for it in hand("snapshot")["elements"]}
    for name in ("Wifi", "Sound"):
        for verb in ("check", "uncheck"):
            assert hand(verb, name, "--via", via)["verified"] is True
    assert case.log == [True, False, True, False]


@pytest.mark.parametrize("words", ["{}", "<b>{}</b>"])
def test_a_box_is_named_after_its_rewritten_label(hand, open_case, toolkit, words):
    rows = "".join(
        f"<label><input type=checkbox onchange=log(parentNode.innerText)>{words.format(it)}</label>"
        for it in ("Pears", "Figs")
    )
    swap = """<button onclick="const [a, b] = [...document.querySelectorAll('label')]
        .map(it => it.lastChild.lastChild ?? it.lastChild); [a.data, b.data] = [b.data, a.data]"
        >Sort</button>"""
    case = open_case(toolkit, rows + swap)
    hand("click", "Sort")
    hand("check", "Pears")
    assert case.log == ["Pears"]


def test_a_grid_that_lacks_only_its_last_rows_is_read_to_its_end(hand, open_case, toolkit):
    open_case(
        toolkit,
        """<div id=pane style="height: 300px; overflow: auto">
        <div id=grid role=grid style="height: 1500px"></div></div><script>
        (pane.onscroll = () => {
          const most = Math.min(50, Math.max(35, pane.scrollTop / 30 + 14));
          for (let at = grid.children.length; at < most; at++) grid.insertAdjacentHTML("beforeend",
            `<div role=row style="height: 30px"><span role=gridcell>Mark ${at}</span></div>`);
        })()</script>""",
    )
    assert len(hand("table", "--all")["rows"]) == 50


SORTED = """
<table><tr><th>Person<th>Team</tr>
<tr><td><td><input aria-label=Team><tr><td><td><input aria-label=Team></table>
<script>
  const people = [["Ann", "Blue"], ["Bob", "Red"]], fields = document.querySelectorAll("input");
  const draw = () => fields.forEach((field, at) => {
    [field.parentNode.previousSibling.textContent, field.value] = people[at];
    field.oninput = () => {
      people[at][1] = field.value;
      people.sort((a, b) => a[1].localeCompare(b[1]));
      log(Object.fromEntries(people));
      draw();
    };
  });
  draw();
</script>
"""


@pytest.mark.parametrize(
    ("text", "held"), [("Yellow", "Y"), ("Green", "Green"), ("Red 2", "Red "), ("Y", "Y")]
)
def test_keys_never_go_on_into_the_row_that_a_sort_has_put_there(
    hand, open_case, toolkit, text, held
):
    case = open_case(toolkit, SORTED)
    answer = hand.tries("fill", "role=textbox index=0", text, "--via", "input")
    assert {it["Bob"] for it in case.log} == {"Red"}
    assert answer["ok"] == (case.log[-1]["Ann"] == text)
    assert case.log[-1]["Ann"] == held


def test_a_field_that_dresses_its_text_up_in_a_row_with_a_sum_is_filled(hand, open_case, toolkit):
    case = open_case(
        toolkit,
        """<table><tr><th>Item<th>Count<th>Sum<tr><td>Nails<td><input aria-label=Count oninput="
        const count = +value.replace(/\\D/g, ''); value = count.toLocaleString('en');
        sum.textContent = 2 * count; log(count)"><td id=sum>0
        <tr><td>Bolts<td><input aria-label=Count value=12><td>24</table>""",
    )
    hand("fill", "role=textbox index=0", "1234567", "--via", "input")
    assert case.log[-1] == 1234567
