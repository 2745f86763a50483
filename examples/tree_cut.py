"""Look at a tree that is too large to trace whole: at its top, at its start, and as a graph."""

import backtrack
from problems.queens import Queens

top = backtrack.trace(Queens(20), max_depth=2)
print(top.levels, "-", top.cut)

start = backtrack.trace(Queens(20), max_nodes=2000)
start.save("queens20.png")
print(start.summary, "-", start.cut)

graph = start.to_networkx()
print("the deepest of them:", max(graph, key=len))
