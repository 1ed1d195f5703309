"""Wayland desktops. The tree is AT-SPI, as on X11; the rest differs by compositor."""
