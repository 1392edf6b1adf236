"""Tile costs that are far apart, where cheap tiles can go round in circles."""
import random
import resource
import shutil

import pytest

import hard
import puzzle
import results
from program import PROGRAM, ROOT, wait_until
from test_costs import dijkstra

# Sanitizers reserve terabytes, so they cannot run under a cap.
IS_SANITIZED = any(name in PROGRAM.read_bytes() for name in (b"__asan_init", b"__tsan_init"))
# A board that hangs becomes a `limit` row, and so fails its test.
PATIENT = ("--board-time", 60)
SMALL_TABLES = ("--memory", "8M")
ASTAR = ("--algorithm", "astar", "--heuristic", "manhattan")
MIDDLING_INVERSE = "11.960364635"  # its cost, as the first release found
CIRCLING = ("--board", "4 5 0/1 2 3", "--tile-costs", "1,1,1,1000000000,1000000000")


def cap_memory():
    """A thread's 64 MB, and 24 for the program and small tables."""
    if not IS_SANITIZED:
        resource.setrlimit(resource.RLIMIT_DATA, (88 << 20, 88 << 20))


@pytest.fixture
def solve(tilestar):
    return lambda *words: tilestar("solve", *words, "--threads", 1, *PATIENT,
                                   preexec_fn=cap_memory).rows


def far_apart(cells, chance):
    costs = [1, 10**9] + [round(10**chance.uniform(0, 9)) for _ in range(cells - 3)]
    chance.shuffle(costs)
    return [0, *costs]


def problem(tilestar, shape, goal, costs, boards):
    return (tilestar.write_boards(boards), "--size", "{}x{}".format(*shape), "--goal",
            puzzle.spell(goal), "--tile-costs", puzzle.spell(costs[1:]))


@pytest.mark.parametrize("options", [(), ("--heuristic", "manhattan"), ("--memory", "100K"),
                                     ("--epsilon", 0.000000001)])
def test_toy_boards_are_answered(solve, options):
    eight = ("--board", "6 5 1 2 7 0 3 8 4", "--tile-costs", "1,1,1,1,1,1,1,100")
    assert solve(*eight, *options)[0]["cost"] == "225"
    assert solve(*CIRCLING, *options)[0]["cost"] == "8000000013"


@pytest.mark.parametrize("shape, seed", [((2, 2), 0), ((2, 3), 1), ((3, 2), 2), ((2, 4), 3),
                                         ((3, 3), 4), ((3, 3), 5)])
def test_small_boards_agree_with_dijkstra(tilestar, solve, shape, seed):
    chance, cells = random.Random(seed), shape[0] * shape[1]
    goal, costs = tuple(chance.sample(range(cells), cells)), far_apart(cells, chance)
    best = dijkstra(goal, shape, costs)
    boards = chance.sample(list(best), 8)
    command = problem(tilestar, shape, goal, costs, boards)
    first_moves = ["".join(letter for letter, after in puzzle.neighbours(board, shape).items()
                           if best[after] + costs[after[board.index(0)]] == best[board])
                   for board in boards]
    for options in (), ("--heuristic", "linear-conflict"), ("--memory", "200K"):
        rows = solve(*command, *options, "--labels", "first-moves")
        assert [(row["status"], int(row["cost"])) for row in rows] == [("solved", best[board])
                                                                       for board in boards]
        assert [row["first_moves"] for row in rows] == first_moves
        results.assert_paths_reach(rows, boards, goal, shape)


@pytest.mark.slow
def test_ten_cells_need_no_tables(tilestar):
    command = ("solve", "--board", "0 9 8 7 6/5 4 3 2 1", "--tile-costs",
               "1,1,1,1,1,1,1,1000,1000000000", "--threads", 1, *PATIENT)
    blind = tilestar(*command, "--heuristic", "none", preexec_fn=cap_memory).rows[0]
    exact = tilestar(*command).rows[0]
    assert blind["status"] == "solved" and blind["cost"] == exact["cost"] == exact["estimate"]


