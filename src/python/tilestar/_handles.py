"""The lifetime of the library's tables and solver, across threads and forks."""
import contextlib
import os
import sys
import threading
import weakref
from typing import Any, Callable, Iterator

from ._library import Callback, expect, ffi, lib
from ._options import Options

Progress = Callable[[str, float], object]


def printed_progress() -> Progress:
    """A line on standard error for each tenth of a task, which suits logs and notebooks too."""
    shown = set()

    def show(task: str, share_done: float) -> None:
        step = task, int(10 * share_done)
        if step not in shown:
            shown.add(step)
            print(f"tilestar: {task}: {int(100 * share_done)}%", file=sys.stderr, flush=True)

    return show


def _release(owned: dict[str, Any]) -> None:
    lib.tilestar_solver_destroy(owned.pop("solver", ffi.NULL))
    lib.tilestar_tables_close(owned.pop("tables", ffi.NULL))


class Handles:

    def __init__(self, options: Options, threads: int, progress: Progress | None) -> None:
        self._owned: dict[str, Any] = {}
        self._threads = threads
        self._lock, self._process = threading.Lock(), os.getpid()
        self._holder: int | None = None  # the thread whose call is under way
        self._is_closed = False
        cancelled = self._cancelled = [False]  # a list, so that the callback does not keep `self`
        self._poll = Callback("int(void *)", lambda context: not cancelled[0])
        # Not at exit, when a daemon thread may still be solving.
        weakref.finalize(self, _release, self._owned).atexit = False
        self._open_tables(options, progress)

    def _open_tables(self, options: Options, progress: Progress | None) -> None:

        def report(context: Any, task: Any, share_done: float) -> int:
            if progress:
                progress(ffi.string(task).decode(), share_done)
            return 1

        callback = Callback("int(void *, const char *, double)", report)
        lib.tilestar_options_set_progress(options.handle, callback.pointer, ffi.NULL)
        tables = ffi.new("tilestar_tables **")
        try:
            result = lib.tilestar_tables_open(options.handle, self._threads, tables)
        finally:
            self._owned["tables"] = tables[0]
        callback.reraise()
        options.expect(result)

    def _recover_from_fork(self) -> None:
        """A solver that a thread of the parent was using is half-way through its call for good."""
        if self._process != os.getpid():
            if self._lock.locked():
                self._owned.pop("solver", None)
            self._lock, self._process, self._holder = threading.Lock(), os.getpid(), None

    @contextlib.contextmanager
    def solver(self) -> Iterator[Any]:
        """The C solver, for one thread at a time."""
        self._recover_from_fork()
        if self._holder == threading.get_ident():
            raise RuntimeError("a signal handler cannot use a solver whose call it has interrupted")
        with self._lock:
            try:
                self._holder, self._cancelled[0] = threading.get_ident(), False
                if self._is_closed:
                    raise ValueError("the solver is closed")
                yield self._owned.get("solver") or self._create_solver()
            finally:
                if self._is_closed:
                    _release(self._owned)
                self._holder = None

    def _create_solver(self) -> Any:
        solver = lib.tilestar_solver_create(self._owned["tables"], self._threads)
        if solver == ffi.NULL:
            raise MemoryError("out of memory")
        lib.tilestar_solver_set_poll(solver, self._poll.pointer, ffi.NULL)
        self._owned["solver"] = solver
        return solver

    def expect(self, result: int) -> None:
        """Of a call of the solver's, while it is held."""
        self._poll.reraise()
        expect(result, lib.tilestar_solver_message(self._owned["solver"]))

    def cancel(self) -> None:
        self._cancelled[0] = True

    def close(self) -> None:
        """In a signal handler, it leaves the release to the call that was interrupted."""
        self._recover_from_fork()
        self._is_closed = self._cancelled[0] = True
        if self._holder != threading.get_ident():
            with self._lock:
                _release(self._owned)
