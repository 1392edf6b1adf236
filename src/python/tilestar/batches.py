"""An epoch of batches: its order, and each worker's share of it."""
from __future__ import annotations

import abc
import numbers
import sys
from collections.abc import Iterator
from typing import Any

import numpy

from .selection import Batch, Selection

BUFFER_ROWS = 1 << 19


def at_least(least: int, name: str, value: Any) -> int:
    if not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be an integer, not {value!r}")
    if int(value) < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")
    return int(value)


def loader_share() -> tuple[int, int]:
    """This process's place among the workers of a PyTorch DataLoader, and their number."""
    torch_data = sys.modules.get("torch.utils.data")
    info = torch_data.get_worker_info() if torch_data else None
    return (info.id, info.num_workers) if info else (0, 1)


def deal(blocks: int, most: int, random: numpy.random.RandomState) -> list[Any]:
    """Deals the blocks into groups of at most `most`, each a fair sample of the whole file.

    With g groups, every run of g blocks gives one to each. Blocks that were drawn freely would
    make some groups of a sorted file easier than others.
    """
    if not blocks:
        return []
    groups = -(-blocks // most)
    runs = -(-blocks // groups)
    # The short run is the middle one, which a sorted file's groups miss least.
    hands = numpy.insert(numpy.arange(blocks), runs // 2 * groups,
                         numpy.full(runs * groups - blocks, -1)).reshape(runs, groups)
    for run in hands:
        random.shuffle(run)
    return [hand[hand >= 0] for hand in hands.T]


class Batches:
    """What `Results.batches` returns: an iterable of dicts of arrays, with a `len()`.

    It pickles, outlives its `Results`, and gives the same batches each time it is iterated.
    """

    def __init__(self, selection: Selection, size: int, *, shuffle: bool, seed: int, epoch: int,
                 drop_last: bool, worker: int | None, workers: int | None, buffer: int):
        self._selection, self._shuffle, self._drop_last = selection, shuffle, drop_last
        self._size = at_least(1, "size", size)
        self._seed, self._epoch = at_least(0, "seed", seed), at_least(0, "epoch", epoch)
        self._buffer = at_least(1, "buffer", buffer)
        if (worker is None) != (workers is None):
            raise ValueError("give both worker= and workers=, or neither")
        self._worker = at_least(0, "worker", 0 if worker is None else worker)
        self._workers = at_least(1, "workers", 1 if workers is None else workers)
        if self._worker >= self._workers:
            raise ValueError(f"worker counts from 0, so it must be below {workers}, not {worker}")

        # A share that a loader's worker names for itself must not be divided a second time.
        loader, loaders = loader_share()
        self._is_final = workers is not None and loaders > 1
        ranks, extra = divmod(self._workers, loaders)
        if self._is_final and (extra or loader not in (self._worker % loaders,
                                                       self._worker // ranks)):
            raise ValueError(
                f"worker={worker}, workers={workers} would repeat rows in worker {loader} of a "
                f"DataLoader's {loaders}. Count its workers too, as in worker=rank * {loaders} + "
                f"{loader}, workers=ranks * {loaders}; or call batches() outside the loader")

        # A DataLoader iterates only over what it takes for an IterableDataset.
        dataset_type = getattr(sys.modules.get("torch.utils.data"), "IterableDataset", None)
        if isinstance(dataset_type, abc.ABCMeta):
            dataset_type.register(Batches)

    @property
    def columns(self) -> tuple[str, ...]:
        """The keys of each batch."""
        return self._selection.columns

    def _numbers(self) -> range:
        """Which of the epoch's batches are this worker's."""
        rows = len(self._selection)
        whole_rounds = rows // (self._size * self._workers)
        count = whole_rounds * self._workers if self._drop_last else -(-rows // self._size)
        return range(self._worker, count, self._workers)

    def __len__(self) -> int:
        """The number of batches for `worker`, before a DataLoader divides them further."""
        return len(self._numbers())

    def __iter__(self) -> Iterator[Batch]:
        # Every worker works out the same epoch and takes its turns of it. That costs each the
        # whole file's reading, and keeps their batches as well mixed and as many as can be.
        loader, loaders = (0, 1) if self._is_final else loader_share()
        mine, selection = self._numbers()[loader::loaders], self._selection
        if not mine:
            return iter(())
        if not self._shuffle:
            return selection.stream(self._size, selection.in_order(), takes=mine.__contains__)
        # Unlike Generator, RandomState promises the same numbers in every version of NumPy.
        random = numpy.random.RandomState(
            numpy.random.PCG64(numpy.random.SeedSequence(self._seed, spawn_key=(self._epoch,))))
        groups = deal(selection.blocks, -(-self._buffer // selection.block), random)
        return selection.stream(self._size, groups, random.permutation, mine.__contains__)