@pytest.mark.parametrize("shape, seed", [((3, 4), 1), ((3, 4), 2), ((4, 4), 3), ((4, 4), 4)])
def test_larger_boards_agree_with_astar(tilestar, solve, shape, seed):
    chance, cells = random.Random(seed), shape[0] * shape[1]
    goal, costs = tuple(chance.sample(range(cells), cells)), far_apart(cells, chance)
    boards = [puzzle.scramble(goal, shape, steps, chance) for steps in range(12, 28, 2)]
    command = problem(tilestar, shape, goal, costs, boards)
    expected = tilestar("solve", *command, "--algorithm", "astar", "--heuristic", "linear-conflict")
    assert set(expected.column("status")) == {"solved"}
    rows = solve(*command, *SMALL_TABLES)
    assert [row["cost"] for row in rows] == expected.column("cost")
    results.assert_paths_reach(rows, boards, goal, shape)


@pytest.mark.parametrize("algorithm", ["idastar", "idastar-cr", "rbfs", "iddfs"])
def test_a_textbook_search_that_circles_ends_at_its_memory(tilestar, algorithm):
    row = tilestar("solve", *CIRCLING, "--algorithm", algorithm, "--threads", 1,
                   preexec_fn=cap_memory).rows[0]
    assert row["status"] == "limit" and 0 < int(row["lower_bound"]) <= 8000000013


@pytest.mark.slow
def test_a_board_that_outgrows_best_first_search_stays_within_memory(tilestar):
    boards = tilestar.write_boards([puzzle.parse(hard.MIDDLING), *hard.scrambles(1, 5)])
    rows = tilestar("solve", boards, "--tile-costs", "1," * 8 + "1000000000," * 7, "--threads", 1,
                    *SMALL_TABLES, "--board-time", 5, preexec_fn=cap_memory).rows
    assert [row["status"] for row in rows] == ["limit", "solved"]
    assert int(rows[0]["lower_bound"]) >= int(rows[0]["estimate"]) > 0


@pytest.mark.slow
def test_idastar_goes_on_from_best_first_search_with_a_whole_step(tilestar, tmp_path):
    costs = puzzle.spell([*range(101, 113), 4000, 113, 114])
    command = ("solve", "--board", hard.MIDDLING, "--tile-costs", costs)
    tilestar(*command, "--heuristic", "manhattan", "--threads", 1, "-o", "out.h5", ranks=2)
    found = results.arrays(tmp_path / "out.h5")
    proved, bound = found["iterations/bound"]
    assert bound == proved + 103 and found["ranks/subtrees"].sum() > 0
    expected = tilestar(*command, "--algorithm", "astar", "--heuristic", "linear-conflict")
    assert found["cost"].tolist() == expected.column("cost", int) < [bound]


def test_astars_cap_ends_the_board_and_not_the_batch(tilestar):
    boards = tilestar.write_boards([puzzle.parse(hard.SPLITTING), *hard.scrambles(1, 5)])
    rows = tilestar("solve", boards, *ASTAR, "--search-memory", "2M").rows
    assert [row["status"] for row in rows] == ["limit", "solved"]
    assert int(rows[0]["estimate"]) < int(rows[0]["lower_bound"]) <= 62


@pytest.mark.parametrize("ranks", [None, 2])
def test_more_search_memory_reopens_the_boards_that_met_less(tilestar, ranks):
    boards = tilestar.write_boards([*hard.scrambles(2, 36), *hard.scrambles(1, 5)])
    command = ("solve", boards, *ASTAR, "-o", "out.h5", "--search-memory")
    assert "larger --search-memory reopens" in tilestar(*command, "5K").err
    assert tilestar("export", "out.h5").column("status") == ["limit", "limit", "solved"]
    for no_more in "5K", "2K":
        assert "finished already" in tilestar(*command, no_more).err
    tilestar(*command[:-1], ranks=ranks)
    expected = tilestar("solve", boards, *hard.TEXTBOOK)
    assert tilestar("export", "out.h5").column("length") == expected.column("length")


def test_a_resume_with_more_search_memory_does_not_hide_earlier_limits(tilestar):
    boards = tilestar.write_boards([puzzle.parse(hard.ENDLESS)] * 300)
    command = ("solve", boards, *ASTAR, "--threads", 1, "-o", "out.h5", "--search-memory")
    first = tilestar.start(*command, "20M")
    wait_until(lambda: "limit" in tilestar("export", "out.h5", status=None).out)
    first.terminate()
    tilestar.finish(first, 75)
    for said in "run this again", "going on from", "finished already":
        assert said in tilestar(*command, "30M", "--board-time", "1ms").err


