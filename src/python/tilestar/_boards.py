"""Boards as users hold them, turned into the rows of bytes that the library takes."""
import math
from collections.abc import Mapping, Set
from typing import Any

import numpy
from numpy.typing import ArrayLike, NDArray

Shape = tuple[int, int]
Bytes = NDArray[numpy.uint8]

NO_TILE = 255


def as_array(values: Any, what: str) -> numpy.ndarray:
    """Also of a column of lists, as pandas and Arrow have them, which NumPy leaves as objects."""
    if isinstance(values, (Mapping, Set)):
        raise TypeError(f"{what} must be in a list or an array, not a {type(values).__name__}")
    array = numpy.asarray(values)
    return numpy.array(array.tolist()) if array.dtype == object else array


def whole_numbers(values: ArrayLike, what: str) -> numpy.ndarray:
    """Refuses what a cast to integers would change. Floats stay floats."""
    array = as_array(values, what)
    is_whole = array.dtype.kind in "iu" or (array.dtype.kind == "f" and
                                            numpy.array_equal(array, numpy.rint(array)))
    if not is_whole:
        raise ValueError(f"{what} must hold whole numbers, in rows of one length")
    return array


def _is_one_grid(array: numpy.ndarray, shape: Shape | None) -> bool:
    """Of two dimensions. The rows of a batch have the same tiles, and those of a grid do not."""
    if shape:
        return array.shape == shape
    return 0 < array.size <= 100 and numpy.count_nonzero(array < array.shape[1]) * 2 <= array.size


def _shape_of_rows(cells: int, what: str) -> Shape:
    side = math.isqrt(cells)
    if side * side != cells:
        raise ValueError(f"{what}: {cells} cells make no square; pass a size, such as size='3x4'")
    return side, side


def as_boards(values: ArrayLike, shape: Shape | None,
              what: str = "the boards") -> tuple[Bytes, Shape]:
    """A row for each board, and their shape, which is found if it is not given.

    Takes one board or many, each flat or as a grid.
    """
    array = whole_numbers(values, what)
    if array.shape == (0, ):
        array = array.reshape(0, *(shape or (4, 4)))
    elif array.ndim == 1 or (array.ndim == 2 and _is_one_grid(array, shape)):
        array = array[None]
    if array.ndim not in (2, 3):
        raise ValueError(f"{what} must be rows or grids of tiles, not of shape {array.shape}")
    found = array.shape[1:]
    rows, columns = shape or (found if len(found) == 2 else _shape_of_rows(found[0], what))
    if found not in ((rows, columns), (rows * columns, )):
        cells = "x".join(map(str, found))
        raise ValueError(f"{what} must have {rows}x{columns} cells, not {cells}")
    if not (2 <= rows <= 10 and 2 <= columns <= 10):
        raise ValueError(f"{what} must have 2 to 10 rows and columns, not {rows}x{columns}")
    if array.dtype != numpy.uint8:  # a cast would wrap 256 round to the blank
        array = numpy.where((array >= 0) & (array < rows * columns), array, numpy.uint8(NO_TILE))
    return numpy.ascontiguousarray(array, numpy.uint8).reshape(-1, rows * columns), (rows, columns)
