"""Fixtures for the tests of the Python package. They share the helpers of tests/cli."""
import os

import pytest

pytest.register_assert_rewrite("program", "puzzle")

from program import TABLES, Tilestar, pytest_sessionfinish  # noqa: E402, F401

os.environ["TILESTAR_TABLES"] = str(TABLES)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    """Runs the program in `program.folder`, which a file's tests share."""
    runner = Tilestar(tmp_path_factory.mktemp("program"))
    yield runner
    runner.end_leftovers()
