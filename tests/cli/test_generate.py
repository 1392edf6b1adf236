"""Datasets: their boards, labels and splits."""
from collections import Counter

import pytest

import hard
import puzzle
import results
from hard import FIFTEEN
from program import SMALL_TABLES

EIGHT = (3, 3)


def boards_of(result):
    return result.column("tiles", puzzle.parse)


def test_boards_are_uniform(tilestar):
    counts = Counter(boards_of(tilestar("generate", "--size", "2x3", "--count", 36000, "--seed",
                                        7)))
    assert set(counts) == set(puzzle.distances(puzzle.blank_last((2, 3)), (2, 3)))
    chi_square = sum((count - 100)**2 / 100 for count in counts.values())
    assert 281 < chi_square < 448  # 359 degrees of freedom, 0.1% on each side


def test_a_board_depends_on_the_seed_and_its_number_alone(tilestar):
    command = ("generate", "--size", "3x3", "--seed", 3, "--count")
    whole = boards_of(tilestar(*command, 500, "--threads", 1))
    assert boards_of(tilestar(*command, 500, "--threads", 3, ranks=2)) == whole
    assert boards_of(tilestar(*command, 200)) == whole[:200]
    assert sum((boards_of(tilestar(*command, 500, "--shard", f"{shard}/3")) for shard in range(3)),
               []) == whole
    assert boards_of(tilestar(*command, 500, "--seed", 4)) != whole


def optimal_first_moves(board, shape, lengths):
    return "".join(letter for letter, after in puzzle.neighbours(board, shape).items()
                   if lengths[after] < lengths[board])


@pytest.mark.slow
def test_first_moves_equal_breadth_first_search_on_all_of_3x3(tilestar, tmp_path):
    lengths = puzzle.distances(puzzle.blank_last(EIGHT), EIGHT)
    tilestar("solve", tilestar.write_boards(lengths), "--labels", "first-moves", "--move-letters",
             "RDLU", "-o", "out.h5")
    assert results.arrays(tmp_path / "out.h5")["labels/first_moves"].tolist() == [
        sum(1 << "RDLU".index(letter) for letter in optimal_first_moves(board, EIGHT, lengths))
        for board in lengths
    ]


def test_first_moves_equal_solving_each_neighbour(tilestar):
    boards = [*hard.random_boards(100), puzzle.parse(hard.SPLITTING)]
    near = boards + [
        after for board in boards for after in puzzle.neighbours(board, FIFTEEN).values()
    ]
    lengths = dict(
        zip(near,
            tilestar("solve", tilestar.write_boards(near), *SMALL_TABLES).column("length", int)))
    found = tilestar("solve", tilestar.write_boards(boards), *SMALL_TABLES, "--labels",
                     "first-moves", ranks=2)
    assert found.column("first_moves") == [
        optimal_first_moves(board, FIFTEEN, lengths) for board in boards
    ]


def test_path_rows_have_exact_distances(tilestar, tmp_path):
    lengths = puzzle.distances(puzzle.blank_last((2, 4)), (2, 4))
    tilestar("generate", "--size", "2x4", "--count", 50, "--labels", "path", "--omit",
             "moves,iterations", "-o", "out.h5")
    found = results.arrays(tmp_path / "out.h5")
    assert not [name for name in found if name.startswith(("moves", "iterations"))]
    assert Counter(found["path/source"].tolist()) == {
        row: length
        for row, length in enumerate(found["length"]) if length
    }
    for board, length, move in zip(map(tuple, found["path/boards"].tolist()), found["path/length"],
                                   found["path/move"]):
        assert lengths[board] == length == lengths[puzzle.move(board, (2, 4), "ULRD"[move])] + 1


def test_a_board_and_its_mirror_image_share_a_split_in_any_run(tilestar, tmp_path):

    def splits(*command):
        tilestar(*command, "--split", "80,10,10", "-o", "out.h5", "--force")
        return results.arrays(tmp_path / "out.h5")

    first = splits("generate", "--size", "3x3", "--count", 5000)
    mirrored = [mirror_image(board) for board in first["boards"].tolist()]
    second = splits("solve", tilestar.write_boards(mirrored[::-1]))
    assert second["split"].tolist() == first["split"].tolist()[::-1]
    assert [Counter(first["split"].tolist())[part] / 5000
            for part in range(3)] == pytest.approx([.8, .1, .1], abs=.025)


def mirror_image(board):
    """Of a 3x3 board, in the main diagonal, with the tiles renamed so that the goal is its own."""
    flip = [0, 3, 6, 1, 4, 7, 2, 5, 8]
    return tuple(board[cell] and flip[board[cell] - 1] + 1 for cell in flip)


def test_no_board_or_mirror_image_is_in_two_parts(tilestar, tmp_path):
    split = ("--split", "60,20,20")
    tilestar("generate", "--size", "3x3", "--count", 1000, "--labels", "path", *split, "-o", "a.h5")
    found, parts = results.arrays(tmp_path / "a.h5"), {}
    for group in "", "path/":
        for board, part in zip(found[group + "boards"].tolist(), found[group + "split"].tolist()):
            if part != 255:
                assert parts.setdefault(min(tuple(board), mirror_image(board)), part) == part
    assert set(parts.values()) == {0, 1, 2}

    # No more rows are left out than must be.
    tilestar("solve", tilestar.write_boards(found["path/boards"].tolist()), *split, "-o", "b.h5")
    own = results.arrays(tmp_path / "b.h5")["split"]
    inherited = found["split"][found["path/source"]]
    assert found["path/split"].tolist() == [
        part if part == other else 255 for part, other in zip(own, inherited, strict=True)
    ]
