"""Files that a release wrote open, whole, in every later one. Never change or remake a fixture."""
import shutil

import numpy
import pytest

import hard
import puzzle
import results
from program import ROOT, SMALL_TABLES

FIXTURES = ROOT / "tests" / "fixtures" / "format-1"
STORES = FIXTURES.with_name("store-2")
DATASET = ("generate", "--size", "2x3", "--labels", "first-moves,path", "--split", "80,10,10")


@pytest.mark.parametrize("name", ["labelled.h5", "costs.h5", "graded.h5", "unfinished.h5"])
def test_a_file_opens_whole(tilestar, name):
    path = FIXTURES / name
    assert tilestar("export", path, "--format",
                    "jsonl").out == path.with_suffix(".jsonl").read_text()
    assert ": sound;" in tilestar("verify", path).out and "Hardest boards" in tilestar(
        "report", path).out


def test_a_finished_run_is_known_and_reopened(tilestar, tmp_path):
    shutil.copytree(FIXTURES, tmp_path, dirs_exist_ok=True)
    command = ("solve", "boards.csv", "--heuristic", "manhattan", "--labels", "first-moves,path",
               "--split", "50,25,25", "-o", "labelled.h5")
    assert "finished already" in tilestar(*command, "--board-time", "5ms").err
    tilestar(*command)
    assert tilestar("export", "labelled.h5").column("length") == ["2", "0", "", "51"]


def test_export_and_merge_add_the_parts_of_path_rows(tilestar, tmp_path):
    old = results.arrays(FIXTURES / "labelled.h5")
    assert "path/split" not in old
    tilestar("solve", tilestar.write_boards(old["path/boards"].tolist()), "--heuristic",
             "manhattan", "--split", "50,25,25", "-o", "rows.h5")
    own = results.arrays(tmp_path / "rows.h5")["split"]
    expected = numpy.where(own == old["split"][old["path/source"]], own, 255).tolist()
    tilestar("export", FIXTURES / "labelled.h5", "--format", "npy", "-o", "arrays")
    assert numpy.load(tmp_path / "arrays" / "path_split.npy").tolist() == expected
    tilestar("merge", FIXTURES / "labelled.h5", "-o", "new.h5")
    assert results.arrays(tmp_path / "new.h5")["path/split"].tolist() == expected


def test_a_journal_is_resumed(tilestar, tmp_path):
    shutil.copytree(FIXTURES, tmp_path, dirs_exist_ok=True)
    tilestar("solve", "boards.csv", "--heuristic", "manhattan", "-o", "unfinished.h5")
    found = results.arrays(tmp_path / "unfinished.h5")
    assert found["length"].tolist() == [2, 0, -1, 51] and found["ranks/boards"].tolist() == [2, 1]


def assert_is_dataset(tilestar, name, count):
    """Compares what no release may change."""
    tilestar(*DATASET, "--count", count, "-o", "fresh.h5")
    found, fresh = (results.arrays(tilestar.folder / path) for path in (name, "fresh.h5"))
    assert found.keys() == fresh.keys()
    for array in "boards", "split", "labels/first_moves", "path/source", "path/length":
        assert numpy.array_equal(found[array], fresh[array]), array
    distances = puzzle.distances(puzzle.blank_last((2, 3)), (2, 3))
    assert found["length"].tolist() == [distances[tuple(board)] for board in found["boards"]]
    assert ": sound;" in tilestar("verify", name).out
    return found


@pytest.mark.parametrize("old_shards", [(0, 1), (0,), (1,)])
def test_old_shards_merge_with_old_and_new_ones_and_then_grow(tilestar, tmp_path, old_shards):
    for shard in range(2):
        if shard in old_shards:
            shutil.copy(FIXTURES / f"shard{shard}.h5", tmp_path)
        tilestar(*DATASET, "--count", 60, "--shard", f"{shard}/2", "-o", f"shard{shard}.h5")
    tilestar("merge", "shard0.h5", "shard1.h5", "-o", "all.h5")
    assert_is_dataset(tilestar, "all.h5", 60)
    tilestar(*DATASET, "--count", 5000, "-o", "all.h5")
    assert assert_is_dataset(tilestar, "all.h5", 5000)["ranks/boards"].tolist() == [30, 30, 4940]


def test_a_store_of_segments_and_answers_is_resumed(tilestar, tmp_path):
    shutil.copytree(STORES, tmp_path, dirs_exist_ok=True)
    assert ": sound; 200 boards so far" in tilestar("verify", "grown.h5").out
    tilestar(*DATASET, "--count", 200, "-o", "grown.h5")
    assert assert_is_dataset(tilestar, "grown.h5", 200)["ranks/boards"][-1] == 0


def test_a_store_with_a_checkpoint_is_resumed(tilestar, tmp_path):
    shutil.copytree(STORES, tmp_path, dirs_exist_ok=True)
    assert "lower bound 49 proved" in tilestar("report", "stopped.h5").out
    tilestar("solve", FIXTURES / "boards.csv", "--heuristic", "manhattan", "-o", "stopped.h5")
    found = results.arrays(tmp_path / "stopped.h5")
    assert found["length"].tolist() == [2, 0, -1, 51] and found["ranks/boards"].tolist() == [3, 1]


def test_the_store_of_a_merge_is_resumed(tilestar, tmp_path):
    shutil.copytree(STORES, tmp_path, dirs_exist_ok=True)
    merge = tilestar("merge", *FIXTURES.glob("shard?.h5"), "-o", "merged.h5")
    assert "going on from" in merge.err and "damaged" not in merge.err
    assert_is_dataset(tilestar, "merged.h5", 60)


