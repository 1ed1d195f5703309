"""Readings of windows, and their refs and diffs."""
