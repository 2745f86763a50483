"""Looking at Python objects and code. Nothing here knows what a search is."""
