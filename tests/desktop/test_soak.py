import pytest
from soak import is_clean, soak


@pytest.mark.slow
def test_a_short_soak_has_no_false_success_wrong_target_or_hang():
    figures = soak(240, 1)
    assert is_clean(figures), figures
    assert figures["answer: ok"] > 80
