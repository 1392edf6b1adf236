"""Optimal solutions of sliding-tile puzzles, and datasets of them, as NumPy arrays."""
