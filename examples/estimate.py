"""Find out what a search would cost before starting it."""

import backtrack
from problems.queens import Queens

for n in 12, 16, 20:
    estimate = backtrack.estimate(Queens(n), probes=2000)
    print(f"{n} queens: {estimate.nodes} nodes, {estimate.solutions} solutions, {estimate.seconds} s on one core")
