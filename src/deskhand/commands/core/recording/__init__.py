"""Writes a session's commands into its trace. None of this is loaded until one is started."""
