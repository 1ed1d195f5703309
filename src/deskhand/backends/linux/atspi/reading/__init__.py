"""Reading a window: finding its object, walking its tree, and making nodes of that."""
