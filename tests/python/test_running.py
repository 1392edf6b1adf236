"""The package among threads, signals and processes."""
import multiprocessing
import os
import pickle
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import hard
import puzzle
import tilestar

ENDLESS = puzzle.parse(hard.ENDLESS)
NEAR = [*range(1, 14), 0, 14, 15]  # two moves
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


def slow_solver(**options):
    return tilestar.Solver(algorithm="idastar", heuristic="manhattan", threads=2, **options)


def await_search():
    """Python's own threads cannot use so much time while this one is waiting."""
    began = time.process_time()
    while time.process_time() < began + .2:
        time.sleep(.01)


# The signal comes from a thread, which runs only if the call has released the GIL.
@pytest.mark.parametrize("call", [
    lambda solver: solver.solve(ENDLESS),
    lambda solver: tilestar.generate(10**6, walk=30000),
    lambda solver: tilestar.generate(lengths=79, per_length=1, heuristic="manhattan"),
])
def test_ctrl_c_ends_a_call_and_the_solver_goes_on(call):
    solver = slow_solver()
    threading.Thread(target=lambda: (await_search(), os.kill(os.getpid(), signal.SIGINT))).start()
    with pytest.raises(KeyboardInterrupt):
        call(solver)
    assert solver.solve(NEAR).length == [2]


def test_another_thread_cancels_one_call():
    solver = slow_solver()
    solver.cancel()
    with ThreadPoolExecutor(1) as pool:
        busy = pool.submit(solver.solve, ENDLESS)
        await_search()
        solver.cancel()
    assert "stopped early" in str(busy.exception()) and solver.solve(NEAR).length == [2]


def test_a_signal_handler_closes_the_solver():
    solver = slow_solver()
    previous = signal.signal(signal.SIGUSR1, lambda *_: solver.close())
    threading.Thread(target=lambda: (await_search(), os.kill(os.getpid(), signal.SIGUSR1))).start()
    with pytest.raises(RuntimeError, match="stopped early"):
        solver.solve(ENDLESS)
    signal.signal(signal.SIGUSR1, previous)
    with pytest.raises(ValueError, match="closed"):
        solver.solve(NEAR)


def test_a_build_shows_progress_and_heeds_ctrl_c(tmp_path, capsys):
    tasks = []

    def interrupt(task, share_done):
        tasks.append((task.split()[:2], 0 <= share_done <= 1))
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        tilestar.Solver(memory="500M", tables=tmp_path, progress=interrupt)
    assert tasks == [(["building", "table"], True)] and capsys.readouterr().err == ""
    assert not [path for path in tmp_path.iterdir() if path.stat().st_size]


def test_progress_goes_to_standard_error_by_default(tmp_path, monkeypatch):

    class Screen:

        def write(self, text):
            raise InterruptedError(text)

    monkeypatch.setattr("sys.stderr", Screen())
    with pytest.raises(InterruptedError, match=r"^tilestar: building table 4x4\S+: \d+%$"):
        tilestar.Solver(memory="500M", tables=tmp_path)


def test_a_failure_has_the_librarys_message(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ValueError, match=str(tmp_path / "file" / "tables")):
        tilestar.Solver("3x3", tables=tmp_path / "file" / "tables")


@pytest.fixture(scope="module")
def batches():
    """Boards, with their lengths by breadth-first search."""
    distances = list(puzzle.distances(puzzle.blank_last((2, 4)), (2, 4)).items())
    return [tuple(map(list, zip(*distances[first::8]))) for first in range(8)]


def is_solved_right(solver, boards, lengths):
    return solver.solve(boards).length.tolist() == lengths


def test_threads_share_a_solver(batches):
    solver = tilestar.Solver("2x4", threads=2)
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda batch: is_solved_right(solver, *batch), batches))


def exit_with_verdict(solver, boards, lengths):
    raise SystemExit(not is_solved_right(solver, boards, lengths))


def run_workers(method, solver, batches):
    workers = [multiprocessing.get_context(method).Process(target=exit_with_verdict,
                                                           args=(solver, *batch), daemon=True)
               for batch in batches]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join(120)
    return [worker.exitcode for worker in workers]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_use_their_parents_solver(batches, method):
    solver = tilestar.Solver("2x4", threads=3, progress=lambda task, share_done: None)
    assert is_solved_right(solver, *batches[0])
    assert run_workers(method, solver, batches[:2]) == [0, 0]
    assert is_solved_right(solver, *batches[0])


def test_a_worker_is_forked_while_the_solver_is_busy():
    solver = slow_solver(board_time=1)
    with ThreadPoolExecutor(1) as pool:
        busy = pool.submit(solver.solve, ENDLESS)
        await_search()
        assert run_workers("fork", solver, [([NEAR], [2])]) == [0]
    assert busy.result().status == [tilestar.Status.LIMIT]


def test_a_pickled_solver_keeps_its_options_and_a_closed_one_refuses():
    goal = [0, 1, 2, 3]
    with tilestar.Solver("2x2", goal=goal, moves_of="tile", tile_costs="heavy") as solver:
        goal.reverse()
        copy = pickle.loads(pickle.dumps(solver))
    answers = copy.solve([2, 1, 0, 3])
    assert (answers.letters, answers.cost) == (["D"], [2])
    with pytest.raises(ValueError, match="closed"):
        solver.solve([2, 1, 0, 3])
