"""The commands, a module a family. Importing this package declares them, in the order of help."""

import importlib

for _family in (
    "look",
    "read",
    "wait",
    "expect",
    "click",
    "text",
    "documents",
    "tables",
    "clipboard",
    "pictures",
    "controls",
    "menus",
    "windows",
    "arrange",
    "apps",
    "shell",
    "about",
    "health",
    "completion",
    "schema",
    "batch",
    "shorthands",
    "naming",
):
    importlib.import_module(f"{__name__}.{_family}")
