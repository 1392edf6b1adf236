"""A results file: which columns it has, and reads of them that refuse damaged rows."""
from __future__ import annotations

import itertools
import os
from typing import Any

import h5py
import numpy
from numpy.typing import NDArray

from ._moves import NO_MOVE
from .answers import Status

FORMAT_VERSION = 1
STATUSES = tuple(status.name.lower() for status in Status)
SPLITS = ("train", "validation", "test")
CHUNK_CACHE_BYTES = 1 << 19  # for each column: our largest chunk

BOARD_ARRAYS = {
    "id": "id", "boards": "boards", "status": "status", "length": "length", "cost": "cost",
    "lower_bound": "lower_bound", "estimate": "estimate", "moves": "moves",
    "first_moves": "labels/first_moves", "split": "split", "cut_short": "cut_short",
    "walk_length": "walk_length",
}
PATH_ARRAYS = {
    name: f"path/{name}"
    for name in ("boards", "length", "cost", "move", "first_moves", "source", "split")
}
OPTIONS_THAT_ADD = {
    "labels/first_moves": "--labels first-moves", "split": "--split", "path/split": "--split",
    "cut_short": "--algorithm beam", "walk_length": "--walk", "path/cost": "--tile-costs",
    "path/first_moves": "--labels path-first-moves",
}
NEEDED_ARRAYS = ("boards", "status", "length")
NEEDED_ATTRIBUTES = ("rows", "columns", "goal", "move_letters", "moves_of", "tile_costs",
                     "cost_scale", "description", "attempts")
HDF5_ERRORS = (OSError, RuntimeError, KeyError, ValueError)  # h5py's choice varies by version


def damaged(filename: str, cause: object) -> OSError:
    return OSError(f"{filename} is damaged or unreadable: {cause}. Copy it again, or repeat the "
                   "command that made it with --force")


def decoded(values: NDArray[Any]) -> NDArray[Any]:
    """Turns stored ids into text, and leaves numbers as they are."""
    return numpy.char.decode(values, "utf-8") if values.dtype.kind == "S" else values


def open_hdf5(filename: str) -> h5py.File:
    """Opens a finished file, or says why there is none."""
    run = filename.removesuffix(".journal")
    if not os.path.exists(run) and any(os.path.exists(run + end)
                                       for end in (".journal", ".trials")):
        raise FileNotFoundError(f"{run} is unfinished: repeat its command to finish it, or use "
                                "`tilestar export` for the rows that it has so far")
    open(filename, "rb").close()  # for the system's own error
    if not h5py.is_hdf5(filename):
        raise ValueError(f"{filename} is not a Tilestar results file, nor any HDF5 file; "
                         "`tilestar solve -o` and `tilestar generate -o` write those")
    try:
        return h5py.File(filename, "r", rdcc_nbytes=CHUNK_CACHE_BYTES)
    except OSError as error:
        raise damaged(filename, error) from error


def read_attributes(file: h5py.File, filename: str) -> dict[str, Any]:
    """The attributes as Python's own numbers, texts and tuples, if the format is one we read."""
    try:
        values = {name: numpy.asarray(value).tolist() for name, value in file.attrs.items()}
    except HDF5_ERRORS as error:
        raise damaged(filename, error) from error
    version = values.get("format_version")
    if values.get("format") != "tilestar" or not isinstance(version, int):
        raise ValueError(f"{filename} is an HDF5 file, but not a Tilestar results file; "
                         "`tilestar solve -o` and `tilestar generate -o` write those")
    if version > FORMAT_VERSION:
        raise ValueError(f"{filename} has format {version}, and this package reads up to "
                         f"{FORMAT_VERSION}: upgrade tilestar")
    for name in NEEDED_ATTRIBUTES:
        if name not in values:
            raise damaged(filename, f"it lacks the attribute {name}")
    return {name: tuple(value) if isinstance(value, list) else value
            for name, value in values.items()}


