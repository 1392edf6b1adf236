"""The puzzle, written again without the program's code, as the source of expected answers.

A board is a tuple of tiles, row by row, with 0 for the blank; a shape is (rows, columns).
A move is a letter that says where the blank goes.
"""
from collections import deque
from functools import lru_cache

STEPS = {"U": (-1, 0), "L": (0, -1), "R": (0, 1), "D": (1, 0)}
OPPOSITE = {"U": "D", "L": "R", "R": "L", "D": "U"}


def parse(text):
    return tuple(map(int, text.split()))


def spell(board):
    return " ".join(map(str, board))


def blank_last(shape):
    return (*range(1, shape[0] * shape[1]), 0)


def blank_first(shape):
    return tuple(range(shape[0] * shape[1]))


def move(board, shape, letter):
    """The board after a move, or None if the move is off the board."""
    blank = board.index(0)
    row = blank // shape[1] + STEPS[letter][0]
    column = blank % shape[1] + STEPS[letter][1]
    if not (0 <= row < shape[0] and 0 <= column < shape[1]):
        return None
    tiles = list(board)
    cell = row * shape[1] + column
    tiles[blank], tiles[cell] = tiles[cell], 0
    return tuple(tiles)


def neighbours(board, shape):
    """Letter -> board, for each legal move."""
    return {letter: after for letter in STEPS if (after := move(board, shape, letter))}


def replay(board, shape, moves):
    """The board that the moves lead to; they must be legal."""
    board = tuple(map(int, board))
    for letter in moves:
        board = move(board, shape, letter)
        assert board, f"{moves} leaves the board"
    return board


@lru_cache(maxsize=8)
def distances(goal, shape, deepest=None):
    """Board -> optimal length, by breadth-first search, for all boards or up to `deepest` moves."""
    found = {goal: 0}
    waiting = deque([goal])
    while waiting and found[waiting[0]] != deepest:
        board = waiting.popleft()
        for after in neighbours(board, shape).values():
            if after not in found:
                found[after] = found[board] + 1
                waiting.append(after)
    return found


def is_solvable(board, goal, shape):
    def parity(tiles):
        inversions = sum(0 < later < tile for at, tile in enumerate(tiles) for later in tiles[at:])
        return (inversions + tiles.index(0) // shape[1] * (shape[1] - 1)) % 2
    return parity(board) == parity(goal)


def random_board(goal, shape, chance):
    """Uniform over the solvable boards; `chance` is a random.Random."""
    while True:
        board = tuple(chance.sample(goal, len(goal)))
        if is_solvable(board, goal, shape):
            return board


def scramble(goal, shape, steps, chance):
    """The end of a random walk that never undoes its last move: at most `steps` from the goal."""
    before, board = None, goal
    for _ in range(steps):
        choices = [after for after in neighbours(board, shape).values() if after != before]
        before, board = board, chance.choice(choices)
    return board
