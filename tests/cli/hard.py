"""Boards that are split, and the options that make them take a second or so."""
import random

import puzzle
from program import SMALL_TABLES

FIFTEEN = (4, 4)
GOAL = puzzle.blank_last(FIFTEEN)
TEXTBOOK = ("--algorithm", "idastar", "--heuristic", "manhattan")

SPLITTING = "12 15 8 7 5 10 14 0 13 11 6 4 1 9 3 2"  # 62 moves, by IDA* with linear conflicts
MIDDLING = "6 9 10 0 14 3 8 15 13 4 2 5 11 1 7 12"  # seven million nodes with TEXTBOOK
SEVENTY = "0 15 8 3 12 11 7 4 14 10 6 5 9 13 2 1"  # 70 moves; even the default table splits it
# The tiles in reverse order: far beyond any test's patience with TEXTBOOK.
ENDLESS = "0 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1"


def random_boards(count, seed=1):
    chance = random.Random(seed)
    return [puzzle.random_board(GOAL, FIFTEEN, chance) for _ in range(count)]


def scrambles(count, steps, seed=1):
    chance = random.Random(seed)
    return [puzzle.scramble(GOAL, FIFTEEN, steps, chance) for _ in range(count)]


def mixed_batch(engine):
    """Boards and options: many easy boards around some that are split."""
    if engine == "wide":
        boards = random_boards(150)
        return [*boards[:100], puzzle.parse(SPLITTING), *boards[100:]], SMALL_TABLES
    return scrambles(40, 30) + scrambles(8, 70), TEXTBOOK
