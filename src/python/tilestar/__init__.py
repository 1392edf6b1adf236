"""Optimal solutions of sliding-tile puzzles, and datasets of them, as NumPy arrays."""
from ._library import ffi as _ffi, lib as _lib
from .answers import Answers, Status
from .checking import Checks, check
from .generating import generate
from .results import Results, open as open  # noqa: F401
from .solver import Solver, solve

# `open` is left out, so that `import *` does not hide the built-in one.
__all__ = ["Answers", "Checks", "Results", "Solver", "Status", "check", "generate", "solve"]
__version__: str = _ffi.string(_lib.tilestar_version()).decode()
