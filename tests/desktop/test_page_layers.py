"""Parts of a page that are in its tree, and that a person cannot reach."""

import pytest

pytestmark = pytest.mark.parametrize("browser", ["chromium", "firefox"])

LAYERS = """
<style>.layer {position: fixed; inset: 0; background: #0008; z-index: 2; display: none}</style>
<div class=layer></div>
<div style="position: fixed; inset: 0; z-index: -1; background: #eee"></div>
<main>
  <div style="position: relative; padding: 30px">
    <button onclick="log('paid')">Pay</button> <label><input type=checkbox>Gift</label>
    <div class=layer style="position: absolute">Loading</div>
  </div>
  <div style="height: 3000px"></div><button onclick="log('far')">Far</button>
</main>
<div id=portal><div class=layer><p style="margin: 200px">Subscribe?</div></div>
<div style="position: fixed; inset: 0; pointer-events: none"></div>
<div style="position: fixed; inset: auto 0 0; height: 150px; background: tan">Cookies</div>
<script>
  const layers = document.querySelectorAll(".layer");
  onkeydown = ({key}) => layers.forEach((it, at) => it.style.display = key == at ? "block" : "")
</script>
"""


def test_nothing_is_pressed_under_a_backdrop(hand, open_case, browser):
    case = open_case(browser, LAYERS)
    hand("click", "Pay", "--via", "input")
    for key, says in enumerate(["page", '"Loading"', '"Subscribe?"']):
        hand("press", key)
        assert hand.fails("covered", "click", "Pay", "--timeout", "0s")["message"].endswith(says)
    hand.fails("covered", "check", "Gift", "--timeout", "0s")
    hand.fails("covered", "click", "Far", "--timeout", "0s")
    assert case.log == ["paid"]
    hand("click", "Pay", "--via", "api")
    hand("press", "x")
    hand("click", "Pay")
    hand("click", "Far")
    assert case.log == ["paid", "paid", "paid", "far"]


def test_nothing_is_pressed_in_a_closed_drawer_or_section(hand, open_case, browser):
    case = open_case(
        browser,
        """<body style="min-height: 3000px">
        <button onclick="cart.style.transform = ''">Cart</button>
        <aside id=cart style="position: fixed; inset: 0 0 0 auto; width: 300px;
          transform: translateX(100%)"><button onclick="log('ordered')">Order</button></aside>
        <div style="max-height: 0; overflow: hidden"><button onclick="log(0)">Wrap</button></div>
        """,
    )
    hand.fails("covered", "click", "Order")
    hand.fails("covered", "click", "Wrap")
    assert case.log == []
    hand("click", "Cart", "--expect", "name=Order state=visible")
    hand("click", "Order")
    assert case.log == ["ordered"]


def test_a_link_that_only_its_style_disables(hand, open_case, browser):
    case = open_case(
        browser,
        """<style>.disabled > a {pointer-events: none}</style>
        <p class=disabled><a href=# onclick="log('back')">Previous</a>
        <p class=not-disabled><a href=# onclick="log('on')">Next</a>""",
    )
    hand.fails("disabled", "click", "Previous", "--timeout", "0s")
    hand("click", "Next")
    assert case.log == ["on"]


def test_what_takes_no_clicks_still_shows(hand, open_case, browser):
    open_case(
        browser,
        """<style>button, input {pointer-events: none}</style>
        <p><button disabled>Save</button><input type=radio id=a><label for=a>Yearly</label></p>
        <p style="height: 3000px">Form</p><button disabled>Far</button>""",
    )
    shown = hand.text("snapshot")
    assert 'button "Save" [disabled]' in shown
    assert 'radio "Yearly"' in shown
    assert "Far" not in shown
