"""Keys and pictures through the desktop portals, on compositors that offer nothing else."""
