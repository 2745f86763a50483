"""Searches a tree level by level, and goes on only once from the nodes of a level that are in the same state."""
