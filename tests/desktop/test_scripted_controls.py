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
    assert hand("select", "Pets", "Cat")["verified"] is True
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
