"""What the chess puzzles share: the names of squares, and pictures."""
