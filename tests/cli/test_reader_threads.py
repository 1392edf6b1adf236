"""`report`, `verify` and `export` give the same bytes on any number of threads."""
import shutil
import signal

import h5py
import numpy
import pytest

import results
from side_files import Faults, as_format_1

BOARDS = 40000  # three blocks


@pytest.fixture(scope="module")
def file(module_tilestar):
    text = "".join(f"é{number},{row}\n" for number, row in enumerate(
        module_tilestar("generate", "--size", "2x3", "--count", BOARDS).column("tiles")))
    module_tilestar("solve", "-", "--size", "2x3", "--labels", "path", "--split", "50,25,25", "-o",
                    "out.h5", stdin=text)
    return module_tilestar.folder / "out.h5"


@pytest.mark.parametrize("words", ["report", "verify", "export", "export --iterations"])
def test_threads_change_no_byte(tilestar, file, words):
    one, many = (tilestar(*words.split(), file, "--threads", threads) for threads in (1, 4))
    assert one == many and one.out


def test_nor_do_they_of_an_unfinished_run(tilestar, tmp_path):
    command = ("generate", "--size", "2x3", "--count", 14000)
    tilestar(*command, "-o", "out.h5", env=Faults(tilestar).at("rename", "out.h5"),
             status=-signal.SIGKILL)
    (tmp_path / "old.h5.journal").write_bytes(as_format_1(tmp_path / "out.h5"))
    moves = tilestar(*command).column("moves")
    for name in "out.h5", "old.h5":
        for words in "report", "verify", "export":
            one, many = (tilestar(words, name, "--threads", threads) for threads in (1, 4))
            assert one == many
        assert many.column("moves") == moves
        assert "solved again, 0 faults" in tilestar("verify", name, "--resolve").out


def test_blocks_make_a_whole(tilestar, tmp_path, file):
    found = results.arrays(file)
    assert tilestar("export", file, "--threads", 4).column("moves") == results.move_strings(found)
    nodes = numpy.diff(numpy.r_[0, found["iterations/generated"].cumsum()][
        found["iterations/offsets"]])
    report = tilestar("report", file, "--threads", 4).out
    assert f"{nodes.sum()} generated" in report and f"mean {found['length'].mean():.2f}" in report
    hardest = numpy.lexsort((-found["length"], -nodes))[:5]
    assert [word for word in report.split() if "é" in word] == [f"é{row}" for row in hardest]

    tilestar("export", file, "--format", "npy", "-o", "arrays", "--threads", 4)
    found["id"] = numpy.char.decode(found["id"], "utf-8")
    for name, array in found.items():
        loaded = numpy.load(tmp_path / "arrays" / (name.replace("/", "_") + ".npy"))
        numpy.testing.assert_array_equal(loaded, array)


def test_faults_and_damage_come_in_the_order_of_the_file(tilestar, tmp_path, file):
    copy = shutil.copyfile(file, tmp_path / "out.h5")
    with h5py.File(copy, "r+") as opened:
        opened["split"][::300] = 7
        opened["status"][35000] = 9
    for threads in 1, 4:
        *faults, damage = tilestar("verify", copy, "--threads", threads, status=1).err.splitlines()
        assert [line.split()[3] for line in faults] == [f"é{row}:" for row in range(0, 30000, 300)]
        assert "/status has an impossible value for row 35000" in damage
        assert len(tilestar("export", copy, "--threads", threads, status=2).rows) == 35000
