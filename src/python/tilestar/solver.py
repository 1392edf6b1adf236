"""Solves boards."""
import copy
import functools
import operator
import os
import warnings
from fractions import Fraction
from typing import Any, Sequence

import numpy
from numpy.typing import ArrayLike, NDArray

from ._boards import Bytes, as_boards
from ._handles import Handles, Progress, printed_progress
from ._library import ffi, lib, pointer
from ._moves import Notation
from ._options import DEFAULT_SHAPE, Costs, Goal, Options, Size, require_goal, stated_shape
from .answers import Answers, Status

_OTHER_SIZES = {(4, 4): "2x8 or 8x2", (6, 6): "4x9 or 9x4"}  # of as many cells
_TELLING_BOARDS = 8  # so many unsolvable ones are seldom chance


def _wants_first_moves(labels: str | Sequence[str] | None) -> bool:
    is_list = isinstance(labels, (list, tuple, set))
    names = set(labels or ()) if is_list or not labels else set(str(labels).split(","))
    if names - {"first-moves"}:
        raise ValueError(f"labels takes 'first-moves', not {labels!r}; only the program writes "
                         "path labels")
    return bool(names)


class Solver:
    """Keeps tables and threads from call to call, for boards of one size and goal.

    The keywords are the program's options. Sizes are texts such as "500M", or bytes; times are
    texts or seconds. `progress` is whether to show the building of tables on standard error, or a
    function that gets the task and the share of it that is done.

    Threads that share a solver take turns. A forked child may use its parent's; a pickled one opens
    the tables again.
    """

    def __init__(self, size: Size | None = None, *, goal: Goal | None = None,
                 tile_costs: Costs | None = None, moves_of: str = "blank",
                 move_letters: str = "ULRD", labels: str | Sequence[str] | None = None,
                 memory: str | int | None = None, algorithm: str | None = None,
                 heuristic: str | None = None, beam_width: int | None = None,
                 partition: str | Sequence[Sequence[int]] | None = None,
                 epsilon: float | None = None, round: str | float | Fraction | None = None,
                 search_memory: str | int | None = None, board_time: str | float | None = None,
                 board_nodes: float | None = None, threads: int | None = None,
                 tables: str | os.PathLike | None = None, copy_tables: bool = False,
                 kernel: str | None = None, progress: bool | Progress = True) -> None:
        self.size = stated_shape(size, goal) or DEFAULT_SHAPE  #: rows and columns
        require_goal(self.size, goal)
        search: dict[str, Any] = dict(
            goal=goal, tile_costs=tile_costs, round=round, memory=memory, algorithm=algorithm,
            heuristic=heuristic, beam_width=beam_width, partition=partition, epsilon=epsilon,
            search_memory=search_memory, board_time=board_time, board_nodes=board_nodes,
            tables=tables, copy_tables=copy_tables, kernel=kernel)
        self._keywords = copy.deepcopy(dict(search, moves_of=moves_of, move_letters=move_letters,
                                            labels=labels, threads=threads,
                                            progress=bool(progress)))
        self._notation = Notation(moves_of, move_letters)
        self._wants_first_moves = _wants_first_moves(labels)
        shown = printed_progress() if progress is True else progress or None
        self._handles = Handles(Options(self.size, **search), operator.index(threads or 0), shown)

    def solve(self, boards: ArrayLike) -> Answers:
        """Takes one board or many, each flat or as a grid, with 0 for the blank."""
        return self._solve(as_boards(boards, self.size)[0])

    def _solve(self, tiles: Bytes) -> Answers:
        count = len(tiles)
        status, masks = numpy.empty(count, numpy.uint8), numpy.empty(count, numpy.uint8)
        cut_short, length = numpy.empty(count, bool), numpy.empty(count, numpy.int16)
        cost, lower_bound, estimate = (numpy.empty(count) for _ in range(3))
        with self._handles.solver() as solver:
            lib.tilestar_solver_set_first_moves(solver, self._wants_first_moves)
            self._handles.expect(lib.tilestar_solve(solver, pointer(tiles), count))
            moves = numpy.empty((count, lib.tilestar_answers_longest(solver)), numpy.uint8)
            lib.tilestar_answers_copy_all(solver, *map(pointer, (
                status, cut_short, length, cost, lower_bound, estimate, masks, moves)))
        is_telling = count >= _TELLING_BOARDS and self._keywords["goal"] is None
        if is_telling and (status == Status.UNSOLVABLE).all():
            warnings.warn(f"none of the {count} boards can reach the default goal, which has the "
                          "blank last; pass the goal that they are meant for", stacklevel=3)
        first_moves = self._notation.masks_from_library(masks) if self._wants_first_moves else None
        return Answers(status, length, self._notation.from_library(moves), cost, lower_bound,
                       estimate, first_moves, cut_short, self._notation.letters)

    def estimate(self, boards: ArrayLike) -> NDArray[numpy.float64]:
        """The heuristic, which no solution costs less than; NaN for an unsolvable board."""
        tiles, _ = as_boards(boards, self.size)
        estimates = numpy.empty(len(tiles))
        with self._handles.solver() as solver:
            self._handles.expect(
                lib.tilestar_estimate(solver, pointer(tiles), len(tiles), pointer(estimates)))
        return estimates

    def _boards_by_length(self, seed: int, shortest: int, longest: int, wanted: int) -> list[Bytes]:
        cells, count, found = self.size[0] * self.size[1], ffi.new("size_t *"), []
        with self._handles.solver() as solver:
            self._handles.expect(
                lib.tilestar_generate_lengths(solver, seed, shortest, longest, wanted))
            for length in range(shortest, longest + 1):
                tiles = ffi.buffer(lib.tilestar_generated(solver, length, count), count[0] * cells)
                found.append(numpy.frombuffer(tiles[:], numpy.uint8).reshape(-1, cells))
        return found

    def cancel(self) -> None:
        """From any thread: makes the call under way, if there is one, raise RuntimeError."""
        self._handles.cancel()

    def close(self) -> None:
        """Cancels any call, and frees the tables, which garbage collection would do later."""
        self._handles.close()

    def __enter__(self) -> "Solver":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple:
        return functools.partial(Solver, self.size, **self._keywords), ()


def solve(boards: ArrayLike, *, size: Size | None = None, **options: Any) -> Answers:
    """Solves one batch, with the options of `Solver`. The size is that of the boards.

    Each call opens the tables, which takes a second for the largest; for many, keep a `Solver`.
    """
    tiles, shape = as_boards(boards, stated_shape(size, options.get("goal")))
    with Solver(shape, **options) as solver:
        answers = solver._solve(tiles)
    other = _OTHER_SIZES.get(shape) if size is None and numpy.shape(boards)[-2:] != shape else None
    if other and 0 < (answers.status == Status.UNSOLVABLE).sum() < len(answers):
        warnings.warn(f"some boards are unsolvable as {shape[0]}x{shape[1]}; if they are {other}, "
                      "all these answers are wrong: pass their size", stacklevel=2)
    return answers
