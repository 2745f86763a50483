"""Compiles a Python object's method, and all that it calls, to machine code. Nothing here knows what a search is."""
