"""What the chess puzzles share: sizes, the names of squares, and pictures."""
