"""Checking moves from Python."""
import random

import numpy
import pytest

import puzzle
import tilestar

SHAPE = (2, 3)
GOAL = puzzle.blank_last(SHAPE)
NEAR = [1, 0, 3, 4, 2, 6, 7, 5, 8]  # down, down, right


def played(board, moves):
    """(valid, legal, length, cost, board), with tile t costing t."""
    cost = 0
    for made, letter in enumerate(moves):
        after = puzzle.move(board, SHAPE, letter)
        if after is None:
            return False, False, made, cost, board
        cost, board = cost + after[board.index(0)], after
    return board == GOAL, True, len(moves), cost, board


@pytest.mark.parametrize("moves_of, letters", [("blank", "ULRD"), ("tile", "RULD")])
def test_each_form_of_moves_is_played_as_by_hand(moves_of, letters):
    chance = random.Random(1)
    boards = [puzzle.scramble(GOAL, SHAPE, chance.randrange(4), chance) for _ in range(2000)]
    tries = ["".join(chance.choices("ULRD", k=chance.randrange(5))) for _ in boards]
    expected = [played(board, moves) for board, moves in zip(boards, tries)]
    assert len({row[:2] for row in expected}) == 3

    opposites = str.maketrans("ULRD", "DRLU") if moves_of == "tile" else {}
    texts = [moves.translate(opposites) for moves in tries]
    lists = [[letters.index(letter) for letter in text] for text in texts]
    padded = numpy.array([row + [-1] * (4 - len(row)) for row in lists])
    for moves in texts, numpy.array(texts), lists, padded, padded.astype(numpy.uint8), 1. * padded:
        found = tilestar.check(boards, moves, size=SHAPE, tile_costs="heavy", moves_of=moves_of,
                               move_letters=letters)
        assert list(zip(found.valid, found.legal, found.length, found.cost,
                        map(tuple, found.boards))) == expected


@pytest.mark.parametrize("moves", [
    "DDR", "d, d, r", "Down down RIGHT.", "['D', 'D', 'R']", ["DDR"], [["D", "D", "R"]], [3, 3, 2],
    [[3, 3, 2]], numpy.array([3, 3, 2, 255]), [numpy.array([3, 3, 2])],
    numpy.array([["DDR"]], object), list(map(numpy.array, [3, 3, 2])),
])
def test_one_boards_moves_are_taken_in_any_form(moves):
    assert tilestar.check(NEAR, moves).valid.tolist() == [True]


@pytest.mark.parametrize("moves", ["DDX", "DD→", "DD2", "D D done", [3, 3, 4], [3, 3, 258],
                                   [3, 3, -2]])
def test_what_is_no_move_is_illegal(moves):
    found = tilestar.check(NEAR, moves)
    assert (found.legal, found.valid) == ([False], [False])


def test_no_moves_solve_only_the_goal():
    for none in "", [], [[]], numpy.empty((1, 0), int):
        assert tilestar.check(GOAL, none, size=SHAPE).valid == [True]
        assert tilestar.check(NEAR, none).valid == [False]
    assert len(tilestar.check([], [])) == 0


def test_mistakes_are_refused():
    with pytest.raises(ValueError, match="there are 2 boards, but moves for 1"):
        tilestar.check([NEAR] * 2, "DDR")
    with pytest.raises(ValueError, match="board 0 does not hold"):
        tilestar.check([1] * 9, "D")
    with pytest.raises(ValueError, match="5x5 boards need goal="):
        tilestar.check(range(25), "D")
    for moves in {"DDR": "U"}, {"DDR"}, b"DDR":
        with pytest.raises(TypeError, match="texts, lists or an array"):
            tilestar.check(NEAR, moves)
    with pytest.raises(ValueError, match="use .valid"):
        bool(tilestar.check(NEAR, "U"))
