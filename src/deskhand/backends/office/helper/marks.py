"""The formats that change what words say: raised and lowered figures, and words struck out."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import uno

from deskhand.backends.office.helper.common import Remote, each, reporting
from deskhand.backends.office.helper.texts import Part, Span, Text
from deskhand.model.marks import OWN_WORDS, bracketed, is_power, struck

Mark = tuple[tuple[int, int], str]
Offsets = Callable[[Iterable[Remote]], Iterable["int | None"]]

_FORMULA = "078B7ABA-54FC-457F-8551-6147E776A997"
_FORM_FIELD = "\x06"
_FEW = 30
# Single, double, bold, with slashes and with crosses.
STRIKES = (1, 2, 4, 5, 6)


def in_writer(text: Text, offsets_of: Offsets, wanted: Span) -> Iterator[Mark]:
    """Of its main text, only those in one stretch. Each costs some milliseconds."""
    for name in ("CharEscapement", "CharStrikeout"):
        search = text.document.createSearchDescriptor()
        attribute = uno.createUnoStruct("com.sun.star.beans.PropertyValue")
        attribute.Name, attribute.Value = name, 1
        search.setSearchAttributes((attribute,))
        search.ValueSearch, search.SearchStyles = False, True
        if found := text.document.findAll(search):
            for run, at in _placed(text, found.Count, found.getByIndex, offsets_of, wanted):
                yield from _marks_of(run, at, text.string)
    for notes in (text.document.Footnotes, text.document.Endnotes):
        anchor_of = partial(_anchor_of, notes)
        for _, at in _placed(text, notes.Count, anchor_of, offsets_of, wanted):
            # The string has a note's number right behind the words, or the figure, before it.
            yield (at, at + 1), f"^{OWN_WORDS}"
    yield from _formulas(text, offsets_of, wanted)
    search = text.document.createSearchDescriptor()
    search.SearchString = _FORM_FIELD
    if found := text.document.findAll(search):
        # The string has nothing for the tick boxes and drop-downs of Word's older forms.
        for field, at in _placed(text, found.Count, found.getByIndex, offsets_of, wanted):
            portions = (it for line in field.createEnumeration() for it in line.createEnumeration())
            yield (at, at), "".join(it.String for it in portions)


def _formulas(text: Text, offsets_of: Offsets, wanted: Span) -> Iterator[Mark]:
    """The string has nothing in their place."""
    for item in each(text.document.EmbeddedObjects):
        for at in offsets_of([item.Anchor] * (item.CLSID.upper() == _FORMULA)):
            if at is not None and wanted[0] <= at <= wanted[1]:
                yield (at, at), f"[formula: {' '.join(item.Model.Formula.split())}]"


def _anchor_of(notes: Remote, index: int) -> Remote:
    return notes.getByIndex(index).Anchor


def _placed(
    text: Text, count: int, get: Callable[[int], Remote], offsets_of: Offsets, wanted: Span
) -> Iterator[tuple[Remote, int]]:
    """Ranges with their offsets. Those outside the main text come first, and the rest in order."""
    main = text.parts[0]

    def first_from(offset: int) -> int:
        low, high = 0, count
        while low < high:
            middle = (low + high) // 2
            (at,) = offsets_of([get(middle).Start])
            is_before = at is None or at > main.end or at < offset
            low, high = (middle + 1, high) if is_before else (low, middle)
        return low

    indexes: Iterable[int] = range(count)
    if count > _FEW and wanted[1] - wanted[0] < main.end:
        outside, first, end = map(first_from, (0, *wanted))
        indexes = [*range(outside), *range(first, end)]
    runs = list(map(get, reporting(indexes)))
    placed = zip(runs, offsets_of(it.Start for it in reporting(runs)))
    return ((run, at) for run, at in placed if at is not None)


def in_shape(part: Part, string: str) -> Iterator[Mark]:
    cursor = part.text.createTextCursor()
    cursor.gotoStart(False)
    cursor.gotoEnd(True)
    states = cursor.getPropertyStates(("CharEscapement", "CharStrikeout"))
    if any(it.value != "DEFAULT_VALUE" for it in states):
        yield from in_runs(part.text, part.start, string)


def in_runs(text: Remote, at: int, string: str) -> Iterator[Mark]:
    for paragraph in text.createEnumeration():
        for run in paragraph.createEnumeration():
            yield from _marks_of(run, at, string)
            at += len(run.String)
        at += 1


def _marks_of(run: Remote, at: int, string: str) -> Iterator[Mark]:
    words, before = str(run.String), string[at - 1 : at]
    if not words.strip() or not string.startswith(words, at):
        return
    if run.CharStrikeout in STRIKES:
        for line in re.finditer(r"\S(.*\S)?", words):
            yield (at + line.start(), at + line.end()), struck(OWN_WORDS)
    elif run.CharEscapement > 0 and is_power(before, power := words.rstrip()):
        yield (at, at + len(power)), f"^{bracketed(power, OWN_WORDS)}"
    elif run.CharEscapement < 0 and before.isdigit() and words[0].isdigit():
        yield (at, at + 1), f"_{OWN_WORDS}"
