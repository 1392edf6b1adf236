"""Fixtures for the command-line tests, and their link to CTest."""
import pytest

pytest.register_assert_rewrite("program", "puzzle")

from program import Tilestar  # noqa: E402

SKIPPED = 77  # as tests.cmake tells CTest


def runner(folder):
    tilestar = Tilestar(folder)
    yield tilestar
    tilestar.end_leftovers()


@pytest.fixture
def tilestar(tmp_path):
    """Runs the program in the test's own `tmp_path`."""
    yield from runner(tmp_path)


@pytest.fixture(scope="module")
def module_tilestar(tmp_path_factory):
    """The same, for fixtures whose results a whole file shares."""
    yield from runner(tmp_path_factory.mktemp("module"))


def pytest_sessionfinish(session, exitstatus):
    """A file in which nothing ran is skipped, not passed."""
    counts = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if (exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
            and "passed" not in counts and ("skipped" in counts or "deselected" in counts)):
        session.exitstatus = SKIPPED
