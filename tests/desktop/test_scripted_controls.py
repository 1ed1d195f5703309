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


MADE = """
<script>
  const offers = (...names) => "<ul role=listbox>" +
    names.map(it => `<li role=option aria-selected=false>${it}</li>`).join("") + "</ul>";
  function work(box, target, names, choose) {
    const isOpen = box.ariaExpanded = box.ariaExpanded != "true";
    if (isOpen) return box.insertAdjacentHTML("beforeend", offers(...names));
    box.lastChild.remove();
    if (target.role == "option") { log(target.innerText); choose(target.innerText) }
  }
</script>
<div><label>Land</label><div role=combobox tabindex=0 aria-expanded=false aria-labelledby=face
  onclick="work(this, event.target, ['Chad', 'Peru'], it => face.innerText = it)"
  ><div id=face role=textbox aria-readonly=true>Chad</div></div></div>
<div role=combobox tabindex=0 aria-expanded=false aria-label=Skills
  onclick="work(this, event.target, ['Go', 'Zig'], it => tags.innerHTML += `<li>${it}</li>`)"
  ><ul id=tags><li>Go</li></ul></div>
<div><span id=shown></span><input aria-label=City role=combobox aria-expanded=false
  onclick="ariaExpanded = true; cities.hidden = false"></div>
<ul id=cities role=listbox hidden onclick="log(shown.innerText = event.target.innerText);
  hidden = true"><li role=option>Oslo<li role=option>Rome</ul>
"""


def test_drop_downs_that_scripts_have_made(hand, open_case, toolkit):
    case = open_case(toolkit, MADE)
    assert hand("get", "value", "Skills")["value"] == "Go"
    assert hand("select", "role=combobox value=Chad", "Peru")["verified"]
    assert hand("select", "Skills", "Zig")["verified"]
    assert hand("get", "value", "Skills")["value"] == "Go, Zig"
    assert "outside the field" in hand("select", "City", "Rome")["unverified"]
    assert case.log == ["Peru", "Zig", "Rome"]


def test_a_number_field_that_is_left_at_once_tells_its_new_number(hand, open_case, toolkit):
    case = open_case(
        toolkit, "<label>Count <input type=number onchange='log(value)'></label><input>"
    )
    numbers = list("12345678")
    for number in numbers:
        assert hand("fill", "Count", number)["verified"] is True
    assert case.log == numbers
