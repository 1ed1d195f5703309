"""The names that `deskhand` offers."""

from deskhand.model.errors import DeskhandError
from deskhand.sdk import errors
from deskhand.sdk.assertions import expect
from deskhand.sdk.desktop import AsyncDesktop, Desktop
from deskhand.sdk.locator import Locator
from deskhand.sdk.pool import Pool
from deskhand.sdk.window import Window

__all__ = [
    "AsyncDesktop",
    "DeskhandError",
    "Desktop",
    "Locator",
    "Pool",
    "Window",
    "errors",
    "expect",
]
