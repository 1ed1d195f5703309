"""Pictures, as ImageMagick sees and takes them."""

import subprocess


def witness(desktop, name, area):
    """Save a part of the screen, given as bounds."""
    crop = "{width}x{height}+{x}+{y}".format(**area)
    desktop.run("import", "-silent", "-window", "root", "-crop", crop, "+repage", name)
    return desktop.home / name


def differing(first, second):
    """How many pixels differ."""
    compare = ["compare", "-metric", "AE", first, second, "null:"]
    return float(subprocess.run(compare, capture_output=True, text=True).stderr.split()[0])


def count(path, colour):
    """How many pixels have a colour, given as RRGGBB."""
    dump = subprocess.run(
        ["convert", path, "-depth", "8", "rgb:-"], capture_output=True, check=True
    )
    data, wanted = dump.stdout, tuple(bytes.fromhex(colour))
    return sum(it == wanted for it in zip(data[::3], data[1::3], data[2::3], strict=True))


def green_window(desktop, x, y, title="Green"):
    """Open a terminal that is 00ff00 all over, on top of whatever is there."""
    options = ("-T", title, "-bg", "#00ff00", "-geometry", f"60x20+{x}+{y}")
    desktop.spawn("xterm", *options, "-e", "sleep", "600")
    window = desktop.window(f"^{title}$")
    desktop.run("xdotool", "windowactivate", "--sync", window)
    return window
