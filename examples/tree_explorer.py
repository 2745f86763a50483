"""Write a page on which to explore and replay the search for six queens."""

import backtrack
from problems.queens import Queens

backtrack.trace(Queens(6)).save("queens6.html")
print("open queens6.html in a browser, and press the space bar")
