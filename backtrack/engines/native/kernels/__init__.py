"""The loops that are compiled around a plugin's hooks. They are written in Python, but Python never runs them."""
