"""Eight queens four ways: the same 92 solutions, for very different amounts of work."""

import backtrack
from problems.queens import BitmaskQueens, BruteForceQueens, NaiveQueens, Queens

print(f"{'':18}{'solutions':>10}{'nodes':>10}{'tests':>10}")
for plugin in BruteForceQueens, NaiveQueens, Queens, BitmaskQueens:
    profile = backtrack.profile(plugin(8))
    print(f"{plugin.__name__:18}{profile.solutions:10,}{profile.nodes:10,}{profile.tests:10,}")

problem = Queens(8, given="b4,d5")
for x in backtrack.solutions(problem):
    print("\nWith queens on b4 and d5:")
    print(problem.render(x))
