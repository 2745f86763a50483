"""The queens on the cross: the two rows and the two columns next to the centre of the board.

Every symmetry of the board maps the cross to itself, so its four queens decide which image of a solution is visited.
The four borders would serve as well, but central queens attack more squares and leave less than half the tree.
"""

from problems.common.chess.squares import Square

Cross = tuple[int, int, int, int]
"""The columns of the queens on the upper and lower rows, then the rows of those on the left and right columns."""


def square(n: int, arm: int, place: int) -> Square:
    """Return the square at `place` along one of the four arms. Where two arms meet, they share a queen."""
    margin = max(n // 2 - 1, 0)
    line = n - 1 - margin if arm % 2 else margin
    return (line, place) if arm < 2 else (place, line)


def copies(n: int, cross: Cross) -> int:
    """Return how many different images the cross has, or 0 if another of them is the one to search."""
    own = _rank(n, cross)
    same = 0
    a, b, c, d = cross
    for turn in range(8):  # reflecting in a diagonal and from left to right, in turn, gives all eight images
        a, b, c, d = (c, d, a, b) if turn % 2 else (n - 1 - a, n - 1 - b, d, c)
        rank = _rank(n, (a, b, c, d))
        if rank < own:
            return 0
        same += rank == own
    return 8 // same


def _rank(n: int, cross: Cross) -> int:
    """Put the images in order. Those whose queens take the most central rows come first: their trees are smallest."""
    a, b, c, d = cross
    spread = abs(2 * c - n + 1) + abs(2 * d - n + 1)
    return (((spread * n + a) * n + b) * n + c) * n + d
