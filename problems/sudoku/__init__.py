"""Sudoku, from 4×4 to 25×25."""

from problems.sudoku.sudoku import Sudoku

__all__ = ["Sudoku"]
