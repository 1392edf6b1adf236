"""Boards of given lengths."""
import re
import signal
import zlib
from collections import Counter, defaultdict

import pytest

import puzzle
import results
import side_files
from program import SMALL_TABLES, wait_until


def boards_of(result):
    return result.column("tiles", puzzle.parse)


def test_short_lengths_give_all_that_exist(tilestar, tmp_path):
    lengths = puzzle.distances(puzzle.blank_last((2, 3)), (2, 3))
    result = tilestar("generate", "--size", "2x3", "--lengths", "0-25", "--per-length", 20, "-o",
                      "out.h5")
    found = results.arrays(tmp_path / "out.h5")
    boards = list(map(tuple, found["boards"].tolist()))
    assert len(set(boards)) == len(boards) and [lengths[board]
                                                for board in boards] == found["length"].tolist()
    assert found["quotas/found"].tolist() == [
        min(20,
            Counter(lengths.values())[length]) for length in range(26)
    ]
    assert "length 1: only 2 of 20 boards exist" in result.err
    assert "lengths 22-25: no boards exist" in result.err


GRADED = ("generate", "--lengths", "1-68", "--per-length", 5, "--seed", 2, *SMALL_TABLES)


@pytest.mark.slow
def test_graded_boards_are_distinct_and_the_same_however_they_are_made(tilestar, tmp_path):
    tilestar(*GRADED, "--threads", 2, "-o", "whole.h5")
    found = results.arrays(tmp_path / "whole.h5")
    assert found["length"].tolist(
    ) == [1] * 2 + [2] * 4 + [length for length in range(3, 69) for _ in range(5)]
    assert len(set(map(bytes, found["boards"]))) == len(found["boards"])
    assert list(dict.fromkeys(
        found["quotas/method"])) == [b"enumeration", b"walk", b"uniform", b"climb"]
    assert "finished already" in tilestar(*GRADED, "-o", "whole.h5").err
    assert "--seed 2, not 3" in tilestar(*GRADED, "--seed", 3, "-o", "whole.h5", status=2).err

    process, trials = tilestar.start(*GRADED, "--threads", 1, "-o",
                                     "out.h5"), tmp_path / "out.h5.trials"
    wait_until(lambda: trials.exists() and trials.stat().st_size > 400000)
    process.kill()
    tilestar.finish(process, None)
    tilestar(*GRADED, "-o", "out.h5", ranks=3)
    assert results.one_answer(tmp_path / "out.h5") == results.one_answer(
        tmp_path / "whole.h5") and not trials.exists()


def test_graded_shards_merge_and_large_boards_are_walked(tilestar, tmp_path):
    command = ("generate", "--size", "6x6", "--lengths", "14-24", "--per-length", 3)
    for shard in range(2):
        tilestar(*command, "--shard", f"{shard}/2", "-o", f"{shard}.h5")
    tilestar("merge", "0.h5", "1.h5", "-o", "all.h5")
    found = results.arrays(tmp_path / "all.h5")
    assert found["length"].tolist() == [length for length in range(14, 25) for _ in range(3)]
    assert list(map(tuple, found["boards"].tolist())) == boards_of(tilestar(*command))


def by_length(tilestar, size, lengths, wanted, *options):
    found = defaultdict(list)
    for row in tilestar("generate", "--size", size, "--lengths", lengths, "--per-length", wanted,
                        *options).rows:
        found[int(row["length"])].append(row["tiles"])
    return found


# 3x4 has all four methods, and lengths for which the search gives up.
@pytest.mark.parametrize("size, lengths, parts", [
    ("3x4", "15-60", ["22-22", "19-30", "46-49", "50-55"]),
    ("6x6", "10-24", ["21-22"]),
])
def test_more_boards_or_lengths_keep_those_that_there_were(tilestar, size, lengths, parts):
    whole = by_length(tilestar, size, lengths, 12)
    for part, wanted in [(lengths, 5), *((part, 2 + place) for place, part in enumerate(parts))]:
        shortest, longest = map(int, part.split("-"))
        assert by_length(tilestar, size, part, wanted) == {
            length: boards[:wanted]
            for length, boards in whole.items() if shortest <= length <= longest
        }


def test_a_seed_keeps_its_boards(tilestar):
    """Users' datasets depend on them. If they must change, so must PRESENT_SAMPLER."""
    found = by_length(tilestar, "3x4", "20-48", 40, "--seed", 1)
    assert zlib.crc32(repr(sorted(found.items())).encode()) == 3248523020


def test_boards_are_not_those_of_a_count_with_the_same_seed(tilestar):
    graded = by_length(tilestar, "3x4", "35-36", 200)
    assert not {*graded[35], *graded[36]} & set(
        tilestar("generate", "--size", "3x4", "--count", 8000).column("tiles"))


@pytest.mark.slow
def test_a_quota_beyond_walks_is_filled_by_enumeration(tilestar, tmp_path):
    command = ("generate", "--lengths", "18-18", "--omit", "iterations,moves", *SMALL_TABLES)
    found = []
    for wanted in 70000, 500000:
        tilestar(*command, "--per-length", wanted, "-o", f"{wanted}.h5")
        found.append(results.arrays(tmp_path / f"{wanted}.h5"))
    some, whole = found
    assert (some["boards"] == whole["boards"][:70000]).all() and set(whole["length"]) == {18}
    # Korf and Schultze, "Large-scale parallel breadth-first search", 2005.
    assert len(set(map(bytes, whole["boards"]))) == len(whole["boards"]) == 447342
    assert [*some["quotas/method"], *whole["quotas/method"]] == [b"walk", b"enumeration"]


@pytest.mark.slow
def test_a_huge_quota_lists_no_boards_of_other_lengths(tilestar, tmp_path):
    process = tilestar.start("generate", "--size", "3x4", "--lengths", "36-36", "--per-length",
                             "1e7", "--threads", 1, "-o", "out.h5")
    trials = tmp_path / "out.h5.trials"
    wait_until(lambda: trials.exists() and trials.stat().st_size > 1000000)
    with open(f"/proc/{process.pid}/status") as status:
        peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
    process.send_signal(signal.SIGTERM)
    assert peak < 200000  # kB; that length and the one before have 43 million boards
    # Of the 14,000 or more trials, one in five has that length.
    assert 1000 < int(re.search(r"with (\d+) boards done", tilestar.finish(process, 75).err)[1])


def test_trials_are_no_more_than_the_quota_needs(tilestar, tmp_path):
    tilestar("generate", "--size", "3x4", "--lengths", "36-36", "--per-length", 1000, "-o",
             "out.h5", env=side_files.Faults(tilestar).at("rename", "out.h5"), status=-9)
    # The pilot, and about 5,500 more, of some 100 bytes each.
    assert (tmp_path / "out.h5.trials").stat().st_size < 1500000


@pytest.mark.slow
def test_a_forecast_counts_the_enumeration(tilestar):
    plan = tilestar("generate", "--lengths", "22-22", "--per-length", "1e6", *SMALL_TABLES,
                    "--dry-run").out
    # Lengths 20 to 22 have 10.5 million boards, of 16 bytes and a bucket each.
    assert float(re.search(r"(\S+) MB for rank 0", plan)[1]) > 42 + 10.5 * 20
