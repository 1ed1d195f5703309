"""A process that discards a private session if its owner dies, which closes our standard input."""

import os
import sys


def main() -> None:
    # What ends the owner may end its children too, as Ray does. This makes it nobody's child.
    if sys.platform != "win32" and os.fork():
        os._exit(0)
    # An owner that has discarded the session itself says so.
    if sys.stdin.buffer.read(1):
        return
    # Mostly this is never reached, so the process stays small.
    from pathlib import Path

    from deskhand.daemon.places import Place
    from deskhand.daemon.private import discard

    discard(Place(Path(sys.argv[1]), sys.argv[2]))


if __name__ == "__main__":
    main()
