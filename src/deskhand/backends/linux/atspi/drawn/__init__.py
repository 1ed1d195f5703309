"""What the cells of GTK 3 have looked like, since they may go on telling an old text."""
