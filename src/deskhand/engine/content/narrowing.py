"""A replacement as changes to only what differs, so that the rest keeps its formats and links."""

import difflib
import re
from collections.abc import Iterator
from itertools import accumulate
from os.path import commonprefix

from deskhand.backends.seam.documents import Change
from deskhand.model.documents import Span

# Figures, letters and signs often differ in format, as in 1st, m2 or $70.
_TOKENS = re.compile(r"\s+|[0-9]+|[!-/:-@\[-`{-~]|[^\s!-@\[-`{-~]+")
_MOST_TOKENS = 600


def trimmed(text: str, change: Change) -> Change:
    """Without the words that stay at either end."""
    (start, end), new = change
    old_words, new_words = (re.findall(r"\S+|\s+", it) for it in (text[start:end], new))
    # One word must go, and one come, to hand the format on.
    most = min(len(old_words), len(new_words)) - 1
    head = commonprefix([old_words, new_words])[: max(most, 0)]  # noqa: RUF071
    tail = commonprefix([old_words[::-1], new_words[::-1]])[: max(most - len(head), 0)]  # noqa: RUF071
    before, after = sum(map(len, head)), sum(map(len, tail))
    return Change(Span(start + before, end - after), new[before : len(new) - after])


def in_pieces(text: str, change: Change) -> list[Change]:
    """Each has some of the old text, whose format its new text takes."""
    (start, end), new = change
    olds, news = _TOKENS.findall(text[start:end]), _TOKENS.findall(new)
    if not (olds and news) or len(olds + news) > _MOST_TOKENS or "\n" in text[start:end] + new:
        return [change]
    starts = list(accumulate(map(len, olds), initial=start))
    groups = _groups(olds, news)
    pieces = (Change(Span(starts[first], starts[last]), words) for first, last, words in groups)
    return [it for it in pieces if text[it.span.start : it.span.end] != it.text]


def _groups(olds: list[str], news: list[str]) -> list[tuple[int, int, str]]:
    """Runs of the old tokens, from the first to the last, each with the text that it becomes."""
    groups: list[tuple[int, int, str]] = []
    waiting = ""
    for first, last, words in _aligned(olds, news):
        if first < last:
            groups.append((first, last, waiting + words))
            waiting = ""
        elif not groups or (last < len(olds) and olds[last - 1].isspace()):
            # What is put in takes the format of a word beside it, and not that of a space.
            waiting = words
        else:
            groups[-1] = *groups[-1][:2], groups[-1][2] + words
    return groups


def _aligned(olds: list[str], news: list[str]) -> Iterator[tuple[int, int, str]]:
    if list(map(_kind, olds)) == list(map(_kind, news)):
        yield from ((at, at + 1, it) for at, it in enumerate(news))
        return
    matcher = difflib.SequenceMatcher(str.isspace, olds, news, autojunk=False)
    for _, first, last, their_first, their_last in matcher.get_opcodes():
        ours, theirs = olds[first:last], news[their_first:their_last]
        # As far as the two have the same shape, each token stands for the one in its place.
        alike = len(commonprefix([list(map(_kind, ours)), list(map(_kind, theirs))]))  # noqa: RUF071
        if alike and len(ours) != len(theirs) and theirs[alike - 1].isspace():
            alike -= 1
        yield from ((first + at, first + at + 1, theirs[at]) for at in range(alike))
        if alike < max(len(ours), len(theirs)):
            yield first + alike, last, "".join(theirs[alike:])


def _kind(token: str) -> str:
    return " " if token.isspace() else "0" if token.isdigit() else "a" if token.isalnum() else "."
