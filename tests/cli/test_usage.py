"""Help, the version, and command lines that are refused."""
import re
import shlex

import pytest

COMMANDS = ["solve", "generate", "verify", "report", "export", "merge", "tables"]


def test_the_version_has_three_numbers(tilestar):
    assert re.fullmatch(r"tilestar \d+\.\d+\.\d+\n", tilestar("--version").out)


def test_the_overview_names_every_command_and_exit_status(tilestar):
    text = tilestar("--help").out
    assert re.findall(r"^  ([a-z]+|\d+)  ", text, re.M) == [*COMMANDS, "0", "1", "2", "75"]


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help_with_examples(tilestar, command):
    result = tilestar(command, "--help")
    description, examples = result.out.split("Examples:")
    assert description.startswith(f"Usage: tilestar {command} ")
    assert max(map(len, description.splitlines())) < 80
    assert f"tilestar {command}" in examples
    assert result.err == ""
    assert tilestar("help", command).out == result.out


def test_help_lists_only_the_options_that_the_command_takes(tilestar):
    assert "--count" in tilestar("generate", "-h").out
    assert "--count" not in tilestar("solve", "-h").out


def test_help_outweighs_a_mistake(tilestar):
    assert "Usage:" in tilestar("solve", "--threads", "none", "--help").out


@pytest.mark.parametrize("line, cause", [
    ("", "a command is needed"),
    ("resolve", "unknown command 'resolve'"),
    ("--goal spiral solve", "must come before --goal"),
    ("solve", "needs a file of boards"),
    ("solve --board 1 2 3 0", "put quotes around the board"),
    ("solve in --threds 2", "did you mean --threads?"),
    ("solve in --count 5", "solve does not take --count"),
    ("solve in --force=yes", "--force takes no value"),
    ("solve in --goal", "--goal needs a value"),
    ("solve in --threads --force", "--threads needs a value before --force"),
    ("solve in --threads 0", "from 1 to 4096, not '0'"),
    ("solve in --memory 500", "a size with its unit"),
    ("solve in --time 0", "a time above zero"),
    ("solve in --size 1x9", "each from 2 to 10"),
    ("solve in --size 4x11", "each from 2 to 10"),
    ("solve in --shard 8/8", "I from 0 to N - 1"),
    ("solve in --kernel neon", "auto, avx512, avx2 or portable"),
    ("solve in --move-letters UULD", "U, L, R and D in some order"),
    ("solve in --epsilon -1", "a number from 0"),
    ("solve in --epsilon 0.1 --labels first-moves", "cannot go with --epsilon"),
    ("solve in --labels first-moves,last", "first-moves, path or path-first-moves"),
    ("solve in --labels path", "needs -o"),
    ("solve in -o a.h5 -o b.h5", "only once"),
    ("solve in -o out.csv", "tilestar export"),
    ("generate", "needs --count N"),
    ("generate --lengths 1-5", "--per-length"),
    ("generate --lengths 9-5 --per-length 1", "a rising range"),
    ("generate --count 5 --lengths 1-5 --per-length 1", "not both"),
    ("generate --count 5 out.h5", "-o names the output"),
    ("generate --count 5 --split 80,10,20 -o a.h5", "add up to 100"),
    ("generate --lengths 5 --per-length 1 --tile-costs heavy", "cannot go with --tile-costs"),
    ("verify a.h5 --resolve --replay-only", "cannot go with --replay-only"),
    ("export a.h5 --format npy", "needs -o FOLDER"),
    ("merge a.h5", "needs -o"),
    ("report", "needs FILE.h5"),
    ("tables", "build|list|verify|remove"),
])
def test_bad_usage_exits_2_with_its_cause(tilestar, line, cause):
    result = tilestar(*shlex.split(line), status=2)
    assert cause in result.err and "--help" in result.err
    assert result.out == "" and not any(tilestar.folder.iterdir())


def test_ranks_speak_with_one_voice(tilestar):
    assert tilestar("--version", ranks=3).out.count("tilestar") == 1
    assert tilestar("solve", "--nonsense", ranks=3, status=2).err.count("unknown option") == 1


def test_output_that_cannot_be_written_is_a_failure(tilestar):
    with open("/dev/full", "w") as full:
        assert "No space left" in tilestar("--help", stdout=full, status=1).err
