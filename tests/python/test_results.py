"""`open` gives what h5py reads, and refuses what it cannot vouch for."""
import multiprocessing
import pickle
import shutil

import h5py
import numpy
import pytest
from numpy.testing import assert_array_equal

from stored_files import FIRST_RELEASE, MIXED, edited, generate, stored, without_chunk
from tilestar.results import Results, open


@pytest.fixture(scope="module")
def file(program):
    return generate(program, "set.h5", "--count", 9000, "--labels", "first-moves,path", "--split",
                    "80,10,10", "--goal", "blank-first", "--moves-of", "tile", "--move-letters",
                    "RDLU")


def assert_reads_as_h5py(file):
    with open(file) as results:
        assert len(results) == len(stored(file, "boards"))
        for path, names in (False, results.columns), (True, results.path_columns):
            for name in set(names) - {"id"}:
                assert_array_equal(results.read(name, path=path), stored(file, name, path),
                                   strict=True)


def test_it_describes_the_file(file):
    with open(file) as results:
        assert (len(results), results.size, results.goal) == (9000, (3, 3), tuple(range(9)))
        assert (results.move_letters, results.moves_of) == ("RDLU", "tile")
        assert results.attributes["split"] == (80, 10, 10)
        assert results.columns == ("boards", "status", "length", "cost", "lower_bound", "estimate",
                                   "moves", "first_moves", "split")
        assert results.path_columns == ("boards", "length", "move", "source", "split")
        assert results.path_count == stored(file, "length").sum()
        assert "first_moves" in results and "id" not in results
        assert "9000 boards of 3x3" in repr(results)
    with pytest.raises(ValueError, match="is closed"):
        results["length"]


def test_columns_are_as_stored(file):
    assert_reads_as_h5py(file)


@pytest.mark.parametrize("old", sorted(FIRST_RELEASE.glob("*.h5")), ids=lambda old: old.name)
def test_files_of_the_first_release_open(old):
    assert_reads_as_h5py(old)


@pytest.mark.parametrize("start, stop", [(4090, 4100), (-3, None), (None, 2), (8999, 9999), (7, 3)])
def test_slices_are_as_in_python(file, start, stop):
    with open(file) as results:
        assert_array_equal(results.read("moves", start, stop), stored(file, "moves")[start:stop])
        assert_array_equal(results.read("boards", start, stop, path=True),
                           stored(file, "boards", True)[start:stop])


def test_ids_are_text():
    assert open(MIXED)["id"].tolist() == ["easy", "=goal", "impaïr", "hard"]


def test_walk_lengths_and_path_masks_are_columns(file, tmp_path):
    with edited(file, tmp_path) as copy:
        copy["walk_length"] = copy["length"][:] + numpy.int16(2)
        copy["path/first_moves"] = numpy.uint8(1) << copy["path/move"][:]
    results = open(tmp_path / "edited.h5")
    assert "walk_length" in results.columns and "first_moves" in results.path_columns
    assert_reads_as_h5py(results.filename)


def test_missing_columns_are_refused_with_the_remedy(file):
    with pytest.raises(ValueError, match="no column 'lenght'; it has boards, status, length"):
        open(file)["lenght"]
    with pytest.raises(ValueError, match="no column 'moves' for path rows"):
        open(file).read("moves", path=True)
    with pytest.raises(ValueError, match="--labels first-moves"):
        open(FIRST_RELEASE / "costs.h5")["first_moves"]
    with pytest.raises(ValueError, match="no path rows: make it with --labels path"):
        open(FIRST_RELEASE / "costs.h5").read("boards", path=True)


def test_other_files_are_refused(tmp_path):
    with pytest.raises(FileNotFoundError, match="No such file"):
        open(tmp_path / "none.h5")
    with pytest.raises(IsADirectoryError):
        open(tmp_path)
    with pytest.raises(ValueError, match="not a Tilestar results file"):
        open(FIRST_RELEASE / "boards.csv")
    with h5py.File(tmp_path / "other.h5", "w") as other:
        other["boards"] = [1, 2, 3]
    with pytest.raises(ValueError, match="not a Tilestar results file"):
        open(tmp_path / "other.h5")


