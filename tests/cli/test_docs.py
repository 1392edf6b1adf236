"""The manual's commands run as printed, and its facts are the program's.

Blocks marked `sh` or `python` are run, page by page, in a folder that has the checkout's data/,
jobs/ and docs/. Of those marked `console`, test_install.py runs the ones that install, and
test_slurm.py smaller jobs than the cluster page's; the README's start the tests themselves.
tests/python runs the page on Python.
"""
import os
import re
import subprocess
import sys

import pytest

from program import LAUNCHER, PROGRAM, ROOT, code_blocks

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
RUNNABLE = "sh", "python"


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES
                                  if code_blocks(page, *RUNNABLE) and page.name != "python.md"],
                         ids=lambda page: page.name)
def test_a_pages_commands_run(tilestar, tmp_path, page):
    for name in "data", "jobs", "docs":
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / "build").symlink_to(PROGRAM.parent)
    path = os.pathsep.join([str(PROGRAM.parent), os.path.dirname(sys.executable),
                            os.environ["PATH"]])
    shells = {"python": [sys.executable], "sh": ["bash", "-euo", "pipefail"]}
    for language, code in code_blocks(page, *RUNNABLE):
        done = subprocess.run([*shells[language], "-c", code.replace("mpirun", LAUNCHER)],
                              cwd=tmp_path, env={**tilestar.environment(), "PATH": path,
                                                 "PYTHONPATH": str(PROGRAM.parent / "python")},
                              capture_output=True, text=True)
        assert done.returncode == 0, code + done.stderr


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\(([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_every_option_is_in_the_manual(tilestar):
    manual = (ROOT / "docs" / "commands.md").read_text()
    commands = "solve generate verify report export merge tables".split()
    helps = "".join(tilestar(command, "--help").out for command in commands)
    options = set(re.findall(r"^  (?:-\w, )?(--[a-z-]+)", helps, re.M))
    assert {"--board", "--count"} <= options <= set(re.findall(r"--[a-z-]+", manual))


@pytest.mark.slow
def test_the_page_of_algorithms_has_the_experiments_figures():
    printed = subprocess.run([PROGRAM.parent / "tests" / "experiments"], check=True,
                             capture_output=True, text=True).stdout
    _, section = (ROOT / "docs" / "algorithms.md").read_text().split("## Experiments")
    rows = [line for line in section.splitlines() if line.startswith("|")]
    assert len(rows) > 30 and set(rows) <= set(printed.splitlines())


@pytest.mark.slow
def test_the_sample_boards_are_what_their_commands_make(tilestar):
    recipes = re.findall(r"\| `(\S+)` \| `tilestar (.*)` \|",
                         (ROOT / "data" / "README.md").read_text())
    assert {name for name, _ in recipes} == {path.name for path in ROOT.glob("data/*.tsv")}
    for name, command in recipes:
        made = [
            "\t".join((row["id"], row["length"], row["tiles"]))
            for row in tilestar(*command.split(), "--memory", "500M").rows
        ]
        assert made == (ROOT / "data" / name).read_text().splitlines()[1:]
