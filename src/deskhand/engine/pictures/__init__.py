"""Screenshots, and what is drawn on or painted out of them."""
