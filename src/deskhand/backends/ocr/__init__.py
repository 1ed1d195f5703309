"""Text read from the pixels of a window, for apps that publish no tree."""
