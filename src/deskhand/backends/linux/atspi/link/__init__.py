"""Talking to apps: the connection, the protocol's numbers, and the gateway for all calls."""
