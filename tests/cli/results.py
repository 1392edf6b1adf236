"""Results files as h5py reads them."""
import json
import zlib

import h5py

import puzzle

STATUSES = ["solved", "bounded", "unsolvable", "limit"]


def arrays(path):
    """Name -> array, for all of a file."""
    found = {}
    with h5py.File(path, "r") as file:
        file.visititems(lambda name, item: found.update({name: item[()]})
                        if isinstance(item, h5py.Dataset) else None)
    return found


def attributes(path):
    with h5py.File(path, "r") as file:
        return dict(file.attrs)


def claim_board_time(path, seconds):
    """As if the last attempt had had that long, and proved no more."""
    with h5py.File(path, "r+") as file:
        attempts = json.loads(file.attrs["attempts"])
        attempts[-1]["board_time"] = seconds
        text = json.dumps(attempts, separators=(",", ":"))
        file.attrs.modify("attempts", text)
        file.attrs.modify("board_time", seconds)
        file.attrs.modify("json_crc32", zlib.crc32((file.attrs["description"] + text).encode()))


def move_strings(found, letters="ULRD"):
    return [
        "".join(letters[move] for move in row if move != 255) for row in found["moves"].tolist()
    ]


def one_answer(path, all_counts=False):
    """What must not depend on ranks, threads, kernel, shards or interruptions."""
    found = arrays(path)
    counted = (found["iterations/complete"] == 1) | all_counts
    return {
        name: repr((array[counted] if name.endswith(("expanded", "generated")) else array).tolist())
        for name, array in found.items()
        if not name.startswith("ranks/") and not name.endswith("seconds")
    }


def assert_paths_reach(rows, boards, goal, shape):
    """For rows of the table on standard output."""
    for row, board in zip(rows, boards, strict=True):
        assert len(row["moves"]) == int(row["length"])
        assert puzzle.replay(board, shape, row["moves"]) == goal
