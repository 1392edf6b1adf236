"""Parquet reads back equal to the HDF5 file, with natural types in the usual libraries."""
import importlib.util
import json
import os
import shutil
import sys

import numpy
import pytest

import tilestar
from stored_files import FIRST_RELEASE, MIXED, edited, generate, stored, without_chunk
from tilestar.results import open

needs_pyarrow = pytest.mark.skipif(not importlib.util.find_spec("pyarrow"),
                                   reason="pyarrow is not installed")
NAMES = {"status": ["solved", "bounded", "unsolvable", "limit"],
         "split": ["train", "validation", "test"]}


@pytest.fixture(scope="module")
def file(program):
    return generate(program, "set.h5", "--count", 9000, "--labels", "first-moves,path", "--split",
                    "80,10,10")


@pytest.fixture
def output(tmp_path):
    return tmp_path / "set.parquet"


def read(output):
    return importlib.import_module("pyarrow.parquet").read_table(output)


def expected(file, name, path=False):
    values = stored(file, name, path).tolist()
    if name in NAMES:
        return [None if value == 255 else NAMES[name][value] for value in values]
    if name == "id":
        return [value.decode() for value in values]
    if name == "moves":
        values = [[move for move in moves if move != 255] for moves in values]
    if name in ("length", "moves", "first_moves"):
        return [value if length >= 0 else None
                for value, length in zip(values, stored(file, "length", path))]
    return [None if value != value else value for value in values]


def assert_reads_back(file, output, path=False):
    results = open(file)
    rows = results.to_parquet(output, path=path)
    table = read(output)
    assert rows == len(table)
    assert tuple(table.column_names) == (results.path_columns if path else results.columns)
    for name in table.column_names:
        assert table[name].to_pylist() == expected(file, name, path), name


def test_without_pyarrow_it_names_the_extra(output, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    monkeypatch.delitem(sys.modules, "tilestar.parquet", raising=False)
    monkeypatch.delattr(tilestar, "parquet", raising=False)
    with pytest.raises(ImportError, match=r"tilestar\[parquet\]"):
        open(MIXED).to_parquet(output)


@needs_pyarrow
@pytest.mark.parametrize("path", [False, True])
def test_it_reads_back_equal_across_row_groups(file, output, monkeypatch, path):
    monkeypatch.setattr("tilestar.parquet.GROUP_VALUES", 100_000)
    assert_reads_back(file, output, path)
    assert sys.modules["pyarrow.parquet"].read_metadata(output).num_row_groups > 2


@needs_pyarrow
@pytest.mark.parametrize("old", sorted(FIRST_RELEASE.glob("*.h5")), ids=lambda old: old.name)
def test_files_of_the_first_release_read_back_equal(old, output):
    assert_reads_back(old, output)


@needs_pyarrow
@pytest.mark.parametrize("path", [False, True])
def test_walk_lengths_and_path_masks_read_back_equal(tmp_path, output, path):
    with edited(MIXED, tmp_path) as copy:
        copy["walk_length"] = numpy.int16([4, 0, 9, 99])
        copy["path/first_moves"] = numpy.uint8([4, 5])
    assert_reads_back(tmp_path / "edited.h5", output, path)


@needs_pyarrow
def test_it_writes_some_rows_and_columns(file, output):
    open(file).to_parquet(output, "test", columns=["moves", "boards"])
    rows = numpy.flatnonzero(stored(file, "split") == 2)
    assert read(output).to_pydict() == {
        name: [values[row] for row in rows]
        for name in ("moves", "boards") for values in [expected(file, name)]}


@needs_pyarrow
def test_rows_that_are_not_solved_need_their_status(output):
    with pytest.raises(ValueError, match="status='solved'"):
        open(MIXED).to_parquet(output, columns=["boards", "length"])
    assert open(MIXED).to_parquet(output, columns="length", status="solved") == 2
    assert read(output).to_pydict() == {"length": [2, 0]}


@needs_pyarrow
def test_no_rows_make_a_file_with_the_columns(output):
    assert open(MIXED).to_parquet(output, status="bounded") == 0
    assert len(read(output)) == 0 and "moves" in read(output).column_names


@needs_pyarrow
def test_the_metadata_holds_the_puzzle_and_the_notation(output):
    open(FIRST_RELEASE / "costs.h5").to_parquet(output)
    assert json.loads(read(output).schema.metadata[b"tilestar"]).items() >= {
        "rows": 2, "columns": 4, "goal": [1, 2, 3, 4, 0, 7, 6, 5], "move_letters": "RDLU",
        "moves_of": "tile", "guarantee": 1.3}.items()


@needs_pyarrow
def test_a_failure_leaves_the_earlier_file_and_no_other(file, tmp_path, output):
    output.write_text("earlier")
    with pytest.raises(OSError, match="is missing"):
        open(without_chunk(file, tmp_path, "path/move", 10)).to_parquet(output, path=True)
    assert output.read_text() == "earlier"
    assert sorted(os.listdir(tmp_path)) == ["edited.h5", "set.parquet"]


@needs_pyarrow
def test_it_replaces_neither_results_nor_what_is_no_file(tmp_path):
    results = open(shutil.copyfile(MIXED, tmp_path / "set.h5"))
    (tmp_path / "link").symlink_to("set.h5")
    os.mkfifo(tmp_path / "pipe")
    for name in "set.h5", "link", "pipe", ".":
        with pytest.raises(ValueError, match="will not overwrite|not a regular file"):
            results.to_parquet(tmp_path / name)
    assert (tmp_path / "set.h5").read_bytes() == MIXED.read_bytes()


@pytest.fixture
def mixed(output):
    """The columns of a file with every kind of missing value, which is now in `output`."""
    open(MIXED).to_parquet(output)
    return {name: expected(MIXED, name) for name in open(MIXED).columns}


@needs_pyarrow
def test_pandas_opens_it(output, mixed):
    frame = pytest.importorskip("pandas", reason="pandas is not installed").read_parquet(output)
    assert numpy.stack(frame["boards"]).tolist() == mixed["boards"]
    assert frame["boards"][0].dtype == frame["moves"][0].dtype == numpy.uint8
    assert frame["length"].isna().tolist() == [False, False, True, True]
    for name in "id", "status", "split":
        assert frame[name].tolist() == mixed[name]


@needs_pyarrow
def test_polars_opens_it(output, mixed):
    polars = pytest.importorskip("polars", reason="Polars is not installed")
    frame = polars.read_parquet(output)
    assert frame.to_dict(as_series=False) == mixed
    assert frame.schema["boards"] == polars.Array(polars.UInt8, 16)
    assert frame.schema["moves"] == polars.List(polars.UInt8)


@needs_pyarrow
def test_hugging_face_datasets_opens_it(output, mixed, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_DATASETS_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    datasets = pytest.importorskip("datasets", reason="datasets is not installed")
    dataset = datasets.load_dataset("parquet", data_files=str(output), split="train",
                                    cache_dir=str(tmp_path / "cache"))
    assert dataset.to_dict() == mixed
    assert dataset.features["boards"].feature.dtype == "uint8"