def test_a_later_format_is_refused(tmp_path):
    with edited(MIXED, tmp_path) as copy:
        copy.attrs["format_version"] = 2
    with pytest.raises(ValueError, match="has format 2.*upgrade"):
        open(tmp_path / "edited.h5")


@pytest.mark.parametrize("name", ["unfinished.h5", "unfinished.h5.journal"])
def test_an_unfinished_run_is_refused(name):
    with pytest.raises(FileNotFoundError, match="unfinished.h5 is unfinished.*tilestar export"):
        open(FIRST_RELEASE / name)


def test_a_truncated_file_is_refused(file, tmp_path):
    (tmp_path / "half.h5").write_bytes(file.read_bytes()[:file.stat().st_size // 2])
    with pytest.raises(OSError, match="half.h5 is damaged"):
        open(tmp_path / "half.h5")


def test_a_column_of_another_length_is_refused(tmp_path):
    with edited(MIXED, tmp_path) as copy:
        copy["length"] = copy.pop("length")[:3]
    with pytest.raises(OSError, match="/length has 3 rows, not 4"):
        open(tmp_path / "edited.h5")


@pytest.mark.parametrize("name", ["boards", "length", "moves"])
def test_a_missing_chunk_is_never_read_as_data(file, tmp_path, name):
    with open(without_chunk(file, tmp_path, name, 1)) as results:
        assert_array_equal(results.read(name, 0, 4096), stored(file, name)[:4096])
        with pytest.raises(OSError, match=f"damaged.*(/{name} is missing|missing from /moves)"):
            results.read(name, 4000, 4097)


def test_a_wrong_checksum_is_refused(file, tmp_path):
    with h5py.File(file) as opened:
        chunk = opened["length"].id.get_chunk_info(1)
    data = bytearray(file.read_bytes())
    data[chunk.byte_offset + chunk.size // 2] ^= 1
    (tmp_path / "flipped.h5").write_bytes(data)
    with pytest.raises(OSError, match="damaged.*cannot read /length"):
        open(tmp_path / "flipped.h5")["length"]


def test_chunks_of_only_padding_need_not_be_stored(file, tmp_path):
    moves = stored(file, "moves")
    with edited(file, tmp_path) as copy:
        del copy["moves"]
        copy.create_dataset("moves", (len(moves), 90), "u1", chunks=(4096, 45),
                            fillvalue=255)[:, :moves.shape[1]] = moves
    assert_reads_as_h5py(tmp_path / "edited.h5")


def test_a_copy_finds_the_file_from_another_folder(file, tmp_path, monkeypatch):
    monkeypatch.chdir(file.parent)
    with open(file.name) as results:
        pickled = pickle.dumps(results)
    monkeypatch.chdir(tmp_path)
    assert_array_equal(pickle.loads(pickled)["length"], stored(file, "length"))


def test_a_copy_notices_that_the_file_was_replaced(file, tmp_path):
    with open(shutil.copyfile(MIXED, tmp_path / "set.h5")) as results:
        pickled = pickle.dumps(results)
    shutil.copyfile(file, tmp_path / "set.h5")
    with pytest.raises(OSError, match="was replaced"):
        pickle.loads(pickled)["length"]


def save_boards(results, output):
    numpy.save(output, results["boards"])


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_other_processes_read_it_alongside(file, tmp_path, method):
    with Results(file) as results:
        child = multiprocessing.get_context(method).Process(
            target=save_boards, args=(results, tmp_path / "boards.npy"))
        child.start()
        during = results["boards"]
        child.join()
        for boards in during, results["boards"], numpy.load(tmp_path / "boards.npy"):
            assert_array_equal(boards, stored(file, "boards"))
