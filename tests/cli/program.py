"""Runs the built program as a user would: alone, or under the MPI launcher."""
import os
import re
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("TILESTAR_PROGRAM", ROOT / "build" / "tilestar")).resolve()
TABLES = Path(os.environ.get("TILESTAR_TABLES") or ROOT / "build" / "tables").resolve()
LAUNCHER = os.environ.get("TILESTAR_LAUNCHER", "mpirun")
SMALL_TABLES = ("--memory", "500M")
LARGE_TABLES = ("--memory", "16G")
LARGE = pytest.mark.skipif("TILESTAR_LARGE_TESTS" not in os.environ,
                           reason="the table takes 11 GB to build")
SKIPPED = 77  # as tests.cmake tells CTest
PATIENCE = 900  # seconds; only ends a test that hangs

# Open MPI's settings, given as variables so that any other launcher ignores them.
LAUNCHER_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
}


def pytest_sessionfinish(session, exitstatus):
    """A file in which nothing ran is skipped, not passed."""
    counts = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if (exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
            and "passed" not in counts and ("skipped" in counts or "deselected" in counts)):
        session.exitstatus = SKIPPED


def table_rows(text):
    """A dict for each row of a tab-separated table with a header."""
    header, *rows = (line.split("\t") for line in text.rstrip("\n").split("\n"))
    return [dict(zip(header, row, strict=True)) for row in rows]


def code_blocks(page, *languages):
    """(language, code) for each block of a Markdown page that is marked with one of these."""
    return re.findall(rf"^```({'|'.join(languages)})\n(.*?)^```", page.read_text(), re.M | re.S)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return table_rows(self.out)

    def column(self, name, kind=str):
        return [kind(row[name]) for row in self.rows]


class Tilestar:
    """Runs commands in `folder`, all with one table cache."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.started = []

    def environment(self, ranks=None):
        settings = {**os.environ, **LAUNCHER_SETTINGS, "TILESTAR_TABLES": str(TABLES)}
        # clang 14's leak check can crash on its own guess of where a library's thread storage is.
        settings["ASAN_OPTIONS"] = settings.get("ASAN_OPTIONS", "") + ":intercept_tls_get_addr=0"
        if ranks:  # MPI libraries do not free what they allocate
            settings["ASAN_OPTIONS"] += ":detect_leaks=0"
        return settings

    def start(self, *arguments, ranks=None, env=None, **options):
        """Starts a command in a process group of its own; `options` go to Popen."""
        launcher = [LAUNCHER, "-n", str(ranks)] if ranks else []
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE,
                   "stderr": subprocess.PIPE, "cwd": self.folder, **options}
        process = subprocess.Popen([*launcher, PROGRAM, *map(str, arguments)],
                                   env={**self.environment(ranks), **(env or {})},
                                   start_new_session=True, **options)
        self.started.append(process)
        return process

    def finish(self, process, status=0, stdin=None):
        """Waits for a started command and checks its exit status, unless that is None."""
        streams = process.communicate(stdin.encode() if isinstance(stdin, str) else stdin, PATIENCE)
        result = Result(process.returncode,
                        *((data or b"").decode(errors="backslashreplace") for data in streams))
        assert "Sanitizer" not in result.err and "runtime error:" not in result.err, result.err
        assert status in (None, result.status), f"exit status {result.status}\n{result.err}"
        return result

    def __call__(self, *arguments, status=0, stdin=None, **options):
        """Runs a command to its end. `stdin` is text or bytes; the rest is as for `start`."""
        if stdin is None:
            return self.finish(self.start(*arguments, **options), status)
        return self.finish(self.start(*arguments, stdin=subprocess.PIPE, **options), status, stdin)

    def preload(self, *names):
        """Builds these mocks of tests/cli, and returns the settings that preload them."""
        libraries = [self.folder / f"{name}.so" for name in names]
        for library in libraries:
            subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", library,
                            ROOT / "tests" / "cli" / f"{library.stem}.c", "-ldl"], check=True)
        return {"LD_PRELOAD": " ".join(map(str, libraries)),
                "ASAN_OPTIONS": self.environment(2)["ASAN_OPTIONS"] + ":verify_asan_link_order=0"}

    def write_boards(self, boards, name="boards.txt"):
        """Writes a board a line, and returns the file's path."""
        path = self.folder / name
        path.write_text("".join(" ".join(map(str, board)) + "\n" for board in boards))
        return path

    def end_leftovers(self):
        for process in self.started:
            if process.poll() is None:
                process.terminate()  # lets a launcher end its ranks
                try:
                    process.wait(5)
                except subprocess.TimeoutExpired:
                    os.killpg(process.pid, signal.SIGKILL)
                    process.wait()
