"""The most bishops that a chessboard holds, and the number of ways to place that many."""

import backtrack
from problems.bishops import Bishops

problem = Bishops(8)
best = backtrack.maximize(problem)
print(problem.render(best.solution))
print(f"{best.value} bishops, in {backtrack.count(Bishops(8, best.value))} ways")
