"""Use desktop apps through their accessibility trees."""

# Every command-line call imports this module, so it imports nothing.
__version__ = "0.1.0"
