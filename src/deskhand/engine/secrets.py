"""Text that must appear in no output."""

from collections.abc import Iterable, Mapping

from deskhand.engine.outline import MASK
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Node

PREFIX = "DESKHAND_SECRET_"
# A secret that has not been used is masked too, unless it is so short as to be everywhere.
_SHORTEST_UNUSED = 4


def without_secrets(env: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in env.items() if not name.upper().startswith(PREFIX)}


class Secrets:
    def __init__(self) -> None:
        self._texts: list[str] = []

    def __bool__(self) -> bool:
        return bool(self._texts)

    def learn(self, env: Mapping[str, str]) -> None:
        for name, text in env.items():
            if name.startswith(PREFIX) and len(text) >= _SHORTEST_UNUSED:
                self._add(text)

    def take(self, name: str, env: Mapping[str, str]) -> str:
        text = env.get(PREFIX + name) or env.get(PREFIX + name.upper())
        if not text:
            # The name is left out, since it may be the secret itself, given by mistake.
            raise DeskhandError(
                "usage",
                f"--secret NAME takes its text from the variable {PREFIX}NAME, which is not set",
                f"export {PREFIX}NAME, with the name that you gave",
            )
        self._add(text)
        return text

    def mask(self, text: str) -> str:
        for secret in self._texts:
            text = text.replace(secret, MASK)
        return text

    def keep_off_clipboard(self, text: str) -> None:
        if self.mask(text) != text:
            raise DeskhandError(
                "denied",
                "the text holds a secret, and any program can read the clipboard",
                "deskhand type --secret NAME",
            )

    def mask_nodes(self, nodes: Iterable[Node]) -> None:
        for node in nodes if self._texts else ():
            node.name, node.description = self.mask(node.name), self.mask(node.description)
            if node.value:
                node.value = self.mask_value(node.value, cut=bool(node.length))

    def mask_value(self, value: str, *, cut: bool = False) -> str:
        value = self.mask(value)
        for secret in self._texts:
            # Part of one is left where typing was stopped, a field is too short, or a value cut.
            least = 1 if cut else _SHORTEST_UNUSED
            for size in range(min(len(secret), len(value)), least - 1, -1):
                if value.endswith(secret[:size]):
                    return value[:-size] + MASK
        return value

    def _add(self, text: str) -> None:
        # Names come with their spaces tidied.
        forms = {text, " ".join(text.split())} - {"", *self._texts}
        if forms:
            self._texts = sorted([*self._texts, *forms], key=len, reverse=True)
