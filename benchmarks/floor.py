"""The floor: the one call that fetches an app's whole cache, and nothing else. Takes a pid."""

import asyncio
import json
import subprocess
import sys
import time

from deskhand.backends.linux.atspi.bus import Bus
from deskhand.backends.linux.atspi.link import protocol


async def main(pid):
    address = subprocess.check_output(["xprop", "-root", "AT_SPI_BUS"], text=True).split('"')[1]
    bus = await Bus.open(address)
    await bus.refresh()
    gateway = (await bus.app(bus.names_of(pid)[0], "")).gateway
    times = []
    for _ in range(9):
        began = time.perf_counter()
        items = await gateway.one((gateway.name, protocol.CACHE), protocol.GET_ITEMS)
        times.append((time.perf_counter() - began) * 1000)
    print(json.dumps({"ms": sorted(times)[4], "items": len(items or ())}))


asyncio.run(main(int(sys.argv[1])))
