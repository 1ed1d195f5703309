"""The maps of the single keyboards, which the core protocol does not show."""

import contextlib
from collections.abc import Sequence
from typing import Any

from Xlib import error as xerror
from Xlib.ext import xinput
from Xlib.protocol import rq


class _GetDeviceKeyMapping(rq.ReplyRequest):  # type: ignore[misc]
    _request = rq.Struct(
        rq.Card8("opcode"),
        rq.Opcode(24),
        rq.RequestLength(),
        rq.Card8("device"),
        rq.Card8("first"),
        rq.Card8("count"),
        rq.Pad(1),
    )
    _reply = rq.Struct(
        rq.ReplyCode(),
        rq.Pad(1),
        rq.Card16("sequence_number"),
        rq.ReplyLength(),
        rq.Card8("width"),
        rq.Pad(23),
        rq.List("symbols", rq.Card32Obj),
    )


def unused_by_all(display: Any, codes: Sequence[int]) -> list[int]:
    """Those of the keys, given in rising order, that mean nothing on any keyboard."""
    unused, opcode = list(codes), display.display.get_extension_major(xinput.extname)
    for device in display.xinput_query_device(xinput.AllDevices).devices:
        if unused and any(it.type == xinput.KeyClass for it in device.classes):
            first, count = unused[0], unused[-1] - unused[0] + 1
            # It may have been unplugged just now.
            with contextlib.suppress(xerror.XError):
                reply = _GetDeviceKeyMapping(
                    display.display, opcode=opcode, device=device.deviceid, first=first, count=count
                )
                used = {first + at // reply.width for at, it in enumerate(reply.symbols) if it}
                unused = [code for code in unused if code not in used]
    return unused
