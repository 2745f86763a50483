"""What the Python models share."""

_CELLS = [(x, y, -x - y) for x in range(-2, 3) for y in range(-2, 3) if abs(x + y) <= 2]

HEXAGON = [[i for i, cell in enumerate(_CELLS) if cell[axis] == place] for axis in range(3) for place in range(-2, 3)]
"""The 15 lines of a hexagon of 19 cells."""
