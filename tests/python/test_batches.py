"""An epoch gives each chosen row once, well shuffled, however it is shared out."""
import multiprocessing
import sys
import tracemalloc
from types import SimpleNamespace

import numpy
import pytest
from numpy.testing import assert_array_equal

from stored_files import FIRST_RELEASE, MIXED, edited, generate, stored, without_chunk
from tilestar import Status
from tilestar.results import open

PARTS = {"train": 0, "validation": 1, "test": 2}


@pytest.fixture(scope="module")
def file(program):
    """Distinct boards, shortest first: three chunks of them, and 190,000 path rows."""
    return generate(program, "graded.h5", "--lengths", "1-28", "--per-length", 600, "--labels",
                    "first-moves,path", "--split", "80,10,10")


@pytest.fixture(scope="module")
def results(file):
    with open(file) as opened:
        yield opened


@pytest.fixture(scope="module")
def large(file, tmp_path_factory):
    """A million rows, whose lengths rise evenly and whose costs number them."""
    folder, rows = tmp_path_factory.mktemp("large"), 1_000_000
    with edited(file, folder) as copy:
        for name in list(copy):
            del copy[name]
        copy["boards"], copy["status"] = numpy.zeros((rows, 9), "u1"), numpy.zeros(rows, "u1")
        copy["length"] = (numpy.arange(rows) * 50 // rows).astype("i2")
        copy["cost"] = numpy.arange(rows, dtype=float)
    return open(folder / "edited.h5")


def whole(batches, name):
    return numpy.concatenate([batch[name] for batch in batches])


def sorted_rows(columns):
    rows = numpy.column_stack(columns)
    return rows[numpy.lexsort(rows.T)]


def assert_same(batches, others):
    assert len(batches) == len(others) > 0
    for batch, other in zip(batches, others):
        assert list(batch) == list(other)
        for name in batch:
            assert_array_equal(numpy.asarray(batch[name]), other[name], strict=True)


@pytest.mark.parametrize("path, split, workers", [
    (False, None, 1), (False, "train", 2), (False, "validation", 7), (False, "test", 20),
    (True, "train", 2), (True, "test", 1)])
def test_an_epoch_gives_each_row_of_its_split_once(file, results, path, split, workers):
    names = ["boards", "length", *(["source", "move"] if path else ["moves", "first_moves"])]
    shares = [results.batches(100, split, path=path, columns=names, worker=worker, workers=workers,
                              buffer=8192) for worker in range(workers)]
    lists = [list(share) for share in shares]
    assert [len(share) for share in shares] == [len(batches) for batches in lists]
    assert max(map(len, lists)) - min(map(len, lists)) <= 1
    batches = sum(lists, [])
    assert sum(len(batch["length"]) != 100 for batch in batches) <= 1
    chosen = stored(file, "split", path) == PARTS[split] if split else slice(None)
    assert_array_equal(sorted_rows([whole(batches, name) for name in names]),
                       sorted_rows([stored(file, name, path)[chosen] for name in names]))


@pytest.mark.parametrize("size", [1000, 8192, 10**7])
def test_without_shuffling_rows_keep_their_order(file, results, size):
    assert_array_equal(whole(results.batches(size, shuffle=False, path=True), "boards"),
                       stored(file, "boards", True))


def test_the_seed_and_the_epoch_choose_the_order(results):
    assert_same(list(results.batches(999, seed=3, epoch=1)),
                list(results.batches(999, seed=3, epoch=1)))
    orders = {whole(results.batches(999, seed=seed, epoch=epoch), "boards").tobytes()
              for seed in range(3) for epoch in range(3)}
    assert len(orders) == 9


def test_the_order_does_not_depend_on_the_columns(results):
    assert_array_equal(whole(results.batches(999, columns="length", buffer=1), "length"),
                       whole(results.batches(999, buffer=1), "length"))


def test_drop_last_gives_every_worker_as_many_full_batches(results):
    for workers in 1, 3, 4:
        for worker in range(workers):
            batches = results.batches(1000, drop_last=True, worker=worker, workers=workers)
            assert [len(batch["length"]) for batch in batches] == (
                [1000] * (len(results) // 1000 // workers))
    assert list(results.batches(len(results) + 1, drop_last=True)) == []


def spread(batches, lengths):
    """How far the batches' mean lengths stray from the file's; 1 for a perfect shuffle."""
    errors = [(batch["length"].mean() - lengths.mean()) * len(batch["length"])**0.5
              for batch in batches]
    return numpy.mean(numpy.square(errors))**0.5 / lengths.std()


def test_each_worker_gets_a_fair_sample_of_a_small_sorted_file(file, results):
    lengths = stored(file, "length")
    assert spread(results.batches(32, shuffle=False), lengths) > 5
    for worker in range(4):
        assert spread(results.batches(32, worker=worker, workers=4), lengths) < 1.3


def test_a_sorted_file_far_larger_than_the_buffer_is_well_mixed(large):
    batches = list(large.batches(1024, columns=["length", "cost"], buffer=100_000))
    assert spread(batches, stored(large.filename, "length")) < 1.4
    assert_array_equal(numpy.sort(whole(batches, "cost")), numpy.arange(len(large)))


def test_each_epoch_brings_other_chunks_together(large):
    first, second = (set(next(iter(large.batches(1024, columns="cost", buffer=100_000,
                                                 epoch=epoch)))["cost"] // 4096)
                     for epoch in range(2))
    assert len(first) > 20 and len(first & second) < len(first) / 2


def test_the_rows_of_a_solution_are_scattered(results):
    distinct = [len(set(batch["source"])) for batch in results.batches(
        256, path=True, columns="source", drop_last=True)]
    assert numpy.mean(distinct) > 250


def test_memory_follows_the_buffer_and_not_the_file(large):
    tracemalloc.start()
    try:
        rows = sum(len(batch["length"]) for batch in large.batches(4096, buffer=32768))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert rows == len(large) and peak < 2 * rows  # a row has 11 bytes


def test_default_columns_are_what_a_trainer_needs(results):
    assert list(next(iter(results.batches(1)))) == ["boards", "length", "first_moves"]
    assert results.batches(1, path=True).columns == ("boards", "length", "move")
    assert open(FIRST_RELEASE / "costs.h5").batches(1, status=list(Status)).columns == (
        "boards", "length", "cost", "status")


def test_rows_that_are_not_solved_never_come_unasked():
    with pytest.raises(ValueError, match=r"\(1 unsolvable, 1 limit\).*status='solved'"):
        open(MIXED).batches(4)
    with pytest.raises(ValueError, match=r"\(3 bounded\)"):
        open(FIRST_RELEASE / "beam.h5").batches(4)
    assert sorted(whole(open(MIXED).batches(4, "validation"), "length")) == [0, 2]


@pytest.mark.parametrize("options, ids", [
    ({"status": "solved", "columns": "id"}, ["easy", "=goal"]),
    ({"status": ["unsolvable", "limit"], "columns": "id"}, ["impaïr", "hard"]),
    ({"status": "any", "columns": "id"}, ["easy", "=goal", "impaïr", "hard"]),
    ({"columns": ["id", "status"]}, ["easy", "=goal", "impaïr", "hard"]),
    ({"status": "bounded", "columns": "id"}, [])])
def test_status_chooses_rows(options, ids):
    batches = open(MIXED).batches(1, shuffle=False, **options)
    assert [batch["id"].item() for batch in batches] == ids and len(batches) == len(ids)


def test_a_split_that_the_file_lacks_is_refused(program):
    with pytest.raises(ValueError, match="has no split.*--split"):
        open(FIRST_RELEASE / "costs.h5").batches(1, "train")
    with pytest.raises(ValueError, match="no path rows"):
        open(FIRST_RELEASE / "costs.h5").batches(1, path=True)
    with pytest.raises(ValueError, match="no validation part.*90,0,10"):
        open(generate(program, "two.h5", "--count", 9, "--split", "90,0,10")).batches(
            1, "validation")


def test_old_path_rows_are_split_only_after_the_remedy(program):
    old = open(MIXED)
    assert sorted(whole(old.batches(9, path=True), "length")) == [1, 2]
    with pytest.raises(ValueError, match="tilestar merge .*labelled.h5 -o new.h5"):
        old.batches(9, "validation", path=True)
    program("merge", MIXED, "-o", "new.h5")
    assert 2 in whole(open(program.folder / "new.h5").batches(9, "validation", path=True), "length")


@pytest.mark.parametrize("options, message", [
    ({"size": 0}, "size must be at least 1"), ({"size": 2.5}, "size must be an integer"),
    ({"split": "val"}, "one of train, validation, test"), ({"seed": -1}, "seed must be"),
    ({"columns": ["boards", "tiles"]}, "no column 'tiles'"), ({"columns": []}, "columns is empty"),
    ({"status": "optimal"}, "status must be"), ({"status": "limit", "path": True}, "only solved"),
    ({"worker": 1}, "give both"), ({"worker": 2, "workers": 2}, "must be below 2")])
def test_wrong_arguments_are_refused_at_the_call(results, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        results.batches(**{"size": 8, **options})


@pytest.mark.parametrize("array", ["boards", "length", "split", "status"])
def test_a_missing_chunk_ends_the_epoch(file, tmp_path, array):
    with pytest.raises(OSError, match=f"/{array} is missing"):
        list(open(without_chunk(file, tmp_path, array, 1)).batches(100, "train"))


def test_batches_outlive_their_results(file):
    with open(file) as results:
        batches = results.batches(1000)
    assert len(whole(batches, "length")) == len(stored(file, "length"))


def send_batches(batches, queue):
    queue.put(list(batches))


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes_take_turns_at_the_same_batches(results, method):
    options = {"size": 500, "split": "train", "buffer": 4096}
    underway = iter(results.batches(**options))
    expected = [next(underway)]
    context = multiprocessing.get_context(method)
    queues = [context.Queue() for _ in range(2)]
    children = [context.Process(target=send_batches, args=(
        results.batches(**options, worker=worker, workers=2), queues[worker]))
        for worker in range(2)]
    for child in children:
        child.start()
    expected += underway
    for worker, child in enumerate(children):
        assert_same(queues[worker].get(timeout=120), expected[worker::2])
        child.join()


def become_loader_worker(monkeypatch, worker, workers):
    monkeypatch.setitem(sys.modules, "torch.utils.data", SimpleNamespace(
        get_worker_info=lambda: SimpleNamespace(id=worker, num_workers=workers)))


def test_a_loaders_workers_divide_the_batches_once(results, monkeypatch):
    expected = list(results.batches(500))
    of_rank = results.batches(500, worker=1, workers=2)
    become_loader_worker(monkeypatch, 2, 3)
    assert_same(list(results.batches(500)), expected[2::3])
    assert_same(list(of_rank), expected[1::2][2::3])
    assert_same(list(results.batches(500, worker=2, workers=3)), expected[2::3])
    assert_same(list(results.batches(500, worker=5, workers=6)), expected[5::6])


@pytest.mark.parametrize("ranks", [1, 2, 3, 4])
def test_a_share_that_ignores_the_loaders_workers_is_refused(results, monkeypatch, ranks):
    become_loader_worker(monkeypatch, 1, 2)
    with pytest.raises(ValueError, match="would repeat rows"):
        results.batches(500, worker=0, workers=ranks)


@pytest.mark.parametrize("workers, method", [(0, None), (2, "fork"), (2, "spawn")])
def test_a_data_loader_gives_the_same_batches(results, workers, method):
    data = pytest.importorskip("torch.utils.data", reason="PyTorch is not installed")
    batches = results.batches(500, "train")
    loader = data.DataLoader(batches, batch_size=None, num_workers=workers,
                             multiprocessing_context=method)
    assert len(loader) == len(batches)
    assert_same(list(loader), list(batches))