def test_a_merge_keeps_the_search_memory_that_its_shards_met(tilestar):
    command = ("solve", tilestar.write_boards(hard.scrambles(2, 36)), *ASTAR, "--search-memory")
    for shard, memory in enumerate(["5K", "1G"]):
        tilestar(*command, memory, "--shard", f"{shard}/2", "-o", f"{shard}.h5")
    tilestar("merge", "0.h5", "1.h5", "-o", "all.h5")
    assert "finished already: 1 solved, 1 limit" in tilestar(*command, "5K", "-o", "all.h5").err
    assert "finished: 2 solved" in tilestar(*command, "1G", "-o", "all.h5").err


def test_one_tiny_cost_does_not_make_the_bound_creep(tilestar, tmp_path):
    costs = ",".join(["0.000001", *(str(round(tile**0.5, 6)) for tile in range(2, 16))])
    command = ("solve", tilestar.write_boards(hard.scrambles(6, 44)), "--tile-costs", costs,
               "--heuristic", "linear-conflict", *PATIENT)
    tilestar(*command, "-o", "out.h5")
    found = results.arrays(tmp_path / "out.h5")
    assert not found["status"].any() and len(found["iterations/bound"]) < 6 * 15
    assert found["cost"].tolist() == pytest.approx(
        tilestar(*command, "--algorithm", "idastar-cr").column("cost", float), abs=1e-8)


def test_cost_tables_give_one_answer_on_every_layout(tilestar, tmp_path):
    boards = tilestar.write_boards([*hard.scrambles(3, 44), puzzle.parse(hard.MIDDLING)])
    command = ("solve", boards, "--tile-costs", "inverse", *SMALL_TABLES, "--labels", "first-moves")
    tilestar(*command, "--threads", 1, "-o", "one.h5")
    tilestar(*command, "--threads", 2, "-o", "many.h5", ranks=3)
    assert results.one_answer(tmp_path / "one.h5") == results.one_answer(tmp_path / "many.h5")
    assert results.arrays(tmp_path / "many.h5")["ranks/subtrees"].sum() > 0
    other = tilestar(*command, "--algorithm", "idastar-cr")
    rows = tilestar("export", "many.h5").rows
    for name in "cost", "first_moves":
        assert [row[name] for row in rows] == other.column(name)


def test_checkpoints_lead_to_the_same_bounds(tilestar, tmp_path):
    command = ("solve", "--board", hard.MIDDLING, "--tile-costs", "inverse", "--heuristic",
               "linear-conflict")
    tilestar(*command, "-o", "whole.h5")
    stops = 0
    while tilestar(*command, "--time", f"{20 << stops}ms", "-o", "cut.h5", status=None).status:
        stops += 1
        assert stops < 20
    assert stops and tilestar("export", "cut.h5").column("cost") == [MIDDLING_INVERSE]
    assert results.one_answer(tmp_path / "cut.h5") == results.one_answer(tmp_path / "whole.h5")


@pytest.mark.slow
def test_cost_tables_are_built_ahead_and_verified(tilestar, tmp_path):
    folder = ("--tables", tmp_path / "tables")
    tilestar("tables", "build", "--size", "3x4", "--tile-costs", "inverse", *folder)
    verdicts = tilestar("tables", "verify", *folder).out
    assert "-costs-" in verdicts and verdicts.count("sound") == verdicts.count("\n")
    assert "built" not in tilestar("solve", "--board", "1 2 3 4/5 6 7 8/9 10 0 11", "--tile-costs",
                                   "inverse", *folder).err


def test_a_checkpoint_of_the_first_release_is_resumed(tilestar, tmp_path):
    shutil.copy(ROOT / "tests/fixtures/format-1/unfinished-costs.h5.journal", tmp_path)
    tilestar("solve", "--board", hard.MIDDLING, "--tile-costs", "inverse", *SMALL_TABLES, "-o",
             "unfinished-costs.h5")
    assert results.arrays(tmp_path / "unfinished-costs.h5")["scaled/bound"][17] == 4282303
    row = tilestar("export", "unfinished-costs.h5").rows[0]
    assert row["status"] == "solved" and row["cost"] == MIDDLING_INVERSE
    tilestar("verify", "unfinished-costs.h5")
