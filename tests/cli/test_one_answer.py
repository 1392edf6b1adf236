"""Answers do not depend on ranks, threads, kernel or shards."""
import pytest

import hard
import published
import puzzle
import results
from program import SMALL_TABLES


@pytest.fixture(scope="module", params=["wide", "textbook"])
def batch(request, module_tilestar):
    """A command, and a check of its output against that of one thread."""
    boards, options = hard.mixed_batch(request.param)
    command = ("solve", module_tilestar.write_boards(boards, request.param + ".txt"), *options)
    reference = module_tilestar.folder / (request.param + ".h5")
    module_tilestar(*command, "--threads", 1, "-o", reference)
    all_counts = request.param == "textbook"

    def check(path):
        assert results.one_answer(path, all_counts) == results.one_answer(reference, all_counts)

    return command, check


@pytest.mark.parametrize("ranks, threads",
                         [(None, 2), (None, 4), (2, 1), (2, 40), (3, 50), (6, 22),
                          (3, 2), *(pytest.param(*pair, marks=pytest.mark.slow)
                                    for pair in [(1, 3), (4, 1), (5, 4), (6, 1), (7, 2), (8, 1)])])
def test_any_ranks_and_threads_give_one_answer(tilestar, tmp_path, batch, ranks, threads):
    command, check = batch
    tilestar(*command, "--threads", threads, "-o", "out.h5", ranks=ranks)
    check(tmp_path / "out.h5")
    found = results.arrays(tmp_path / "out.h5")
    assert found["ranks/rank"].tolist() == list(range(ranks or 1))
    assert found["ranks/boards"].sum() == len(found["boards"])


@pytest.mark.parametrize("kernel", ["avx512", "avx2", "portable"])
@pytest.mark.parametrize(
    "options", [SMALL_TABLES, ("--memory", "10M"),
                pytest.param((), marks=pytest.mark.slow)])
def test_each_kernel_gives_one_answer(tilestar, tmp_path, kernel, options):
    boards = hard.scrambles(
        30, 50) + [puzzle.parse(hard.MIDDLING if "10M" in options else hard.SPLITTING)]
    command = ("solve", tilestar.write_boards(boards), *options)
    chosen = tilestar(*command, "--kernel", kernel, "-o", "chosen.h5", status=None)
    if "this processor cannot run" in chosen.err:
        pytest.skip(f"this processor has no {kernel}")
    assert results.attributes(tmp_path / "chosen.h5")["kernel"] == kernel
    tilestar(*command, "--kernel", "auto" if kernel == "portable" else "portable", "-o", "other.h5")
    assert results.one_answer(tmp_path / "chosen.h5") == results.one_answer(tmp_path / "other.h5")


def test_one_hard_board_is_shared_by_all_ranks(tilestar, tmp_path):
    tilestar("solve", "--board", hard.SPLITTING, "--memory", "10M", "--threads", 1, "-o", "out.h5",
             ranks=3)
    found = results.arrays(tmp_path / "out.h5")
    assert found["length"].tolist() == [62] and all(found["ranks/subtrees"] > 0)


@pytest.mark.slow
def test_split_textbook_search_gives_korfs_counts(tilestar, tmp_path):
    rows = [row for row in published.rows("data/korf100.tsv") if row["nodes_reproduced"] == "yes"]
    command = ("solve", "--goal", "blank-first", *hard.TEXTBOOK, "--threads", 2)
    found = tilestar(*command, "-", stdin="\n".join(row["tiles"] for row in rows), ranks=4)
    assert found.column("generated", int) == [int(row["paper_nodes"]) - 1 for row in rows]
    largest = max(rows, key=lambda row: int(row["paper_nodes"]))
    alone = tilestar(*command, "--board", largest["tiles"], ranks=4)
    assert alone.column("generated", int) == [int(largest["paper_nodes"]) - 1]


def test_merged_shards_equal_the_whole(tilestar, tmp_path, batch):
    command, check = batch
    for shard in range(3):
        tilestar(*command, "--shard", f"{shard}/3", "-o", f"{shard}.h5")
    tilestar("merge", "2.h5", "0.h5", "1.h5", "-o", "all.h5")
    check(tmp_path / "all.h5")
    assert "finished already" in tilestar(*command, "-o", "all.h5").err


def test_merge_names_what_is_wrong(tilestar, tmp_path):
    command = ("generate", "--size", "3x3", "--count", 3)
    for shard in range(4):  # the last is empty
        tilestar(*command, "--shard", f"{shard}/4", "-o", f"{shard}.h5")
    tilestar(*command, "--seed", 5, "--shard", "1/4", "-o", "other.h5")
    tilestar(*command, "--shard", "1/2", "-o", "half.h5")
    for files, cause in [("0 2", "missing: 1/4, 3/4"),
                         ("0 1 1 2 3", "1/4 is repeated: 1.h5 and 1.h5"),
                         ("0 other 2 3",
                          "other.h5 is not of the same run as 0.h5: it was made with --seed 5"),
                         ("0 half", "half.h5 is one of 2 shards"), ("0 absent", "absent.h5")]:
        assert cause in tilestar("merge", *(name + ".h5" for name in files.split()), "-o", "all.h5",
                                 status=2).err
    assert not (tmp_path / "all.h5").exists()
    shards = [f"{shard}.h5" for shard in range(4)]
    assert "--force" in tilestar("merge", *shards, "-o", "other.h5", status=2).err
    assert "also an input" in tilestar("merge", *shards, "-o", "0.h5", "--force", status=2).err
    tilestar("merge", *shards, "-o", "all.h5")
    assert len(results.arrays(tmp_path / "all.h5")["boards"]) == 3
