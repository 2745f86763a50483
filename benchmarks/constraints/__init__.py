"""The same puzzles as models for us, for OR-Tools and, in `minizinc/`, for Gecode."""
