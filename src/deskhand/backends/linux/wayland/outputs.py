"""The monitors, as every compositor describes them to its clients."""

from collections.abc import Callable
from typing import Any, NamedTuple

from deskhand.backends.linux.wayland.wire import Wire
from deskhand.model.elements import Display
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Rect

_GET_XDG_OUTPUT = 1


class Output(NamedTuple):
    object: int
    display: Display
    # How it is turned and flipped, as a wl_output.transform.
    transform: int


class Outputs:
    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._facts: dict[int, dict[str, Any]] = {}

    async def all(self) -> list[Output]:
        await self._wire.sync()
        if new := [it for it in self._wire.numbers("wl_output") if it not in self._facts]:
            for number in new:
                self._ask(number)
        if new or any("size" not in it for it in self._facts.values()):
            await self._wire.sync()
        known = (self._facts.get(it, {}) for it in self._wire.numbers("wl_output"))
        if outputs := [_output(*it) for it in enumerate((it for it in known if "size" in it), 1)]:
            return outputs
        raise DeskhandError("no_desktop", "no monitor is turned on", "turn one on, and try again")

    async def bounds(self) -> Rect:
        first, *others = (output.display.bounds for output in await self.all())
        return first.joined(*others)

    def _ask(self, number: int) -> None:
        facts = self._facts[number] = dict[str, Any]()

        def keep(name: str) -> Callable[..., None]:
            return lambda *values: facts.update({name: values})

        own = {0: ("iiiiissi", keep("geometry")), 1: ("uiii", keep("mode"))}
        facts["object"] = output = self._wire.bind(number, 2, own)
        logical = {0: ("ii", keep("corner")), 1: ("ii", keep("size")), 3: ("s", keep("name"))}
        manager = self._wire.the("zxdg_output_manager_v1", 2)
        self._wire.make(manager, _GET_XDG_OUTPUT, "u", output, on=logical)


def _output(number: int, facts: dict[str, Any]) -> Output:
    bounds = Rect(*facts["corner"], *facts["size"])
    scale = round(max(facts["mode"][1:3]) / max(facts["size"]), 2)
    (name,) = facts.get("name", ("",))
    display = Display(number, name, bounds, bounds, number == 1, scale)
    return Output(facts["object"], display, facts["geometry"][-1])
