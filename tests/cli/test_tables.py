"""The table cache."""
import mmap
import os
import re
import resource
import shutil
import struct
import zlib
from pathlib import Path

import pytest

import hard
from program import LARGE, LARGE_TABLES, SMALL_TABLES, TABLES

CACHE = ("--tables", "cache")
TINY = ("--memory", "10M", *CACHE)
HEADER_BYTES, CHECKSUM_AT, HEADER_CHECKSUM_AT = 4096, 28, 200
MADV_COLLAPSE = 25


def table_in(folder):
    (path, ) = (folder / "cache").glob("*-bits-*.table")
    return path


def test_build_list_verify_and_remove(tilestar, tmp_path):
    assert tilestar("tables", "list", *CACHE).rows == []
    tilestar("tables", "build", *TINY)
    listed = tilestar("tables", "list", *CACHE)
    assert listed.column("state") == ["present"] * 2 and sum(listed.column("bytes", int)) < 10 << 20
    assert tilestar("tables", "verify", *CACHE).out.count("\tsound\n") == 2
    (tmp_path / "cache" / "notes.txt").write_text("mine")
    assert "has no table" in tilestar("tables", "remove", "notes.txt", *CACHE, status=2).err
    tilestar("tables", "remove", listed.column("name")[0], *CACHE)
    assert tilestar("tables", "list", *CACHE).column("name") == listed.column("name")[1:]
    tilestar("tables", "remove", *CACHE)
    assert [path.name for path in (tmp_path / "cache").iterdir()] == ["notes.txt"]


@pytest.mark.parametrize("place", [0, 40, 5000, -1, "cut"])
def test_a_damaged_table_is_reported_and_built_again(tilestar, tmp_path, place):
    tilestar("tables", "build", *TINY)
    sound = table_in(tmp_path).read_bytes()
    damaged = bytearray(sound[:-9] if place == "cut" else sound)
    if place != "cut":
        damaged[place] ^= 4
    table_in(tmp_path).write_bytes(damaged)
    assert "damaged" in tilestar("tables", "verify", *CACHE, status=1).out
    result = tilestar("solve", tilestar.write_boards(hard.scrambles(1, 8)), *TINY)
    assert "is damaged, and will be built again" in result.err and result.column("length") == ["8"]
    assert table_in(tmp_path).read_bytes() == sound


def test_verify_finds_wrong_distances_behind_a_right_checksum(tilestar, tmp_path):
    tilestar("tables", "build", *TINY)
    data = bytearray(table_in(tmp_path).read_bytes())
    for place in range(HEADER_BYTES, len(data), 97):
        data[place] ^= 1
    struct.pack_into("I", data, CHECKSUM_AT, zlib.crc32(data[HEADER_BYTES:]))
    struct.pack_into("I", data, HEADER_CHECKSUM_AT, zlib.crc32(data[:HEADER_CHECKSUM_AT]))
    table_in(tmp_path).write_bytes(data)
    assert "damaged: a distance" in tilestar("tables", "verify", *CACHE, status=1).out


@pytest.mark.slow
@pytest.mark.parametrize("options, form", [((), "flags"), (("--memory", "3G"), "residuals"),
                                           pytest.param(LARGE_TABLES, "flags", marks=LARGE)])
def test_the_large_tables_pass_their_audit(tilestar, options, form):
    tilestar("tables", "build", *options)
    names = [name for name in tilestar("tables", "list").column("name") if form in name]
    assert "\tsound" in tilestar("tables", "verify", *names).out


@pytest.mark.slow
def test_jobs_and_ranks_that_start_together_build_once(tilestar, tmp_path):
    command = ("solve", "--board", hard.SPLITTING, *SMALL_TABLES, *CACHE)
    jobs = [tilestar.start(*command), tilestar.start(*command, ranks=3)]
    ends = [tilestar.finish(job) for job in jobs]
    assert [end.column("length") for end in ends] == [["62"]] * 2
    assert sum(end.err.count("is built once") for end in ends) == 1
    assert {path.suffix for path in (tmp_path / "cache").iterdir()} == {".table"}


@pytest.mark.slow
@pytest.mark.parametrize("has_3g, advice", [(False, "500M"), (True, "3G")])
def test_a_refusal_gives_the_figures_and_a_memory_that_fits(tilestar, tmp_path, has_3g, advice):
    (tmp_path / "cache").mkdir()
    tilestar("tables", "build", "--memory", advice)
    for table in TABLES.glob("4x4-*.table"):
        if "flags" not in table.name and (has_3g or "residuals" not in table.name):
            (tmp_path / "cache" / table.name).symlink_to(table)

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))

    command = ("solve", "--board", hard.MIDDLING, "--threads", 2, *CACHE)
    refusal = tilestar(*command, status=2, preexec_fn=limit).err
    assert "GB of memory" in refusal and "4.29 GB" in refusal and f"--memory {advice}" in refusal
    assert tilestar(*command, "--memory", advice, preexec_fn=limit).column("status") == ["solved"]


@pytest.mark.slow
def test_a_large_budget_that_does_not_fit_is_told_of_the_default(tilestar, tmp_path):
    (tmp_path / "cache").mkdir()
    tilestar("tables", "build")
    for table in TABLES.glob("4x4-*.table"):
        if table.stat().st_size < 5 << 30:
            (tmp_path / "cache" / table.name).symlink_to(table)

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))

    refusal = tilestar("solve", "--board", hard.MIDDLING, "--threads", 2, *CACHE, *LARGE_TABLES,
                       status=2, preexec_fn=limit).err
    assert "--memory 5G" in refusal


def test_a_private_copy_gives_the_same_answer(tilestar):
    command = ("solve", tilestar.write_boards(hard.random_boards(5)), *TINY)
    assert tilestar(*command, "--copy-tables").column("moves") == tilestar(*command).column("moves")


def huge_share(pid, table):
    kilobytes = re.search(r"FilePmdMapped: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())
    return int(kilobytes[1]) * 1024 / table.stat().st_size if kilobytes else 0


def leave_in_page_cache(table, is_read):
    with open(table, "rb", buffering=0) as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        while is_read and file.read(4096):
            pass


def system_grants_huge_pages(table, is_read):
    leave_in_page_cache(table, is_read)
    with open(table, "rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as mapping:
        try:
            mapping.madvise(mmap.MADV_HUGEPAGE)
            if is_read:
                mapping.madvise(MADV_COLLAPSE)
        except OSError:
            return False
        zlib.crc32(mapping)
        return huge_share("self", table) > 0.9


@pytest.mark.parametrize("is_read", [False, True], ids=["cold", "read by another program"])
def test_tables_get_the_huge_pages_that_the_system_grants(tilestar, tmp_path, is_read):
    tilestar("tables", "build", *SMALL_TABLES)
    (tmp_path / "cache").mkdir()
    table = Path(shutil.copy(next(TABLES.glob("4x4-blank0-7-8-bits-*.table")), tmp_path / "cache"))
    if not system_grants_huge_pages(table, is_read):
        pytest.skip("this system gives such a file no huge pages")
    leave_in_page_cache(table, is_read)
    process = tilestar.start("generate", "--count", 10**7, "--threads", 1, *SMALL_TABLES, *CACHE)
    assert process.stdout.readline() and process.stdout.readline()
    assert huge_share(process.pid, table) > 0.5
