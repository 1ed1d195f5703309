"""Watching an app while it is acted on: its tree, its texts and its pixels."""
