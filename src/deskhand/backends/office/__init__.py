"""LibreOffice through UNO, its own interface."""
