#!/usr/bin/env python3
"""Draws what `tilestar report` prints, from finished results files."""
import argparse
from typing import Any, Iterator

import h5py
import numpy
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

STATUSES = ["solved", "bounded", "unsolvable", "limit"]
MOST_ITERATIONS = 24
HARDEST = 5
LONGEST_SOLUTION = 2**15 - 1
BLOCK_ROWS = 1 << 16


def read(array: h5py.Dataset, first: int, end: int) -> numpy.ndarray:
    """Those rows. HDF5 reads a missing chunk as zeros, unless it is asked for the chunk itself."""
    if array.chunks:
        for row in range(first - first % array.chunks[0], end, array.chunks[0]):
            try:
                array.id.read_direct_chunk((row, ))
            except (OSError, RuntimeError):
                raise OSError(f"{array.file.filename} is damaged: {array.name} lacks a chunk")
    return numpy.asarray(array[first:end])


def blocks(first: int, end: int) -> Iterator[tuple[int, int]]:
    return ((start, min(start + BLOCK_ROWS, end)) for start in range(first, end, BLOCK_ROWS))


def count_values(files: list[h5py.File], name: str, size: int) -> numpy.ndarray:
    """How often each value from 0 up to `size` occurs."""
    counts = numpy.zeros(size, numpy.int64)
    for file in files:
        for block in blocks(0, len(file[name])):
            values = read(file[name], *block)
            counts += numpy.bincount(values[values >= 0], minlength=size)[:size]
    return counts


def gather(files: list[h5py.File], name: str) -> numpy.ndarray:
    return numpy.concatenate([read(file[name], 0, len(file[name])) for file in files])


class Iterations:
    """Sums over the iterations of any number of boards, in fixed memory."""

    def __init__(self) -> None:
        # By number, of the complete ones alone: one that met the goal or a limit was cut short.
        self.counts = numpy.zeros(MOST_ITERATIONS)
        self.generated = numpy.zeros(MOST_ITERATIONS)
        self.after = self.before = 0.0  # their nodes, and those of the iterations before them
        self.hardest: list[tuple[float, str]] = []  # nodes and name, the hardest last
        self.beams: dict[int, numpy.ndarray] = {}  # width -> complete beams, and their best costs

    def add_beams(self, widths: numpy.ndarray, complete: numpy.ndarray,
                  costs: numpy.ndarray) -> None:
        for width in numpy.unique(widths[complete & (widths > 0)]).tolist():
            chosen = costs[complete & (widths == width)]
            self.beams[width] = self.beams.get(width, 0) + numpy.array([len(chosen), chosen.sum()])

    def add_boards(self, file: h5py.File, first: int, end: int) -> None:
        offsets = read(file["iterations/offsets"], first, end + 1)
        nodes, previous = numpy.zeros(end - first), 0
        beams = numpy.zeros(end - first, numpy.int64)
        for block in blocks(offsets[0], offsets[-1]):
            generated = read(file["iterations/generated"], *block).astype(float)
            complete = read(file["iterations/complete"], *block) == 1
            rows = numpy.arange(*block)
            boards = numpy.searchsorted(offsets, rows, side="right") - 1
            if "iterations/width" in file:
                widths = read(file["iterations/width"], *block)
                self.add_beams(widths, complete, read(file["iterations/bound"], *block))
                beams += numpy.bincount(boards[widths > 0], minlength=len(beams))
                complete &= widths == 0
            # A board's beams come before its iterations.
            numbers = numpy.clip(rows - offsets[boards] - beams[boards], 0, MOST_ITERATIONS - 1)
            nodes += numpy.bincount(boards, generated, len(nodes))
            self.counts += numpy.bincount(numbers, complete, MOST_ITERATIONS)
            self.generated += numpy.bincount(numbers, generated * complete, MOST_ITERATIONS)
            later = complete & (numbers > 0)
            self.after += generated[later].sum()
            self.before += numpy.insert(generated[:-1], 0, previous)[later].sum()
            previous = generated[-1]
        ids = read(file["id"], first, end) if "id" in file else None
        for at in numpy.argsort(nodes)[-HARDEST:]:
            number = file.attrs["first_board"] + first + at + 1
            name = ids[at].decode()[:20] if ids is not None and ids[at] else str(number)
            self.hardest.append((nodes[at], "".join(filter(str.isprintable, name))))
        self.hardest = sorted(self.hardest)[-HARDEST:]


