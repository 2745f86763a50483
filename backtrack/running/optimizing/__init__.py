"""Branch and bound, and the side searches that take turns with it."""
