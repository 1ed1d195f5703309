"""What the two ends say to each other: a line of JSON each way, on ssh's standard streams."""

from msgspec import Struct

VERSION = 2
# The far end says this before it reads. What comes earlier is the login shell's own talk.
GREETING = b"\ndeskhand over ssh\n"
# While it works, the far end writes an empty line this often, in seconds.
HEARTBEAT = 0.5
LARGEST = 256 << 20


class Ask(Struct):
    version: int
    argv: list[str]
    # deskhand's own variables: defaults for options, and the secrets that the command names.
    env: dict[str, str]
    stdin: bytes = b""
    # An option whose value is a file, and that file's content.
    upload: tuple[str, bytes] | None = None
    # The ending of a file that the command is to write, and its option if it has one.
    download: tuple[str, str] | None = None
    # Whether the command takes over the streams from here on, as a server does.
    streams: bool = False


class Told(Struct):
    """It names no path: where a file goes is for the near end alone to say."""

    status: int
    out: bytes
    err: bytes
    file: bytes | None = None
