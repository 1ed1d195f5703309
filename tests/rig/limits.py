"""The cross-toolkit cases that a compositor rules out."""

import pytest

# sway does not tell where a popup is, and these toolkits do not know.
NEED_A_POPUPS_PLACE = {
    "test_a_path_leads_through_the_menu_bar": {"gtk4", "gtk4new", "gtk3-sway-input"},
    "test_a_wrong_path_lists_what_is_there_and_leaves_no_menu_open": {"gtk3", "gtk4", "gtk4new"},
    "test_a_drop_down_reaches_the_apps_own_handler": {"gtk4", "gtk4new", "qt"},
}


def mark(items):
    for item in items:
        case = item.name.partition("[")[2].removesuffix("]")
        words = {case, *case.split("-")}
        if "sway" in words and words & NEED_A_POPUPS_PLACE.get(item.originalname, set()):
            item.add_marker(pytest.mark.xfail(reason="a popup has no known place", strict=True))
