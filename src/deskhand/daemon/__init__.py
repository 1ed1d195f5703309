"""The process that serves a session, and its life cycle."""
