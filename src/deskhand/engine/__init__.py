"""Resolve, check, act, settle, diff. Nothing here knows a platform."""
