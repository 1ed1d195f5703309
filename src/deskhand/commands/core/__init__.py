"""Declaring commands, parsing and running a request, and answering it."""
