"""Getting the pointer safely to an element."""
