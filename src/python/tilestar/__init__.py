"""Optimal solutions of sliding-tile puzzles, and datasets of them, as NumPy arrays."""
from ._library import ffi as _ffi, lib as _lib
from .answers import Answers, Status
from .checking import Checks, check
from .generating import generate
from .solver import Solver, solve

__all__ = ["Answers", "Checks", "Solver", "Status", "check", "generate", "solve"]
__version__: str = _ffi.string(_lib.tilestar_version()).decode()