EPSILON = ("generate", "--size", "3x3", "--heuristic", "manhattan", "--epsilon", 0.1)


def assert_has_widths(tilestar, name, count, old_count):
    """The first boards were answered before --epsilon had beams."""
    found = results.arrays(tilestar.folder / name)
    assert len(found["iterations/width"]) == len(found["iterations/bound"])
    assert not found["iterations/width"][:found["iterations/offsets"][old_count]].any()
    assert f": sound; {count} boards" in tilestar("verify", name, "--resolve").out
    return found


@pytest.mark.parametrize("folder, limit", [(FIXTURES, ()), (STORES, ("--board-nodes", 1000))])
@pytest.mark.parametrize("count", [20, 30])
def test_a_run_of_epsilon_without_widths_goes_on(tilestar, tmp_path, folder, limit, count):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    old = tilestar("export", "epsilon.h5").column("moves")
    assert set(tilestar("export", "epsilon.h5", "--iterations").column("width")) == {"0"}
    tilestar(*EPSILON, *limit, "--count", count, "-o", "epsilon.h5")
    assert results.move_strings(assert_has_widths(tilestar, "epsilon.h5", count, 20))[:20] == old


def test_a_store_of_epsilon_without_widths_is_reopened(tilestar, tmp_path):
    shutil.copytree(STORES, tmp_path, dirs_exist_ok=True)
    assert "limit" in tilestar("export", "epsilon.h5").column("status")
    tilestar(*EPSILON, "--count", 20, "-o", "epsilon.h5")
    assert assert_has_widths(tilestar, "epsilon.h5", 20, 0)["length"].min() > 0


def test_a_shard_of_epsilon_without_widths_merges_with_a_new_one(tilestar):
    assert "iterations/width" not in results.arrays(FIXTURES / "epsilon0.h5")
    tilestar(*EPSILON, "--count", 20, "--shard", "1/2", "-o", "new.h5")
    tilestar("merge", FIXTURES / "epsilon0.h5", "new.h5", "-o", "all.h5")
    assert_has_widths(tilestar, "all.h5", 20, 10)


@pytest.mark.parametrize("folder, name, words", [(FIXTURES, "beam.h5", "3 cut short"),
                                                 (STORES, "cut-short.h5", "3 cut short"),
                                                 (STORES, "stopped-beam.h5", "under way")])
def test_beams_that_were_cut_short_or_stopped_go_on(tilestar, tmp_path, folder, name, words):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    assert words in tilestar("report", name).out
    tilestar("generate", "--size", "5x5", "--count", 3, "--algorithm", "beam", "--beam-width", 2048,
             "-o", name)
    rows, shape = tilestar("export", name).rows, (5, 5)
    results.assert_paths_reach(rows, [puzzle.parse(row["tiles"]) for row in rows],
                               puzzle.blank_last(shape), shape)
    assert [row["cut_short"] for row in rows] == ["0"] * 3
    assert ": sound;" in tilestar("verify", name).out


@pytest.mark.parametrize("folder, name", [(FIXTURES, "walks.h5"), (STORES, "packed-walks.h5")])
def test_walks_with_path_masks_open_and_grow(tilestar, tmp_path, folder, name):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    assert ": sound; 40 boards" in tilestar("verify", name, "--resolve").out
    tilestar("generate", "--size", "2x3", "--count", 50, "--walk", "0-60", "--labels",
             "first-moves,path-first-moves", "--split", "80,10,10", "--omit", "iterations", "-o",
             name)
    found, old = results.arrays(tmp_path / name), results.arrays(FIXTURES / "walks.h5")
    assert found["ranks/boards"][-1] == 10
    for array in "boards", "walk_length", "path/boards", "path/first_moves":
        assert numpy.array_equal(found[array][:len(old[array])], old[array]), array


STOPPED_PATH = ("solve", "-", "--heuristic", "manhattan", "--labels", "path-first-moves", "-o",
                "stopped-path.h5")
STOPPED_PATH_BOARDS = f"{hard.MIDDLING}\n1 2 3 4 5 6 7 8 9 10 11 12 13 0 14 15\n"


def test_a_store_with_a_checkpoint_among_path_labels_is_resumed(tilestar, tmp_path):
    shutil.copytree(STORES, tmp_path, dirs_exist_ok=True)
    assert "row 3 of 51 of its path" in tilestar("report", "stopped-path.h5").out
    tilestar(*STOPPED_PATH, stdin=STOPPED_PATH_BOARDS)
    found = results.arrays(tmp_path / "stopped-path.h5")
    tilestar("solve", tilestar.write_boards(found["path/boards"].tolist()), *SMALL_TABLES,
             "--labels", "first-moves", "-o", "rows.h5")
    assert (found["path/first_moves"].tolist()
            == results.arrays(tmp_path / "rows.h5")["labels/first_moves"].tolist())


def test_a_board_that_runs_out_of_time_among_path_labels_is_not_solved(tilestar, tmp_path):
    shutil.copytree(STORES, tmp_path, dirs_exist_ok=True)
    tilestar(*STOPPED_PATH, "--board-time", "1ms", stdin=STOPPED_PATH_BOARDS)
    found = results.arrays(tmp_path / "stopped-path.h5")
    assert [results.STATUSES[status] for status in found["status"]] == ["limit", "solved"]
    assert found["lower_bound"].tolist() == [51, 2] and found["path/source"].tolist() == [1, 1]
