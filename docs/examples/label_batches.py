#!/usr/bin/env python3
"""Labels NumPy batches of 15-puzzles through ctypes, as a training loop would.

usage: label_batches.py [PATH/libtilestar.so]
"""
import ctypes
import sys
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint64, c_void_p

import numpy
from numpy.ctypeslib import ndpointer


def load(path: str) -> ctypes.CDLL:
    library = ctypes.CDLL(path)
    signatures: dict[str, tuple] = {
        "options_create": (c_void_p, c_int, c_int),
        "options_set_memory": (None, c_void_p, c_uint64),
        "options_message": (c_char_p, c_void_p),
        "options_destroy": (None, c_void_p),
        "tables_open": (c_int, c_void_p, c_int, c_void_p),
        "tables_close": (None, c_void_p),
        "solver_create": (c_void_p, c_void_p, c_int),
        "solver_set_first_moves": (None, c_void_p, c_int),
        "solver_message": (c_char_p, c_void_p),
        "solver_destroy": (None, c_void_p),
        "solve": (c_int, c_void_p, ndpointer(numpy.uint8, 2, flags="C"), c_size_t),
        "answers_copy": (None, c_void_p, ndpointer(numpy.int16), ndpointer(numpy.uint8)),
    }
    for name, (result, *arguments) in signatures.items():
        function = getattr(library, "tilestar_" + name)
        function.restype, function.argtypes = result, arguments
    return library


class Labeller:
    """Gives each board's optimal length, or -1, and its mask of optimal first moves."""

    def __init__(self, path: str) -> None:
        self.library = library = load(path)
        options = library.tilestar_options_create(4, 4)
        library.tilestar_options_set_memory(options, 500 << 20)
        self.tables = c_void_p()
        failed = library.tilestar_tables_open(options, 0, byref(self.tables))
        message = library.tilestar_options_message(options).decode()
        library.tilestar_options_destroy(options)
        if failed:
            raise RuntimeError(message)
        self.solver = library.tilestar_solver_create(self.tables, 0)
        if not self.solver:
            raise MemoryError
        library.tilestar_solver_set_first_moves(self.solver, True)

    def __call__(self, boards: numpy.ndarray) -> tuple[numpy.ndarray, numpy.ndarray]:
        boards = numpy.ascontiguousarray(boards, numpy.uint8).reshape(-1, 16)
        if self.library.tilestar_solve(self.solver, boards, len(boards)):
            raise ValueError(self.library.tilestar_solver_message(self.solver).decode())
        lengths = numpy.empty(len(boards), numpy.int16)
        first_moves = numpy.empty(len(boards), numpy.uint8)
        self.library.tilestar_answers_copy(self.solver, lengths, first_moves)
        return lengths, first_moves

    def close(self) -> None:
        self.library.tilestar_solver_destroy(self.solver)
        self.library.tilestar_tables_close(self.tables)


def main() -> None:
    label = Labeller(sys.argv[1] if len(sys.argv) > 1 else "libtilestar.so.1")
    chance = numpy.random.default_rng(1)
    for step in range(3):
        boards = chance.permuted(numpy.tile(numpy.arange(16), (256, 1)), axis=1)
        lengths, _ = label(boards)
        solvable = lengths >= 0
        print(
            f"batch {step}: {solvable.sum()} solvable, mean length {lengths[solvable].mean():.1f}")
    label.close()


if __name__ == "__main__":
    main()
