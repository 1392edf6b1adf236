"""The boards of `tilestar generate`."""
import operator
import re
import warnings
from typing import Any, Literal, Sequence, overload

import numpy
from numpy.typing import NDArray

from ._boards import Bytes, Shape
from ._library import lib, pointer
from ._options import DEFAULT_SHAPE, Goal, Options, Size, stated_shape
from .solver import Solver

Range = str | int | Sequence[int]
Lengths = NDArray[numpy.int16]

_MOVES_PER_CALL = 1 << 22  # Python heeds Ctrl-C between calls


def _whole(name: str, value: Any, limit: int) -> int:
    is_round = isinstance(value, float) and value.is_integer()  # such as 1e6
    number = int(value) if is_round else operator.index(value)
    if not 0 <= number < limit:
        raise ValueError(f"{name} takes a whole number from 0 to {limit - 1}, not {value}")
    return number


def _read_range(name: str, value: Any) -> tuple[int, int]:
    """Both ends are in it, so a `range`, which leaves one out, is not taken for a pair."""
    if isinstance(value, str) and re.fullmatch(r"\s*\d+\s*(-\s*\d+\s*)?", value):
        value = list(map(int, value.split("-")))
    ends = numpy.atleast_1d(value)
    if isinstance(value, range) or ends.dtype.kind not in "iu" or ends.shape not in ((1, ), (2, )):
        raise ValueError(f"{name} takes one number, or two such as (20, 60), not {value!r}")
    return _whole(name, ends[0], 1 << 31), _whole(name, ends[-1], 1 << 31)


def _rows_of_shard(total: int, shard: str | Sequence[int] | None) -> range:
    parts: Any = shard.split("/") if isinstance(shard, str) else shard or (0, 1)
    if len(parts) != 2 or not 0 <= int(parts[0]) < int(parts[1]):
        raise ValueError(f"shard takes (I, N) with I from 0 to N - 1, not {shard!r}")
    number, shards = map(int, parts)
    first, end = (total // shards * at + min(at, total % shards) for at in (number, number + 1))
    return range(first, end)


def _seeded(shape: Shape, goal: Goal | None, seed: int, rows: range,
            walk: tuple[int, int] | None) -> tuple[Bytes, Lengths]:
    options, cells = Options(shape, goal), shape[0] * shape[1]
    boards = numpy.empty((len(rows), cells), numpy.uint8)
    lengths = numpy.empty(len(rows), numpy.int16)
    step = max(_MOVES_PER_CALL // (cells + (walk[1] if walk else 0)), 1)
    for at in range(0, max(len(rows), 1), step):
        some = boards[at:at + step]
        block = rows.start + at, len(some), pointer(some)
        options.expect(
            lib.tilestar_generate_walks(options.handle, seed, *walk, *block, pointer(lengths[at:]))
            if walk else lib.tilestar_generate(options.handle, seed, *block))
    return boards, lengths


def _graded(solver: Solver, seed: int, ends: tuple[int, int], wanted: int) -> tuple[Bytes, Lengths]:
    found = solver._boards_by_length(seed, *ends, wanted)
    lengths, counts = numpy.arange(ends[0], ends[1] + 1, dtype=numpy.int16), list(map(len, found))
    short = [f"{count} of length {length}" for length, count in zip(lengths, counts)
             if count < wanted]
    if short:
        warnings.warn(f"fewer than {wanted} boards exist or were found: {', '.join(short[:10])}" +
                      ", ..." * (len(short) > 10), stacklevel=3)
    return numpy.concatenate(found), numpy.repeat(lengths, counts)


@overload
def generate(count: float | None = None, *, return_lengths: Literal[False] = False,
             **options: Any) -> Bytes:
    ...


@overload
def generate(count: float | None = None, *, return_lengths: Literal[True],
             **options: Any) -> tuple[Bytes, Lengths]:
    ...


def generate(count: float | None = None, *, size: Size | None = None, goal: Goal | None = None,
             seed: int = 0, walk: Range | None = None, lengths: Range | None = None,
             per_length: float | None = None, start: int = 0,
             shard: str | Sequence[int] | None = None, return_lengths: bool = False,
             **search: Any) -> Bytes | tuple[Bytes, Lengths]:
    """The command's boards for the same options, a row for each.

    `count` boards are uniform or, with `walk`, the ends of random walks of so many moves; they are
    the seed's from number `start` on. `lengths` with `per_length` gives distinct boards of each
    optimal length, and takes the search options of `Solver`. `return_lengths` adds the walks'
    lengths, or the optimal ones.
    """
    shape, seed = stated_shape(size, goal) or DEFAULT_SHAPE, _whole("seed", seed, 1 << 64)
    if count is not None and lengths is None and per_length is None:
        if search:
            raise TypeError(f"generate() searches only for lengths, so it takes no {min(search)}")
        if return_lengths and walk is None:
            raise ValueError("uniform boards have no lengths until they are solved")
        rows = _rows_of_shard(_whole("count", count, 1 << 62), shard)
        first = _whole("start", start, 1 << 62)
        boards, found = _seeded(shape, goal, seed, range(first + rows.start, first + rows.stop),
                                None if walk is None else _read_range("walk", walk))
    elif (count, walk, start) == (None, None, 0) and lengths is not None and per_length is not None:
        ends, wanted = _read_range("lengths", lengths), _whole("per_length", per_length, 1 << 64)
        _rows_of_shard(0, shard)
        with Solver(shape, goal="blank-last" if goal is None else goal, **search) as solver:
            boards, found = _graded(solver, seed, ends, wanted)
        rows = _rows_of_shard(len(boards), shard)
        boards, found = boards[rows.start:rows.stop], found[rows.start:rows.stop]
    else:
        raise ValueError("generate takes a count, perhaps with walk and start; or lengths with "
                         "per_length")
    return (boards, found) if return_lengths else boards
