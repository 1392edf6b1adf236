"""Writes a selection as Parquet. Only `Results.to_parquet` imports this, and so pyarrow."""
from __future__ import annotations

import contextlib
import json
import os
import secrets
from collections.abc import Iterator
from typing import Any, BinaryIO

import h5py
import numpy
from numpy.typing import NDArray

from ._moves import NO_MOVE
from .selection import Batch, Selection
from .stored import SPLITS, STATUSES

try:
    import pyarrow
    import pyarrow.parquet
except ImportError as error:
    raise ImportError("to_parquet needs pyarrow, an optional extra: "
                      "pip install 'tilestar[parquet]'") from error

GROUP_VALUES = 1 << 21  # in a row group, which is in memory whole
NAMES = {"status": STATUSES, "split": SPLITS}
NULL_WITHOUT_SOLUTION = ("length", "moves", "first_moves")
ATTRIBUTES = ("rows", "columns", "goal", "move_letters", "moves_of", "tile_costs", "cost_scale",
              "guarantee", "algorithm", "fingerprint", "program_version", "first_board")


def arrow_type(name: str, cells: int) -> pyarrow.DataType:
    # Names are plain text, since `datasets` has no dictionary type. Parquet packs them as one.
    text, byte, real = pyarrow.string(), pyarrow.uint8(), pyarrow.float64()
    return {
        "id": text, "status": text, "split": text,
        "boards": pyarrow.list_(byte, cells), "moves": pyarrow.list_(byte),
        "length": pyarrow.int16(), "walk_length": pyarrow.int16(), "source": pyarrow.int64(),
        "cost": real, "lower_bound": real, "estimate": real,
        "move": byte, "first_moves": byte, "cut_short": pyarrow.bool_(),
    }[name]


def arrow_array(field: pyarrow.Field, batch: Batch) -> pyarrow.Array:
    values = batch[field.name]
    missing: NDArray[Any] | None = None
    if field.name in NULL_WITHOUT_SOLUTION:
        missing = batch["length"] < 0
    elif values.dtype.kind == "f":
        missing = numpy.isnan(values)

    if field.name == "boards":
        return pyarrow.FixedSizeListArray.from_arrays(values.ravel(), values.shape[1])
    if field.name == "moves":
        offsets = numpy.append(0, batch["length"].clip(0).cumsum()).astype(numpy.int32)
        return pyarrow.ListArray.from_arrays(offsets, values[values != NO_MOVE],
                                             mask=pyarrow.array(missing))
    if field.name in NAMES:
        names = NAMES[field.name]
        return pyarrow.array(names).take(pyarrow.array(values, mask=values >= len(names)))
    return pyarrow.array(values, mask=missing).cast(field.type)


@contextlib.contextmanager
def draft_of(output: str) -> Iterator[BinaryIO]:
    """A file that takes the name `output` only when the block ends well."""
    if os.path.exists(output) and not os.path.isfile(output):
        raise ValueError(f"{output} is not a regular file: give the name of a file to write")
    if h5py.is_hdf5(output):
        raise ValueError(f"{output} is an HDF5 file, which to_parquet will not overwrite: "
                         "give another name")
    output = os.path.realpath(output)
    draft = f"{output}.part-{secrets.token_hex(4)}"
    file = open(draft, "xb")
    try:
        with file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, output)
    except BaseException:
        os.remove(draft)
        raise


def write(selection: Selection, output: str) -> int:
    """Writes the rows in the file's order, and returns how many there were."""
    table, written = selection.table, 0
    facts = {name: table.attributes[name] for name in ATTRIBUTES if name in table.attributes}
    facts.update(path=table.path, split=selection.split)
    schema = pyarrow.schema(
        [(name, arrow_type(name, table.row_size["boards"])) for name in selection.columns],
        metadata={"tilestar": json.dumps(facts)})
    selection = selection.with_column("length")
    size = GROUP_VALUES // sum(table.row_size[name] for name in selection.columns)
    with draft_of(output) as file, pyarrow.parquet.ParquetWriter(
            file, schema, compression="zstd") as writer:
        for batch in selection.stream(size, selection.in_order()):
            writer.write_table(pyarrow.table([arrow_array(field, batch) for field in schema],
                                             schema=schema))
            written += len(batch["length"])
    return written
