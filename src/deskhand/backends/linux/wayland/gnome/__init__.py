"""GNOME: Mutter's remote desktop for input and the clipboard, a shell extension for the rest."""
