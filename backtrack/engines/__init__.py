"""Searching one piece of the tree on one core."""
