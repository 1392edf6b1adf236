"""Damage to a results file is refused, whoever reads it."""
import os
import random
import re
import shutil
import struct

import h5py
import numpy
import pytest

import results
from program import ROOT

FIXTURES = ROOT / "tests" / "fixtures" / "format-1"
GENERATE = ("generate", "--size", "2x3", "--labels", "first-moves,path", "--split", "50,25,25")
MANY = (*GENERATE, "--count", 9000)  # three chunks of boards
HANG = 60  # seconds


@pytest.fixture(scope="module")
def sound(module_tilestar):
    module_tilestar(*MANY, "-o", "sound.h5")
    return module_tilestar.folder / "sound.h5"


@pytest.fixture
def file(sound, tmp_path):
    return shutil.copyfile(sound, tmp_path / "out.h5")


def flip(path, place, bit=0):
    data = bytearray(path.read_bytes())
    data[place] ^= 1 << bit
    path.write_bytes(data)


def chunk_of(path, name, number):
    with h5py.File(path) as opened:
        return opened[name].id.get_chunk_info(number)


def first_row_in_index(path, name, number):
    """Where the chunk's key has it. The key ends with a zero, and the chunk's address follows."""
    chunk = chunk_of(path, name, number)
    key = struct.pack(f"<{len(chunk.chunk_offset) + 2}Q", *chunk.chunk_offset, 0, chunk.byte_offset)
    return path.read_bytes().index(key)


def assert_every_reader_refuses(tilestar, cause):
    for words, status in (("report", 2), ("export", 2), ("export --format npy -o arrays", 2),
                          ("merge -o merged.h5", 2), ("verify", 1), ("verify --resolve", 1)):
        process = tilestar.start(*words.split(), "out.h5")
        process.wait(HANG)
        result = tilestar.finish(process, status)
        assert cause in result.err and result.out == ""
    assert [path.name for path in tilestar.folder.iterdir()] == ["out.h5"]


@pytest.mark.parametrize("name", ["split", "status", "moves", "path/length", "iterations/offsets"])
def test_a_missing_chunk_is_refused(tilestar, file, name):
    flip(file, first_row_in_index(file, name, 1) + 4)
    assert_every_reader_refuses(tilestar, f"cannot read /{name}: a chunk is missing")


def test_no_chunk_stands_in_for_another(tilestar, file):
    flip(file, first_row_in_index(file, "estimate", 1) + 1, bit=4)  # from row 4096 to row 0
    assert_every_reader_refuses(tilestar, "a chunk is missing")


def test_moves_need_no_chunks_where_there_are_none(tilestar):
    tilestar("solve", tilestar.write_boards([(2, 1, 3, 0)] * 5000 + [(1, 2, 0, 3)]), "-o", "out.h5")
    assert tilestar("export", "out.h5").column("moves") == [""] * 5000 + ["R"]
    assert ": sound;" in tilestar("verify", "out.h5").out


@pytest.mark.parametrize("place", [8, 9, 24, 25, 28], ids=lambda place: f"byte {place}")
def test_a_damaged_heap_hangs_no_reader(tilestar, file, place):
    """The heap's size is at byte 8, and that of its first object at byte 24."""
    flip(file, file.read_bytes().index(b"GCOL") + place, bit=3)
    assert_every_reader_refuses(tilestar, "damaged")


def test_a_changed_digit_in_the_attempts_is_refused(tilestar, file):
    flip(file, re.search(rb'"threads":', file.read_bytes()).end())
    assert_every_reader_refuses(tilestar, "its description cannot be read")


