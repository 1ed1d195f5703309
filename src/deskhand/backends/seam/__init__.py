"""Between the engine and a platform: a small protocol for each part of a desktop."""
