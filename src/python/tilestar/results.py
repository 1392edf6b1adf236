"""Reads the results files that `tilestar solve`, `generate` and `merge` write."""
from __future__ import annotations

import os
from fractions import Fraction
from typing import Any

import h5py
from numpy.typing import NDArray

from .batches import BUFFER_ROWS, Batches
from .selection import Names, Selection, listed
from .stored import Column, Table, decoded, open_hdf5, read_attributes

TRAINING_COLUMNS = ("boards", "length", "move", "first_moves", "walk_length")


class Results:
    """A finished results file, which `open` describes.

    It pickles, and a forked or spawned process opens the file again by itself. Any read raises
    OSError rather than give a row that is damaged or missing.

    Attributes:
        filename: The file's absolute name.
        size: The puzzle's (rows, columns).
        goal: The goal's tiles, row by row; 0 is the blank.
        move_letters: Move i is `move_letters[i]`.
        moves_of: Whose direction a letter names: "blank" or "tile".
        puzzle: Those four and any tile costs, as keywords for `solve`, `Solver` and `check`.
        columns: The names of the columns of the boards.
        path_columns: Those of the path rows; empty without `--labels path`.
        path_count: The number of path rows. `len()` gives the number of boards.
        attributes: All the file's attributes, as numbers, texts and tuples.
    """

    def __init__(self, path: str | os.PathLike[str]):
        self.filename = os.path.realpath(os.fsdecode(path))
        file = open_hdf5(self.filename)
        try:
            attributes = read_attributes(file, self.filename)
            self._boards = Table(file, self.filename, attributes, path=False)
            self._paths = Table(file, self.filename, attributes, path=True)
        except BaseException:
            file.close()
            raise
        self._file: h5py.File | None = file
        self._process, self._is_closed = os.getpid(), False
        self.attributes = dict(attributes)
        self.size: tuple[int, int] = (attributes["rows"], attributes["columns"])
        self.goal: tuple[int, ...] = attributes["goal"]
        self.move_letters: str = attributes["move_letters"]
        self.moves_of: str = attributes["moves_of"]
        costs = [Fraction(cost, attributes["cost_scale"]) for cost in attributes["tile_costs"][1:]]
        self.puzzle: dict[str, Any] = dict(
            size=self.size, goal=self.goal, move_letters=self.move_letters, moves_of=self.moves_of,
            tile_costs=None if set(costs) == {1} else costs)
        self.columns, self.path_columns = self._boards.columns, self._paths.columns
        self.path_count = self._paths.rows

    def __enter__(self) -> Results:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the file. What `batches` has returned still works."""
        self._release()
        self._is_closed = True

    def _release(self) -> None:
        if self._file is not None:
            self._file.close()
        self._file = None

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_file": None}

    def __repr__(self) -> str:
        return (f"<tilestar.Results {self.filename!r}: {len(self)} boards of "
                f"{self.size[0]}x{self.size[1]}, {self.path_count} path rows>")

    def __len__(self) -> int:
        return self._boards.rows

    def __contains__(self, name: object) -> bool:
        return name in self.columns

    def __getitem__(self, name: str) -> NDArray[Any]:
        """A whole column of the boards, as `read(name)` gives it."""
        return self.read(name)

    def _table(self, path: bool) -> Table:
        if self._is_closed:
            raise ValueError(f"{self.filename} is closed: open it again")
        return self._paths if path else self._boards

    def read(self, name: str, start: int | None = None, stop: int | None = None, *,
             path: bool = False) -> NDArray[Any]:
        """Rows `[start:stop]` of a column of the boards, or with `path` of the path rows.

        Values are as stored, whatever a row's status: `length` is -1 and `cost` NaN without a
        solution, `moves` is padded with 255, and `status` and `split` are codes. Ids are text.
        Raises ValueError for a column that the file lacks.
        """
        table = self._table(path)
        table.require(name)
        if self._file is None or self._process != os.getpid():
            self._release()  # or HDF5 would go on sharing the parent's descriptor
            self._file, self._process = table.reopen(), os.getpid()
        start, stop, _ = slice(start, stop).indices(table.rows)
        return decoded(Column(self._file, table, name).read(start, stop))

    def batches(self, size: int, split: str | None = None, shuffle: bool = True, seed: int = 0, *,
                epoch: int = 0, path: bool = False, columns: Names | None = None,
                status: Names | None = None, drop_last: bool = False, worker: int | None = None,
                workers: int | None = None, buffer: int = BUFFER_ROWS) -> Batches:
        """An epoch: each chosen row once, in dicts of new arrays of `size` rows, in flat memory.

        The same arguments give the same batches. Workers take turns at them, so their number
        changes no batch. Only the epoch's last batch may be short.

        Args:
            split: "train", "validation" or "test"; None for all rows.
            shuffle: False keeps the file's order.
            seed, epoch: Choose the order. Pass each epoch's number for another one.
            path: Gives the path rows, not the boards.
            columns: By default those that the file has of `boards`, `length`, `move`,
                `first_moves` and `walk_length`; `cost` with tile costs; and `status` if
                `status` admits more than solved rows. Values are as in `read`.
            status: Keeps only rows of this status or these, or "any". Without it, a row that
                is not solved raises ValueError at once, unless `columns` names `status`.
            drop_last: Leaves out the epoch's last rows, fewer than `size * workers`, so that
                every batch is full and every worker has as many.
            worker, workers: Gives batches `worker`, `worker + workers` and so on, as for the
                ranks of a distributed job. The workers of a PyTorch DataLoader divide the
                batches further by themselves, unless these two are given inside one of them.
            buffer: How many rows of the file are shuffled together. They come in chunks from
                all over the file.

        Raises ValueError for a split, path rows or a column that the file lacks.
        """
        table = self._table(path)
        if columns is None:
            wanted = list(TRAINING_COLUMNS)
            if self.puzzle["tile_costs"]:
                wanted.append("cost")
            if status is not None and listed(status) != ("solved",):
                wanted.append("status")
            columns = [name for name in wanted if name in table.columns]
        return Batches(Selection(table, columns, split, status), size, shuffle=shuffle, seed=seed,
                       epoch=epoch, drop_last=drop_last, worker=worker, workers=workers,
                       buffer=buffer)

    def to_parquet(self, output: str | os.PathLike[str], split: str | None = None, *,
                   path: bool = False, columns: Names | None = None,
                   status: Names | None = None) -> int:
        """Writes rows to a Parquet file in their order, in flat memory, and returns their number.

        Rows are chosen as for `batches`, but by default with every column, and so of any status.
        `boards` and `moves` are lists of uint8, without padding; `id`, `status` and `split` are
        text; what a row lacks is null. The metadata's key `tilestar` holds the puzzle and the
        notation as JSON.

        `output` is replaced only by a whole file, and never if it is an HDF5 file. Raises
        ImportError without pyarrow.
        """
        from . import parquet

        table = self._table(path)
        selection = Selection(table, table.columns if columns is None else columns, split, status)
        return parquet.write(selection, os.fsdecode(output))


def open(path: str | os.PathLike[str]) -> Results:
    """Opens a finished results file for reading.

    Raises FileNotFoundError if there is none or its run is unfinished, ValueError if it is not
    Tilestar's or of a later format, and OSError if it is damaged.
    """
    return Results(path)
