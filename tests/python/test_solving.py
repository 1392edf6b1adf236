"""Solving from Python: the answers are the program's, for any way to give boards and options."""
import random
from fractions import Fraction

import numpy
import pytest

import hard
import puzzle
import results
import tilestar

HARDEST = [8, 6, 7, 2, 5, 4, 3, 0, 1]  # 31 moves
ARRAYS = {"status": "status", "length": "length", "moves": "moves", "cost": "cost",
          "lower_bound": "lower_bound", "estimate": "estimate",
          "first_moves": "labels/first_moves", "cut_short": "cut_short"}
SPIRAL = [[1, 2, 3], [8, 0, 4], [7, 6, 5]]


def mixed_boards(shape, goal, steps):
    """The goal, a board that cannot reach it, and scrambles."""
    chance = random.Random(1)
    swapped = tuple({1: 2, 2: 1}.get(tile, tile) for tile in goal)
    return [goal, swapped, *(puzzle.scramble(goal, shape, steps, chance) for _ in range(30))]


@pytest.mark.parametrize("shape, steps, options, flags", [
    ((4, 4), 300, dict(memory="500M", labels="first-moves"), ""),
    ((4, 4), 300, dict(memory=500 << 20, epsilon=.2, threads=1), "--memory 500M --epsilon 0.2"),
    ((4, 4), 300, dict(memory="500M", board_nodes=1e4), "--memory 500M --board-nodes 10000"),
    ((4, 4), 30, dict(algorithm="idastar", heuristic="manhattan", board_time="1h"), ""),
    ((4, 4), 30, dict(algorithm="astar", heuristic="manhattan", search_memory="20K"), ""),
    ((3, 3), 99, dict(moves_of="tile", move_letters="RDLU", labels="first-moves"), ""),
    ((3, 3), 99, dict(goal=SPIRAL, kernel="portable", copy_tables=True), "--goal spiral"),
    ((3, 3), 99, dict(partition=[[1, 2, 3], [4, 5], [6, 7, 8]]), "--partition 1,2,3/4,5/6,7,8"),
    ((3, 3), 20, dict(tile_costs="inverse", labels=["first-moves"]),
     "--tile-costs inverse --labels first-moves"),
    ((3, 3), 20, dict(tile_costs="sqrt", round=.25), ""),
    ((2, 3), 99, dict(tile_costs=[1, .5, Fraction(1, 3), 2, 1e-2], algorithm="rbfs"),
     "--tile-costs 1,0.5,1/3,2,0.01 --algorithm rbfs"),
    ((2, 3), 99, dict(tile_costs={5: 1, 4: 2, 3: 3, 2: 4, 1: 5}), "--tile-costs 5,4,3,2,1"),
    ((3, 4), 99, dict(goal="blank-first"), ""),
    ((6, 6), 999, dict(algorithm="beam", beam_width=64), ""),
    ((6, 6), 999, dict(algorithm="beam", board_nodes=20000), ""),
    ((6, 6), 20, dict(epsilon=.5), ""),
])
def test_answers_equal_the_programs(program, shape, steps, options, flags):
    size, named = "{}x{}".format(*shape), options.get("goal")
    goal = (puzzle.blank_last(shape) if named is None else
            puzzle.blank_first(shape) if named == "blank-first" else tuple(numpy.ravel(named)))
    boards = mixed_boards(shape, goal, steps)
    flags = flags.split() or [f"--{name.replace('_', '-')}={value}"
                              for name, value in options.items()]
    program("solve", program.write_boards(boards), "--size", size, *flags, "-o", "out.h5",
            "--force")
    expected = results.arrays(program.folder / "out.h5")
    (program.folder / "out.h5").unlink()
    with tilestar.Solver(size, **options) as solver:
        estimates, answers = solver.estimate(boards), solver.solve(boards)
    for name, array in ARRAYS.items():
        if array in expected:
            numpy.testing.assert_array_equal(getattr(answers, name), expected[array], name)
    assert (answers.first_moves is None) == ("labels" not in options)
    assert answers.letters == results.move_strings(expected, options.get("move_letters", "ULRD"))
    numpy.testing.assert_array_equal(estimates, expected["estimate"])


