"""Whether what a field holds is the text that it was given, in another form."""

import math
import re
from os.path import commonprefix


def same_text(value: str, text: str) -> bool:
    # Rich editors keep spaces as no-break ones, and a line break at the end to hold their height.
    return text in (
        value,
        value.replace("\xa0", " ").removesuffix("\n"),
        value.replace("\xa0", " "),
    )


def is_reformatted(value: str, text: str) -> bool:
    """Whether the app has only dressed up a number, as with a date, a price or a phone number."""
    if (number := number_in(text)) is not None and number == number_in(
        re.sub(r"[^\d.+-]", "", value)
    ):
        return True
    digits = re.sub(r"\D", "", text)
    return bool(digits) and not re.search(r"[^\W\d]", text) and digits == re.sub(r"\D", "", value)


def number_in(text: str | None) -> float | None:
    try:
        number = float(text or "")
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def lacks_part(old: str, new: str, text: str) -> bool:
    """Whether typing has put in the text with some of its characters missing, and nothing else."""
    start = len(commonprefix([old, new]))  # noqa: RUF071
    end = len(commonprefix([old[start:][::-1], new[start:][::-1]]))  # noqa: RUF071
    added, remaining = new[start : len(new) - end], iter(text)
    is_whole = text.strip() in new or is_reformatted(added, text)
    return not is_whole and all(char in remaining for char in added)
