"""Tile costs, and the algorithms of the family on the command line."""
import heapq
import random
from fractions import Fraction

import pytest

import hard
import published
import puzzle
import results

EIGHT = (3, 3)


def dijkstra(goal, shape, costs):
    best, waiting = {}, [(0, goal)]
    while waiting:
        cost, board = heapq.heappop(waiting)
        if board not in best:
            best[board] = cost
            for after in puzzle.neighbours(board, shape).values():
                if after not in best:
                    heapq.heappush(waiting, (cost + costs[after[board.index(0)]], after))
    return best


def paid(board, moves, costs):
    total = 0
    for letter in moves:
        blank, board = board.index(0), puzzle.move(board, EIGHT, letter)
        total += costs[board[blank]]
    return total


@pytest.fixture(scope="module", params=[1, pytest.param(2, marks=pytest.mark.slow)])
def weighted(request, module_tilestar):
    """A command, its boards, the costs in hundredths, and the optimum of every board."""
    chance = random.Random(request.param)
    goal = tuple(chance.sample(range(9), 9))
    costs = [0] + [chance.randint(100, 200) for _ in range(8)]
    boards = [puzzle.scramble(goal, EIGHT, chance.randrange(20), chance) for _ in range(25)]
    command = ("solve", module_tilestar.write_boards(boards, f"{request.param}.txt"), "--goal",
               puzzle.spell(goal), "--tile-costs", " ".join(str(cost / 100) for cost in costs[1:]))
    return command, boards, costs, dijkstra(goal, EIGHT, costs)


@pytest.mark.parametrize("algorithm, heuristic", [("iddfs", "none"), ("astar", "none")] +
                         [(algorithm, heuristic)
                          for algorithm in ("auto", "idastar", "idastar-cr", "rbfs", "astar")
                          for heuristic in ("tables", "linear-conflict", "manhattan")])
def test_every_exact_algorithm_agrees_with_dijkstra(tilestar, weighted, algorithm, heuristic):
    command, boards, costs, best = weighted
    rows = tilestar(*command, "--algorithm", algorithm, "--heuristic", heuristic).rows
    for row, board in zip(rows, boards, strict=True):
        assert row["status"] == "solved" and paid(board, row["moves"], costs) == best[board]
        assert Fraction(row["cost"]) * 100 == best[board] >= Fraction(row["estimate"]) * 100


@pytest.mark.parametrize("options", [("--epsilon", 0.02), ("--epsilon", 0.5), ("--round", 0.25),
                                     ("--round", 1), ("--round", 0.5, "--algorithm", "rbfs"),
                                     ("--round", 0.5, "--epsilon", 0.1, "--algorithm", "idastar")])
def test_inexact_searches_keep_their_guarantee(tilestar, tmp_path, weighted, options):
    command, boards, costs, best = weighted
    tilestar(*command, *options, "-o", "out.h5")
    guarantee = results.attributes(tmp_path / "out.h5")["guarantee"]
    if options[0] == "--epsilon":
        assert guarantee == 1 + options[1]
    else:
        assert 1 < guarantee < 2
    rows = tilestar("export", "out.h5").rows
    for row, board in zip(rows, boards, strict=True):
        cost, bound = Fraction(row["cost"]) * 100, Fraction(row["lower_bound"]) * 100
        assert cost == paid(board, row["moves"], costs)
        assert bound <= best[board] <= cost <= guarantee * best[board] + 1e-9
        assert row["status"] == ("solved" if cost == bound else "bounded")
    tilestar("verify", "out.h5", "--resolve")


@pytest.mark.parametrize("algorithm", ["auto", "astar"])
def test_first_moves_follow_the_costs(tilestar, weighted, algorithm):
    command, boards, costs, best = weighted
    found = tilestar(*command, "--labels", "first-moves", "--algorithm",
                     algorithm).column("first_moves")
    assert found == [
        "".join(letter for letter, after in puzzle.neighbours(board, EIGHT).items()
                if best[after] + paid(board, letter, costs) == best[board]) for board in boards
    ]


