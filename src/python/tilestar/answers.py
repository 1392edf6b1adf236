"""A batch's answers, as arrays."""
import enum
from dataclasses import dataclass

import numpy
from numpy.typing import NDArray

from ._boards import Bytes
from ._moves import NO_MOVE


class Status(enum.IntEnum):
    """The values of `Answers.status`, and of a results file's."""
    SOLVED = 0  #: optimally
    BOUNDED = 1  #: by an inexact search; the solution may not be the cheapest
    UNSOLVABLE = 2
    LIMIT = 3  #: only the lower bound is proved


@dataclass(frozen=True, eq=False, repr=False)
class Answers:
    """A row for each board, as in a results file."""
    status: Bytes
    length: NDArray[numpy.int16]  #: -1 without a solution
    moves: Bytes  #: places in `move_letters`, padded with 255
    cost: NDArray[numpy.float64]  #: NaN where there is none, as are the next two
    lower_bound: NDArray[numpy.float64]
    estimate: NDArray[numpy.float64]
    #: With labels="first-moves", `mask >> i & 1` if move i starts an optimal solution; else None.
    first_moves: Bytes | None
    cut_short: NDArray[numpy.bool_]  #: a limit ended the beams
    move_letters: str

    def __len__(self) -> int:
        return len(self.status)

    def __repr__(self) -> str:
        counts = zip(*numpy.unique(self.status, return_counts=True))
        found = ", ".join(f"{count} {Status(status).name.lower()}" for status, count in counts)
        return f"<Answers: {found or 'none'}>"

    @property
    def letters(self) -> list[str]:
        """Each board's moves as a text, which is empty without a solution."""
        table = bytes.maketrans(bytes(range(4)), self.move_letters.encode())
        return [row.tobytes().translate(table, bytes([NO_MOVE])).decode() for row in self.moves]
