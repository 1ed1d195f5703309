"""Web content over the DevTools protocol, grafted into the native tree of its window."""
