"""Windows and real input on an X server."""
