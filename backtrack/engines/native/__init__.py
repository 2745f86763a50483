"""The native engine: it runs the hooks as machine code, inside a kernel."""
