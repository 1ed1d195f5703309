"""What lasts between commands, one command's call, and the policy."""
