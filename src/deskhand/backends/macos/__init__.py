"""macOS, through pyobjc. None of it has run: only its names are checked, against metadata."""
