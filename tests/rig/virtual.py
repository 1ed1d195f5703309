"""The processes of a virtual desktop."""

import psutil


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def on_virtual_desktop(run):
    """`run` is the desktop's own XDG_RUNTIME_DIR."""
    everyone = psutil.process_iter(["environ", "name", "cmdline"])
    return [it for it in everyone if (it.info["environ"] or {}).get("XDG_RUNTIME_DIR") == run]
