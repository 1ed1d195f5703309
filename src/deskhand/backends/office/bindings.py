"""Finds the Python that LibreOffice's bindings were built for. They load in no other."""

import os
from pathlib import Path

PACKAGE = "python3-uno"
_SYSTEM_PYTHON = Path("/usr/bin/python3")


def python_for(program: Path) -> Path | None:
    """`program` is the folder of soffice.bin. The makers' own builds bring a Python with them."""
    if not any(program.glob("*pyuno*.so")):
        return None
    return next((it for it in (program / "python", _SYSTEM_PYTHON) if os.access(it, os.X_OK)), None)
