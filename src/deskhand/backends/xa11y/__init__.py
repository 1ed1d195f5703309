"""One tree over the xa11y library: UI Automation, AX, and AT-SPI for trying it on Linux."""
