"""Controls as the scripts of real pages work them."""

import pytest

from rig import WEB

pytestmark = pytest.mark.parametrize("toolkit", WEB)

PAGE = """
<select aria-label=Action onchange="log(value); selectedIndex = 0">
<option>Choose<option>Delete<option>Export</select>
<input aria-label=Tags onkeydown="
  if (!value && (event.key == 'Backspace' || event.ctrlKey && event.key == 'a')) log('tag lost')">
<div role=listbox aria-label=Pets aria-multiselectable=true onclick="log('turned')">
<div role=option aria-selected=true>Cat</div><div role=option aria-selected=true>Dog</div></div>
<button aria-haspopup=menu onpointerdown="log('menu'); this.ariaExpanded = true">More</button>
<div><input id=land role=combobox aria-label=Land aria-expanded=false
  oninput="offers.hidden = false; ariaExpanded = true">
<div id=offers role=listbox hidden
  onclick="log(land.value = event.target.textContent); hidden = true; land.ariaExpanded = false">
<div role=option>Niger</div><div role=option>Nigeria</div></div></div>
<ul style="list-style: none" onclick="this.append(event.target)"><li>One<li>Two<li>Three</ul>
"""


def test_nothing_is_done_twice_or_to_a_neighbour(toolkit, open_case, hand):
    case = open_case(toolkit, PAGE)
    assert hand.fails("no_effect", "select", "Action", "Export")["delivered"] == "yes"
    assert hand("clear", "Tags")["verified"] is True
    assert hand("fill", "Tags", "red")["verified"] is True
    assert "others stay" in hand("select", "Pets", "Cat")["unverified"]
    assert case.log == ["Export"]


def test_menus_suggestions_and_moves(toolkit, open_case, hand):
    case = open_case(toolkit, PAGE)
    hand("click", "More")
    hand("click", "More", "--via", "input")
    hand("fill", "Land", "Niger")
    assert hand("select", "Land", "Niger")["verified"] is True
    assert case.log == ["menu", "menu", "Niger"]
    last = hand.one("role=listitem Three")["ref"]
    assert f'"One" (now after {last})' in hand.text("click", "role=listitem One")


CHANGING = """
<div role=textbox aria-label=Body aria-multiline=true contenteditable
  oninput="log(this.children.length && this.firstChild.localName == 'img' ? 'kept' : 'emptied')"
  ><img width=20 height=20 src="data:image/gif;base64,R0lGODlhAQABAAAAACw="></div>
<fieldset><legend>Born</legend><label>Day <input value=15 oninput="log('day')"></label>
<label>Month <input type=number value=6></label><label>Year <input value=1980></label></fieldset>
<div><select aria-label=Once onchange="log(value); this.parentNode.textContent = 'Done'">
<option>Choose<option>Send</select></div>
"""


def test_pictures_own_dates_and_drop_downs_that_go(toolkit, open_case, hand):
    case = open_case(toolkit, CHANGING)
    hand("clear", "Body")
    hand.fails("unsupported", "fill", "role=group Born", "2027-02-04")
    hand("select", "Once", "Send")
    assert case.log == ["emptied", "Send"]


def test_a_shop_as_pages_build_it(hand, open_case, toolkit):
    case = open_case(
        toolkit,
        """
        <div><div><h3><a href=#>Mug</a></h3><div>4</div>
          <button onclick="log('mug')">Add</button></div>
        <div><h3><a href=#>Pot</a></h3><div>9</div>
          <button onclick="log('pot')">Add</button></div></div>
        <h2>Cart</h2><div><span>Milk</span><button onclick="log('milk')">Remove</button></div>
        <div><span>Eggs</span><button onclick="log('eggs')">Remove</button></div><div>Jam</div>
        <label>Count <input type=number value=1 onblur="log(value)"></label>
        <label>Size <select id=size><option>Small<option>Large</select></label>
        <button onclick="size.value = 'Large'">Larger</button>
        <div><input id=city aria-label=City role=combobox aria-expanded=false oninput="suggest()">
        <ul id=cities role=listbox></ul></div>
        <script>function suggest() {
          city.ariaExpanded = true;
          cities.innerHTML = ["Paris, Texas", "Paris"].filter(it => it.startsWith(city.value))
            .map(it => `<li role=option onclick="log(city.value = innerText)">${it}`).join("");
        }</script>""",
    )
    hand("click", "Pot >> Add")
    hand("click", "Eggs >> Remove")
    hand.fails("not_found", "click", "Jam >> Remove", "--timeout", "0s")
    hand("fill", "Count", "3")
    hand("click", "Larger")
    assert hand("get", "value", "Size")["value"] == "Large"
    assert hand("select", "City", "Paris")["verified"]
    assert case.log == ["pot", "eggs", "3", "Paris"]
