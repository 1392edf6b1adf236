"""The library in forked children, as data loaders use it."""
import subprocess
import sys

import pytest

from program import PROGRAM

LOADER = """
import ctypes, os, signal, sys
from ctypes import byref, c_size_t, c_uint64, c_void_p

library = ctypes.CDLL(sys.argv[1])
library.tilestar_options_create.restype = library.tilestar_solver_create.restype = c_void_p
options, tables = c_void_p(library.tilestar_options_create(4, 4)), c_void_p()
library.tilestar_options_set_memory(options, c_uint64(100 << 10))
assert library.tilestar_tables_open(options, 3, byref(tables)) == 0

def new_solver():
    return c_void_p(library.tilestar_solver_create(tables, 3))

def solves(solver):
    boards = bytes([*range(1, 14), 0, 14, 15]) * 500
    return (library.tilestar_solve(solver, boards, c_size_t(500)) == 0
            and library.tilestar_answer_length(solver, c_size_t(499)) == 2)

def in_child(work):
    if os.fork() == 0:
        signal.alarm(60)
        os._exit(not work())
    return os.wait()[1] == 0

assert in_child(lambda: solves(new_solver()))
used = new_solver()
assert solves(used)
assert in_child(lambda: solves(used) and in_child(lambda: solves(used)))
assert in_child(lambda: library.tilestar_tables_open(options, 3, byref(tables)) == 0)
assert solves(used)
"""


@pytest.mark.slow
def test_a_child_uses_its_parents_tables_and_solvers(tilestar):
    subprocess.run([sys.executable, "-c", LOADER, PROGRAM.parent / "libtilestar.so"],
                   env=tilestar.environment(), check=True)
