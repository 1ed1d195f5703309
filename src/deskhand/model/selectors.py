"""The language for naming elements: refs, points, and chains of conditions."""

import difflib
import re
from collections.abc import Collection
from typing import NamedTuple

from deskhand.model import roles
from deskhand.model.cells import is_range_name, parse_area
from deskhand.model.errors import DeskhandError, check_size
from deskhand.model.geometry import Point
from deskhand.model.quoting import quote

LONGEST = 10_000
_KEYS = ("role", "name", "name~", "value", "value~", "id", "id~", "state", "index", "cell", "css")
# The value of these is one word. That of the others runs on, so `name=Save As` needs no quotes.
_ONE_WORD = frozenset({"role", "state", "index", "cell", "pid", "ref"})
_REF = re.compile(r"@?([btcrdslmoigwx][1-9][0-9]{0,11})")
_KEY = re.compile(r"([A-Za-z]{2,}~?)=")
_QUOTED = re.compile(r""""((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'""", re.S)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5}|U0010[0-9a-fA-F]{4}|.)", re.S)
_WORD = re.compile(r"\S+")
# A sheet's name may have spaces, with quotes around it or without.
_ON_SHEET = re.compile(r"""\$?'(?:[^']|'')+'[.!]\S+|[^=>"'.!]+[.!][$A-Za-z]+[$\d][$:\w]*(?!\S)""")
_SPACE = re.compile(r"\s*")
WORDS = ""
# The key of a whole window's selector, where that stands in for a target.
WINDOW = "window"
_OF_A_WINDOW = re.compile(r"\s*(title~?|app|class|pid)=", re.I)


class Term(NamedTuple):
    """One condition. The key of bare words is WORDS."""

    key: str
    value: str


Step = tuple[Term, ...]


class Selector(NamedTuple):
    """Each step is looked for inside what the one before it found."""

    text: str
    steps: tuple[Step, ...]

    @property
    def ref(self) -> str | None:
        """The ref that it starts from."""
        first = self.steps[0][0]
        return first.value if first.key == "ref" else None

    @property
    def is_ref(self) -> bool:
        return len(self.steps) == 1 and self.ref is not None

    def uses(self, *keys: str) -> bool:
        return any(term.key in keys for step in self.steps for term in step)

    def narrowed(self, *terms: Term) -> "Selector":
        text = " ".join([self.text, *(f"{term.key}={quote(term.value)}" for term in terms)])
        return Selector(text, (*self.steps[:-1], self.steps[-1] + terms))

    def __str__(self) -> str:
        return self.text


Target = Selector | Point


def parse_ref(text: str) -> str | None:
    match = _REF.fullmatch(text.strip())
    return "@" + match[1] if match else None


def parse_target(text: str) -> Target:
    return Point.parse(text) or parse_selector(text)


def parse_target_or_window(text: str) -> Target:
    if _OF_A_WINDOW.match(text):
        return Selector(text, ((Term(WINDOW, text),),))
    return parse_target(text)


def parse_selector(text: str) -> Selector:
    steps = split_terms(text, _KEYS)
    if ref := parse_ref(text.partition(">>")[0]):
        steps[0] = (Term("ref", ref),)
    return Selector(text.strip(), tuple(tuple(map(_checked, step)) for step in steps))


def words(text: str) -> Selector:
    """A selector of bare words, whatever they look like."""
    return Selector(quote(text), ((Term(WORDS, text),),))


def split_terms(text: str, keys: Collection[str]) -> list[Step]:
    check_size("the selector", len(text), LONGEST)
    steps: list[list[Term]] = [[]]
    runs_on = False
    position = _skip_space(text, 0)
    while position < len(text):
        key = WORDS
        if found := _KEY.match(text, position):
            key, position = _known(found[1], keys), found.end()
        value, end, quoted = _read_value(text, position)
        if key == "cell" and (found := _ON_SHEET.match(text, position)):
            value, end = found[0], found.end()
        if not key and not quoted and value == ">>" and text.strip() != ">>":
            steps.append([])
        elif not key and not quoted and runs_on and steps[-1]:
            last = steps[-1].pop()
            steps[-1].append(Term(last.key, f"{last.value} {value}"))
        else:
            steps[-1].append(Term(key, value))
            runs_on = not quoted and key not in _ONE_WORD
        position = _skip_space(text, end)
    if not all(steps):
        raise _malformed("a selector, and each side of a >>, must say something")
    return [tuple(step) for step in steps]


def _skip_space(text: str, position: int) -> int:
    found = _SPACE.match(text, position)
    assert found
    return found.end()


def _read_value(text: str, position: int) -> tuple[str, int, bool]:
    if found := _QUOTED.match(text, position):
        inner = found[1] if found[1] is not None else found[2]
        return _ESCAPE.sub(_unescaped, inner), found.end(), True
    if text[position : position + 1] in ('"', "'"):
        raise _malformed(f"the quote at character {position + 1} is never closed")
    found = _WORD.match(text, position)
    return (found[0], found.end(), False) if found else ("", position, False)


def _unescaped(match: re.Match[str]) -> str:
    code = match[1]
    if len(code) > 1:
        return chr(int(code[1:], 16))
    return {"n": "\n", "t": "\t", "r": "\r"}.get(code, code)


def _known(key: str, keys: Collection[str]) -> str:
    if key.lower() in keys:
        return key.lower()
    raise _malformed(
        f"{key}= is not a condition{_nearest(key, keys)}; put text that holds = in quotes"
    )


def _checked(term: Term) -> Term:
    key, value = term
    if key == "role":
        if role := roles.role_named(value):
            return Term(key, role)
        raise _malformed(f"there is no role {quote(value)}{_nearest(value, roles.REF_PREFIX)}")
    if key == "state":
        return Term(key, parse_state(value))
    if key == "index" and not re.fullmatch(r"-?[0-9]{1,9}", value):
        raise _malformed(f"index= takes a whole number, counted from 0, not {quote(value)}")
    if key == "cell" and not is_range_name(value):
        parse_area(value)
    if not value.strip() and (key in (WORDS, "css") or key.endswith("~")):
        raise _malformed("empty text would match everything")
    return term


def parse_state(word: str) -> str:
    state = word.lower().replace("-", "")
    known = (*roles.STATES, *roles.OPPOSITE_STATES)
    if state not in known:
        raise _malformed(f"there is no state {quote(word)}; those are {', '.join(known)}")
    return state


def _nearest(word: str, known: Collection[str]) -> str:
    near = difflib.get_close_matches(word[:40].lower(), list(known), 1)
    return f" (the nearest is {near[0]})" if near else ""


def _malformed(message: str) -> DeskhandError:
    return DeskhandError("usage", message, "deskhand help selectors")
