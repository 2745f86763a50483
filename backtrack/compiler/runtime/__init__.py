"""Running compiled code, and moving values into and out of its memory."""
