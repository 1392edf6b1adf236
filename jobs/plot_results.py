#!/usr/bin/env python3
"""Draws what `tilestar report` prints, from finished results files."""
import argparse
from typing import Any

import h5py
import numpy
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

STATUSES = ["solved", "bounded", "unsolvable", "limit"]
MOST_ITERATIONS = 24
HARDEST = 5


def gather(files: list[h5py.File], name: str) -> numpy.ndarray:
    return numpy.concatenate([file[name][()] for file in files])


def draw_lengths(axes: Any, lengths: numpy.ndarray) -> None:
    lengths = lengths[lengths >= 0]
    axes.bar(*numpy.unique(lengths, return_counts=True))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(title=f"Lengths (mean {lengths.mean():.2f})" if len(lengths) else "No solutions",
             xlabel="moves", ylabel="boards")


def draw_iterations(axes: Any, counts: numpy.ndarray, generated: numpy.ndarray,
                    complete: numpy.ndarray) -> None:
    number = numpy.arange(len(generated)) - numpy.repeat(counts.cumsum() - counts, counts)
    row = numpy.minimum(number, MOST_ITERATIONS - 1)
    means = numpy.bincount(row, generated) / numpy.bincount(row)
    axes.semilogy(numpy.arange(len(means)) + 1, numpy.maximum(means, 1), "o-")
    later = numpy.flatnonzero((number > 0) & (complete == 1))
    before = generated[later - 1].sum()
    growth = f" (branching factor {generated[later].sum() / before:.2f})" if before else ""
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(title="Iterations" + growth, xlabel="iteration", ylabel="mean nodes generated")


def draw_hardest(axes: Any, files: list[h5py.File], counts: numpy.ndarray,
                 generated: numpy.ndarray) -> None:
    nodes = numpy.bincount(numpy.repeat(numpy.arange(len(counts)), counts), generated, len(counts))
    numbers = numpy.concatenate(
        [file.attrs["first_board"] + 1 + numpy.arange(len(file["length"])) for file in files])
    ids = gather(files, "id") if all("id" in file for file in files) else None
    hardest = numpy.argsort(nodes)[-HARDEST:]
    names = [ids[at].decode()[:20] if ids is not None and ids[at] else str(numbers[at])
             for at in hardest]
    axes.barh(range(len(hardest)), nodes[hardest])
    axes.set_yticks(range(len(hardest)), ["".join(filter(str.isprintable, name)) for name in names],
                    parse_math=False)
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
    by_status = numpy.bincount(gather(files, "status"), minlength=len(STATUSES))
    figure.suptitle(f"{files[0].attrs['rows']}x{files[0].attrs['columns']}: " + ", ".join(
        f"{count:,} {name}" for name, count in zip(STATUSES, by_status) if count))
    draw_lengths(lengths, gather(files, "length"))
    draw_balance(balance, gather(files, "ranks/busy_seconds"), gather(files, "ranks/idle_seconds"))
    if all("iterations" in file for file in files):
        counts = numpy.concatenate([numpy.diff(file["iterations/offsets"]) for file in files])
        generated = gather(files, "iterations/generated")
        draw_iterations(iterations, counts, generated, gather(files, "iterations/complete"))
        draw_hardest(hardest, files, counts, generated)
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
