"""Use desktop apps through their accessibility trees."""

# Every command-line call imports this module, so it imports nothing until a name is asked for.
__version__ = "0.1.0"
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

TYPE_CHECKING = False
if TYPE_CHECKING:
    from deskhand.sdk.api import (
        AsyncDesktop,
        DeskhandError,
        Desktop,
        Locator,
        Pool,
        Window,
        errors,
        expect,
    )
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'deskhand' has no attribute {name!r}")
        from deskhand.sdk import api

        return getattr(api, name)
