"""Runs in LibreOffice's Python, which may be as old as 3.9 and has none of our dependencies."""
