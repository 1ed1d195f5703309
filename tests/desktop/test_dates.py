"""A page's dates and times, which have a field for each of their parts."""

import pytest

PAGE = """
<form oninput="report({[event.target.name]: event.target.value})">
<label>Due <input type=date name=due value=2020-01-31></label>
<label>At <input type=time name=at></label>
<label>When <input type=datetime-local name=when></label>
</form>
"""


@pytest.mark.parametrize("toolkit", ["chromium", "firefox"])
def test_a_date_and_a_time_are_filled_as_a_whole(toolkit, open_case, hand):
    case = open_case(toolkit, PAGE)
    for name, text in {"Due": "2027-02-04", "At": "21:00", "When": "2031-11-01 00:05"}.items():
        assert hand("fill", name, text)["verified"] is True
    case.reaches(due="2027-02-04", at="21:00", when="2031-11-01T00:05")
    assert hand("fill", "At", "21:00")["route"] is None
    assert "2030-12-31" in hand.fails("usage", "fill", "Due", "2027-02-30")["message"]
    case.stays(due="2027-02-04")


def test_an_empty_part_is_not_taken_for_zero(open_case, hand):
    case = open_case("chromium", PAGE)
    assert hand.one("name='Minutes At'")["value"] == ""
    for part, text in {"Hours": "9", "Minutes": "00", "AM/PM": "PM"}.items():
        assert hand("fill", f"name='{part} At'", text)["verified"] is True
    case.reaches(at="21:00")
    assert hand.one("name='AM/PM At'")["value"] == "PM"
