"""Plays moves on boards, without tables or search."""
from dataclasses import dataclass
from typing import Sequence

import numpy
from numpy.typing import ArrayLike, NDArray

from ._boards import Bytes, as_boards
from ._library import lib, pointer
from ._moves import Notation
from ._options import Costs, Goal, Options, Size, require_goal, stated_shape


@dataclass(frozen=True, eq=False, repr=False)
class Checks:
    """What came of each board's moves. Play ends before the first illegal move."""
    valid: NDArray[numpy.bool_]  #: they are legal and end in the goal; they need not be optimal
    legal: NDArray[numpy.bool_]
    length: NDArray[numpy.int64]  #: of the moves that were made
    cost: NDArray[numpy.float64]  #: of those
    boards: Bytes  #: that they led to

    def __len__(self) -> int:
        return len(self.valid)

    def __repr__(self) -> str:
        return f"<Checks of {len(self)} boards: {self.valid.sum()} valid, {self.legal.sum()} legal>"

    def __bool__(self) -> bool:
        raise ValueError("checks are neither true nor false; use .valid, or .valid.all()")


def check(boards: ArrayLike, moves: ArrayLike | Sequence[str] | Sequence[Sequence[int]], *,
          size: Size | None = None, goal: Goal | None = None, tile_costs: Costs | None = None,
          moves_of: str = "blank", move_letters: str = "ULRD") -> Checks:
    """Plays each board's moves.

    Those are a text such as "ULD", "u, l, d" or "up left down"; a list of places in `move_letters`;
    or a row of them, padded with 255 or -1. Any other letter or number is an illegal move.
    """
    tiles, shape = as_boards(boards, stated_shape(size, goal))
    require_goal(shape, goal)
    played, offsets = Notation(moves_of, move_letters).to_library(moves)
    count = len(tiles)
    if count == 1 and len(offsets) == 1:  # one board, and an empty list
        offsets = numpy.zeros(2, numpy.uint64)
    if len(offsets) != count + 1:
        raise ValueError(f"there are {count} boards, but moves for {len(offsets) - 1}; each "
                         "board needs a text or a row, even of one move")
    options = Options(shape, goal, tile_costs=tile_costs)
    verdicts, lengths = numpy.empty(count, numpy.uint8), numpy.empty(count, numpy.int64)
    costs, ends = numpy.empty(count), numpy.empty_like(tiles)
    options.expect(
        lib.tilestar_check(options.handle, pointer(tiles), count, pointer(played), pointer(offsets),
                           pointer(verdicts), pointer(lengths), pointer(costs), pointer(ends)))
    return Checks(verdicts == lib.TILESTAR_VALID, verdicts != lib.TILESTAR_ILLEGAL, lengths, costs,
                  ends)
