"""Corrects the cells of GTK 3 that tell an old text, by their pixels."""
