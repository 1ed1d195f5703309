"""The pipeline of an action, its judge, and the gate before the pointer."""
