"""A page scrolls for a while after it was told to, and sends no events as it does."""

import pytest

from rig import WEB, until

PAGE = """
<div style="position: fixed; right: 0"><output id=presses>0</output>
<button onclick="presses.value++; window.scrollBy({top: 400, behavior: 'smooth'})">On</button></div>
<div id=rows></div>
<script>
  for (let n = 0; n < 400; n++) rows.innerHTML += `<div><a href="#">Row ${n}</a></div>`;
  onscrollend = () => log(scrollY);
</script>
"""


@pytest.mark.parametrize("toolkit", WEB)
def test_an_action_answers_with_where_the_page_came_to_rest(toolkit, open_case, hand):
    case = open_case(toolkit, PAGE)
    for step in ("scroll down 3", "press pagedown", "click On", "scroll up 2"):
        before = case.state["log"]
        answer = hand(*step.split())
        assert until(lambda before=before: case.state["log"] != before), step
        # Chromium tells where things are twice a second.
        hand("wait", "--stable", "--idle", "600ms")
        late = hand("diff")["diff"]
        assert answer["changed"]
        assert (late["added"], late["removed"]) == ([], []), step
