"""A sudoku with no digits given. The cells of each cage differ, and add up to its total."""

import backtrack
from problems.model import Model

CAGES = """
a a b b c d d e e
f f g c c c h e i
j j g g k k h e i
l l m n n o o p i
q r m s n n o p t
q r u s s v w w t
q r u x y v v z t
A A B x x C C z z
D D B x E C F F F
"""
TOTALS = """
a10 b15 c16 d10 e14 f12 g6 h14 i22 j13 k11 l3 m14 n15 o13 p13
q11 r19 s15 t15 u15 v21 w4 x23 y3 z14 A13 B6 C14 D9 E4 F18
"""

model = Model()
grid = model.variables("grid", (9, 9), range(1, 10))
cells = [cell for row in grid for cell in row]
corners = [(top, left) for top in (0, 3, 6) for left in (0, 3, 6)]
boxes = [[cell for row in grid[top : top + 3] for cell in row[left : left + 3]] for top, left in corners]
for unit in *grid, *zip(*grid), *boxes:
    model.all_different(unit)
for word in TOTALS.split():
    cage = [cell for cell, letter in zip(cells, CAGES.split()) if letter == word[0]]
    model.all_different(cage)
    model.require(sum(cage) == int(word[1:]))

if __name__ == "__main__":
    print(model.render(backtrack.first(model)))
