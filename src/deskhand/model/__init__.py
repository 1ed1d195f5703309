"""Plain data, and parsers for it. No I/O."""
