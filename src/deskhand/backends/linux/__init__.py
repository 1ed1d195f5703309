"""Linux: AT-SPI, X11, Wayland and the freedesktop services."""
