"""Telling text that a field has dressed up from text that it has lost."""

import pytest

from deskhand.engine.actions.forms import lacks_part


@pytest.mark.parametrize(
    ("old", "new", "typed", "is_lacking"),
    [
        ("", "1234", "123456", True),
        ("a", "ahllo", "héllo", True),
        ("()", "(12)", "12x", True),
        ("", "1000", "1,000", False),
        ("", "(555) 1234", "5551234", False),
        ("", "The cat", "teh cat", False),
        ("", "ABC", "abc", False),
        ("", "abc", "abc ", False),
    ],
)
def test_only_missing_characters_count_as_a_loss(old, new, typed, is_lacking):
    assert lacks_part(old, new, typed) is is_lacking
