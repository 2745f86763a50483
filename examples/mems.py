"""Count memory accesses, Knuth's mems, for two ways to walk the same tree."""

import backtrack
from problems.queens import NaiveQueens, Queens

for plugin in NaiveQueens, Queens:
    profile = backtrack.profile(plugin(9), mems=True)
    print(
        f"{plugin.__name__}: {profile.nodes:,} nodes, {profile.mems:,} mems, {profile.mems / profile.nodes:.1f} a node"
    )
