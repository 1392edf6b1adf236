"""Results files as h5py alone reads and changes them, for the tests of the reader."""
import shutil

import h5py

from program import ROOT

FIRST_RELEASE = ROOT / "tests" / "fixtures" / "format-1"
MIXED = FIRST_RELEASE / "labelled.h5"  # with ids: solved, the goal, unsolvable, limit


def generate(program, name, *options):
    program("generate", "--size", "3x3", "--threads", 2, *options, "-o", name)
    return program.folder / name


def stored(file, name, path=False):
    array = f"path/{name}" if path else "labels/first_moves" if name == "first_moves" else name
    with h5py.File(file) as opened:
        return opened[array][:]


def edited(file, folder):
    """A copy, edited.h5 in `folder`, that is open for writing."""
    return h5py.File(shutil.copyfile(file, folder / "edited.h5"), "r+")


def without_chunk(file, folder, array, chunk):
    """A copy in whose index one chunk of rows of an array is missing."""
    with edited(file, folder) as copy:
        old = copy.pop(array)
        new = copy.create_dataset_like(array, old, maxshape=old.maxshape)
        rows = old.chunks[0]
        new[:chunk * rows], new[(chunk + 1) * rows:] = old[:chunk * rows], old[(chunk + 1) * rows:]
    return folder / "edited.h5"
