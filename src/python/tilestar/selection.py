"""A choice of rows and columns, and the stream of them in batches of any order."""
from __future__ import annotations

import copy
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import h5py
import numpy
from numpy.typing import NDArray

from .answers import Status
from .stored import SPLITS, STATUSES, Column, Table, decoded

Batch = dict[str, NDArray[Any]]
Names = str | Status | Sequence[str | Status]

# Rows are read in blocks, each a chunk of `boards` on 4x4. They do not follow the file's own
# chunks, so that repacking a file does not change what a seed gives.
BOARD_BLOCK, PATH_BLOCK = 4096, 8192
BLOCKS_IN_ORDER = 16  # read together where nothing is shuffled


def listed(names: Names) -> tuple[str, ...]:
    several = [names] if isinstance(names, (str, Status)) else names
    return tuple(dict.fromkeys(name.name.lower() if isinstance(name, Status) else name
                               for name in several))


def split_code(table: Table, split: str) -> int:
    if split not in SPLITS:
        raise ValueError(f"split must be None or one of {', '.join(SPLITS)}, not {split!r}")
    if "split" not in table.attributes:
        raise ValueError(f"{table.filename} has no split: leave split= out for all its rows, or "
                         "make it with --split 80,10,10")
    table.require("split")
    percents = table.attributes["split"]
    if not percents[SPLITS.index(split)]:
        raise ValueError(f"{table.filename} has no {split} part: it was made with --split "
                         f"{','.join(map(str, percents))}")
    return SPLITS.index(split)


def status_codes(table: Table, status: Names) -> list[int]:
    names = STATUSES if status == "any" else listed(status)
    if not names or not set(names) <= set(STATUSES):
        raise ValueError(f"status must be 'any' or some of {', '.join(STATUSES)}, not {status!r}")
    if table.path and "solved" not in names:
        raise ValueError("only solved boards have path rows: leave status= out")
    return [STATUSES.index(name) for name in names]


class Selection:
    """Some columns of the rows of a split and of some statuses. It holds no open file.

    Raises ValueError for what the file lacks, and if the rows include some that are not solved
    although neither `status` nor `columns` shows that the caller knows of them.
    """

    def __init__(self, table: Table, columns: Names, split: str | None, status: Names | None):
        table.require("boards")
        self.table, self.split, self.columns = table, split, listed(columns)
        if not self.columns:
            raise ValueError(f"columns is empty: choose from {', '.join(table.columns)}")
        for name in self.columns:
            table.require(name)
        self.block = PATH_BLOCK if table.path else BOARD_BLOCK
        self.blocks = -(-table.rows // self.block)
        self._wanted = {} if split is None else {"split": [split_code(table, split)]}
        if status is not None:
            codes = status_codes(table, status)
            if not table.path:
                self._wanted["status"] = codes
        elif not table.path and "status" not in self.columns:
            self._refuse_unsolved()

    def _refuse_unsolved(self) -> None:
        others = [f"{count} {name}" for name, count in zip(STATUSES[1:], self._counts[1:]) if count]
        if others:
            raise ValueError(
                f"{self.table.filename} has rows whose length is -1 or not proved optimal "
                f"({', '.join(others)}). Choose rows with status='solved', "
                "status=('solved', 'bounded') or status='any', or name 'status' in columns=")

    @functools.cached_property
    def _counts(self) -> list[int]:
        """How many of the rows have each status. Path rows are all solved."""
        counts = numpy.zeros(len(STATUSES), numpy.int64)
        with self.table.reopen() as file:
            filters = self._filters(file)
            status = None if self.table.path else Column(file, self.table, "status")
            step = BLOCKS_IN_ORDER * self.block
            for start in range(0, self.table.rows, step):
                stop = min(start + step, self.table.rows)
                rows = chosen_rows(filters, start, stop)
                if status:
                    counts += numpy.bincount(status.read(start, stop)[rows], minlength=len(counts))
                else:
                    counts[0] += len(rows)
        return counts.tolist()

    def __len__(self) -> int:
        return sum(self._counts) if self._wanted else self.table.rows

    def with_column(self, name: str) -> Selection:
        """The same rows, with this column too."""
        wider = copy.copy(self)
        wider.columns = listed([*self.columns, name])
        return wider

    def _filters(self, file: h5py.File) -> list[tuple[Column, NDArray[numpy.bool_]]]:
        return [(Column(file, self.table, name), numpy.isin(numpy.arange(256), codes))
                for name, codes in self._wanted.items()]

    def in_order(self) -> list[range]:
        """Groups of blocks for `stream` that give the file's own order."""
        return [range(first, min(first + BLOCKS_IN_ORDER, self.blocks))
                for first in range(0, self.blocks, BLOCKS_IN_ORDER)]

    def stream(self, size: int, groups: Sequence[Sequence[int]],
               order: Callable[[int], NDArray[Any]] = numpy.arange,
               takes: Callable[[int], bool] = lambda number: True) -> Iterator[Batch]:
        """Cuts the rows into batches of `size`, and yields those whose number `takes` accepts.

        Each group of blocks is in memory in turn, and its n rows go out in `order(n)`.
        """
        done = 0
        pieces: list[Batch] = []
        for count, buffers in self._fill(groups):
            places, end = order(count), 0
            while end < count:
                number, filled = divmod(done, size)
                start, end = end, min(end + size - filled, count)
                done += end - start
                if takes(number):
                    pieces.append({name: buffer.take(places[start:end], axis=0)
                                   for name, buffer in buffers.items()})
                    if done % size == 0:
                        batch, pieces = joined(pieces), []
                        yield batch
            del places  # before the next are made
        if pieces:
            yield joined(pieces)

    def _fill(self, groups: Sequence[Sequence[int]]) -> Iterator[tuple[int, Batch]]:
        """For each group, the count of its chosen rows, and buffers that begin with them."""
        with self.table.reopen() as file:
            filters = self._filters(file)
            columns = {name: Column(file, self.table, name) for name in self.columns}
            room = min(max(map(len, groups), default=0) * self.block, self.table.rows)
            buffers = {name: numpy.empty((room, *column.row_shape), column.dtype)
                       for name, column in columns.items()}
            for group in groups:
                count = 0
                for block in group:
                    start = int(block) * self.block
                    stop = min(start + self.block, self.table.rows)
                    rows = chosen_rows(filters, start, stop)
                    for name, column in columns.items() if len(rows) else ():
                        buffers[name][count:count + len(rows)] = column.read(start, stop).take(
                            rows, axis=0)
                    count += len(rows)
                yield count, buffers


def chosen_rows(filters: Iterable[tuple[Column, NDArray[numpy.bool_]]], start: int,
                stop: int) -> NDArray[Any]:
    """The rows, counted from `start`, in which each filter's column has a value that it wants."""
    chosen = numpy.ones(stop - start, bool)
    for column, is_wanted in filters:
        chosen &= is_wanted.take(column.read(start, stop))
    return numpy.flatnonzero(chosen)


def joined(pieces: list[Batch]) -> Batch:
    return {name: decoded(values if len(pieces) == 1
                          else numpy.concatenate([piece[name] for piece in pieces]))
            for name, values in pieces[0].items()}
