"""export --path: a row for each path row, in every format."""
import json

import numpy
import pytest

import puzzle
import results
from program import ROOT
from test_export import read_back

FIXTURES = ROOT / "tests" / "fixtures"
PARTS = {"train": 0, "validation": 1, "test": 2, "": 255, None: 255}
BOARDS = {"naïve, 数": "8 6 7 2 5 4 3 0 1", "goal": "1 2 3 4 5 6 7 8 0",
          "odd": "2 1 3 4 5 6 7 8 0", "007": "0 8 7 6 5 4 3 2 1"}


@pytest.fixture(scope="module")
def solved(module_tilestar):
    text = "".join(json.dumps({"id": id, "board": board}) + "\n" for id, board in BOARDS.items())
    module_tilestar("solve", "-", "--labels", "path-first-moves", "--split", "40,30,30",
                    "--tile-costs", "1,1,1,1,1.5,1.5,2,2", "--heuristic", "linear-conflict",
                    "--moves-of", "tile", "--move-letters", "RDLU", "-o", "out.h5", stdin=text)
    return module_tilestar.folder / "out.h5"


def path_arrays(path):
    found = results.arrays(path)
    arrays = {name[len("path/"):]: array.tolist() for name, array in found.items()
              if name.startswith("path/")}
    if "id" in found:
        arrays["id"] = [id.decode() for id in found["id"][found["path/source"]]]
    return arrays


def exported(tilestar, format, *files, letters="ULRD"):
    """Name -> list, as `path_arrays` gives them."""
    if format == "npy":
        tilestar("export", *files, "--path", "--format", "npy", "-o", "arrays", "--force")
        return {path.stem.removeprefix("path_"): numpy.load(path).tolist()
                for path in (tilestar.folder / "arrays").iterdir()}
    rows = read_back(tilestar("export", *files, "--path", "--format", format).out, format)
    readers = {"id": str, "source": int, "length": int, "cost": float, "move": letters.index,
               "first_moves": lambda moves: sum(1 << letters.index(move) for move in moves),
               "tiles": lambda tiles: tiles if format == "jsonl" else list(puzzle.parse(tiles)),
               "split": PARTS.get, "size": str}
    return {"boards" if name == "tiles" else name: [readers[name](row[name]) for row in rows]
            for name in rows[0]}


@pytest.mark.parametrize("format", ["tsv", "csv", "jsonl", "npy"])
def test_path_rows_read_back_equal(tilestar, solved, format):
    expected = path_arrays(solved)
    assert len(expected) == 8 and set(expected["source"]) == {0, 3} and 255 in expected["split"]
    assert exported(tilestar, format, solved, letters="RDLU") == expected


@pytest.mark.parametrize("format", ["tsv", "npy"])
def test_shards_of_the_first_release_give_the_rows_of_their_merge(tilestar, tmp_path, format):
    shards = sorted((FIXTURES / "format-1").glob("shard?.h5"))
    tilestar("merge", *shards, "-o", "all.h5")
    expected = path_arrays(tmp_path / "all.h5")
    assert expected.items() <= exported(tilestar, format, *shards).items()


def test_the_id_of_a_shards_row_counts_in_the_whole_run(tilestar):
    shard = FIXTURES / "format-1" / "shard1.h5"
    found = exported(tilestar, "tsv", shard)
    assert found["source"] == path_arrays(shard)["source"]
    assert found["id"] == [str(30 + row + 1) for row in found["source"]]


@pytest.mark.parametrize("format", ["jsonl", "npy"])
def test_an_unfinished_run_names_the_rows_that_its_boards_will_have(tilestar, format):
    found = exported(tilestar, format, FIXTURES / "store-2" / "stopped-path.h5")
    assert found["source"] == [1, 1] and found["length"] == [2, 1]
    assert found["move"] == [2, 2] and found["first_moves"] == [1 << 2, 1 << 2]


def test_a_folder_keeps_no_array_of_an_earlier_export(tilestar, tmp_path, solved):
    tilestar("export", solved, "--path", "--format", "npy", "-o", "arrays")
    tilestar("export", solved, "--format", "npy", "-o", "arrays", "--force")
    assert ({path.stem for path in (tmp_path / "arrays").iterdir()}
            == {name.replace("/", "_") for name in results.arrays(solved)})


def test_contradictions_are_refused(tilestar, tmp_path, solved):
    assert "not both" in tilestar("export", solved, "--path", "--iterations", status=2).err
    for output in (), ("-o", "rows.csv"), ("--format", "npy", "-o", "arrays"):
        result = tilestar("export", FIXTURES / "format-1" / "beam.h5", "--path", *output, status=2)
        assert "without --labels path" in result.err
        assert result.out == "" and not any(tmp_path.iterdir())
