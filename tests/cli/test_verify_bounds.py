"""Audits with little or no search: what replay and bounds alone can say of an answer."""
import json
import random
import re

import h5py
import pytest

import hard
import published
import puzzle

EIGHT = (3, 3)
GOAL = puzzle.blank_last(EIGHT)
TWO_MOVES = "1 2 3 4 0 5 7 8 6"  # solved by RD
HARDEST = "8 6 7 2 5 4 3 0 1"  # 31 moves
HARD_24 = puzzle.spell((0, *range(24, 0, -1)))  # the tiles in reverse order


def lines(answers):
    """JSON Lines of (board, answer) pairs."""
    return "".join(json.dumps({"board": board, "answer": answer}) + "\n"
                   for board, answer in answers)


def optimal_moves(board):
    distances, moves = puzzle.distances(GOAL, EIGHT), ""
    while board != GOAL:
        letter, board = min(puzzle.neighbours(board, EIGHT).items(),
                            key=lambda step: distances[step[1]])
        moves += letter
    return moves


def with_detour(board, shape, moves):
    letter = next(iter(puzzle.neighbours(board, shape)))
    return letter + puzzle.OPPOSITE[letter] + moves


def test_what_replay_settles_needs_no_search_and_no_tables(tilestar, tmp_path):
    near = puzzle.spell(puzzle.replay(puzzle.blank_last((5, 5)), (5, 5), "UULL"))
    swapped = puzzle.spell((2, 1, *range(3, 25), 0))
    cases = [(HARD_24, "R2 D U2 L", "illegal", "", "5"), (HARD_24, "pass", "unreadable", "", ""),
             (HARD_24, "RD", "misses the goal", "", ""), (HARD_24, "", "misses the goal", "", ""),
             (HARD_24, "unsolvable", "wrong label", "", ""), (HARD_24, 20, "wrong label", "", ""),
             (HARD_24, 151, "wrong label", "", ""), (HARD_24, 150.5, "wrong label", "", ""),
             (swapped, "unsolvable", "optimal", "unsolvable", ""),
             (swapped, 30, "wrong label", "unsolvable", ""), (near, "RRDD", "optimal", "4", "")]
    result = tilestar("verify", "-", "--goal", "blank-last", "--tables", "cache", "--time", "60s",
                      stdin=lines(case[:2] for case in cases), status=1)
    assert [(row["verdict"], row["optimal"], row["failing_step"])
            for row in result.rows] == [case[2:] for case in cases]
    assert list(result.rows[0])[:4] == ["id", "claimed", "optimal", "verdict"]
    assert not (tmp_path / "cache").exists()


def test_replay_only_takes_the_largest_boards(tilestar, tmp_path):
    shape, chance = (10, 10), random.Random(1)
    board, moves = puzzle.blank_last(shape), ""
    for _ in range(3000):
        letter, board = chance.choice(list(puzzle.neighbours(board, shape).items()))
        moves = puzzle.OPPOSITE[letter] + moves
    result = tilestar("verify", "-", "--replay-only", "--tables", "cache",
                      stdin=lines([(board, moves), (board, 3000)]))
    assert result.column("verdict") == ["valid", "unsettled"]
    assert result.column("upper_bound") == ["3000", ""] and result.column("optimal") == ["", ""]
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize("options, ranks, verdicts", [
    ("--replay-only", None, {"optimal", "valid", "unsettled", "wrong label"}),
    ("--board-nodes 300 --algorithm idastar --heuristic manhattan", 2,
     {"optimal", "longer", "valid", "unsettled", "wrong label"}),
    ("--board-nodes 300 --algorithm iddfs", None,
     {"optimal", "longer", "valid", "unsettled", "wrong label"}),
    ("--algorithm astar --heuristic manhattan --search-memory 100K", None,
     {"optimal", "longer", "valid", "unsettled", "wrong label"}),
    ("", None, {"optimal", "longer", "wrong label"}),
])
def test_verdicts_and_bounds_hold_against_breadth_first_search(tilestar, options, ranks, verdicts):
    chance, cases = random.Random(2), []
    for steps in range(1, 80):
        board = puzzle.scramble(GOAL, EIGHT, steps, chance)
        moves = optimal_moves(board)
        best = len(moves)
        cases += [(board, moves, best, "optimal", "valid"),
                  (board, with_detour(board, EIGHT, moves), best, "longer", "valid"),
                  (board, best, best, "optimal", "unsettled"),
                  (board, best + 2, best, "wrong label", "unsettled"),
                  (board, best + 1, best, "wrong label", None)]
    (tilestar.folder / "answers.jsonl").write_text(lines(case[:2] for case in cases))
    result = tilestar("verify", "answers.jsonl", *options.split(), ranks=ranks, status=1)
    assert set(result.column("verdict")) == verdicts
    assert result.column("id", int) == list(range(1, len(cases) + 1))
    known = []
    for row, (_, answer, best, truth, doubt) in zip(result.rows, cases, strict=True):
        assert int(row["lower_bound"]) <= best <= int(row["upper_bound"] or best)
        is_known = row["lower_bound"] == row["upper_bound"]
        assert row["optimal"] == (str(best) if is_known else "")
        assert row["verdict"] == (doubt if doubt and not is_known else truth)
        if is_known and isinstance(answer, str):
            known.append(len(answer) - best)
    assert f"length: {sum(known) / len(known):.3f} over the {len(known)} solutions" in result.err
    # Half of the solutions are two moves too long.
    spans = re.findall(r"between (\S+) and (\S+) over the 158 solutions", result.err)
    assert len(spans) == ("valid" in verdicts)
    assert all(float(least) <= 1 <= float(most) for least, most in spans)