DAMAGE = {
    "chunk": lambda path: flip(path, chunk_of(path, "path/boards", 1).byte_offset + 9),
    "index": lambda path: flip(path, first_row_in_index(path, "split", 1) + 4),
    "attribute": lambda path: flip(path, path.read_bytes().index(b"ULRD\0")),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("command", ["generate", "merge"])
def test_a_damaged_output_is_not_finished(tilestar, sound, file, command, damage):
    words = (*(MANY if command == "generate" else ("merge", sound)), "-o", file)
    assert "finished already" in tilestar(*words).err
    DAMAGE[damage](file)
    before = file.read_bytes()
    refusal = tilestar(*words, status=2).err
    assert "is damaged" in refusal and "--force" in refusal and file.read_bytes() == before
    assert "finished already" not in tilestar(*words, "--force").err
    assert results.one_answer(file) == results.one_answer(sound)


@pytest.mark.parametrize("storage", [{}, {"chunks": True, "compression": "gzip"}],
                         ids=["contiguous", "rechunked"])
def test_a_repacked_file_reads_the_same(tilestar, tmp_path, sound, storage):
    with h5py.File(tmp_path / "out.h5", "w", userblock_size=512) as copy:
        copy.attrs.update(results.attributes(sound))
        for name, array in results.arrays(sound).items():
            copy.create_dataset(name, data=array.astype(array.dtype.newbyteorder(">")), **storage)
    assert tilestar("export", "out.h5").out == tilestar("export", sound).out
    assert ": sound;" in tilestar("verify", "out.h5").out


def contents(path):
    everything = {**results.arrays(path), **results.attributes(path)}
    return {name: repr(numpy.asarray(value).tolist()) for name, value in everything.items()}


def flips_to_try(data):
    """(byte, bit) in the parts that HDF5 has no checksum for, and elsewhere: a sample, unless
    TILESTAR_LARGE_TESTS asks for all of the first and a bit in each used byte of the rest."""
    unchecked = set()
    for node in re.finditer(rb"TREE\x01", data):
        unchecked.update(range(node.start(), node.start() + 96))
    for heap in re.finditer(rb"GCOL\x01", data):
        size, = struct.unpack_from("<Q", data, heap.start() + 8)
        used = len(data[heap.start():heap.start() + size].rstrip(b"\0")) + 8
        unchecked.update(range(heap.start(), heap.start() + used))
    chooser = random.Random(1)
    first = [(place, bit) for place in sorted(unchecked) for bit in range(8)]
    rest = [(place, chooser.randrange(8)) for place in range(len(data))
            if place not in unchecked and any(data[max(place - 8, 0):place + 8])]
    if "TILESTAR_LARGE_TESTS" in os.environ:
        return first + rest
    return chooser.sample(first, 300) + chooser.sample(rest, 100)


@pytest.mark.parametrize("release", ["first", "this"])
def test_a_flipped_bit_changes_nothing_or_is_refused(tilestar, tmp_path, release):
    path = FIXTURES / "labelled.h5"
    if release == "this":
        path = tmp_path / "small.h5"
        tilestar(*GENERATE, "--count", 5, "-o", path)
    data, expected = path.read_bytes(), contents(path)
    header, rows = tilestar("export", path).out.split("\n", 1)
    env = {"ASAN_OPTIONS": "detect_leaks=0"}  # HDF5 leaks on its way out of a damaged file
    flips, refused = flips_to_try(data), 0
    for start in range(0, len(flips), 400):
        names = []
        for place, bit in flips[start:start + 400]:
            names.append(f"{place}.{bit}.h5")
            (tmp_path / names[-1]).write_bytes(
                data[:place] + bytes([data[place] ^ 1 << bit]) + data[place + 1:])
        result = tilestar("verify", *names, status=None, env=env)
        assert result.status in (0, 1)
        passed = re.findall(r"^(\S+): sound;", result.out, re.M)
        for name in set(names) - set(passed):
            assert re.search(rf"\b{name} is (damaged|not a Tilestar)|\b{name}: board", result.err)
        for name in passed:
            assert contents(tmp_path / name) == expected, name
        if passed:
            assert tilestar("export", *passed, env=env).out == header + "\n" + rows * len(passed)
        refused += len(names) - len(passed)
        for name in names:
            (tmp_path / name).unlink()
    print(f"{refused} of {len(flips)} flipped bits were refused")
    assert refused > len(flips) / 2


@pytest.mark.parametrize("name, fault", [("split", "its split"), *(
    (f"path/{name}", "its rows of /path")
    for name in "boards length cost move source split".split())])
def test_verify_works_out_splits_and_paths_again(tilestar, tmp_path, name, fault):
    tilestar(*GENERATE, "--count", 50, "--tile-costs", "inverse", "-o", "out.h5")
    assert ": sound;" in tilestar("verify", "out.h5").out
    with h5py.File(tmp_path / "out.h5", "r+") as opened:
        row = 20 if name == "split" else int(opened["length"][:20].sum()) + 1
        opened[name][row] = opened[name][row] == 0
    result = tilestar("verify", "out.h5", status=1)
    assert f"board 21: {fault}" in result.err and ": wrong;" in result.out


def test_verify_finds_path_rows_that_belong_to_no_board(tilestar, file):
    with h5py.File(file, "r+") as opened:
        for array in opened["path"].values():
            array.resize(len(array) + 1, axis=0)
        opened["path/source"][-1] = 9000
    assert "board 9000: its rows of /path" in tilestar("verify", file, status=1).err


def test_verify_replays_the_path_of_a_file_without_moves(tilestar, tmp_path):
    tilestar(*GENERATE, "--count", 40000, "--omit", "moves", "-o", "out.h5")
    assert "40000 solutions replayed, 0 faults" in tilestar("verify", "out.h5", "--threads", 3).out
    with h5py.File(tmp_path / "out.h5", "r+") as opened:
        opened["path/move"][0] ^= 1
    assert "board 1: its moves are illegal" in tilestar("verify", "out.h5", status=1).err