class Table:
    """The boards of a file, or its path rows. It holds no open file, so it pickles."""

    def __init__(self, file: h5py.File, filename: str, attributes: dict[str, Any], path: bool):
        self.filename, self.attributes, self.path = filename, attributes, path
        self.arrays = PATH_ARRAYS if path else BOARD_ARRAYS
        try:
            shapes = {name: file[array].shape
                      for name, array in self.arrays.items() if array in file}
        except HDF5_ERRORS as error:
            raise damaged(filename, error) from error
        self.columns = tuple(shapes)
        self.rows: int = shapes["boards"][0] if "boards" in shapes else 0
        for name in () if path else NEEDED_ARRAYS:
            if name not in shapes:
                raise damaged(filename, f"it lacks /{name}")
        for name, shape in shapes.items():
            if shape[0] != self.rows:
                raise damaged(filename,
                              f"/{self.arrays[name]} has {shape[0]} rows, not {self.rows}")
        self.row_size = {name: int(numpy.prod(shape[1:])) for name, shape in shapes.items()}

    def require(self, name: str) -> None:
        """Raises ValueError, with the remedy, unless the table has this column."""
        if name in self.columns:
            return
        if not self.columns:
            raise ValueError(f"{self.filename} has no path rows: make it with --labels path")
        if self.path and name == "split" and "split" in self.attributes:
            raise ValueError(
                f"{self.filename} is from a release that did not split path rows, and taking "
                "their source's part would put the same boards in several parts. Add the split "
                f"with `tilestar merge {self.filename} -o new.h5`")
        option = OPTIONS_THAT_ADD.get(self.arrays.get(name, ""))
        raise ValueError(
            f"{self.filename} has no column {name!r}{' for path rows' if self.path else ''}"
            f"{f' (make it with {option})' if option else ''}; it has {', '.join(self.columns)}")

    def reopen(self) -> h5py.File:
        """Opens the file again. Raises OSError if another has taken its name meanwhile."""
        file = open_hdf5(self.filename)
        now = read_attributes(file, self.filename)
        if any(now[name] != self.attributes[name] for name in ("description", "attempts")):
            file.close()
            raise OSError(f"{self.filename} was replaced after it was opened: open it again")
        return file


class Column:
    """A column of an open file."""

    def __init__(self, file: h5py.File, table: Table, name: str):
        self.filename, self.array = table.filename, table.arrays[name]
        self.dataset = file[self.array]
        self.dtype = numpy.dtype(self.dataset.dtype.str)  # without h5py's notes on it
        self.row_shape: tuple[int, ...] = self.dataset.shape[1:]
        self.chunks: tuple[int, ...] | None = self.dataset.chunks
        self.is_deflated = self.dataset.compression == "gzip"
        self.length = Column(file, table, "length") if name == "moves" else None

    def read(self, start: int, stop: int) -> NDArray[Any]:
        """The rows as stored. Raises OSError if any of them is damaged or missing."""
        if start >= stop:
            return numpy.empty((0, *self.row_shape), self.dtype)
        try:
            fault = self._fault_in_index(start, stop)
            values = None if fault else self.dataset[start:stop].view(self.dtype)
        except HDF5_ERRORS as error:
            raise damaged(self.filename, f"cannot read /{self.array}: {error}") from error
        if values is None:
            raise damaged(self.filename, f"a chunk of /{self.array} {fault}")
        if self.length and not numpy.array_equal((values != NO_MOVE).sum(axis=1),
                                                 self.length.read(start, stop).clip(0)):
            raise damaged(self.filename, "moves are missing from /moves")
        return values

    def _fault_in_index(self, start: int, stop: int) -> str | None:
        """HDF5's index has no checksum, and a chunk that it lacks would be read as zeros."""
        if not self.chunks:
            return None
        rows, *widths = self.chunks
        for corner in itertools.product(
                range(start - start % rows, stop, rows),
                *(range(0, size, width) for size, width in zip(self.row_shape, widths))):
            # This looks a chunk up as a read does; get_chunk_info walks the whole index.
            try:
                skipped_filters, _ = self.dataset.id.read_direct_chunk(corner)
            except HDF5_ERRORS:
                if self.length:  # chunks of only padding are not stored, so `read` counts moves
                    continue
                return "is missing"
            if skipped_filters and self.is_deflated:
                return "is marked as unfiltered"
        return None
