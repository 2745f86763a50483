"""A closed tour of the chessboard, and the number of open tours from each square of a 5×5 board."""

import backtrack
from problems.knight import KnightsTour

problem = KnightsTour(8, start="b1", closed=True)
tour = backtrack.solve(problem)
print(problem.render(tour), problem.describe(tour), "", sep="\n")

for row in range(5):
    print(*(f"{backtrack.count(KnightsTour(5, start=(row, column))):4}" for column in range(5)))
