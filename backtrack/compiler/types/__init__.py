"""What the compiler knows about values, and how it finds that out."""
