"""The program's options as keywords, and the library's handle for them."""
import numbers
import os
import re
from collections.abc import Mapping
from typing import Any, Sequence

import numpy
from numpy.typing import ArrayLike

from ._boards import Shape, as_array, as_boards
from ._library import expect, ffi, lib, pointer

Size = str | Sequence[int]
Goal = str | ArrayLike
Costs = str | ArrayLike | Mapping

DEFAULT_SHAPE = (4, 4)


def read_size(size: Size) -> Shape:
    found = re.fullmatch(r"\s*(\d+)\s*x\s*(\d+)\s*", size, re.I) if isinstance(size, str) else None
    sides = numpy.asarray([int(side) for side in found.groups()] if found else size)
    if sides.shape != (2, ) or not set(sides.tolist()) <= set(range(2, 11)):
        raise ValueError("size takes rows and columns, each from 2 to 10, such as '4x4' or (4, 4), "
                         f"not {size!r}")
    return int(sides[0]), int(sides[1])


def stated_shape(size: Size | None, goal: Goal | None) -> Shape | None:
    """What the options say of it. A flat goal that is not square says nothing without the size."""
    if size is not None:
        return read_size(size)
    goal = _listed(goal)
    if goal is None or isinstance(goal, str):
        return None
    return as_boards(goal, None, "the goal")[1]


def require_goal(shape: Shape, goal: Goal | None) -> None:
    if goal is None and shape == (5, 5):
        raise ValueError("5x5 boards need goal='blank-last' or goal='blank-first'; both are in "
                         "wide use, and the boards cannot tell which is meant")


def _spell(name: str, value: Any) -> bytes:
    """As the program would be given it."""
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsencode(value)
    if isinstance(value, (bool, numpy.bool_)):
        return b"yes" if value else b"no"
    if isinstance(value, numbers.Real):
        is_whole = isinstance(value, numbers.Integral) or float(value).is_integer()
        return f"{int(value) if is_whole else value}{'B' * name.endswith('memory')}".encode()
    if name == "tile_costs" and isinstance(value, Mapping):
        if sorted(value) != list(range(1, len(value) + 1)):
            raise ValueError("tile_costs, as a dict, must have the tiles from 1 on as its keys")
        value = [value[tile] for tile in sorted(value)]
    if name == "tile_costs" and as_array(value, name).ndim == 1:
        return b",".join(_spell("a cost", cost) for cost in as_array(value, name).tolist())
    if name == "partition":
        return b"/".join(b",".join(_spell("a tile", tile) for tile in tiles) for tiles in value)
    raise TypeError(f"{name} cannot be {value!r}")


def _listed(goal: Goal | None) -> Goal | None:
    """Turns a text that lists the tiles, as the program takes one, into that list."""
    is_list = isinstance(goal, str) and re.fullmatch(r"[\d\s,]+", goal)
    return [int(tile) for tile in re.findall(r"\d+", str(goal))] if is_list else goal


class Options:
    """Those that are None keep their defaults. The costs must come before `round`."""

    def __init__(self, shape: Shape, goal: Goal | None = None, **others: Any) -> None:
        handle = lib.tilestar_options_create(*shape)
        if handle == ffi.NULL:
            raise MemoryError("out of memory")
        self.handle = ffi.gc(handle, lib.tilestar_options_destroy)
        goal = _listed(goal)
        if goal is None or isinstance(goal, str):
            others = {"goal": goal, **others}
        else:
            tiles, _ = as_boards(goal, shape, "the goal")
            if len(tiles) != 1:
                raise ValueError(f"the goal must be one board, not {len(tiles)}")
            self.expect(lib.tilestar_options_set_goal(self.handle, pointer(tiles)))
        for name, value in others.items():
            if value is not None:
                option = name.replace("_", "-").encode()
                self.expect(lib.tilestar_options_choose(self.handle, option, _spell(name, value)))

    def expect(self, result: int) -> None:
        expect(result, lib.tilestar_options_message(self.handle))
