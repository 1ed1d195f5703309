"""Apps, windows, notifications and the tray."""
