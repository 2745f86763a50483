"""Getting a problem in: finding its plugin, reading its parameters and files, and checking its hooks."""
