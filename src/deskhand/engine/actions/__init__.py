"""What can be done to an element: each a short list of routes, and a read-back."""