def test_the_cheapest_solution_need_not_be_the_shortest(tilestar):
    command = ("solve", "--board", "3 4 1 6 2 5 7 0 8", "--goal", "blank-first")
    heavy = tilestar(*command, "--tile-costs", "heavy").rows[0]
    assert (heavy["cost"], heavy["length"]) == ("49", "15")
    assert tilestar(*command).column("length") == ["11"]


@pytest.mark.slow
def test_published_weighted_costs(tilestar):
    costs = " ".join(f"{tile + 2}/{tile + 1}" for tile in range(1, 16))
    found = tilestar("solve", published.path("data/korf100_weighted.tsv"), "--goal", "blank-first",
                     "--tile-costs", costs)
    expected = [float(row["cost"]) for row in published.rows("data/korf100_weighted.tsv")]
    assert found.column("cost", float) == pytest.approx(expected, abs=1e-5)


def test_a_split_weighted_board_gives_one_answer(tilestar, tmp_path):
    command = ("solve", tilestar.write_boards(hard.scrambles(4, 70)), "--tile-costs", "sqrt",
               "--memory", "10M")
    tilestar(*command, "--threads", 1, "-o", "one.h5")
    tilestar(*command, "--threads", 2, "-o", "many.h5", ranks=3)
    assert results.one_answer(tmp_path / "one.h5") == results.one_answer(tmp_path / "many.h5")
    assert results.arrays(tmp_path / "many.h5")["ranks/subtrees"].sum() > 0
    assert results.attributes(tmp_path / "one.h5")["cost_scale"] == 10**9
    other = tilestar(*command, "--algorithm", "idastar-cr").column("cost", float)
    assert results.arrays(tmp_path / "one.h5")["cost"].tolist() == pytest.approx(other, abs=1e-8)


@pytest.mark.parametrize("costs, cost", [("inverse", "0.833333333"),
                                         ("[1, 1/3, 0.25]", "0.583333333"),
                                         ("@costs.txt", "5.500000"), ("SQRT", "3.14626437")])
def test_costs_as_users_give_them(tilestar, tmp_path, costs, cost):
    listed = b"\xef\xbb\xbf# tiles 1, 2 and 3\r\n1\r\n2.5 # two\r\n3e0\r\n"
    (tmp_path / "costs.txt").write_bytes(listed)
    assert tilestar("solve", "--board", "1 0 3 2", "--goal", "1 2 0 3", "--tile-costs",
                    costs).column("cost") == [cost]


@pytest.mark.parametrize("costs, cause", [("1 0 1", "tile 2 is 0"), ("1 1 -2", "tile 3 is -2"),
                                          ("nan 1 1", 'tile 1 is "nan"'),
                                          ("1 1/0 1", "not a number"),
                                          ("1 1e18 1", "tile 2, 1e+18, is too large to sum"),
                                          ("1 1 1e-14", "rounds to zero"), ("1 1", "lists 2 costs"),
                                          ("hevy", "takes heavy"), ("@absent", "absent")])
def test_bad_costs_are_refused_by_name(tilestar, costs, cause):
    assert cause in tilestar("solve", "--board", "1 2 3 0", "--tile-costs", costs, status=2).err


def test_many_iterations_bring_a_hint(tilestar):
    command = ("solve", "--board", "8 6 7 2 5 4 3 0 1", "--tile-costs", "sqrt")
    assert "idastar-cr" in tilestar(*command, "--algorithm", "idastar").err
    assert tilestar(*command).err == ""


def test_a_wide_epsilon_does_not_go_round_in_circles(tilestar):
    row = tilestar("solve", "--board", "8 6 7 2 5 4 3 0 1", "--epsilon", 1000, "--heuristic",
                   "manhattan").rows[0]
    assert 31 <= int(row["length"]) <= 31 + 64
