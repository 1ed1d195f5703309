"""wlroots protocols for input, pictures and the clipboard, and sway's IPC for windows."""
