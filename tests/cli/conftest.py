"""Fixtures for the command-line tests, and their link to CTest."""
import pytest

pytest.register_assert_rewrite("program", "puzzle")

from program import Tilestar, pytest_sessionfinish  # noqa: E402, F401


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
