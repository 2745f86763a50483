"""The Python engine: it runs the hooks as they are, and so defines every answer."""