def draw_lengths(axes: Any, by_length: numpy.ndarray) -> None:
    lengths = numpy.flatnonzero(by_length)
    counts = by_length[lengths]
    axes.bar(lengths, counts)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(title=f"Lengths (mean {numpy.average(lengths, weights=counts):.2f})"
             if len(lengths) else "No solutions", xlabel="moves", ylabel="boards")


def draw_iterations(axes: Any, sums: Iterations) -> None:
    rows = numpy.flatnonzero(sums.counts)
    axes.plot(rows + 1, numpy.maximum(sums.generated[rows] / sums.counts[rows], 1), "o-")
    growth = f" (branching factor {sums.after / sums.before:.2f})" if sums.before else ""
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(title="Complete iterations" + growth, xlabel="iteration",
             ylabel="mean nodes generated", yscale="log" if len(rows) else "linear")


def draw_beams(axes: Any, beams: dict[int, numpy.ndarray]) -> None:
    widths = sorted(beams)
    axes.plot(widths, [beams[width][1] / beams[width][0] for width in widths], "o-")
    axes.set(title="Complete beams", xlabel="width", ylabel="mean best cost", xscale="log")


def draw_hardest(axes: Any, hardest: list[tuple[float, str]]) -> None:
    axes.barh(range(len(hardest)), [nodes for nodes, _ in hardest])
    axes.set_yticks(range(len(hardest)), [name for _, name in hardest], parse_math=False)
    axes.set(title="Hardest boards", xlabel="nodes generated", ylabel="id")


def draw_balance(axes: Any, busy: numpy.ndarray, idle: numpy.ndarray) -> None:
    axes.bar(range(len(busy)), busy, label="busy")
    axes.bar(range(len(busy)), idle, bottom=busy, label="idle")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.margins(y=0.2)
    axes.set(title="Balance between ranks", xlabel="rank, attempt after attempt",
             ylabel="thread seconds")
    axes.legend(ncols=2, loc="upper right")


def draw(files: list[h5py.File]) -> Figure:
    figure = Figure(figsize=(11, 7), layout="constrained")
    (lengths, iterations), (hardest, balance) = figure.subplots(2, 2)
    by_status = count_values(files, "status", len(STATUSES))
    figure.suptitle(f"{files[0].attrs['rows']}x{files[0].attrs['columns']}: " + ", ".join(
        f"{count:,} {name}" for name, count in zip(STATUSES, by_status) if count))
    draw_lengths(lengths, count_values(files, "length", LONGEST_SOLUTION + 1))
    draw_balance(balance, gather(files, "ranks/busy_seconds"), gather(files, "ranks/idle_seconds"))
    if all("iterations" in file for file in files):
        sums = Iterations()
        for file in files:
            for block in blocks(0, len(file["length"])):
                sums.add_boards(file, *block)
        if sums.beams and not sums.counts.any():
            draw_beams(iterations, sums.beams)
        else:
            draw_iterations(iterations, sums)
        draw_hardest(hardest, sums.hardest)
    else:
        iterations.remove()
        hardest.remove()
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", metavar="FILE.h5")
    parser.add_argument("-o", "--output", default="results.png", help="default: results.png")
    arguments = parser.parse_args()
    try:
        draw([h5py.File(path, "r") for path in arguments.files]).savefig(arguments.output)
    except (OSError, KeyError) as failure:
        parser.exit(2, f"{parser.prog}: {failure}\n")


if __name__ == "__main__":
    main()
