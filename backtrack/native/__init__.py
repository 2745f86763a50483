"""The native engine: it compiles the hooks to machine code that gives Python's answer or steps aside."""
