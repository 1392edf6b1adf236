"""Exports and reports."""
import csv
import io
import json
import os
import shutil
import signal
import subprocess
from collections import Counter

import numpy
import pytest

import hard
import puzzle
import results
from program import ROOT, SMALL_TABLES, wait_until

IDS = [
    "plain", "=1+1", "@me", "-2", "+x", 'say "hi", twice', "tab\there", "two\nlines", "naïve 数",
    "007", "a\\b", "\x1b[2J"
]


@pytest.fixture(scope="module")
def solved(module_tilestar):
    boards = [*hard.random_boards(len(IDS) - 2), hard.GOAL, (2, 1, *hard.GOAL[2:])]
    text = "".join(json.dumps({"id": id, "board": board}) + "\n" for id, board in zip(IDS, boards))
    module_tilestar("solve", "-", *SMALL_TABLES, "--labels", "first-moves,path", "--split",
                    "40,30,30", "-o", "out.h5", stdin=text)
    return module_tilestar.folder / "out.h5"


def read_back(text, format):
    if format == "jsonl":
        return [json.loads(line) for line in text.splitlines()]
    return list(
        csv.DictReader(io.StringIO(text, newline=""), delimiter="," if format == "csv" else "\t"))


@pytest.mark.parametrize("format", ["tsv", "csv", "jsonl"])
def test_a_table_reads_back_equal(tilestar, tmp_path, solved, format):
    found = results.arrays(solved)
    text = tilestar("export", solved, "--format", format).out
    rows, is_json = read_back(text, format), format == "jsonl"
    assert [row["id"] for row in rows] == [("'" if id[0] in "=@-+" and not is_json else "") + id
                                           for id in IDS]
    assert [row["status"]
            for row in rows] == [results.STATUSES[status] for status in found["status"]]
    assert [row["moves"] or "" for row in rows] == results.move_strings(found)
    assert [-1 if row["length"] in ("", None) else int(row["length"])
            for row in rows] == found["length"].tolist()
    assert [row["tiles"] if is_json else list(puzzle.parse(row["tiles"]))
            for row in rows] == found["boards"].tolist()
    assert [sum(1 << "ULRD".index(move) for move in row["first_moves"] or "")
            for row in rows] == found["labels/first_moves"].tolist()
    assert [["train", "validation", "test"].index(row["split"])
            for row in rows] == found["split"].tolist()

    iterations = read_back(
        tilestar("export", solved, "--format", format, "--iterations").out, format)
    for name in "bound", "expanded", "generated", "complete":
        assert [int(row[name]) for row in iterations] == found["iterations/" + name].tolist()

    tilestar("export", solved, "-o", "out." + format)
    assert (tmp_path / ("out." + format)).read_bytes().decode() == text
    assert "--force" in tilestar("export", solved, "-o", "out." + format, status=2).err
    summary = tilestar("verify", "out." + format, *SMALL_TABLES).err
    assert f"optimal: {len(IDS)} of {len(IDS)} " in summary


def test_arrays_read_back_equal(tilestar, tmp_path, solved):
    tilestar("export", solved, "--format", "npy", "-o", "arrays")
    found = results.arrays(solved)
    assert len(list((tmp_path / "arrays").iterdir())) == len(found)
    assert numpy.load(tmp_path / "arrays" / "id.npy").tolist() == IDS
    for name in found.keys() - {"id"}:
        loaded = numpy.load(tmp_path / "arrays" / (name.replace("/", "_") + ".npy"))
        numpy.testing.assert_array_equal(loaded, found[name], strict=True)


def test_several_files_make_one_export(tilestar, tmp_path):
    command = ("generate", "--size", "3x3", "--count", 5000, "--labels", "path")
    tilestar(*command, "-o", "whole.h5")
    for shard in range(2):
        tilestar(*command, "--shard", f"{shard}/2", "-o", f"{shard}.h5")
    assert tilestar("export", "0.h5",
                    "1.h5").column("moves") == tilestar("export", "whole.h5").column("moves")
    tilestar("export", "0.h5", "1.h5", "--format", "npy", "-o", "arrays")
    for name in "moves", "iterations/offsets", "path/source":
        loaded = numpy.load(tmp_path / "arrays" / (name.replace("/", "_") + ".npy"))
        assert loaded.tolist() == results.arrays(tmp_path / "whole.h5")[name].tolist()
    tilestar("generate", "--size", "2x2", "--count", 1, "-o", "other.h5")
    refusal = tilestar("export", "0.h5", "other.h5", status=2)
    assert "--size 2x2" in refusal.err and refusal.out == ""


