"""A process that discards a private session if its owner dies, which closes our standard input."""

import sys


def main() -> None:
    sys.stdin.buffer.read()
    # Mostly this is never reached, so the process stays small.
    from pathlib import Path

    from deskhand.daemon.places import Place
    from deskhand.daemon.private import discard

    discard(Place(Path(sys.argv[1]), sys.argv[2]))


if __name__ == "__main__":
    main()