def test_published_optima_are_never_refuted(tilestar):
    result = tilestar("verify", published.path("data/korf_felner_24.tsv"), "--goal", "blank-first",
                      "--replay-only")
    assert result.column("verdict") == ["unsettled"] * 50


def test_a_hard_board_ends_at_its_time(tilestar):
    result = tilestar("verify", "-", *hard.TEXTBOOK, "--board-time", "20ms",
                      stdin=lines([(hard.ENDLESS, 78)]))
    assert result.column("verdict") == ["unsettled"]


def test_a_label_is_no_bound_on_the_moves_beside_it(tilestar):
    text = "board,length,moves\n" + "".join(f"{TWO_MOVES},{label},LRRD\n" for label in (2, 3, 4, 6))
    assert tilestar("verify", "-", "--replay-only", stdin=text, status=1).column("verdict") == [
        "valid", "wrong label", "valid", "wrong label"]
    assert tilestar("verify", "-", stdin=text, status=1).column("verdict") == ["longer"] * 4


def test_bounds_and_excess_are_in_tile_costs(tilestar):
    # RD slides tiles 5 and 6, and LR slides tile 4 twice.
    text = lines((TWO_MOVES, answer) for answer in ("RD", "LRRD", 10, 12))
    result = tilestar("verify", "-", "--tile-costs", "heavy", "--replay-only", stdin=text, status=1)
    assert result.column("verdict") == ["optimal", "valid", "wrong label", "unsettled"]
    assert result.column("lower_bound", int) == [11] * 4
    assert "mean excess cost: between 0.000 and 4.000 over the 2 solutions" in result.err


@pytest.mark.parametrize("notation", ["", "--move-letters DRUL --moves-of tile"])
def test_our_own_move_numbers_are_read(tilestar, tmp_path, notation):
    boards = [HARDEST, TWO_MOVES, puzzle.spell(GOAL), "2 1 3 4 5 6 7 8 0"]
    tilestar("solve", "-", "-o", "out.h5", *notation.split(), stdin="\n".join(boards))
    with h5py.File(tmp_path / "out.h5") as opened:
        text = lines(zip(boards, opened["moves"][:].tolist()))
    result = tilestar("verify", "-", "--move-numbers", *notation.split(), stdin=text)
    assert result.column("verdict") == ["optimal"] * 4
    assert result.column("optimal") == ["31", "2", "0", "unsolvable"]
    result = tilestar("verify", "-", *notation.split(), stdin=text, status=1)
    assert result.column("verdict") == ["illegal"] * 4 and "with --move-numbers" in result.err


def test_move_numbers_are_read_as_people_write_them(tilestar):
    expected = {
        **dict.fromkeys(["2 3", "23", "2-3", "[2. 3. 255.]", "2.0, 3.0", "RD"], "optimal"),
        **dict.fromkeys(["2 4", "[5, 6]", "2 2"], "illegal"),
        **dict.fromkeys(["2 255 3", "2 3 -1", "2.3", "2nd"], "unreadable"),
        **dict.fromkeys(["2", "255 255"], "misses the goal"),
    }
    text = "".join(json.dumps({"board": TWO_MOVES, "length": 2, "answer": answer}) + "\n"
                   for answer in expected)
    result = tilestar("verify", "-", "--move-numbers", stdin=text, status=1)
    assert dict(zip(expected, result.column("verdict"), strict=True)) == expected


def test_solving_again_under_a_limit_finds_no_false_fault(tilestar):
    tilestar("solve", "-", "-o", "out.h5", "--labels", "first-moves",
             stdin=f"{TWO_MOVES}\n{HARDEST}\n")
    out = tilestar("verify", "out.h5", "--resolve", *hard.TEXTBOOK, "--board-nodes", 100).out
    assert "sound" in out and "solved again but for 1 unsettled, 0 faults" in out
