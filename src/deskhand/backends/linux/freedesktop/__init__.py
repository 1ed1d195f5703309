"""What Linux desktops share, whatever draws them: entries, notifications and the tray."""
