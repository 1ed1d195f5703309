"""Resolving what a caller has named."""
