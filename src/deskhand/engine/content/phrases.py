"""Where a phrase stands in a text. No search sees a secret, and no excerpt has a part of one."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence

from deskhand.backends.seam.documents import Body
from deskhand.engine.session.call import Call
from deskhand.model import marks, names
from deskhand.model.documents import Match, Span
from deskhand.model.secrets import Secrets, unblanked

_AROUND = 60
_LONGEST_SHOWN = 200
_MOST_NEAR = 5
_MOST_COMPARED = 300
_SPACES = "[ \xa0\u202f]"


def literal(secrets: Secrets, text: str, phrase: str, *, across_lines: bool = False) -> list[Span]:
    """A no-break space is a space. `across_lines`, so is a line break, if nothing else matches."""
    words = [re.escape(it).replace("\\\n", "\r?\n") for it in re.split(_SPACES, phrase)]
    found = _spans(secrets, text, re.compile(_SPACES.join(words)).finditer)
    if found or not across_lines or len(words) == 1:
        return found
    return _spans(secrets, text, re.compile(r"\s+".join(words)).finditer)


def as_copied(secrets: Secrets, text: str, phrase: str) -> list[Span]:
    """As an answer spells it, or as it looks: without soft hyphens, and with any hyphen."""
    kinds = {"-": "[-\u2010\u2011]", " ": _SPACES}
    letters = (kinds.get(it) or re.escape(it) for it in marks.as_written(phrase) if it != "\xad")
    return _spans(secrets, text, re.compile("\xad?".join(letters)).finditer)


def stands_alone(text: str, span: Span) -> bool:
    """Whether no word runs on across either end. `_` and accents are parts of a word."""

    def is_in_word(at: int) -> bool:
        char = text[at : at + 1] if at >= 0 else ""
        return char == "_" or (bool(char) and unicodedata.category(char)[0] in "LMN")

    return not any(is_in_word(at - 1) and is_in_word(at) for at in span)


def loose(secrets: Secrets, text: str, phrase: str) -> list[Span]:
    return _spans(secrets, text, lambda seen: names.occurrences(seen, phrase))


def near(secrets: Secrets, text: str, phrase: str) -> list[Span]:
    """The phrase in another case or with other quotes, or else stretches that are much like it."""
    if found := loose(secrets, text, phrase):
        return found[:_MOST_NEAR]
    seen, wanted = secrets.blanked(text), phrase[:_LONGEST_SHOWN]
    matcher = difflib.SequenceMatcher(b=wanted.casefold(), autojunk=False)
    size = max(len(wanted) // 3, 2)
    scores: dict[Span, float] = {}
    # A phrase with a slip in it still has a third that is right.
    for at in range(0, len(wanted) - size + 1, size):
        hits = re.finditer(re.escape(wanted[at : at + size]), seen, re.IGNORECASE)
        for _, hit in zip(range(_MOST_COMPARED), hits, strict=False):
            start = max(hit.start() - at, 0)
            matcher.set_seq1(seen[start : start + len(wanted)].casefold())
            scores[Span(start, start + len(wanted))] = matcher.ratio()
    best: list[Span] = []
    for span in sorted((it for it in scores if scores[it] > 0.7), key=lambda it: -scores[it]):
        if len(best) < _MOST_NEAR and all(abs(span.start - it.start) > size for it in best):
            best.append(Span(span.start, min(span.end, len(text))))
    return best


async def matches(call: Call, ref: str, body: Body, spans: Sequence[Span]) -> list[Match]:
    seen, found = call.session.secrets.blanked(body.text), []
    line = passed = 0
    for span, page in zip(spans, await body.pages_of(spans), strict=True):
        line, passed = (line, passed) if span.start >= passed else (0, 0)
        line, passed = line + body.text.count("\n", passed, span.start), span.start
        part = body.part_at(span.start)
        found.append(Match(ref, excerpt(seen, span), line + 1, page, part=part and part.kind))
    return found


def excerpt(seen: str, span: Span) -> str:
    """The line that a stretch is in, or as much of a long one as is around it."""
    first = seen.rfind("\n", 0, span.start) + 1
    last = it if (it := seen.find("\n", span.end)) >= 0 else len(seen)
    start, end = first, last
    if last - first > _LONGEST_SHOWN:
        start = max(first, span.start - _AROUND)
        end = min(last, span.end + _AROUND, start + _LONGEST_SHOWN)
    return (
        "…" * (start > first) + unblanked(seen[start:end].removesuffix("\r")) + "…" * (end < last)
    )


def _spans(
    secrets: Secrets, text: str, search: Callable[[str], Iterator[re.Match[str]]]
) -> list[Span]:
    seen = secrets.blanked(text, only_named=True)
    return [Span(*it.span()) for it in search(seen) if it[0] and "\0" not in it[0]]
