"""Writer's content controls, which keep a state beside their words."""

from __future__ import annotations

from deskhand.backends.office.helper.common import RefusalError, Remote


def around(stretch: Remote) -> Remote:
    """The control that a stretch lies in, if any. Its portion is an empty one behind it."""
    if (paragraph := getattr(stretch, "TextParagraph", None)) is None:
        return None
    before = None
    for portion in paragraph.createEnumeration():
        if portion.TextPortionType == "ContentControl":
            text = stretch.Text
            is_begun = before is None or text.compareRegionEnds(before, stretch) > 0
            if is_begun and text.compareRegionStarts(portion, stretch) < 0:
                return portion.ContentControl
        before = portion
    return None


def check(control: Remote, old: str, new: str) -> None:
    choices = _choices(control)
    if choices and str(control.Anchor.String).replace(old, new, 1) not in choices:
        message = f"that text is in a control which takes only {', '.join(choices)}"
        raise RefusalError("usage", message, "replace all of its text by one of those")


def update(control: Remote) -> None:
    """To agree with its new words."""
    control.ShowingPlaceHolder = False
    if control.Checkbox:
        control.Checked = control.Anchor.String == control.CheckedState


def _choices(control: Remote) -> list[str]:
    if control.Checkbox:
        return [control.CheckedState, control.UncheckedState]
    if getattr(control, "ComboBox", False):
        return []
    items = ({it.Name: it.Value for it in item} for item in control.ListItems)
    return [it.get("DisplayText") or it.get("Value", "") for it in items]
