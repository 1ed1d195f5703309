"""Many apps count a text in UTF-16 units, of which a character beyond U+FFFF takes two."""


def units(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def characters(text: str, count: int) -> int:
    """How many lie wholly within the text's first units."""
    return len(text.encode("utf-16-le")[: count * 2].decode("utf-16-le", "ignore"))
