"""Draw the search trees of four and eight queens into the current folder."""

import backtrack
from problems.queens import Queens

four = backtrack.trace(Queens(4))
four.save("queens4.svg")
four.save("queens4-rejected.svg", rejected=True)
print("four queens:", four.summary)

eight = backtrack.trace(Queens(8))
eight.save("queens8.png")
print("eight queens:", eight.summary)