def test_the_report_agrees_with_the_file(tilestar, solved):
    found, text = results.arrays(solved), tilestar("report", solved).out
    lines = [line.split() for line in text.splitlines()]
    assert ["solved", "11"] in lines and ["unsolvable", "1"] in lines and "\x1b" not in text
    assert {int(line[0]): int(line[1])
            for line in lines if line and "#" in line[-1]} == Counter(found["length"][:-1].tolist())
    assert f"{found['iterations/generated'].sum()} generated" in text
    assert "Balance between ranks" in text
    assert max(map(len, text.splitlines())) <= 100


def test_blind_search_has_the_known_branching_factor(tilestar):
    tilestar("solve", tilestar.write_boards(hard.scrambles(5, 17)), "--algorithm", "iddfs", "-o",
             "out.h5")
    line = next(line for line in tilestar("report", "out.h5").out.splitlines()
                if "branching factor" in line)
    assert float(line.split()[3]) == pytest.approx(2.13, abs=0.03)  # Korf, Reid and Edelkamp, 2001


def test_a_forced_export_leaves_no_arrays_of_the_last(tilestar, tmp_path, solved):
    tilestar("export", solved, "--format", "npy", "-o", "arrays")
    tilestar("generate", "--size", "2x2", "--count", 1, "-o", "plain.h5")
    tilestar("export", "plain.h5", "--format", "npy", "-o", "arrays", "--force")
    assert len(list((tmp_path / "arrays").iterdir())) == len(results.arrays(tmp_path / "plain.h5"))


@pytest.mark.parametrize("format", ["csv", "npy"])
def test_omitted_iterations_cannot_be_exported(tilestar, tmp_path, format):
    tilestar("generate", "--size", "2x2", "--count", 1, "--omit", "iterations", "-o", "out.h5")
    refusal = tilestar("export", "out.h5", "--iterations", "--format", format, "-o", "it", status=2)
    assert "--omit iterations" in refusal.err and not (tmp_path / "it").exists()


def test_runs_with_ids_of_any_width_go_together(tilestar, tmp_path):
    files = {"none.h5": "1 2 0 3", "short.h5": "a,1 2 0 3", "long.h5": "longer,1 2 0 3"}
    for name, row in files.items():
        tilestar("solve", "-", "-o", name, stdin=row)
    tilestar("export", *files, "--format", "npy", "-o", "arrays")
    assert numpy.load(tmp_path / "arrays" / "id.npy").tolist() == ["", "a", "longer"]
    assert "Boards      3\n" in tilestar("report", *files).out


def test_results_are_written_and_read_where_flock_is_refused(tilestar, tmp_path, solved):
    mock = tmp_path / "refuse_flock.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", mock, ROOT / "tests/cli/refuse_flock.c"],
                   check=True)
    env = {"LD_PRELOAD": str(mock),
           "ASAN_OPTIONS": tilestar.environment()["ASAN_OPTIONS"] + ":verify_asan_link_order=0"}
    assert ": sound;" in tilestar("verify", solved, env=env).out
    tilestar("merge", solved, "-o", "new.h5", env={**env, "HDF5_USE_FILE_LOCKING": "TRUE"})
    assert results.one_answer(tmp_path / "new.h5") == results.one_answer(solved)


@pytest.mark.parametrize("words", [
    "g.parquet", "g.json", "g.npz", "g.npy", "g.csv.gz", "G.XLSX", "g.h5", "g.csv --format tsv",
    "g.json --format jsonl", "g.tsv --format npy", "g.txt --format npy", "g.npz --format npy"
])
def test_an_export_is_never_misnamed(tilestar, tmp_path, solved, words):
    refusal = tilestar("export", solved, "-o", *words.split(), status=2)
    assert f"the name {words.split()[0]} says" in refusal.err and not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["g.parquet", "g.json", "g.npz", "g.txt", "g.h5.gz"])
def test_results_are_never_misnamed(tilestar, tmp_path, solved, name):
    for command in (("solve", "--board", "1 2 0 3"), ("generate", "--size", "2x2", "--count", 1),
                    ("merge", solved)):
        assert "writes HDF5" in tilestar(*command, "-o", name, status=2).err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("words, format", [("g.ndjson", "jsonl"), ("G.CSV", "csv"), ("g", "tsv"),
                                           ("run.v2", "tsv"), ("g.txt --format csv", "csv")])
