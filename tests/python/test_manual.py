"""The manual's page on Python runs as printed."""
import importlib.util
import os
import re
import subprocess
import sys

import pytest

from program import PROGRAM, ROOT, code_blocks

BLOCKS = code_blocks(ROOT / "docs" / "python.md", "sh", "python")


@pytest.fixture(scope="module")
def run(program):
    (program.folder / "docs").symlink_to(ROOT / "docs")
    path = os.pathsep.join([os.path.dirname(sys.executable), str(PROGRAM.parent),
                            os.environ["PATH"]])

    def run_block(language, code):
        shell = [sys.executable] if language == "python" else ["bash", "-euo", "pipefail"]
        done = subprocess.run([*shell, "-c", code], cwd=program.folder, capture_output=True,
                              text=True, env={**program.environment(), "PATH": path})
        assert done.returncode == 0, code + done.stderr
        return done.stdout

    return run_block


def test_the_examples_network_learns(run):
    shares = dict(re.findall(r"(.*): (\S+)%", run(*BLOCKS[0])))
    assert float(shares["solved"]) >= float(shares["solved optimally"]) > 25


def test_the_other_blocks_run(run):
    """Parquet's needs pyarrow, which tests/matrix has."""
    for language, code in BLOCKS[1:]:
        if "to_parquet" not in code or importlib.util.find_spec("pyarrow"):
            run(language, code)
