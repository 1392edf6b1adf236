"""jobs/plot_results.py."""
import importlib.util
import subprocess
import sys
import tracemalloc

import h5py
import numpy
import pytest

import results
from program import ROOT

SCRIPT = ROOT / "jobs" / "plot_results.py"
pytestmark = pytest.mark.slow


@pytest.fixture
def script():
    specification = importlib.util.spec_from_file_location("plot_results", SCRIPT)
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    return module


@pytest.fixture(scope="module")
def file(module_tilestar):
    module_tilestar("generate", "--size", "3x3", "--count", 300, "--heuristic", "manhattan", "-o",
                    "out.h5")
    return module_tilestar.folder / "out.h5"


def test_it_draws_a_picture(tmp_path, file):
    subprocess.run([sys.executable, SCRIPT, file, "-o", tmp_path / "plot.png"], check=True)
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_the_growth_curve_is_of_complete_iterations(tilestar, script, file):
    found, complete, nodes = results.arrays(file), {}, []
    offsets = found["iterations/offsets"]
    for first, end in zip(offsets, offsets[1:]):
        nodes.append(found["iterations/generated"][first:end].sum())
        for row in range(first, end):
            if found["iterations/complete"][row]:
                complete.setdefault(row - first + 1, []).append(found["iterations/generated"][row])
    script.BLOCK_ROWS = 37  # so that blocks end inside boards
    with h5py.File(file) as opened:
        lengths, iterations, hardest, _ = script.draw([opened]).axes
    assert dict(iterations.lines[0].get_xydata().tolist()) == pytest.approx(
        {number: max(numpy.mean(counts), 1) for number, counts in complete.items()})
    factor = tilestar("report", file).out.split("branching factor: ")[1].split()[0]
    assert f"branching factor {factor})" in iterations.get_title()
    assert f"mean {found['length'].mean():.2f}" in lengths.get_title()
    assert [int(label.get_text()) for label in hardest.get_yticklabels()] == (
        numpy.argsort(nodes)[-5:] + 1).tolist()


def write_results(path, boards, written):
    """What the script reads of a file with an iteration a board, lacking the chunks of the rest."""
    with h5py.File(path, "w") as file:
        file.attrs.update(rows=4, columns=4, first_board=0)
        file["ranks/busy_seconds"] = file["ranks/idle_seconds"] = [1.0]
        file["iterations/offsets"] = numpy.arange(boards + 1)
        for name in "status", "length", "iterations/generated", "iterations/complete":
            file.create_dataset(name, boards, numpy.int16, chunks=(4096, ))[:written] = 1
    return h5py.File(path)


def test_memory_does_not_grow_with_the_boards(tmp_path, script):
    peaks = []
    for boards in 200_000, 2_000_000:
        with write_results(tmp_path / "out.h5", boards, boards) as file:
            tracemalloc.start()
            script.draw([file])
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


def test_a_missing_chunk_is_refused(tmp_path, script):
    with write_results(tmp_path / "out.h5", 5000, 4096) as file:
        with pytest.raises(OSError, match="out.h5 is damaged: /status lacks a chunk"):
            script.draw([file])


def test_beams_are_drawn_by_width(tilestar, tmp_path, script):
    tilestar("generate", "--size", "5x5", "--count", 3, "--algorithm", "beam", "--beam-width", 20,
             "-o", "beam.h5")
    found = results.arrays(tmp_path / "beam.h5")
    with h5py.File(tmp_path / "beam.h5") as file:
        widths, costs = script.draw([file]).axes[1].lines[0].get_data()
    assert list(widths) == sorted(set(found["iterations/width"]))
    assert costs[-1] == pytest.approx(found["cost"].mean())
