"""Us and our peers on the same work. Each solver's module has a function for each task that it can take on."""
