"""Assertions that wait. Each is one `expect` command, so the daemon does the retrying."""

from typing import Any, Unpack

from deskhand.sdk import errors
from deskhand.sdk.locator import Locator
from deskhand.sdk.modes import Mode, Part, Waiting, either


class Expectation(Part[Mode]):
    @property
    def not_(self) -> "Expectation[Mode]":
        """The opposite, as in `expect(box).not_.to_be_checked()`."""
        return Expectation(self._line, {**self._scope, "negate": not self._scope.get("negate")})

    @either
    async def to_be_visible(self, **options: Unpack[Waiting]) -> None:
        await self._holds(state="visible", **options)

    @either
    async def to_be_hidden(self, **options: Unpack[Waiting]) -> None:
        """Not there, or scrolled away."""
        await self.not_._holds(state="visible", **options)

    @either
    async def to_be_enabled(self, **options: Unpack[Waiting]) -> None:
        await self._holds(state="enabled", **options)

    @either
    async def to_be_disabled(self, **options: Unpack[Waiting]) -> None:
        await self._holds(state="disabled", **options)

    @either
    async def to_be_checked(self, **options: Unpack[Waiting]) -> None:
        await self._holds(state="checked", **options)

    @either
    async def to_be_focused(self, **options: Unpack[Waiting]) -> None:
        await self._holds(state="focused", **options)

    @either
    async def to_be_selected(self, **options: Unpack[Waiting]) -> None:
        await self._holds(state="selected", **options)

    @either
    async def to_be_expanded(self, **options: Unpack[Waiting]) -> None:
        await self._holds(state="expanded", **options)

    @either
    async def to_have_value(self, value: str, **options: Unpack[Waiting]) -> None:
        await self._holds(value=value, **options)

    @either
    async def to_have_text(self, text: str, **options: Unpack[Waiting]) -> None:
        await self._holds(text=text, **options)

    @either
    async def to_contain_text(self, text: str, **options: Unpack[Waiting]) -> None:
        await self._holds(text_contains=text, **options)

    @either
    async def to_have_count(self, count: int, **options: Unpack[Waiting]) -> None:
        await self._holds(count=count, **options)

    def __getattr__(self, name: str) -> Any:
        """Playwright's spelling of the opposites: `not_to_be_checked`."""
        if not name.startswith("not_to_"):
            raise AttributeError(f"there is no assertion {name!r}")
        return getattr(self.not_, name.removeprefix("not_"))

    async def _holds(self, **given: Any) -> None:
        __tracebackhide__ = True
        if any(it is None for name, it in given.items() if name != "timeout"):
            # It would go unsent, and leave an assertion that any visible element passes.
            raise TypeError("None cannot be expected")
        try:
            await self._ask(dict, "expect", **given)
        except errors.Timeout as error:
            raise errors.ExpectationFailed(error.data(), error.text) from None


def expect(locator: Locator[Mode]) -> Expectation[Mode]:
    """Assert something of an element, waiting up to 10 seconds for it to come true."""
    return Expectation(locator._line, {**locator._scope, "target": locator.selector})
