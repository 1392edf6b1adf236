"""Moves in a user's notation, and in the library's: the blank's, numbered by ULRD."""
import itertools
import re
from collections.abc import Mapping, Set
from numbers import Real
from typing import Any

import numpy
from numpy.typing import NDArray

from ._boards import Bytes, whole_numbers

NO_MOVE = 255
_ILLEGAL = 4
_GAPS = list(b" \t\r\n,;.'\"[]()")
_WORDS = re.compile(rb"\b(?:(U)P|(L)EFT|(R)IGHT|(D)OWN)\b")


class Notation:

    def __init__(self, moves_of: str, move_letters: str) -> None:
        self.letters = move_letters.upper()
        if sorted(self.letters) != sorted("ULRD"):
            raise ValueError("move_letters takes the letters U, L, R and D in some order, "
                             f"not {move_letters!r}")
        if moves_of not in ("blank", "tile"):
            raise ValueError(f"moves_of takes 'blank' or 'tile', not {moves_of!r}")
        self._spelled = "ULRD" if moves_of == "blank" else "DRLU"
        self._numbers = [self.letters.index(letter) for letter in self._spelled]

    def from_library(self, moves: Bytes) -> Bytes:
        if self._numbers == [0, 1, 2, 3]:
            return moves
        return numpy.array(self._numbers + [NO_MOVE] * 252, numpy.uint8)[moves]

    def masks_from_library(self, masks: Bytes) -> Bytes:
        table = [sum((mask >> move & 1) << number for move, number in enumerate(self._numbers))
                 for mask in range(16)]
        return numpy.array(table, numpy.uint8)[masks]

    def to_library(self, moves: Any) -> tuple[Bytes, NDArray[numpy.uint64]]:
        """All boards' moves in one row, and where each board's begin, and the last's end.

        Takes texts, lists of numbers, or rows padded with 255 or -1; or one board's.
        """
        if isinstance(moves, (Mapping, Set, bytes)):
            raise TypeError(f"moves must be texts, lists or an array, not {type(moves).__name__}")
        if hasattr(moves, "__array__"):
            array = numpy.asarray(moves)
            if array.dtype.kind in "iuf":
                return self._read_rows(numpy.atleast_2d(array))
            moves = array.tolist()
        # A results file in Parquet has null for no solution.
        rows: list[Any] = ([moves] if isinstance(moves, str) else
                           ["" if row is None else row for row in moves])
        if all(isinstance(row, str) for row in rows):
            return self._read_texts(rows)
        if all(isinstance(row, Real) or getattr(row, "shape", None) == () for row in rows):
            rows = [rows]
        flat = list(itertools.chain.from_iterable(rows))
        if flat and all(isinstance(move, str) for move in flat):
            return self._read_texts([" ".join(row) for row in rows])
        return self._read_numbers(flat), _offsets(list(map(len, rows)))

    def _read_rows(self, array: numpy.ndarray) -> tuple[Bytes, NDArray[numpy.uint64]]:
        if array.ndim > 2:
            raise ValueError(f"moves must be a row for each board, not of shape {array.shape}")
        starts = numpy.arange(len(array) + 1) * array.shape[1]
        return self._read_numbers(array.ravel()), starts.astype(numpy.uint64)

    def _read_numbers(self, values: Any) -> Bytes:
        numbers = whole_numbers(values, "moves that are not all texts")
        if numbers.dtype != numpy.uint8:
            is_byte = (numbers >= -1) & (numbers <= NO_MOVE)
            numbers = numpy.where(is_byte, numbers, _ILLEGAL).astype(numpy.int16)
            numbers = numbers.astype(numpy.uint8)  # -1 becomes NO_MOVE
        table = numpy.full(256, _ILLEGAL, numpy.uint8)
        table[self._numbers + [NO_MOVE]] = 0, 1, 2, 3, NO_MOVE
        return numpy.frombuffer(numbers.tobytes().translate(table.tobytes()), numpy.uint8)

    def _read_texts(self, texts: list[str]) -> tuple[Bytes, NDArray[numpy.uint64]]:
        rows = [text.encode("ascii", "replace").upper() for text in texts]
        table = numpy.full(256, _ILLEGAL, numpy.uint8)
        table[_GAPS] = NO_MOVE
        table[list(self._spelled.encode())] = 0, 1, 2, 3
        moves = b"".join(rows).translate(table.tobytes())
        if _ILLEGAL in moves:
            rows = [_WORDS.sub(rb"\1\2\3\4", row) for row in rows]
            moves = b"".join(rows).translate(table.tobytes())
        return numpy.frombuffer(moves, numpy.uint8), _offsets(list(map(len, rows)))


def _offsets(lengths: list[int]) -> NDArray[numpy.uint64]:
    return numpy.cumsum([0] + lengths, dtype=numpy.uint64)