def test_lengths_equal_breadth_first_search():
    distances = puzzle.distances(puzzle.blank_last((2, 4)), (2, 4))
    answers = tilestar.solve(list(distances), size=(2, 4))
    assert answers.length.tolist() == list(distances.values())
    assert repr(answers) == "<Answers: 20160 solved>"


def test_estimates_are_the_heuristics_in_a_large_batch():
    boards = tilestar.generate(10000, goal="blank-first")
    cells = numpy.arange(16)
    apart = abs(boards // 4 - cells // 4) + abs(boards % 4 - cells % 4)
    solver = tilestar.Solver(goal="blank-first", heuristic="manhattan")
    assert (solver.estimate(boards) == (apart * (boards > 0)).sum(axis=1)).all()


@pytest.fixture(scope="module")
def solver():
    return tilestar.Solver("3x3")


@pytest.mark.parametrize("boards", [
    HARDEST, tuple(HARDEST), [HARDEST], numpy.reshape(HARDEST, (3, 3)),
    numpy.reshape(HARDEST, (1, 3, 3)).tolist(), numpy.array(HARDEST, float),
    numpy.array(HARDEST, numpy.int8), numpy.array(HARDEST, ">u2"),
    numpy.array(HARDEST[::-1], numpy.uint8)[::-1],
    numpy.asfortranarray(numpy.array(HARDEST, numpy.uint8).reshape(3, 3)),
    numpy.frombuffer(bytes(HARDEST), numpy.uint8), numpy.array(HARDEST, object),
])
def test_a_board_is_taken_in_any_form(solver, boards):
    assert solver.solve(boards).length.tolist() == tilestar.solve(boards).length.tolist() == [31]


def test_a_grid_is_told_from_a_batch():
    assert tilestar.solve(numpy.reshape(hard.GOAL, (4, 4)), heuristic="none").length.tolist() == [0]
    assert tilestar.solve([[1, 2, 0, 3]] * 4).length.tolist() == [1] * 4
    assert tilestar.solve([[1, 2, 3], [4, 0, 5]]).letters == ["R"]


def test_no_boards_give_no_answers(solver):
    for boards in [], numpy.empty((0, 9), int):
        assert solver.solve(boards).moves.shape == (0, 0) and solver.estimate(boards).size == 0


@pytest.mark.parametrize("boards, message", [
    ([HARDEST, [1] * 9], "board 1 does not hold the blank and each tile once"),
    ([8, 6, 7, 2, 5, 4, 3, 256, 1], "board 0 does not hold"),
    ([8, 6, 7, 2, 5, 4, 3, -256, 1], "board 0 does not hold"),
    ([8, 6, 7, 2, 5, 4, 3, numpy.inf, 1], "board 0 does not hold"),
    ([8, 6, 7, 2, 5, 4, 3, .4, 1], "whole numbers"),
    ("8 6 7 2 5 4 3 0 1", "whole numbers"),
    (hard.GOAL, "must have 3x3 cells, not 16"),
    (numpy.zeros((2, 2, 3, 3)), "rows or grids"),
])
def test_a_bad_board_is_refused_and_the_solver_goes_on(solver, boards, message):
    for call in solver.solve, solver.estimate:
        with pytest.raises(ValueError, match=message):
            call(boards)
    assert solver.solve(HARDEST).length == [31]


@pytest.mark.parametrize("options, message", [
    (dict(algorithm="guess"), "algorithm takes auto, idastar, .* or beam, not 'guess'"),
    (dict(memory="lots"), "memory takes a size with its unit"),
    (dict(beam_width=8), "beam_width goes with algorithm beam"),
    (dict(epsilon=-1), "epsilon takes a number from 0"),
    (dict(epsilon=.1, labels="first-moves"), "first moves are exact.*epsilon"),
    (dict(tile_costs="sqrt", round=.5, labels="first-moves"), "first moves are exact.*round"),
    (dict(labels=True), "labels takes 'first-moves'"),
    (dict(labels="path"), "only the program writes path labels"),
    (dict(tile_costs=[1, 2]), "each of the 8 tiles"),
    (dict(tile_costs=[1] * 9), "each of the 8 tiles"),
    (dict(tile_costs=[0] + [1] * 7), "above zero"),
    (dict(tile_costs=dict.fromkeys(range(8), 1)), "the tiles from 1 on"),
    (dict(round=2), "would make the cost of tile 1, 1, zero"),
    (dict(board_time=0), "above zero"),
    (dict(goal="middle"), "blank-last, blank-first or spiral"),
    (dict(goal=[1] * 9), "the goal must hold the blank and each tile once"),
    (dict(goal=hard.GOAL), "must have 4x4 cells"),
    (dict(size="3"), "such as '4x4'"),
    (dict(size=(3, 11)), "each from 2 to 10"),
    (dict(threads=-1), "threads run from 0"),
    (dict(move_letters="UDLL"), "in some order"),
    (dict(moves_of="gap"), "'blank' or 'tile'"),
])
def test_a_bad_option_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        tilestar.solve(HARDEST, **options)


def test_what_the_boards_cannot_tell_must_be_said():
    with pytest.raises(ValueError, match="12 cells make no square; pass a size"):
        tilestar.solve(puzzle.blank_last((3, 4)))
    with pytest.raises(ValueError, match="5x5 boards need goal="):
        tilestar.solve(puzzle.blank_last((5, 5)))
    with pytest.warns(UserWarning, match="none of the 8 boards can reach the default goal"):
        tilestar.solve(tilestar.generate(8, size="3x3", goal="spiral"))
    with pytest.warns(UserWarning, match="if they are 2x8 or 8x2"):
        tilestar.solve(tilestar.generate(20, size="2x8", walk=(1, 2)), heuristic="manhattan",
                       board_nodes=1)


def test_a_goal_is_taken_as_the_program_lists_it():
    assert tilestar.solve([1, 0, 2, 3], goal="0 1, 2 3").letters == ["L"]


@pytest.mark.parametrize("costs", [set(range(1, 9)), [[1, 2], [3, 4], [5, 6], [7, 8]]])
def test_costs_in_no_clear_order_are_refused(costs):
    with pytest.raises(TypeError, match="tile_costs"):
        tilestar.solve(HARDEST, tile_costs=costs)


@pytest.fixture(scope="module")
def stored(program):
    """A file of another size, goal, costs and notation, with an unsolvable board."""
    shape = 2, 8
    boards = mixed_boards(shape, puzzle.blank_first(shape), 12)
    program("solve", program.write_boards(boards), "--size", "2x8", "--goal", "blank-first",
            "--tile-costs", "inverse", "--moves-of", "tile", "--move-letters", "UDLR",
            "--heuristic", "manhattan", "-o", "stored.h5")
    with tilestar.open(program.folder / "stored.h5") as data:
        yield data


def assert_columns_are_taken(stored, boards, moves):
    answers = tilestar.solve(boards, heuristic="manhattan", **stored.puzzle)
    numpy.testing.assert_array_equal(answers.cost, stored["cost"])
    numpy.testing.assert_array_equal(answers.moves, stored["moves"])
    assert (tilestar.check(boards, moves, **stored.puzzle).valid == (stored["length"] >= 0)).all()


def test_a_files_puzzle_gives_its_answers_again(stored):
    assert_columns_are_taken(stored, stored["boards"], stored["moves"])


@pytest.mark.parametrize("module, reader", [("pandas", "read_parquet"), ("polars", "read_parquet"),
                                            ("pyarrow.parquet", "read_table")])
def test_the_columns_of_parquet_are_taken(stored, tmp_path, module, reader):
    pytest.importorskip("pyarrow", reason="pyarrow is not installed")
    stored.to_parquet(tmp_path / "out.parquet")
    table = getattr(pytest.importorskip(module), reader)(tmp_path / "out.parquet")
    assert_columns_are_taken(stored, table["boards"], table["moves"])