def test_a_name_chooses_the_format_or_leaves_it_open(tilestar, tmp_path, solved, words, format):
    tilestar("export", solved, "-o", *words.split())
    written = (tmp_path / words.split()[0]).read_bytes().decode()
    assert written == tilestar("export", solved, "--format", format).out


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("words", [
    "un -o un", "un -o ./un.journal", "un.journal -o un", "un -o un.trials", "un -o un.part",
    "un -o un.lock", "un -o un.store", "un --format npy -o un/", "un --format npy -o un/deep",
    "un --format npy -o un.part", "done -o un", "done -o un.journal", "done -o done.journal",
    "done --format npy -o done.journal", "done -o done", "length.npy --format npy -o ."
])
def test_an_export_harms_no_run_even_by_force(tilestar, tmp_path, solved, words):
    shutil.copy(ROOT / "tests/fixtures/format-1/unfinished.h5.journal", tmp_path / "un.journal")
    for name in "done", "length.npy":
        shutil.copy(solved, tmp_path / name)
    before = contents(tmp_path)
    assert "name another output" in tilestar("export", *words.split(), "--force", status=2).err
    assert contents(tmp_path) == before


def test_results_replace_no_input_or_side_file_even_by_force(tilestar, tmp_path, solved):
    (tmp_path / "costs").write_text("1,2,3")
    tilestar.write_boards([(1, 2, 0, 3)], "boards")
    before = contents(tmp_path)
    tilestar("solve", "boards", "--tile-costs", "@costs", "-o", "costs", "--force", status=2)
    tilestar("merge", solved, "-o", "other.h5.journal", "--force", status=2)
    with open(tmp_path / "boards") as boards:
        tilestar.finish(tilestar.start("solve", "-", "-o", "boards", "--force", stdin=boards), 2)
    assert contents(tmp_path) == before


@pytest.fixture(scope="module")
def long_export(module_tilestar):
    """The start of a command that writes for long enough to be caught at it."""
    module_tilestar("generate", "--size", "2x3", "--count", 20000, "-o", "many.h5")
    return "export", *[module_tilestar.folder / "many.h5"] * 40


def paused_while_writing(tilestar, *command, **options):
    process = tilestar.start(*command, **options)
    wait_until(lambda: any(tilestar.folder.rglob("*.part-*")) or process.poll() is not None)
    process.send_signal(signal.SIGSTOP)
    return process


def test_two_exports_do_not_share_a_folder(tilestar, tmp_path, solved, long_export):
    first = paused_while_writing(tilestar, *long_export, "--format", "npy", "-o", "arrays")
    (tmp_path / "link").symlink_to("arrays")
    second = tilestar("export", solved, "--format", "npy", "-o", "link/", "--force", status=None)
    first.send_signal(signal.SIGCONT)
    assert second.status == 2 and "another job is writing" in second.err
    tilestar.finish(first)
    assert len(numpy.load(tmp_path / "arrays" / "length.npy")) == 800000
    assert len(list((tmp_path / "arrays").iterdir())) == len(results.arrays(long_export[1]))


@pytest.mark.parametrize("format, name", [("npy", "SIGTERM"), ("csv", "SIGTERM"), ("csv", "SIGINT"),
                                          ("csv", "SIGHUP"), ("csv", "SIGUSR2")])
def test_a_stopped_export_leaves_nothing(tilestar, tmp_path, long_export, format, name):
    number = signal.Signals[name]
    process = paused_while_writing(tilestar, *long_export, "--format", format, "-o", "out",
                                   preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    process.send_signal(number)
    process.send_signal(signal.SIGCONT)
    tilestar.finish(process, 75)
    assert not list(tmp_path.iterdir())


def test_the_next_export_removes_what_a_killed_one_left(tilestar, tmp_path, solved, long_export):
    process = paused_while_writing(tilestar, *long_export, "--format", "npy", "-o", "arrays")
    process.kill()
    tilestar.finish(process, None)
    tilestar("export", solved, "--iterations", "--format", "npy", "-o", "arrays")
    assert {path.name.split("_")[0] for path in (tmp_path / "arrays").iterdir()} == {"iterations"}


def test_an_export_outlives_the_reader_of_its_messages(tilestar, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    tilestar("export", ROOT / "tests/fixtures/format-1/unfinished.h5", "-o", "out.csv",
             stderr=writer)
    os.close(writer)
    assert [path.name for path in tmp_path.iterdir()] == ["out.csv"]
