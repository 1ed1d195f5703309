"""The Python SDK. Import it from `deskhand`: this stays empty, since pytest always loads it."""
