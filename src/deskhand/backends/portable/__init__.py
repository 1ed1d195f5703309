"""What Windows and macOS share above their system calls. Wine is all that it has run on."""
