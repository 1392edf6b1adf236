"""Files that a release wrote open, whole, in every later one. Never change or remake a fixture."""
import shutil

import numpy
import pytest

import results
from program import ROOT

FIXTURES = ROOT / "tests" / "fixtures" / "format-1"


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
