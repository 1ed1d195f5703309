"""What can be done to an element. Each tries its routes, and states its goal."""
