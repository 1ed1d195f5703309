"""What is made of a trace: a page to read, and a flow to run. `commands.recording` writes one."""
