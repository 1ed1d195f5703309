"""What an icon on a web page is called."""

import re
from pathlib import PurePosixPath

_CLASS = re.compile(r"(?:fa|bi|mdi|icon|lucide|codicon|glyphicon|ti|ph)-([a-z][a-z0-9-]+)")
# These say how an icon is drawn, and not what it shows.
_STYLE = re.compile(
    r"solid|regular|light|thin|bold|fill|duotone|brands|sharp|fw|xs|sm|md|lg|xl|spin|pulse|"
    r"(rotate|flip|pull)-.*|button|btn|only|small|large|left|right|wrapper|container"
)
# Not a name that a build has made up.
_WORDS = re.compile(r"[a-z]{2,20}([-_][a-z]{1,20}){0,3}", re.I)


def icon_name(classes: str, source: str) -> str:
    """From the class of an icon font, or the name of a picture's file. Empty if neither tells."""
    found = (match[1] for it in classes.split() if (match := _CLASS.fullmatch(it)))
    names = [name for name in found if not _STYLE.fullmatch(name)]
    if not source.startswith(("data:", "blob:")):
        names.append(PurePosixPath(re.split("[?#]", source)[0]).stem)
    return next((re.sub("[-_]", " ", it) for it in names if _WORDS.fullmatch(it)), "")
