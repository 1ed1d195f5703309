"""Waiting for an element, a window or rest."""
